"""Where some periodic objects would be at any generation, past or future, if none met another."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.analysis import codes
from cellwright.analysis.groups import Groups
from cellwright.analysis.points import Points
from cellwright.analysis.separation import Objects
from cellwright.analysis.stencil import Numbers, stencil_of
from cellwright.cells.base import States
from cellwright.rules.transition import Transition

Reals = NDArray[np.float64]

# A ship that has gone this many periods is further off than any cell that can be listed.
MOST_LAPS = 2**40


class Courses(NamedTuple):
    """Boxes that glide evenly, each round an object in all its phases. There is a row for each."""

    periods: Numbers
    displacements: Numbers
    lows: Reals  # the least and the greatest coordinates of a cell, at the start
    highs: Reals


class _Phase(NamedTuple):
    """One generation of all the objects that have the same period."""

    cells: Numbers
    states: States
    labels: Numbers


class Timetable:
    def __init__(self, objects: Objects, rule: Transition) -> None:
        self._objects, shapes = objects, objects.shapes
        labels = np.arange(len(shapes.sizes)).repeat(shapes.sizes)
        cells = self._wrapped(shapes.cells + shapes.corners[labels])
        self._cycles: dict[int, list[_Phase]] = {}
        for period in np.unique(objects.periods).tolist():
            members = np.flatnonzero(objects.periods == period)
            rows = objects.periods[labels] == period
            start = cells[rows], objects.generation, shapes.states[rows], labels[rows]
            groups = Groups(stencil_of(rule), objects.grid, *start)
            phases = self._cycles[period] = []
            for age in range(period):
                if age:
                    groups.step()
                phases.append(_Phase(groups.cells, groups.states, members[groups.labels]))

    def at(self, generation: int) -> tuple[Numbers, States]:
        found = []
        for period, phases in self._cycles.items():
            laps, age = divmod(generation - self._objects.generation, period)
            cells, states, labels = phases[age]
            laps = max(-MOST_LAPS, min(laps, MOST_LAPS))
            found.append((cells + laps * self._objects.displacements[labels], states))
        cells, states = map(np.concatenate, zip(*found, strict=True))
        return self._wrapped(cells), states

    def shows(self, points: Points, generation: int) -> bool:
        return points.same_as(Points.of(*self.at(generation)))

    def populations(self, first: int, count: int) -> Numbers:
        """Of so many generations, from `first` on."""
        total = np.zeros(count, np.int64)
        for period, phases in self._cycles.items():
            sizes = np.array([len(phase.cells) for phase in phases])
            total += np.resize(np.roll(sizes, (self._objects.generation - first) % period), count)
        return total

    def courses(self, generation: int) -> Courses:
        """On the infinite grid, starting at that generation."""
        objects = self._objects
        velocities = objects.displacements / objects.periods[:, None]
        lows, highs = np.full(velocities.shape, np.inf), np.full(velocities.shape, -np.inf)
        for phases in self._cycles.values():
            for age, (cells, _, labels) in enumerate(phases, objects.generation - generation):
                np.minimum.at(lows, labels, earlier := cells - age * velocities[labels])
                np.maximum.at(highs, labels, earlier)
        return Courses(objects.periods, objects.displacements, lows, highs)

    def _wrapped(self, cells: Numbers) -> Numbers:
        grid = self._objects.grid
        return cells % grid.shape if grid.boundary == "wrap" else cells


def codes_of(objects: Objects, rule: Transition) -> Counter[str]:
    known: dict[tuple[bytes, bytes, int], str] = {}
    counts: Counter[str] = Counter()
    motions = zip(objects.periods.tolist(), objects.displacements.tolist(), strict=True)
    for (cells, states), (period, shift) in zip(objects.cells(), motions, strict=True):
        if (key := (cells.tobytes(), states.tobytes(), period)) not in known:
            code = codes.code_of(rule, (cells, states), objects.generation, period, tuple(shift))
            known[key] = code or codes.oversized(codes.kind_of(len(cells), period, any(shift)))
        counts[known[key]] += 1
    return counts
