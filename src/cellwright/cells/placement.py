"""Apply a user's rule, size and boundary to a source."""

import warnings
from dataclasses import replace
from typing import Any

from cellwright.base.box import Box, Point, size_text, subtract
from cellwright.base.errors import CellwrightError, whole_numbers
from cellwright.base.grid import BOUNDARIES, Grid
from cellwright.cells import phases
from cellwright.cells.base import Cells
from cellwright.cells.content import Content
from cellwright.cells.converting import carried
from cellwright.cells.dense import Dense
from cellwright.cells.inverted import inverted
from cellwright.rules import Rule, fitted
from cellwright.rules.functions import Function
from cellwright.rules.rule import rule_for
from cellwright.rules.transition import Transition


def place(
    source: Content,
    rule: Rule | str | Function | None = None,
    shape: Any = None,
    boundary: Any = None,
    *,
    row_on_top: bool = False,
) -> Content:
    """The source under a definite rule, on the grid asked for. `None` keeps the source's value.

    With `row_on_top`, a pattern of one row goes to the top of a new grid, and not to its middle.
    """
    given = None if rule is None else rule_for(source.grid.ndim, rule)
    transition = source.rule_or_default() if given is None else given._transition
    transition = phases.inherited(transition, source.rule)
    if transition != source.rule or transition.ndim != source.grid.ndim:
        source = carried(source, transition)
    if shape is not None:
        shape = whole_numbers(shape, "the size", least=1)
        if len(shape) != transition.ndim:
            raise CellwrightError(
                f"the size {size_text(shape)} is {len(shape)}D, but {transition} is a "
                f"{transition.ndim}D rule"
            )
    named = None if given is None else given._grid
    if boundary is not None and boundary not in (*BOUNDARIES, (named or source.grid).boundary):
        raise CellwrightError(f"the boundary is one of {', '.join(BOUNDARIES)}, not {boundary!r}")
    if named and (shape not in (None, named.shape) or boundary not in (None, named.boundary)):
        asked = f"size {size_text(shape)}" if shape not in (None, named.shape) else boundary
        raise CellwrightError(f"the rule {given} names {named}, which contradicts {asked}")

    grid = grid_under(transition, named or grid_for(source.grid, shape, boundary))
    if not grid.bounded:
        _check_unbounded(transition, grid, boundary)
    if grid.shape == source.grid.shape:
        return replace(source, rule=transition, grid=grid)
    # Under B0, what moves is the difference from the background. An array or a soup has none.
    relative = not source.grid.bounded or (source.rule and source.rule.background_period)
    swapped = relative and transition.background(source.generation)
    if swapped and source.grid.bounded:
        source = replace(source, cells=inverted(source.cells, source.grid.box))
    cells = _moved(source, grid, row_on_top)
    offset = subtract(cells.box.start, source.cells.box.start)
    # Only cells that came with such a rule have a phase to keep.
    placed = cells.box.volume and phases.depends_on_place(source.rule)
    if swapped and grid.bounded:
        cells = inverted(cells, grid.box)
    content = replace(source, rule=transition, grid=grid, cells=cells, file_corner=None)
    return phases.moved(content, offset) if placed else content


def with_rule(content: Content, rule: Rule) -> Content:
    """As `place`, but the grid need not be one that the rule can run on yet."""
    if rule._grid is not None:
        return place(content, rule)
    content = carried(content, rule._transition)
    transition = phases.inherited(rule._transition, content.rule)
    return replace(content, rule=transition, grid=grid_under(transition, content.grid))


def placed_at(content: Content, position: Point) -> Content:
    """With the first corner of its store there."""
    box, grid = content.cells.box, content.grid
    if len(position) != grid.ndim:
        raise CellwrightError(f"the position is {len(position)}D, but the cells are {grid.ndim}D")
    if not grid.frame(target := Box(position, box.shape)).contains(target):
        raise CellwrightError(
            f"{size_text(box.shape)} cells at {position} overhang the edge of {grid}"
        )
    return replace(content, cells=content.cells.moved(subtract(position, box.start)))


