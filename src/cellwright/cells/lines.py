"""A 1D world as a row of a 2D one, and back; and as its space-time diagram."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Protocol

from cellwright.base.box import Box
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, Moved, States
from cellwright.cells.content import Content
from cellwright.rules.families.formulated import Formulated
from cellwright.rules.families.lifted import Lifted
from cellwright.rules.transition import Transition


def row_of(line: Box, y: int = 0) -> Box:
    return Box((y, *line.start), (1, *line.shape))


def line_of(row: Box) -> Box:
    return Box(row.start[1:], row.shape[1:])


class Row(Cells):
    """1D cells, along the x axis of the plane."""

    def __init__(self, line: Cells) -> None:
        self.line, self.box = line, row_of(line.box)

    def read_inside(self, box: Box) -> States:
        return self.line.read_inside(line_of(box))[None]

    def pieces(self) -> Iterator[tuple[Box, States]]:
        return ((row_of(box), states[None]) for box, states in self.line.pieces())


class Line(Cells):
    """The 2D cells of a plane that is empty apart from its row at `y`."""

    def __init__(self, plane: Cells, y: int = 0) -> None:
        self.plane, self.y, self.box = plane, y, line_of(plane.box)

    def read_inside(self, box: Box) -> States:
        states: States = self.plane.read(row_of(box, self.y))[0]
        return states

    def pieces(self) -> Iterator[tuple[Box, States]]:
        for box, states in self.plane.pieces():
            if box.start[0] <= self.y < box.stop[0]:
                yield line_of(box), states[self.y - box.start[0]]

    def population(self) -> int:
        return self.plane.population()

    def bounds(self) -> Box | None:
        found = self.plane.bounds()
        return found and line_of(found)


class Remembered(Protocol):
    def diagram(self, present: Content, rows: int | None) -> Cells:
        """The latest so many generations, or all that are kept. Each one's number is its y."""


class WithPast(Moved):
    """1D cells that can tell how they came about. A pickle leaves that out."""

    def __init__(self, source: Cells, past: Remembered) -> None:
        super().__init__(source, (0,))
        self.past = past

    def pieces(self) -> Iterator[tuple[Box, States]]:
        return self.source.pieces()

    def __reduce__(self) -> tuple[Any, ...]:
        return self.source.__reduce__()


def lifted_rule(rule: Transition, scrolls: bool = False) -> Lifted:
    assert isinstance(rule, Formulated)
    return Lifted(rule, scrolls)


def lifted_grid(grid: Grid, rows: int = 1) -> Grid:
    return replace(grid, shape=(rows * grid.bounded, *grid.shape))


def lifted(content: Content) -> Content:
    """A 1D world as one row. Any other stays as it is."""
    if content.grid.ndim != 1:
        return content
    rule, grid = content.rule and lifted_rule(content.rule), lifted_grid(content.grid)
    return replace(content, cells=Row(content.cells), grid=grid, rule=rule, file_corner=None)


def lowered(content: Content, rule: Transition) -> Content:
    """Under a 1D rule, a 2D source of one row is a 1D world."""
    grid, corner = content.grid, content.file_corner
    if (rule.ndim, grid.ndim) != (1, 2):
        return content
    rows = grid.frame(content.cells.bounds() or Box.at_origin((1, 0)))
    if rows.shape[0] > 1:
        raise CellwrightError(f"{rule} is a 1D rule, but the cells have {rows.shape[0]} rows")
    if not (grid.plain or grid.walled):
        raise CellwrightError(f"{rule} is a 1D rule, which cannot run on {grid}")
    boundary = "dead" if grid.walled else grid.boundary
    grid = Grid(grid.shape[1:], boundary) if grid.shape[1] else Grid.infinite(1)
    cells = Line(content.cells, rows.start[0])
    return replace(content, cells=cells, grid=grid, file_corner=corner and corner[1:])


def drawn(content: Content, rows: int | None = None) -> Content:
    """What a picture shows: of a 1D world, its space-time diagram, with time going down.

    With `rows`, it has the latest so many generations at most, and a bounded one is always so tall.
    """
    if content.grid.ndim != 1:
        return content
    flat = lifted(content)
    if isinstance(content.cells, WithPast):
        flat = replace(flat, cells=content.cells.past.diagram(content, rows))
    if not content.grid.bounded:
        return flat
    cells = flat.cells.moved((-flat.cells.box.start[0], 0))
    return replace(flat, cells=cells, grid=lifted_grid(content.grid, rows or cells.box.shape[0]))
