"""The tools: strokes, the selection, and a piece on its way from the clipboard."""

from typing import Literal, NamedTuple

from cellwright.base.box import Box, Point
from cellwright.base.errors import CellwrightError
from cellwright.cells.base import Cells
from cellwright.cells.dense import Dense
from cellwright.render.shot import Cut
from cellwright.viewer import drawing
from cellwright.viewer.drawing import Mode
from cellwright.viewer.piece import Piece, anchor_near
from cellwright.viewer.session import Session

Tool = Literal["move", "draw", "erase", "select"]
TOOLS: tuple[Tool, ...] = ("move", "draw", "erase", "select")
WIDEST_BRUSH = 25


class _Carried(NamedTuple):
    """The selection's cells while they are moved about, so that what they pass over comes back."""

    piece: Piece
    box: Box  # where it was written
    covered: Cells  # what was there before
    valid_for: tuple[int, Box | None]  # the simulation's revision, and the selection


class Editor:
    """`across` is the axis that a 3D world is cut across: brushes and patterns lie flat in it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.tool: Tool = "move"
        self.brush = 1
        self.mode: Mode = "or"
        self.floating: Piece | None = None  # being pasted. Where it lands is `snapped(floating)`
        self.follows_pointer = False  # until the keys have placed it more exactly
        self.floating_cut = Cut(0, 0)  # in 3D, the one that it was last laid on
        self._carried: _Carried | None = None
        self._state = 1
        self._ink: int | None = None  # the state that the stroke in progress writes
        self._stroke_is_recorded = False

    @property
    def state(self) -> int:
        """The one that is drawn. It waits out a rule that lacks it."""
        return self._state if self._state < self._session.simulation.rule.states else 1

    @state.setter
    def state(self, state: int) -> None:
        rule = self._session.simulation.rule
        if state >= rule.states:
            raise CellwrightError(f"{rule} has only states 0 to {rule.states - 1}")
        self._state = state

    @property
    def selection(self) -> Box | None:
        return self._session.selection

    @property
    def in_stroke(self) -> bool:
        return self._ink is not None

    @property
    def age(self) -> int:
        """The generations that the piece in hand has been advanced by."""
        carried = self._still_carried()
        return self.floating.age if self.floating else carried.piece.age if carried else 0

    def brush_shape(self, across: int | None) -> Point:
        shape = (self.brush,) * min(2, self._session.simulation.grid.ndim)
        return shape if across is None else (*shape[:across], 1, *shape[across:])

    def begin_stroke(self, cell: Point | None) -> None:
        session = self._session
        self._ink, self._stroke_is_recorded = self.state * (self.tool == "draw"), False
        # As in Golly, drawing on a cell in that state erases. Not while running: it would seem
        # random.
        toggles = self.brush == 1 and not session.running
        under = cell and toggles and session.simulation.cells.read(drawing.spanning(cell, cell))
        if under == self._ink:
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
        self._session.selection = box if box and box.volume else None

    def cancel(self) -> None:
        if self.floating is None:
            self.select(None)
        self.floating = None

    def clear_selection(self) -> None:
        if self.selection is None:
            raise CellwrightError("select some cells first")
        with self._session.editing("clearing") as simulation:
            drawing.clear(simulation, self.selection)

    def snapped(self, piece: Piece) -> Piece:
        simulation = self._session.simulation
        return piece.snapped(simulation.rule, simulation.generation)

    def piece(self) -> Piece:
        """What is being pasted, or else the selection's cells."""
        if self.floating is not None:
            return self.floating
        if self.selection is None:
            raise CellwrightError("paste a pattern or select some cells first")
        if carried := self._still_carried():
            return carried.piece
        simulation = self._session.simulation
        if (cells := drawing.part(simulation, self.selection)).bounds() is None:
            raise CellwrightError("the selection has no cells")
        anchor = anchor_near(simulation.rule, simulation.generation, self.selection.start)
        return Piece(cells, self.selection, anchor)

    def replace_piece(self, piece: Piece, what: str, *, again: bool = False) -> None:
        """A selection changes in the world at once. `again` is undone with the change before."""
        if self.floating is not None:
            self.floating = piece
            return
        session, carried, placed = self._session, self._still_carried(), self.snapped(piece)
        box, grid = placed.cells.bounds(), session.simulation.grid
        assert box is not None and self.selection is not None
        if not grid.frame(box).contains(box):
            raise CellwrightError(f"the selection's cells would overhang the edge of {grid}")
        old_box = carried.box if carried else self.selection
        uncovered = carried.covered if carried else Dense.empty(grid.ndim)
        with session.editing(None if again and carried else what) as simulation:
            drawing.clear(simulation, old_box)
            drawing.put(simulation, uncovered)
            covered = drawing.part(simulation, box)
            drawing.put(simulation, placed.cells)
            self.select(placed.frame)
        self._carried = _Carried(piece, box, covered, (simulation.revision, self.selection))

    def drop(self) -> None:
        assert self.floating is not None
        with self._session.editing("paste") as simulation:
            drawing.put(simulation, self.snapped(self.floating).cells, self.mode)
        self.floating = None

    def _still_carried(self) -> _Carried | None:
        present = self._session.simulation.revision, self.selection
        if self._carried is not None and self._carried.valid_for != present:
            self._carried = None
        return self._carried
