"""The tools: strokes, the selection, and a pattern on its way from the clipboard."""

from dataclasses import replace
from typing import Literal

import numpy as np

from cellwright import formats
from cellwright.base.box import Box, Point, negate, subtract
from cellwright.base.errors import CellwrightError, errors_of, number_text
from cellwright.base.grid import Grid
from cellwright.cells import phases
from cellwright.cells.base import Cells
from cellwright.cells.content import Content
from cellwright.cells.converting import converted
from cellwright.cells.dense import Dense
from cellwright.cells.packed import Packed
from cellwright.cells.quadtree.editing import cropped
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.symmetry import reoriented
from cellwright.cells.tiled import editing as tiled_editing
from cellwright.cells.tiled.store import Tiled
from cellwright.outputs import saving
from cellwright.rules.conversion import conversion
from cellwright.rules.tilings import BLOCKS, TRIANGLES
from cellwright.viewer import drawing
from cellwright.viewer.session import Session

Tool = Literal["move", "draw", "erase", "select"]
TOOLS: tuple[Tool, ...] = ("move", "draw", "erase", "select")
WIDEST_BRUSH = 25
# More than this makes a clipboard's text so long that other programs stall on it.
MOST_COPIED_CELLS = 2**24


def read_clipboard(text: str) -> Content:
    with errors_of("the clipboard"):
        return formats.read_text(text)


