"""Crop any store, and combine two cell by cell."""

from collections.abc import Callable

import numpy as np

from cellwright.base.box import Box
from cellwright.cells.algebra.forms import Form, computed, form_for, leaves_for
from cellwright.cells.algebra.points import Points, cropped_runs
from cellwright.cells.base import Cells, States
from cellwright.cells.patch import MOST_PATCH_CELLS, Patch
from cellwright.cells.quadtree import editing as tree_editing
from cellwright.cells.quadtree.building import tree_of
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.runs import Runs
from cellwright.cells.tiled import editing as tiled_editing
from cellwright.cells.tiled.store import Tiled

# Each cell's state from its states in two arrays. Two zeros give zero.
Combine = Callable[[States, States], States]


def cropped(cells: Cells, box: Box) -> Cells:
    """Only the cells in a box."""
    if box.contains(cells.box):
        return cells
    if (box := box.overlap(cells.box)).volume > MOST_PATCH_CELLS:
        if isinstance(cells, Quadtree):
            return tree_editing.cropped(cells, box)
        if isinstance(cells, Tiled):
            return tiled_editing.cropped(cells, box)
        if isinstance(cells, Runs):
            return cropped_runs(cells, box)
    return computed(box, cells.read_inside, [cells])


def union(left: Cells, right: Cells) -> Cells:
    """Where both have a cell, the right one's state."""
    if not left.box.volume or not right.box.volume:
        return left if left.box.volume else right
    box = left.box.union(right.box)
    if type(left) is Patch and type(right) is Patch and box.volume <= MOST_PATCH_CELLS:
        states = np.zeros(box.shape, np.uint8)  # it will be as tight as they are
        states[left.box.within(box)] = left.states
        np.copyto(states[right.box.within(box)], right.states, where=right.states.astype(bool))
        return Patch(states, box.start)
    return _combined(left, right, box, lambda under, over: under * (over == 0) | over)


def highest(left: Cells, right: Cells) -> Cells:
    """Where both have a cell, the higher state."""
    return _either(left, right, np.maximum)


def symmetric_difference(left: Cells, right: Cells) -> Cells:
    return _either(left, right, lambda one, other: (one | other) * ((one == 0) | (other == 0)))


def intersection(left: Cells, right: Cells) -> Cells:
    """The left one's cells, where the right one has any."""
    box = left.box.overlap(right.box)
    return _combined(left, right, box, lambda states, mask: states * (mask != 0))


def difference(left: Cells, right: Cells) -> Cells:
    """The left one's cells, where the right one has none."""
    if not left.box.overlap(right.box).volume:
        return left
    return _combined(left, right, left.box, lambda states, mask: states * (mask == 0))


def _either(left: Cells, right: Cells, combine: Combine) -> Cells:
    if not left.box.overlap(right.box).volume:
        return union(left, right)
    return _combined(left, right, left.box.union(right.box), combine)


def _combined(left: Cells, right: Cells, box: Box, combine: Combine) -> Cells:
    """The box holds every cell of the result."""
    if box.volume > MOST_PATCH_CELLS:  # what lies outside it need not be converted
        left, right = (it if isinstance(it, Quadtree) else cropped(it, box) for it in (left, right))
    form = form_for([left, right], box)
    if form is Form.ARRAY:
        return computed(box, lambda it: combine(left.read(it), right.read(it)), [left, right])
    if form is Form.TREE:
        leaves = leaves_for(max(left.top_state(), right.top_state()))
        return tree_editing.combined(tree_of(left, leaves), tree_of(right, leaves), combine)
    one, other = Points.of(left, box), Points.of(right, box)
    # A stable sort notices that both lists are in order already.
    keys = np.sort(np.concatenate([one.keys, other.keys]), kind="stable")
    keys = np.delete(keys, np.flatnonzero(keys[1:] == keys[:-1]))
    return Points(box, keys, combine(one.at(keys), other.at(keys))).runs()
