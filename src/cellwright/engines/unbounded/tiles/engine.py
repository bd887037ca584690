"""A tiled world: cells in and out of its pool, and the calls into its native loop."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright import compiler
from cellwright.base import memory
from cellwright.base.anchor import Anchor
from cellwright.base.box import Box, negate
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.base.interrupts import Uninterrupted
from cellwright.cells.base import Cells, States
from cellwright.cells.blocks import blocks_of, least_blocks
from cellwright.cells.dense import Dense
from cellwright.cells.runs import Integers, offset_by
from cellwright.cells.tiled.editing import within
from cellwright.cells.tiled.store import Tiled
from cellwright.compiler.families import Method
from cellwright.compiler.native import targets
from cellwright.engines.base import Counts, Engine, Limits, Outlook
from cellwright.engines.cpu.bytes import ranges, trees
from cellwright.engines.cpu.threads import MOST_THREADS, give_way_address, start_helpers
from cellwright.engines.forwarding import Showing
from cellwright.engines.unbounded.tiles import STEPPING_A_CELL, byte_steps, refusal, tile_format
from cellwright.engines.unbounded.tiles.axis import Axis
from cellwright.engines.unbounded.tiles.edges import Edges, sides_of
from cellwright.engines.unbounded.tiles.kernel import kernel_for
from cellwright.engines.unbounded.tiles.layout import Layout
from cellwright.engines.unbounded.tiles.pool import NativeState, Pool
from cellwright.rules.transition import Transition

SECONDS_AT_A_TIME = 0.05
# Threads meet after each generation, so each needs this many seconds of work in one.
WORTH_A_THREAD = 6e-6
# Empty tiles are looked for after so many steps for each tile, and given up if they are most.
STEPS_BETWEEN_SWEEPS = 256
EDGE_COST = 3  # of a tile at the edge of a grid, in ordinary tiles
LONGEST = 2**62


class TilesEngine(Showing):
    name = "tiles"

    def __init__(self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor) -> None:
        if reason := refusal(rule, grid):
            raise CellwrightError(reason)
        self.rule, self.grid, self.limits, self.anchor = rule, grid, limits, anchor
        form: Any = compiler.template(rule)
        self._format, method = tile_format(rule), compiler.method_of(rule)
        sides = sides_of(grid, self._format.shape, rule.reach)
        self._origin = tuple(-side.start for side in sides)
        hint_bytes = self._scratch_bytes = 0
        self._table: NDArray[Any] = np.zeros(0)
        if method is Method.TREE:
            hint_bytes, self._table = byte_steps.HINT_BYTES, trees.table(form)
            self._scratch_bytes = byte_steps.TABLE_SCRATCH_BYTES
        elif method is Method.TAPS:
            self._table = ranges.table(form)
            self._scratch_bytes = byte_steps.ranged_scratch_bytes(form, self._format.shape[0])
        extents = tuple(side.tiles for side in sides)
        layout = Layout(self._format, hint_bytes, extents, grid.boundary == "wrap")
        self._edges = Edges(layout, sides, rule.reach)
        inner_share = math.prod(max(0, 1 - it.kinds.bit_count() / (it.tiles or 1)) for it in sides)
        self._edge_weight = EDGE_COST - (EDGE_COST - 1) * inner_share
        self._kernel = kernel_for(form, layout, targets.host_target())
        self._scratch = memory.aligned_zeros(self._scratch_bytes)
        self._scratch_address = self._scratch.ctypes.data
        self._threads = min(limits.threads, MOST_THREADS)
        self._tickets = memory.aligned_zeros(self._threads * memory.CACHE_LINE)
        assert method is not None
        tile_seconds = STEPPING_A_CELL[method] * self._format.cells
        self._work_at_a_time = int(SECONDS_AT_A_TIME / tile_seconds)
        self._tiles_a_thread = max(16, int(WORTH_A_THREAD / tile_seconds))
        self._most_alone = 2 * self._tiles_a_thread if self._threads > 1 else LONGEST

        state = NativeState(clock=anchor.generation % 2, give_way=give_way_address())
        state.table, state.edges = self._table.ctypes.data, self._edges.table.ctypes.data
        state.tickets = self._tickets.ctypes.data
        self._generation = anchor.generation - state.clock
        axes = tuple(Axis((0,), (extent,)) if extent else Axis() for extent in extents)
        # They are replaced together, so that an interruption cannot part them.
        self._held = Pool(layout, self._kernel, state, 0), axes
        self._next_sweep = 0
        self._room: Box | None = None  # what the box must take in, for a paste
        self._view: tuple[int, Tiled] | None = None

    @property
    def _pool(self) -> Pool:
        return self._held[0]

    @property
    def generation(self) -> int:
        return self._generation + int(self._pool.state.clock)

    @property
    def shown(self) -> Tiled:
        pool, axes = self._held
        if self._view is None or self._view[0] != pool.state.clock:
            records, buffer = pool.counted(), pool.state.clock & 1
            first = pool.layout.first_tile
            rows = np.flatnonzero(records["populations"][first:, buffer]) + first
            places = zip(axes, records["place"][rows].T, self._format.shape, strict=True)
            corners = tuple(_times(axis.true(at), side) for axis, at, side in places)
            data = records["buffers"][:, buffer, : self._format.bytes]
            tiled = Tiled(self._format, data, rows, corners, self._origin, self.population())
            self._view = pool.state.clock, tiled
        return self._view[1]

    @property
    def box(self) -> Box:  # type: ignore[override]
        if self.grid.bounded:
            return self.grid.box
        bounds = self.bounds()
        return self.grid.frame(bounds.union(self._room) if bounds else self._room or self.shown.box)

    def read_inside(self, box: Box) -> States:
        return self.shown.read_inside(box)

    def population(self) -> int:
        pool = self._pool
        self._kernel.recount(pool.address)
        return int(
            pool.state.odd_population if pool.state.clock & 1 else pool.state.even_population
        )

    def busy_cells(self) -> int:
        return int(self._pool.state.awake_count * self._format.cells * self._edge_weight)

    def as_stored(self) -> Tiled:
        return self.shown

    def snapshot(self) -> Cells:
        return self.shown.copy()

    def make_room(self, box: Box) -> None:
        self._room = box

    def load(self, cells: Cells) -> None:
        least = least_blocks(cells, self._format.shape)
        memory.require(least * self._pool.layout.record.itemsize, "the pattern, as tiles,")
        for places, blocks in self._blocks(cells):
            data, tiles = self._edited(places)
            data[tiles] |= self._format.encode(blocks)

    def write(self, box: Box, states: States) -> None:
        self.paste_whole(Dense(states).moved(box.start), box)

    def paste_whole(self, cells: Cells, blank: Box | None) -> bool:
        if not self.grid.frame(whole := cells.box.union(blank)).contains(whole):
            return False  # it has to be wrapped round
        format, shown = self._format, self.shown
        # The cells may be this world's own, so they are all read before any is written.
        pasted = [(places, format.encode(blocks)) for places, blocks in self._blocks(cells)]
        with Uninterrupted():
            self._reserve(sum(len(new) for _, new in pasted), [places for places, _ in pasted])
            if blank is not None:
                self._clear(shown, blank)
            for places, new in pasted:
                data, tiles = self._edited(places)
                under, over = format.decode(data[tiles]), format.decode(new)
                data[tiles] = format.encode(np.where(over, over, under))
        return True

    def _clear(self, shown: Tiled, box: Box) -> None:
        shape = self._format.shape
        for some, blocks in shown.decoded(shown.touching(box)):
            corners = [at[some] for at in shown.corners]
            data, tiles = self._edited([at // n for at, n in zip(corners, shape, strict=True)])
            data[tiles] = self._format.encode(blocks * (1 - within(shown, some, box)))

    def _blocks(self, cells: Cells) -> Any:
        found = blocks_of(cells.as_stored().moved(negate(self._origin)), self._format.shape)
        return ((places, blocks) for places, blocks in found if len(blocks))

    def _reserve(self, count: int, batches: Sequence[Sequence[Integers]]) -> None:
        """Make sure that so many more tiles fit, at these places."""
        pool, axes = self._held
        if any(
            axis.native(at) is None for it in batches for axis, at in zip(axes, it, strict=True)
        ):
            old = [axis.true(at) for axis, at in zip(axes, pool.counted()["place"].T, strict=True)]
            every = (np.concatenate(it, dtype=object) for it in zip(old, *batches, strict=True))
            sides = zip(self.grid.shape, axes, every, strict=True)
            axes = tuple(axis if side else Axis.holding(at) for side, axis, at in sides)
            self._held = pool.renewed(count, _native(axes, old)), axes
        elif pool.state.used + count > pool.state.capacity:
            self._held = pool.renewed(count), axes
        self._view = None

    def _edited(self, places: Sequence[Integers]) -> tuple[States, NDArray[np.int64]]:
        """This generation's cells of every tile, and the numbers of those at some places."""
        self._reserve(len(places[0]), [places])
        pool, axes = self._held
        tiles = pool.edited(_native(axes, places))
        return pool.records["buffers"][:, pool.state.clock & 1, : self._format.bytes], tiles

    def prepare(self, outlook: Outlook) -> int:
        self._room = None
        while not self._kernel.wake(self._pool.address):
            self._renew()
        state = self._pool.state
        if state.work >= self._next_sweep or (self._next_sweep and not state.awake_count):
            if 2 * len(self._pool.needed()) < state.used - 1024:
                self._renew()
            self._next_sweep = (state.work + STEPS_BETWEEN_SWEEPS * state.used) * bool(
                state.awake_count
            )
        return outlook.burst if state.awake_count or outlook.counting else outlook.generations

    def _renew(self) -> None:
        self._view, self._held = None, (self._pool.renewed(), self._held[1])

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        pool, state = self._pool, self._pool.state
        if not state.awake_count and counts is None:
            self._generation += generations & -2
            state.clock += generations & 1
            return
        if counts is not None:
            self._kernel.recount(pool.address)
        state.threads = threads = max(
            1, min(self._threads, state.awake_count // self._tiles_a_thread)
        )
        # The loop hands back when there are enough tiles for more threads, or too few for these.
        least = threads * self._tiles_a_thread // 2 if threads > 1 else int(counts is None)
        most = 2 * threads * self._tiles_a_thread if threads < self._threads else LONGEST
        session, numbers, scratch_bytes = state.session, itertools.count(1), self._scratch_bytes

        def assist(engine: Engine = self) -> None:  # the engine's arrays must outlive a late helper
            scratch = memory.aligned_zeros(scratch_bytes)
            pool.kernel.assist(pool.address, session, next(numbers), scratch.ctypes.data)

        try:
            start_helpers(assist, threads - 1)
            counted = 0 if counts is None else counts.ctypes.data
            last_work = state.work + threads * self._work_at_a_time
            run = min(generations, LONGEST), counted, self._scratch_address, last_work, least, most
            self._kernel.run(pool.address, *run)
        finally:
            state.session += 1

    def advance_atomically(self, generations: int) -> int:
        pool = self._held[0]
        work = pool.state.work
        if pool.state.awake_count >= self._most_alone or work >= self._next_sweep:
            return 0
        last_work = work + self._work_at_a_time // 16
        run = min(generations, LONGEST), 0, self._scratch_address, last_work, 1, self._most_alone
        return self._kernel.run(pool.address, *run)


def _times(places: Integers, side: int) -> Integers:
    largest = max(-int(places.min(initial=0)), int(places.max(initial=0))) + 1
    found: Integers = offset_by(places, 0, also=largest * side) * side
    return found


def _native(axes: Sequence[Axis], places: Sequence[Integers]) -> NDArray[np.int64]:
    found: list[Any] = [axis.native(at) for axis, at in zip(axes, places, strict=True)]
    return np.stack(found, axis=1)
