"""An unbounded grid, as a bounded engine that is rebuilt round the pattern when it must be.

A pattern spreads by at most the rule's reach in a generation. So while it stays that far from the
box's edges, whatever they are, they cannot be told from empty space.
"""

import re
from typing import Any

from cellwright import compiler
from cellwright.base.box import Box, Lattice, negate, size_text
from cellwright.base.errors import OutOfRoom
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.dense import Dense
from cellwright.cells.packed import Packed
from cellwright.engines.base import Builder, Counts, Engine
from cellwright.engines.unbounded.relative import RelativeEngine
from cellwright.rules.transition import Transition

# Room left on each side at a rebuild: a share of the pattern's extent, so that copying is
# amortised, and at least this many cells, by dimensions.
EXTENTS_PER_MARGIN = 8
LEAST_MARGIN = {2: 64, 3: 12}
# A box this many times larger than a fresh one would be is given up.
SHRINK_RATIO = 3
# Widths are rounded up to a multiple of this: those cells cost nothing, and one kernel serves.
WIDTH_UNIT = {2: 512, 3: 32}
BYTES_WIDTH_UNIT = 32  # for rules that take a byte a cell


class GrowingEngine(Engine):
    def __init__(
        self, rule: Transition, grid: Grid, threads: int, parity: int, build: Builder
    ) -> None:
        super().__init__(rule, grid, threads, parity)
        # In generations: the least room that a rebuild leaves, and the least worth keeping.
        self._margin = max(2, LEAST_MARGIN[grid.ndim] // rule.reach)
        self._least_room = -(-self._margin // 4)
        self._build = build
        self._width_unit = WIDTH_UNIT[grid.ndim] if compiler.suits(rule) else BYTES_WIDTH_UNIT
        self._window: tuple[Engine, Box]  # set by `load`
        self._safe_generations, self._empty = 0, False

    @property
    def name(self) -> str:
        return self._window[0].name

    @property
    def _cells(self) -> Cells:
        inner, box = self._window
        return inner.moved(box.start)

    def load(self, cells: Cells) -> None:
        # Finding the bounds of a huge soup would take longer than refusing it.
        self._rebuild(cells, cells.box if cells.box.volume else None)

    def read_inside(self, box: Box) -> States:
        return self._cells.read_inside(box)

    def sample(self, lattice: Lattice) -> States:
        return self._cells.sample(lattice)

    def sample_on_device(self, lattice: Lattice, buffer: Any) -> bool:
        return self._cells.sample_on_device(lattice, buffer)

    def population(self) -> int:
        return self._cells.population()

    def bounds(self) -> Box | None:
        return self._cells.bounds()

    def snapshot(self) -> Cells:
        if (bounds := self.bounds()) is None:
            return Dense.empty(self.grid.ndim)
        return Packed.copy_of(self, self.grid.frame(bounds), self.rule.states)

    def make_room(self, box: Box) -> None:
        if not self.box.contains(box):
            self._rebuild(self._cells, box.union(self.bounds()))

    def write(self, box: Box, states: States) -> None:
        self._window[0].write(box.moved(negate(self.box.start)), states)
        self._safe_generations = 0

    def prepare(self, generations: int) -> int:
        if self._safe_generations < min(generations, self._least_room):
            if (bounds := self.bounds()) is None:
                self._empty = True
                return generations
            room = self._room(bounds)
            wasteful = self.box.volume > SHRINK_RATIO * self._box_round(bounds).volume
            if wasteful or room < self._least_room:
                self._rebuild(self._cells, bounds)
            self._safe_generations = self._room(bounds)
        self._empty = False
        return self._window[0].prepare(min(generations, self._safe_generations))

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        self.parity ^= generations & 1
        if not self._empty:
            self._window[0].advance(generations, counts)
            self._safe_generations -= generations
        elif generations & 1 and self.rule.background_period == 2:
            self._window[0].advance(self._window[0].prepare(1))  # keeps its background in step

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
            # An even corner keeps the parity that triangular rules depend on.
            start.append(low - (side - extent) // 2 & -2)
            shape.append(side)
        return self.grid.frame(Box(tuple(start), tuple(shape)))

    def _engine_for(self, box: Box) -> Engine:
        boundary, relative = self.grid.boundary, self.rule.background_period > 0
        if boundary == "infinite":
            boundary = "wrap" if relative else "dead"
        inner = self._build(self.rule, Grid(box.shape, boundary), self.threads, self.parity)
        return RelativeEngine(inner) if relative else inner

    def _rebuild(self, cells: Cells, bounds: Box | None) -> None:
        bounds = bounds or Box.at_origin((1,) * self.grid.ndim)
        box = self._box_round(bounds)
        try:
            inner = self._engine_for(box)
        except OutOfRoom as error:
            # The inner engine's edges are no concern of the user's.
            cause = re.sub(r"^a \S+ grid with \w+ edges", "a box round it", str(error))
            raise OutOfRoom(
                f"the pattern spans {size_text(bounds.shape)} cells, and {cause}"
            ) from None
        inner.load(cells.moved(negate(box.start)))
        self._safe_generations = 0
        self._window, self.box = (inner, box), box