class Editor:
    """`across` is the axis that a 3D world is cut across: brushes and patterns lie flat in it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.tool: Tool = "move"
        self.brush = 1
        self.selection: Box | None = None
        self.floating: Cells | None = None  # 2D, with its box at the origin
        # A corner at which the floating pattern's triangles would point as they should.
        self._home: Point = (0, 0)
        self._ink: int | None = None  # the state that the stroke in progress writes
        self._stroke_is_recorded = False

    @property
    def in_stroke(self) -> bool:
        return self._ink is not None

    def brush_shape(self, across: int | None) -> Point:
        return _in_cut_plane((self.brush, self.brush), across)

    def begin_stroke(self, cell: Point | None) -> None:
        session = self._session
        self._ink, self._stroke_is_recorded = int(self.tool == "draw"), False
        # As in Golly, drawing on a live cell erases. Not while running: it would seem random.
        toggles = cell is not None and self.brush == 1 and not session.running
        if cell and toggles and session.simulation.cells.read(drawing.spanning(cell, cell)) == 1:
            self._ink = 0

    def extend_stroke(self, first: Point, last: Point, across: int | None) -> None:
        assert self._ink is not None
        what = None if self._stroke_is_recorded else "drawing" if self._ink else "erasing"
        revision = self._session.simulation.revision
        with self._session.editing(what) as simulation:
            cells = drawing.line(first, last)
            drawing.paint(simulation, cells, self.brush_shape(across), self._ink)
        self._stroke_is_recorded |= simulation.revision != revision

    def end_stroke(self) -> None:
        if self.in_stroke:
            self._ink = None
            self._session.pace.restart()

    def select(self, box: Box | None) -> None:
        box = box and drawing.on_grid(self._session.simulation, box)
        self.selection = box if box and box.volume else None

    def cancel(self) -> None:
        if self.floating is None:
            self.selection = None
        self.floating = None

    def clear_selection(self) -> None:
        if self.selection is None:
            raise CellwrightError("select some cells first")
        with self._session.editing("clearing") as simulation:
            drawing.clear(simulation, self.selection)

    def copied(self) -> str:
        """The selection, or else every cell, as RLE."""
        simulation = self._session.simulation
        if simulation.grid.ndim != 2:
            raise CellwrightError("RLE cannot hold 3D cells; save the world as .npz instead")
        bounds = simulation.cells.bounds()
        box = bounds and bounds.overlap(self.selection or bounds)
        cells = box and box.volume and _part(simulation.view().cells, box, simulation.rule.states)
        if not cells or not (population := cells.population()):
            raise CellwrightError("there are no cells to copy")
        if population > MOST_COPIED_CELLS:
            count = number_text(population, ",")
            raise CellwrightError(f"{count} cells are too many to copy; save them instead")
        phase = simulation.generation % simulation.rule.phases
        copy = Content(cells, Grid.infinite(2), simulation.rule, phase)
        if phase and simulation.grid.bounded and simulation.rule.background_period == 2:
            # These are true states, which a file holds only in even generations.
            first = phases.first_cell(copy.rule, phase, (0, 0))
            copy = phases.with_block_at(replace(copy, generation=0), first)
        return saving.rle_text(copy)

    def lift(self, text: str) -> str:
        """Take up a pattern, for a click to place. Returns what the user should know."""
        content, rule = read_clipboard(text), self._session.simulation.rule
        if (table := conversion(content.rule, rule)) is not None:
            content = replace(content, cells=converted(content.cells, table))
        if (bounds := content.cells.bounds()) is None:
            raise CellwrightError("the clipboard's pattern has no cells")
        if (top := content.cells.top_state()) >= rule.states:
            raise CellwrightError(f"the clipboard's pattern has state {top}, which {rule} lacks")
        self.floating, self._home = _at_origin(content.cells, bounds), bounds.start
        if rule.tiling == BLOCKS:  # counted from a cell that begins a block
            first = phases.first_cell(content.rule, content.generation, (0, 0))
            self._home = subtract(bounds.start, first)
        suits = content.rule is None or phases.inherited(content.rule, rule) == rule
        return "" if suits else f"it was made for {content.rule}"

    def reorient(self, *, turn: bool) -> None:
        """Turn the floating pattern clockwise, or mirror it. Triangles take half a turn."""
        if (cells := self.floating) is None:
            return
        (top, left), (height, width) = self._home, cells.box.shape
        # Triangles keep their tiling if mirrored in the middle of a column, or between two rows.
        # Blocks keep theirs if mirrored between two cells.
        if self._session.simulation.rule.tiling == BLOCKS:
            flips, order = ((0,), (1, 0)) if turn else ((1,), (0, 1))
            self.floating = reoriented(cells, cells.box, flips, order)
            self._home = (left, -top - height) if turn else (top, -left - width)
        elif not turn:
            self.floating = reoriented(cells, cells.box, (1,), (0, 1))
            self._home = top, 1 - left - width
        elif self._session.simulation.rule.tiling == TRIANGLES:
            self.floating = reoriented(cells, cells.box, (0, 1), (0, 1))
            self._home = -top - height, 1 - left - width
        else:
            self.floating = reoriented(cells, cells.box, (0,), (1, 0))

    def landing(self, cell: Point, across: int | None) -> Box:
        """Where the floating pattern would go."""
        assert self.floating is not None
        box = drawing.centred(_in_cut_plane(self.floating.box.shape, across), cell)
        tiling = self._session.simulation.rule.tiling
        if tiling == BLOCKS:  # the pattern must be cut into the same blocks as at home
            simulation, corner = self._session.simulation, subtract(box.start, self._home)
            first = phases.first_cell(simulation.rule, simulation.generation, corner)
            return box.moved(subtract(first, corner))
        if across is None and not tiling.allows(subtract(box.start, self._home)):
            return box.moved((0, 1))  # or every triangle would be upside down
        return box

    def drop(self, cell: Point, across: int | None) -> None:
        assert self.floating is not None
        cells, box = self.floating, self.landing(cell, across)
        if across is not None:
            cells = Dense(np.expand_dims(cells.read(cells.box), across))
        with self._session.editing("paste") as simulation:
            simulation.paste(cells, cells.box, box.start, zeros_too=False)
        self.floating = None


def _part(cells: Cells, box: Box, states: int) -> Cells:
    if isinstance(cells, Quadtree):
        return cropped(cells, box)
    if isinstance(cells, Tiled):
        return tiled_editing.cropped(cells, box)
    return Packed.copy_of(cells, box, states)


def _in_cut_plane(shape: Point, across: int | None) -> Point:
    return shape if across is None else (*shape[:across], 1, *shape[across:])


def _at_origin(cells: Cells, bounds: Box) -> Cells:
    if cells.box != bounds:
        cells = Packed.copy_of(cells, bounds, 256)
    return cells.moved(negate(bounds.start))
