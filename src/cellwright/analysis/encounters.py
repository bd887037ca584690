"""How long a gun, a puffer or a rake must be watched before every encounter has been seen.

An engine, some debris, and the objects that the engine adds in each period all glide at known
velocities. Cells can affect each other only while their boxes are close. The objects of period n
are those of period 0, later and further on. So the times at which one object is close to another's
n-th copy are a polygon in n and that copy's age. Beyond the polygon's last corner, either they are
never close again, or their encounters repeat earlier ones at a fixed interval.
"""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from cellwright.analysis.timetable import Courses, Reals

Velocity = tuple[Fraction, ...]

SLACK = 1e-3  # far more than rounding can lose; it errs on the side of an encounter
PAIRS_AT_A_TIME = 2**14


def horizon(engine: Courses, output: Courses, debris: Courses | None, reach: int) -> int:
    """In generations from the courses' start. `output` leaves the engine one period after it."""
    period, shift = int(engine.periods[0]), engine.displacements[0].tolist()
    every = [engine, output, *([debris] if debris else [])]
    everything = Courses(*map(np.concatenate, zip(*every, strict=True)))
    last, interval = float(period), math.lcm(*set(everything.periods.tolist()))
    for (own, first), others in itertools.product(_by_velocity(everything), every[1:]):
        copied = others is output
        for velocity, second in _by_velocity(others):
            if velocity == own and not copied:  # they repeat together from the start
                continue
            # How the second moves from the first with each generation of age, and with each copy.
            drift = [theirs - ours for theirs, ours in zip(velocity, own, strict=True)]
            spacing = [step - ours * period for step, ours in zip(shift, own, strict=True)]
            moves = np.array([drift, spacing], np.float64).T
            corners = [
                _last_corner(moves, gaps + 2 * reach + SLACK, period, copied)
                for gaps in _gaps(first, second)
            ]
            last = max(last, *corners)
            if copied and max(corners) >= 0:
                own_period = math.lcm(*set(second.periods.tolist()))
                interval = math.lcm(interval, _passing_interval(drift, spacing, own_period, period))
    # Twice, so that each encounter within the output is also seen clear of the debris.
    return 2 * math.ceil(last) + interval


def _by_velocity(courses: Courses) -> Iterator[tuple[Velocity, Courses]]:
    motions = np.column_stack([courses.periods, courses.displacements])
    motions //= np.gcd.reduce(motions, axis=1, keepdims=True)
    for period, *steps in np.unique(motions, axis=0).tolist():
        rows = (motions == [period, *steps]).all(axis=1)
        velocity = tuple(Fraction(step, period) for step in steps)
        yield velocity, Courses._make(column[rows] for column in courses)


def _gaps(first: Courses, second: Courses) -> Iterator[Reals]:
    """For each pair, how far the second may move up each axis, and down it, and still overlap."""
    length = max(1, PAIRS_AT_A_TIME // len(second.periods))
    for start in range(0, len(first.periods), length):
        lows, highs = (it[start : start + length, None] for it in (first.lows, first.highs))
        gaps = np.concatenate([highs - second.lows, second.highs - lows], axis=-1)
        yield gaps.reshape(-1, gaps.shape[-1])


def _last_corner(moves: Reals, gaps: Reals, period: int, copied: bool) -> float:
    """The latest generation at a corner of any pair's polygon, or -1 if all are empty.

    A point (age, copy) is in the polygon if its product with each side is at most the bound.
    """
    ends = [((-1, 0), -period * copied), ((0, -1), 0), *([] if copied else [((0, 1), 0)])]
    sides = np.vstack([moves, -moves, [side for side, _ in ends]])
    bounds = np.vstack([gaps.T, np.repeat([[bound] for _, bound in ends], len(gaps), axis=1)])
    last = -1.0
    for pair in map(list, itertools.combinations(range(len(sides)), 2)):
        if np.linalg.matrix_rank(sides[pair]) == 2:
            corners = np.linalg.inv(sides[pair]) @ bounds[pair]
            ages, copies = corners[:, (sides @ corners <= bounds + SLACK).all(axis=0)]
            last = max(last, (ages + copies * period).max(initial=-1))
    return last


def _passing_interval(
    drift: list[Fraction], spacing: list[Fraction], own_period: int, period: int
) -> int:
    """If copies pass an object one after another for ever, when that repeats; or else 1."""
    axes = list(zip(drift, spacing, strict=True))
    rate = next((-speed / step for speed, step in axes if step), Fraction(0))  # copies a generation
    if rate <= 0 or any(speed + rate * step for speed, step in axes):
        return 1
    return int(math.lcm(own_period, rate.denominator) * (1 + rate * period))
