"""Split a world into objects that each repeat alone, and see whether they will ever meet."""

import math
from collections.abc import Iterator

import numpy as np

from cellwright.analysis.groups import Groups
from cellwright.analysis.stencil import Flags, Numbers
from cellwright.cells.base import States

FIRST_SPAN = 4
MOST_FRESH_STARTS = 8


class Objects:
    """How each group moves from the present generation on. A period is 0 until it is known."""

    def __init__(self, groups: Groups) -> None:
        self.grid, self.generation = groups.grid, groups.generation
        self.shapes = shapes = groups.shapes()
        self.periods = np.zeros(groups.count, np.int64)
        self.displacements = np.zeros_like(shapes.corners)
        # A box round all the phases of the first period. `_stops` are just beyond it.
        self._starts, self._stops = shapes.corners.copy(), shapes.corners + shapes.extents
        # Cells with this many others between them have no neighbour in common.
        self._clearance = 2 * groups.stencil.rule.reach
        self._background_period = max(1, groups.stencil.rule.background_period)

    def observe(self, groups: Groups) -> None:
        """Take in the next generation."""
        age, now, waiting = groups.generation - self.generation, groups.shapes(), self.periods == 0
        moved = self._shortest(now.corners - self.shapes.corners)
        starts = self.shapes.corners + moved
        np.minimum(self._starts, starts, out=self._starts, where=waiting[:, None])
        np.maximum(self._stops, starts + now.extents, out=self._stops, where=waiting[:, None])
        if age % self._background_period == 0:
            back = waiting & now.same_as(self.shapes)
            self.periods[back], self.displacements[back] = age, moved[back]

    def _shortest(self, shifts: Numbers) -> Numbers:
        if self.grid.boundary != "wrap":
            return shifts
        sides = np.array(self.grid.shape)
        shortest: Numbers = (shifts + (sides - 1) // 2) % sides - (sides - 1) // 2
        return shortest

    def cells(self) -> Iterator[tuple[Numbers, States]]:
        """Each object's cells, and their states."""
        shapes, cuts = self.shapes, self.shapes.firsts[1:]
        return zip(np.split(shapes.cells, cuts), np.split(shapes.states, cuts), strict=True)

    def longest_beat(self) -> int:
        """The generations in which close objects go through every combination of their phases."""
        longest = int(self.periods.max())
        middles, sizes = self._starts + self._stops, self._stops - self._starts
        for index in np.flatnonzero(self.periods > 2):
            apart = abs(self._shortest((middles - middles[index]) // 2))
            close = (apart <= (sizes + sizes[index]) // 2 + self._clearance).all(axis=1)
            longest = max(longest, math.lcm(*set(self.periods[close].tolist())))
        return longest

    @property
    def ships(self) -> Numbers:
        return np.flatnonzero(self.displacements.any(axis=1))

    def motions(self) -> list[list[int]]:
        """Each object's period and displacement, in a standard order."""
        return sorted(np.column_stack([self.periods, self.displacements]).tolist())

    def drifts_from(self, index: int) -> Flags:
        """Which objects have another velocity than this one."""
        own = self.displacements[index] * self.periods[:, None]
        return np.asarray((self.displacements * self.periods[index] != own).any(axis=1))

    def may_meet_on_the_plane(self) -> bool:
        """Whether two boxes that glide along with their objects will ever be close."""
        velocities = self.displacements / self.periods[:, None]
        # Its box glides evenly, while a ship may lag by a whole displacement within a period.
        starts = self._starts - self.displacements.clip(min=0) - self._clearance
        stops = self._stops - self.displacements.clip(max=0)
        for ship in self.ships:
            others = self.drifts_from(ship)
            closing = velocities[ship] - velocities[others]
            # Along each axis they are close from one time to another; or always, or never.
            gaps = np.array([starts[others] - stops[ship], stops[others] - starts[ship]])
            with np.errstate(divide="ignore"):
                times = (gaps + np.array([-0.5, 0.5])[:, None, None]) / closing
            first, last = times.min(axis=0).max(axis=1), times.max(axis=0).min(axis=1)
            if ((first <= last) & (last >= 0) & np.isfinite(first)).any():
                return True
        return False

    def common_period(self) -> int:
        return math.lcm(*set(self.periods.tolist()))

    def lap(self) -> int:
        """On a torus, when all the objects will be as they are now, if none meets another."""
        period = self.common_period()
        pairs = zip(self.periods.tolist(), self.displacements.tolist(), strict=True)
        rounds = {
            side // math.gcd(side, step * period // own)
            for own, steps in pairs
            for step, side in zip(steps, self.grid.shape, strict=True)
        }
        return period * math.lcm(*rounds)


def separate(groups: Groups, most_steps: int) -> Objects | None:
    """The objects, if all repeat within so many steps. There is at least one cell."""
    objects = _repeating(groups, most_steps)
    for _ in range(MOST_FRESH_STARTS):
        if (earlier := objects) is None:
            break
        # A group that was still changing at first may have become several objects since.
        groups = Groups(groups.stencil, groups.grid, groups.cells, groups.generation, groups.states)
        objects = _repeating(groups, most_steps)
        # But so may the debris of a ship that hit something just now.
        if objects and (not len(earlier.ships) or objects.motions() == earlier.motions()):
            break
    return objects


def _repeating(groups: Groups, most_steps: int) -> Objects | None:
    objects, span, beat = Objects(groups), FIRST_SPAN, 0
    for _ in range(most_steps):
        unchanged = groups.step()
        if not groups.count:
            return None
        age = groups.generation - objects.generation
        if unchanged and not beat:
            objects.observe(groups)
            beat = objects.longest_beat() if objects.periods.all() else 0
        if unchanged and 0 < beat <= age:
            return objects
        if not unchanged or (not beat and age == span):
            # Starting afresh leaves behind any phase that does not come back.
            objects, span, beat = Objects(groups), span * (2 if unchanged else 1), 0
    return None
