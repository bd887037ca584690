"""Step a list of cells in which each belongs to a group, and merge the groups that interact.

A newborn cell joins its parents' group, so a spark stays with the ship that made it. While nothing
merges, every group does exactly what it would do alone.
"""

import numpy as np

from cellwright.analysis.points import ring_starts
from cellwright.analysis.stencil import Flags, Numbers, Stencil
from cellwright.base import memory
from cellwright.base.grid import Grid

# A place is sorted as one number, y * ROW + x, and may lie half a row to either side of 0.
ROW = 2**31
BYTES_PER_SIGHTING = 64


class Groups:
    """On the plane, a torus or a box. `labels` run from 0 to `count - 1`, and none is unused."""

    def __init__(self, stencil: Stencil, grid: Grid, cells: Numbers, generation: int) -> None:
        """Cells start in one group if they are neighbours."""
        self.stencil, self.grid, self.cells, self.generation = stencil, grid, cells, generation
        self.labels, self.count = np.arange(len(cells)), len(cells)
        if self.count:
            seen = _Sightings(self)
            self._relabel(seen.merged(seen.totals & 1 == 1))

    def step(self) -> bool:
        """Advance one generation, and say whether the groups are still the same ones."""
        seen, count = _Sightings(self), self.count
        lives = self.stencil.lives(seen.totals, self.generation)
        shared = np.maximum.reduceat(seen.labels, seen.firsts) != seen.owners
        # Groups may share a neighbour that is dead, stays dead, and would for each of them alone.
        contested = shared & (lives | (seen.totals & 1 == 1))
        contested[self._born_to_one(seen, shared & ~contested)] = True
        labels = seen.owners[lives]
        if merges := bool(contested.any()):
            labels = seen.merged(contested)[labels]
        self.cells = np.stack(np.divmod(seen.places[lives] + ROW // 2, ROW), axis=1) - (0, ROW // 2)
        self._relabel(labels)
        self.generation += 1
        return not merges and self.count == count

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

    `cells` lists them by group and then in reading order, starting at the rows in `firsts`.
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
        self.cells = cells[np.lexsort([cells[:, 0] * ROW + cells[:, 1], labels])]
        self.extents = np.maximum.reduceat(self.cells, self.firsts) + 1

    def same_as(self, other: "Shapes") -> Flags:
        """For each group, whether it has the same cells in both, wherever they lie."""
        same: Flags = self.sizes == other.sizes
        mine, theirs = (shapes.cells[same.repeat(shapes.sizes)] for shapes in (self, other))
        owners = np.flatnonzero(same).repeat(self.sizes[same])
        same[owners[(mine != theirs).any(axis=1)]] = False
        return same


class _Sightings:
    """A row for each live cell that each place sees, sorted by place.

    Rows have `labels`, `weights` and `indices` of places. Places have `firsts` among the rows,
    `totals`, and `owners`: the lowest label in sight.
    """

    def __init__(self, groups: Groups) -> None:
        stencil, grid, self._count = groups.stencil, groups.grid, groups.count
        size = len(groups.cells) * len(stencil.offsets)
        memory.require(BYTES_PER_SIGHTING * size, f"separating {len(groups.cells):,} cells")
        y, x = (groups.cells[:, axis] - stencil.offsets[:, axis, None] for axis in (0, 1))
        if grid.boundary == "wrap":
            y, x = y % grid.shape[0], x % grid.shape[1]
        places = (y * ROW + x).ravel()
        order = places.argsort(kind="stable")  # quick, as it is a few runs that are nearly sorted
        if grid.walled:
            inside = (y >= 0) & (y < grid.shape[0]) & (x >= 0) & (x < grid.shape[1])
            order = order[inside.ravel()[order]]
        places = places[order]
        offset, cell = np.divmod(order, len(groups.cells))
        self.labels, self.weights = groups.labels[cell], stencil.weights[offset]
        begins = np.append(True, places[1:] != places[:-1])
        self.firsts, self.indices = np.flatnonzero(begins), np.cumsum(begins) - 1
        self.places = places[self.firsts]
        self.totals = np.add.reduceat(self.weights, self.firsts)
        self.owners = np.minimum.reduceat(self.labels, self.firsts)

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
