"""Step a list of cells in which each belongs to a group, and merge the groups that interact.

A newborn cell joins its parents' group, so a spark stays with the ship that made it. While nothing
merges, every group does exactly what it would do alone. A dying cell stays in its group, and is a
neighbour like any other, though it adds nothing to a total.
"""

import numpy as np

from cellwright.analysis.places import packed, unpacked
from cellwright.analysis.points import ring_starts
from cellwright.analysis.stencil import Flags, Numbers, Stencil
from cellwright.base import memory
from cellwright.base.grid import Grid
from cellwright.cells.base import States
from cellwright.rules.surroundings import aged
from cellwright.rules.transition import Transition

BYTES_PER_SIGHTING = 64
# Work is in neighbours looked at, of which a second allows about 2**23.
WORK_PER_STEP = 2000


def grid_refusal(rule: Transition, grid: Grid) -> str:
    """Why a list of cells cannot be stepped there, so that there is no census; or nothing."""
    straight = grid.plain or grid.boundary == "background"
    if not straight or not (grid.bounded or grid.boundary == "infinite"):
        return f"a census needs the infinite grid, a torus or a box, not {grid}"
    if grid.boundary == "dead" and rule.background_period:
        return f"dead edges disturb the background of {rule}, so it has no census"
    return ""


def step_work(stencil: Stencil, population: int) -> int:
    return WORK_PER_STEP + population * len(stencil.offsets)


class Groups:
    """On the infinite grid, a torus or a box. The cells have `places`, `states` and `labels`.

    `labels` run from 0 to `count - 1`, and none is unused.
    """

    def __init__(
        self,
        stencil: Stencil,
        grid: Grid,
        cells: Numbers,
        generation: int,
        states: States | None = None,
        labels: Numbers | None = None,
    ) -> None:
        """Without `labels`, neighbours start in one group. Without `states`, all are alive."""
        self.stencil, self.grid, self.generation = stencil, grid, generation
        self.places = packed(cells)
        self.states = np.ones(len(cells), np.uint8) if states is None else states
        self.labels, self.count = np.arange(len(cells)), len(cells)
        self._first_seen: _Sightings | None = None  # the first step sees the same
        if labels is not None:
            self._relabel(labels)
        elif self.count:
            seen = self._first_seen = _Sightings(self)
            self._relabel(seen.merged(seen.states > 0))
            seen.label(self)

    @property
    def cells(self) -> Numbers:
        return unpacked(self.places, self.grid.ndim)

    def step(self) -> bool:
        """Advance one generation, and say whether the groups are still the same ones."""
        seen, count = self._first_seen or _Sightings(self), self.count
        self._first_seen = None
        states = self.stencil.lives(seen.totals, self.generation).view(np.uint8)
        if self.stencil.rule.states > 2:
            states = aged(seen.states, states > 0, self.stencil.rule.states)
        shared = np.zeros(len(states), bool)
        shared[seen.indices[1:][(seen.labels[1:] != seen.labels[:-1]) & ~seen.begins[1:]]] = True
        # Groups may share a neighbour that is dead, stays dead, and would for each of them alone.
        contested = shared & (states | seen.states > 0)
        contested[self._born_to_one(seen, shared & ~contested)] = True
        kept = np.flatnonzero(states > 0)
        labels = seen.owners[kept]
        if merges := bool(contested.any()):
            labels = seen.merged(contested)[labels]
        self.places, self.states = seen.places[kept], states[kept]
        self._relabel(labels)
        self.generation += 1
        return not merges and self.count == count

    def totals(self) -> tuple[Numbers, States]:
        """The stencil's total, and the state, at each place that sees a cell."""
        if not self.count:
            return self.places, self.states
        seen = _Sightings(self)
        return seen.totals, seen.states

    def keep(self, chosen: Flags) -> None:
        """Drop all but the chosen cells."""
        self.places, self.states = self.places[chosen], self.states[chosen]
        self._relabel(self.labels[chosen])
        self._first_seen = None

    def _born_to_one(self, seen: "_Sightings", chosen: Flags) -> Numbers:
        """Those of the chosen places where some group would give birth if it were alone."""
        rows = np.flatnonzero(chosen[seen.indices])
        keys = seen.indices[rows] * self.count + seen.labels[rows]
        pairs, which = np.unique(keys, return_inverse=True)
        totals = np.bincount(which, seen.weights[rows], len(pairs)).astype(np.int64)
        born: Numbers = pairs[self.stencil.lives(totals, self.generation)]
        return born // self.count

    def _relabel(self, labels: Numbers) -> None:
        used = np.bincount(labels) > 0
        self.labels, self.count = (np.cumsum(used) - 1)[labels], int(used.sum())

    def shapes(self) -> "Shapes":
        return Shapes(self)


