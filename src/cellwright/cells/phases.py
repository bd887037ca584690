"""Keep cells in step with a rule that depends on where they are, or on when.

A Margolus rule's blocks may begin anywhere, so they follow the cells. Which way a triangle points
is fixed by its coordinates, so there the cells give way by one place.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from cellwright.base.box import Box, Point, add, subtract
from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.rules.families.alternating import Alternating
from cellwright.rules.families.margolus import Margolus
from cellwright.rules.families.marked import Marked
from cellwright.rules.families.triangular import Triangular
from cellwright.rules.transition import Transition

NUDGES = ((0, 1), (0, -1), (1, 0), (-1, 0))


def depends_on_place(rule: Transition | None) -> bool:
    return isinstance(rule, Margolus | Triangular)


def first_cell(rule: Transition | None, generation: int, cell: Point) -> Point:
    """The nearest cell, at or before this one, that begins a block or points down."""
    if isinstance(rule, Margolus):
        return tuple(
            at - (at + by + generation) % 2 for at, by in zip(cell, rule.shift, strict=True)
        )
    return (cell[0], cell[1] - sum(cell) % 2) if isinstance(rule, Triangular) else cell


def padded(content: Content, box: Box) -> Box:
    """The box, grown to start at such a cell."""
    start = first_cell(content.rule, content.generation, box.start)
    return Box(start, subtract(box.stop, start)) if box.volume else Box(start, box.shape)


def with_block_at(content: Content, cell: Point) -> Content:
    """So that a block begins there in the next step, if the rule has blocks."""
    if not isinstance(content.rule, Margolus):
        return content
    shift = tuple((at + content.generation) % 2 for at in cell)
    return replace(content, rule=replace(content.rule, shift=shift))


def moved(content: Content, offset: Point) -> Content:
    """For cells that have been moved so far."""
    if isinstance(content.rule, Triangular) and sum(offset) % 2:
        return turned_over(content)
    if not isinstance(content.rule, Margolus):
        return content
    return with_block_at(content, add(first_cell(content.rule, content.generation, (0, 0)), offset))


def reoriented(
    content: Content, before: Box, after: Point, flips: Collection[int], order: Sequence[int]
) -> Content:
    """For cells that have been turned from one frame into another, which starts at `after`."""
    if isinstance(content.rule, Triangular):
        return _triangles_reoriented(content, before, flips, order)
    if not isinstance(content.rule, Margolus):
        return content
    first = first_cell(content.rule, content.generation, before.start)
    edges = [before.stop[axis] if axis in flips else before.start[axis] for axis in (0, 1)]
    return with_block_at(content, add(after, [edges[axis] - first[axis] for axis in order]))


def _triangles_reoriented(
    content: Content, before: Box, flips: Collection[int], order: Sequence[int]
) -> Content:
    if tuple(order) != (0, 1):
        raise CellwrightError("triangles can be mirrored or take half a turn, but not a quarter")
    # They keep their tiling if mirrored between two rows, or in the middle of a column.
    if sum(before.shape[axis] + axis for axis in flips) % 2:
        return turned_over(content)
    return content


def inherited(rule: Transition, earlier: Transition | None) -> Transition:
    """A rule that takes over from another keeps its blocks."""
    if isinstance(rule, Margolus) and isinstance(earlier, Margolus):
        return replace(rule, shift=earlier.shift)
    return rule


def turned_over(content: Content) -> Content:
    """Moved by one cell, so that each triangle points the other way."""
    cells, grid = content.cells, content.grid
    if (box := cells.bounds()) is None:
        return content
    for offset in NUDGES:
        if grid.frame(there := cells.box.moved(offset)).contains(there):
            return replace(content, cells=cells.moved(offset))
    if grid.bounded and grid.boundary == "wrap":
        return replace(content, cells=Dense(np.roll(cells.read(grid.box), 1, axis=1)))
    for offset in NUDGES:  # a store may have a blank margin, which must not overhang either
        if grid.frame(there := box.moved(offset)).contains(there):
            return replace(content, cells=Dense(cells.read(box)).moved(there.start))
    raise CellwrightError(
        f"the triangles would point the wrong way, and {grid} has no room to move them by a cell"
    )


def a_step_later(rule: Transition) -> Transition:
    """The rule whose even steps do what this one's odd steps do, but for where the blocks are.

    Cells that are held XOR a flashing background are their own complement in odd generations.
    """
    if isinstance(rule, Alternating):
        return rule.swapped()
    if isinstance(rule, Marked) and isinstance(rule.base, Alternating):
        return replace(rule, base=rule.base.swapped())
    if isinstance(rule, Margolus) and rule.background_period == 2:
        return replace(rule, blocks=tuple(15 - block for block in reversed(rule.blocks)))
    return rule
