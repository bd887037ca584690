"""Compile a large neighbourhood into a few lookups in running sums.

Moving down a row changes a cell's sum only by what the neighbourhood's outline gains and loses.
A straight piece of outline is the difference of two running sums taken along its direction. So a
square of any size costs four lookups, or *taps*, a diamond eight, and a disc a few for each row.
"""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Point
from cellwright.rules.families.ranged import Ranged, Spans
from cellwright.rules.tilings import TRIANGLES

Integers = NDArray[np.int64]

# A plane holds running sums of the cells' values along one of these. (0, 0) is the values alone.
DIRECTIONS = ((0, 0), (0, 1), (1, 1), (1, -1))
PLANE_COST = 3  # making a plane takes about as long as this many taps


@dataclass(frozen=True)
class Taps:
    """sum(y, x) = sum(y - 1, x) + Σ factor × plane(y + dy, x + dx), in modular arithmetic.

    dy is from -reach - 2 to reach, and dx from -reach - 1 to reach + 1. Rows above the first are 0.
    """

    # For each sum and direction, rows of (dy, dx, factor). A triangular rule has a second sum, for
    # its odd cells.
    sums: tuple[dict[Point, Integers], ...]
    birth: Spans
    survival: Spans
    bits: int  # enough to tell any two sums apart

    @property
    def directions(self) -> list[Point]:
        return sorted({direction for planes in self.sums for direction in planes})


@functools.lru_cache(maxsize=16)
def compile_taps(rule: Ranged) -> Taps:
    weights, middle = rule.weights.copy(), (rule.reach,) * 2
    # Counting the cell itself mends a hole in the shape. Survival then allows for it.
    extra = int(
        not rule.state_values and weights[middle] == 0 and weights[middle[0], middle[1] + 1] == 1
    )
    weights[middle] += extra
    most, spread = (int(it.sum()) * max(rule.values) for it in (weights.clip(0), abs(weights)))
    birth, survival = (
        tuple((low + added, min(most, high + added)) for low, high in spans if low + added <= most)
        for spans, added in ((rule.birth, 0), (rule.survival, extra))
    )
    sums = tuple(
        map(_fewest_taps, (weights, weights[::-1]) if rule.tiling == TRIANGLES else (weights,))
    )
    # Vector units cannot multiply bytes, so only shapes without weights may use them.
    least_bits = 8 if np.isin(weights, (0, 1)).all() else 16
    return Taps(sums, birth, survival, max(least_bits, 1 << (spread.bit_length() - 1).bit_length()))


def _fewest_taps(weights: Integers) -> dict[Point, Integers]:
    padded = np.pad(weights, 2)
    middle = len(padded) // 2
    change = _difference(padded, (1, 0))
    options = [{direction: change} for direction in DIRECTIONS]
    # Each quarter of a diamond's outline runs along its own diagonal.
    y, x = np.indices(padded.shape) - middle
    for falling in ((y >= 0) == (x < 0), (y >= 0) == (x <= 0)):
        options.append({(1, 1): change * falling, (1, -1): change * ~falling})
    planes = [{way: _difference(part, way) for way, part in option.items()} for option in options]
    best = min(planes, key=lambda it: sum(PLANE_COST + np.count_nonzero(f) for f in it.values()))
    return {
        way: np.column_stack([np.argwhere(factors) - middle, factors[factors != 0]])
        for way, factors in best.items()
    }


def _difference(factors: Integers, direction: Point) -> Integers:
    """The factors for running sums along a direction that give the same total."""
    if not any(direction):
        return factors
    return factors - np.roll(factors, [-step for step in direction], (0, 1))