class Shapes:
    """Each group's `sizes` (in cells), `corners` and `extents`, and its cells from that corner.

    `cells` and `states` list them by group and then in reading order, from the rows in `firsts`.
    """

    def __init__(self, groups: Groups) -> None:
        cells, labels, grid = groups.cells, groups.labels, groups.grid
        self.sizes = np.bincount(labels)
        self.firsts = np.cumsum(self.sizes) - self.sizes
        if grid.boundary == "wrap":
            sides = zip(cells.T, grid.shape, strict=True)
            self.corners = np.stack([ring_starts(at, labels, side) for at, side in sides], axis=1)
            cells = (cells - self.corners[labels]) % grid.shape
        else:
            self.corners = np.minimum.reduceat(cells[labels.argsort()], self.firsts)
            cells = cells - self.corners[labels]
        order = np.lexsort([packed(cells), labels])
        self.cells, self.states = cells[order], groups.states[order]
        self.extents = np.maximum.reduceat(self.cells, self.firsts) + 1

    def same_as(self, other: "Shapes") -> Flags:
        """For each group, whether it has the same cells in both, wherever they lie."""
        same: Flags = self.sizes == other.sizes
        mine, theirs = (same.repeat(shapes.sizes) for shapes in (self, other))
        owners = np.flatnonzero(same).repeat(self.sizes[same])
        same[owners[(self.cells[mine] != other.cells[theirs]).any(axis=1)]] = False
        same[owners[self.states[mine] != other.states[theirs]]] = False
        return same


class _Sightings:
    """A row for each cell that each place sees, sorted by place.

    Rows have `labels`, `weights`, `indices` of places, and whether one `begins` there. Places have
    `totals`, `states`, and `owners`: one of the labels in sight.
    """

    def __init__(self, groups: Groups) -> None:
        stencil, size = groups.stencil, len(groups.places)
        memory.require(
            BYTES_PER_SIGHTING * size * len(stencil.offsets), f"separating {size:,} cells"
        )
        places, order = _sorted_places(groups)
        offset = order // size
        cell = self._cells = order - offset * size
        self.weights = stencil.weights[offset]
        if stencil.rule.states > 2:
            self.weights *= groups.states[cell] == 1
        self.begins = np.concatenate([[True], places[1:] != places[:-1]])
        firsts = self._firsts = np.flatnonzero(self.begins)
        self.places, self.indices = places[firsts], self.begins.astype(np.int64).cumsum() - 1
        self.totals = np.zeros(len(firsts), np.int64)
        np.add.at(self.totals, self.indices, self.weights)
        # The sort is stable, so the cell that is at a place is the first that it sees.
        self.states = groups.states[cell[firsts]] * (offset[firsts] == 0)
        self.label(groups)

    def label(self, groups: Groups) -> None:
        self.labels, self._count = groups.labels[self._cells], groups.count
        self.owners = self.labels[self._firsts]

    def merged(self, chosen: Flags) -> Numbers:
        """A new label for each old one, once all that any chosen place sees are joined."""
        rows = np.flatnonzero(chosen[self.indices])
        left, right = self.labels[rows], self.owners[self.indices[rows]]
        roots = np.arange(self._count)
        while (apart := roots[left] != roots[right]).any():
            left, right = roots[left[apart]], roots[right[apart]]
            np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
            while not np.array_equal(roots, shorter := roots[roots]):
                roots = shorter
        return roots


def _sorted_places(groups: Groups) -> tuple[Numbers, Numbers]:
    """The places that see the cells, and for each its index in an array [offset, cell]."""
    grid, offsets = groups.grid, groups.stencil.offsets
    if grid.bounded:
        cells = (groups.cells - offsets[:, None]).reshape(-1, grid.ndim)
        places = packed(cells % grid.shape if grid.boundary == "wrap" else cells)
    else:
        places = (groups.places - packed(offsets)[:, None]).ravel()
    order = places.argsort(kind="stable")  # quick, as it is a few runs that are nearly sorted
    if grid.walled:
        inside = np.asarray(((cells >= 0) & (cells < grid.shape)).all(axis=1))
        order = order[inside[order]]
    return places[order], order
