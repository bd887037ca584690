"""An unbounded grid, as a bounded engine that is rebuilt round the pattern when it must be.

A pattern spreads by at most the rule's reach in a generation. So while it stays that far from the
box's edges, whatever they are, they cannot be told from empty space.
"""

from cellwright import compiler
from cellwright.base.anchor import Anchor
from cellwright.base.box import Box, negate, size_text
from cellwright.base.errors import OutOfRoom
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.dense import Dense
from cellwright.cells.packed import Packed
from cellwright.compiler.circuits import history
from cellwright.compiler.families import Method
from cellwright.engines.base import Builder, Counts, Limits, Outlook
from cellwright.engines.forwarding import Forwarding
from cellwright.engines.unbounded.relative import RelativeEngine
from cellwright.engines.unbounded.survey import (
    COMPILING,
    COPYING_A_CELL,
    Cost,
    Survey,
    circuit_weight,
)
from cellwright.rules.decisions.tables import for_crowds
from cellwright.rules.transition import Transition

# Room left on each side at a rebuild: a share of the pattern's extent, so that copying is
# amortised, and at least this many cells, by dimensions.
EXTENTS_PER_MARGIN = 8
LEAST_MARGIN = {1: 2048, 2: 64, 3: 12}
# A box this many times larger than a fresh one would be is given up.
SHRINK_RATIO = 3
# Widths are rounded up to a multiple of this: those cells cost nothing, and one kernel serves.
WIDTH_UNIT = {2: 512, 3: 32}
BYTES_WIDTH_UNIT = 32  # for rules that take a byte a cell
# Seconds for each cell of the box. A table's kernel skips empty space, and the second is for each
# cell near a live one.
STEPPING_A_CELL = {
    Method.CIRCUIT: 6e-12,
    Method.TAPS: 4e-10,
    Method.FORMULA: 2e-10,
    Method.TREE: 2e-10,
}
WALKING_A_TREE = 3e-9
READING_A_CELL = 8e-11


def cost(rule: Transition, survey: Survey) -> Cost:
    """A dense engine pays for every cell of its box, whatever the cell does."""
    method = compiler.method_of(history.traced(rule) or for_crowds(rule))
    assert method is not None
    side = survey.box_cells ** (1 / rule.ndim)
    margin = 0 if survey.bounded else max(LEAST_MARGIN[rule.ndim], side / EXTENTS_PER_MARGIN)
    cells = (side + 2 * margin) ** rule.ndim
    if method is Method.CIRCUIT:
        cells = max(cells, WIDTH_UNIT[2] * LEAST_MARGIN[2] * 2) * circuit_weight(rule)
    walked = min(survey.box_cells, 4 * survey.population) if method is Method.TREE else 0
    generation = STEPPING_A_CELL[method] * cells + WALKING_A_TREE * walked
    return Cost(generation, COPYING_A_CELL * survey.box_cells, COMPILING, READING_A_CELL)


class GrowingEngine(Forwarding):
    def __init__(
        self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor, build: Builder
    ) -> None:
        super().__init__(rule, grid, limits, anchor)
        # In generations: the least room that a rebuild leaves, and the least worth keeping.
        self._margin = max(2, LEAST_MARGIN[grid.ndim] // rule.reach)
        self._least_room = -(-self._margin // 4)
        self._build, self._empty = build, False
        self._width_unit = WIDTH_UNIT[grid.ndim] if compiler.has_circuit(rule) else BYTES_WIDTH_UNIT

    @property
    def shown(self) -> Cells:
        return self.inner.moved(self.inner.anchor.origin)

    def load(self, cells: Cells) -> None:
        # Finding the bounds of a huge soup would take longer than refusing it.
        self._rebuild(cells, cells.box if cells.box.volume else None, self.anchor.generation)

    def snapshot(self) -> Cells:
        if (bounds := self.bounds()) is None:
            return Dense.empty(self.grid.ndim)
        return Packed.copy_of(self, self.grid.frame(bounds), self.rule.states)

    def make_room(self, box: Box) -> None:
        if not self.box.contains(box):
            self._rebuild(self.shown, box.union(self.bounds()), self.generation)

    def write(self, box: Box, states: States) -> None:
        self._safe_until = self.generation
        self.inner.write(box.moved(negate(self.box.start)), states)

    def prepare(self, outlook: Outlook) -> int:
        self._empty = False
        if self._safe_until - self.generation < min(outlook.burst, self._least_room):
            bounds = self.bounds()
            if bounds is None and outlook.burst > self._margin:
                self._empty = True
                return outlook.burst
            room = self._margin if bounds is None else self._room(bounds)
            wasteful = bounds and self.box.volume > SHRINK_RATIO * self._box_round(bounds).volume
            if bounds and (wasteful or room < self._least_room):
                self._rebuild(self.shown, bounds, self.generation)
                room = self._room(bounds)
            self._safe_until = self.generation + room
        # The box, and whatever is compiled for it, may not last beyond its room.
        room = self._safe_until - self.generation
        burst, generations = min(outlook.burst, room), min(outlook.generations, room)
        return self.inner.prepare(Outlook(burst, generations, outlook.counting))

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        if self._empty:  # nothing will happen, however long it runs
            self._rebuild(Dense.empty(self.grid.ndim), None, self.generation + generations)
        else:
            self.inner.advance(generations, counts)

    def advance_atomically(self, generations: int) -> int:
        safe = self.generation + generations <= self._safe_until
        return self.inner.advance_atomically(generations) if safe else 0

    def _room(self, bounds: Box) -> int:
        """The generations before the pattern can leave the box."""
        axes = zip(
            self.grid.shape, self.box.start, bounds.start, bounds.stop, self.box.stop, strict=True
        )
        gaps = (min(low - start, stop - high) for side, start, low, high, stop in axes if not side)
        return min(gaps) // self.rule.reach

    def _box_round(self, bounds: Box) -> Box:
        start, shape = [], []
        for axis, (low, extent) in enumerate(zip(bounds.start, bounds.shape, strict=True)):
            side = extent + 2 * max(
                self._margin * self.rule.reach + 1, extent // EXTENTS_PER_MARGIN
            )
            side += -side % self._width_unit if axis == bounds.ndim - 1 else 0
            # Kernels tell which way a triangle points from its place in the box, so that must
            # start where the tiling does.
            start.append(low - (side - extent) // 2 & -self.rule.tiling.period)
            shape.append(side)
        return self.grid.frame(Box(tuple(start), tuple(shape)))

    def _rebuild(self, cells: Cells, bounds: Box | None, generation: int) -> None:
        bounds = bounds or Box.at_origin((1,) * self.grid.ndim)
        box, boundary = self._box_round(bounds), self.grid.boundary
        relative = self.rule.background_period > 0
        if boundary == "infinite":
            boundary = "wrap" if relative else "dead"
        anchor = self.anchor.at(generation).moved(box.start)
        try:
            inner = self._build(self.rule, Grid(box.shape, boundary), self.limits, anchor)
        except OutOfRoom as error:  # the inner engine's edges are no concern of the user's
            subject = f"the pattern spans {size_text(bounds.shape)} cells, and a box round it"
            raise OutOfRoom(subject, error.problem) from None
        inner = RelativeEngine(inner) if relative else inner
        inner.load(cells.moved(negate(box.start)))
        self._safe_until, self.inner = generation, inner
