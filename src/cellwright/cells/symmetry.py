"""Turn and mirror cells, and compare them, without making sparse ones dense."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from cellwright.base import memory
from cellwright.base.box import Box, Point, add, subtract
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells
from cellwright.cells.dense import Dense
from cellwright.cells.patch import Patch
from cellwright.cells.quadtree import moving
from cellwright.cells.quadtree.building import tree_of
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.runs import Batch, Runs, counting_up, integer_bytes

# Sorting a list of single cells holds about this many integers for each.
INTEGERS_PER_CELL = 12


def permuted(point: Sequence[int], order: Sequence[int]) -> Point:
    return tuple(point[axis] for axis in order)


def reoriented(cells: Cells, frame: Box, flips: Collection[int], order: Sequence[int]) -> Cells:
    """`np.flip(array, flips).transpose(order)` of the frame, whose first corner stays put."""
    box = cells.box.overlap(frame)
    if box.volume == 0:
        return Dense(np.zeros(permuted(box.shape, order), np.uint8)).moved(frame.start)
    before, after = subtract(box.start, frame.start), subtract(frame.stop, box.stop)
    margin = [after[axis] if axis in flips else before[axis] for axis in order]
    turned: Cells
    cells = cells.listed()
    keeps_runs = order[-1] == box.ndim - 1
    if isinstance(cells, Quadtree):
        turned = moving.reoriented(cells, flips, order)
    elif isinstance(cells, Patch):
        turned = Patch(np.flip(cells.states, tuple(flips)).transpose(order).copy(), (0,) * box.ndim)
    elif isinstance(cells, Runs) and (keeps_runs or _listing_bytes(cells) < box.volume):
        turned = _reoriented_runs(cells, flips, order)
    else:
        turned = Dense(np.flip(cells.read(box), tuple(flips)).transpose(order))
    return turned.moved(add(frame.start, margin))


def reoriented_grid(grid: Grid, flips: Collection[int], order: Sequence[int]) -> Grid:
    """The grid on which reoriented cells have the same future, reoriented."""
    mirrored = len(flips) % 2
    if grid.boundary == "sphere" and mirrored:
        raise CellwrightError(f"the edges of {grid} join so that it can only take a half turn")
    if grid.boundary == "klein" and grid.shift and grid.seam_axis in flips:
        raise CellwrightError(f"{grid} with a shift cannot be reversed along its twisted side")
    turned = replace(grid, shape=permuted(grid.shape, order))
    if not (grid.shift or grid.boundary == "klein"):
        return turned
    shift = -grid.shift if mirrored and grid.boundary == "wrap" else grid.shift
    return replace(turned, seam_axis=order.index(grid.seam_axis), shift=shift)


def _listing_bytes(runs: Runs) -> int:
    return runs.population() * INTEGERS_PER_CELL * integer_bytes(runs.box.volume)


def _reoriented_runs(runs: Runs, flips: Collection[int], order: Sequence[int]) -> Runs:
    (*rows, columns), lengths, states = runs.batch(slice(None))
    if order[-1] != len(rows):  # x becomes another axis, so each cell is a run of its own
        memory.require(_listing_bytes(runs), f"turning {runs.population():,} cells")
        repeats = lengths.astype(np.int64)
        rows, states = [np.repeat(values, repeats) for values in rows], np.repeat(states, repeats)
        columns = counting_up(columns, repeats)
        lengths = np.ones_like(columns)
    corners = [*rows, columns]
    for axis in flips:
        corners[axis] = runs.box.shape[axis] - corners[axis] - (lengths if axis == len(rows) else 1)
    corners = [corners[axis] for axis in order]
    ranks = np.lexsort(corners[::-1])
    batch = Batch(tuple(values[ranks] for values in corners), lengths[ranks], states[ranks])
    return Runs.gather(runs.box.ndim, [batch])


def same_cells(left: Cells, right: Cells) -> bool:
    """Whether two stores hold the same non-zero cells at the same coordinates."""
    if left == right:
        return True
    if isinstance(left, Patch) and isinstance(right, Patch):
        return left.bounds() == right.bounds() and left.states.tobytes() == right.states.tobytes()
    if left.population() != right.population() or left.bounds() != right.bounds():
        return False
    for store in (left, right):
        if isinstance(store, Quadtree):
            return moving.same_trees(tree_of(left, store.format), tree_of(right, store.format))
    left, right = left.listed(), right.listed()
    if isinstance(left, Runs) and isinstance(right, Runs):
        pairs = (left.starts, right.starts), (left.stops, right.stops), (left.states, right.states)
        return all(np.array_equal(*pair) for pair in pairs)
    if isinstance(right, Runs):
        left, right = right, left
    # The populations agree, so `right` has nothing outside the pieces that match.
    return all(np.array_equal(states, right.read(piece)) for piece, states in left.pieces())