def grid_for(source: Grid, shape: Point | None, boundary: Any) -> Grid:
    """A grid with another size or boundary. A new size alone keeps the way that edges join."""
    if boundary == "infinite":
        if shape is not None and shape != source.shape:
            raise CellwrightError("an infinite world has no size; leave out one or the other")
        return Grid.infinite(source.ndim)
    if source.boundary == "infinite":
        if shape is None and boundary is not None:
            raise CellwrightError(
                f"the pattern is on {source}, so {boundary} edges need a size too"
            )
        return source if shape is None else Grid(shape, boundary or "wrap")
    if boundary in BOUNDARIES:
        return Grid(shape or source.shape, boundary)
    return source if shape is None else _resized(source, shape)


def _resized(grid: Grid, shape: Point) -> Grid:
    if grid.boundary == "sphere" and shape[0] != shape[1]:
        need = "equal sides"
    elif grid.shift and abs(grid.shift) >= shape[grid.seam_axis]:
        need = "a side that is longer than its shift"
    elif grid.shift and grid.boundary == "klein" and shape[grid.seam_axis] % 2:
        need = "an even twisted side for its shift"
    else:
        return replace(grid, shape=shape)
    raise CellwrightError(
        f"the pattern is on {grid}, which needs {need}; for {size_text(shape)}, give a boundary too"
    )


def grid_under(transition: Transition, grid: Grid) -> Grid:
    """The grid that a world keeps when it takes this rule. Raises if the rule cannot run there."""
    suited = fitted(grid, transition)
    if not grid.bounded and suited.shape != grid.shape:
        raise CellwrightError(
            f"a Larger than Life rule runs on a torus, a plane or the infinite grid, not on {grid}"
        )
    # Only a suffix turns a whole grid's dead edges into a background, or makes its sides longer.
    if grid.bounded and grid.boundary == "dead":
        return grid
    return replace(grid, boundary=suited.boundary)


def _check_unbounded(transition: Transition, grid: Grid, boundary: Any) -> None:
    if not transition.fills_the_void:
        return
    if not transition.background_period or boundary == "dead":
        raise CellwrightError(
            f"{transition} gives birth on 0 neighbours, which would fill "
            f"{'the infinite grid' if not any(grid.shape) else 'an endless grid'}; give it a size"
        )
    warnings.warn(
        f"{transition} gives birth on 0 neighbours, so an infinite world shows each cell's state "
        "XOR the background, as Golly does",
        stacklevel=4,
    )


def _moved(source: Content, grid: Grid, row_on_top: bool) -> Cells:
    """Centred along the bounded axes, and at the file's coordinates along the others."""
    kept = source.file_corner or (0,) * grid.ndim
    if not any(grid.shape):
        return source.cells.moved(kept)
    frame: Box | None = source.frame
    if source.file_corner is not None and not _fits(source.frame, grid):
        frame = source.cells.bounds()  # the empty margin of a file's grid is not part of a pattern
    if frame is None or frame.volume == 0:
        return Dense.empty(grid.ndim)
    if not _fits(frame, grid):
        room = size_text(grid.shape) if grid.bounded else grid
        raise CellwrightError(
            f"the pattern is {size_text(frame.shape)} cells, which does not fit in {room}"
        )
    axes = zip(grid.shape, frame.start, frame.shape, kept, strict=True)
    offset = [side // 2 - extent // 2 - low if side else stay for side, low, extent, stay in axes]
    if row_on_top and frame.shape[0] == 1 and grid.shape[0]:
        offset[0] = -frame.start[0]
    return source.cells.moved(tuple(offset))


def _fits(frame: Box, grid: Grid) -> bool:
    box = Box.at_origin(frame.shape)
    return grid.frame(box).contains(box)
