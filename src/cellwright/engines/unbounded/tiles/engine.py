"""A tiled world: cells in and out of its pool, and the calls into its native loop."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
from cellwright.engines.base import Counts, Limits, Outlook
from cellwright.engines.cpu.threads import MOST_THREADS, start_helpers
from cellwright.engines.forwarding import Showing
from cellwright.engines.unbounded.tiles import refusal
from cellwright.engines.unbounded.tiles.axis import Axis
from cellwright.engines.unbounded.tiles.pool import Pool
from cellwright.engines.unbounded.tiles.stepper import Stepper
from cellwright.rules.transition import Transition

SECONDS_AT_A_TIME = 0.05
# Threads meet after each generation, so each needs this many seconds of work in one.
WORTH_A_THREAD = 6e-6
# Empty tiles are looked for after so many steps for each tile, and given up if they are most.
STEPS_BETWEEN_SWEEPS = 256
LONGEST = 2**62


class TilesEngine(Showing):
    name = "tiles"

    def __init__(self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor) -> None:
        if reason := refusal(rule, grid):
            raise CellwrightError(reason)
        self.rule, self.grid, self.limits, self.anchor = rule, grid, limits, anchor
        self._threads = min(limits.threads, MOST_THREADS)
        self._stepper = stepper = Stepper(rule, grid, self._threads)
        self._format, self._kernel, self._origin = (
            stepper.layout.format,
            stepper.kernel,
            stepper.origin,
        )
        self._scratch = stepper.scratch()
        self._scratch_address = self._scratch.ctypes.data
        self._work_at_a_time = int(SECONDS_AT_A_TIME / stepper.tile_seconds)
        self._tiles_a_thread = max(16, int(WORTH_A_THREAD / stepper.tile_seconds))
        self._most_alone = 2 * self._tiles_a_thread if self._threads > 1 else LONGEST
        self._generation = anchor.generation & -2
        axes = tuple(
            Axis((0,), (extent,)) if extent else Axis() for extent in stepper.layout.extents
        )
        # They are replaced together, so that an interruption cannot part them.
        self._held = stepper.pool(anchor.generation % 2, 0), axes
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
        return int(self._pool.state.awake_count * self._format.cells * self._stepper.mean_cost)

    def as_stored(self) -> Tiled:
        return self.shown

    def snapshot(self) -> Cells:
        return self.shown.copy()

    def make_room(self, box: Box) -> None:
        self._room = box

    def _check_size(self, cells: Cells) -> None:
        least = least_blocks(cells, self._format.shape)
        memory.require(least * self._pool.layout.record.itemsize, "the pattern, as tiles,")

    def load(self, cells: Cells) -> None:
        self._check_size(cells)
        for places, blocks in self._blocks(cells):
            data, tiles = self._edited(places)
            data[tiles] |= self._format.encode(blocks)

    def write(self, box: Box, states: States) -> None:
        self.paste_whole(Dense(states).moved(box.start), box)

    def paste_whole(self, cells: Cells, blank: Box | None) -> bool:
        if not self.grid.frame(whole := cells.box.union(blank)).contains(whole):
            return False  # it has to be wrapped round
        self._check_size(cells)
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
        session, numbers, stepper = state.session, itertools.count(1), self._stepper

        def assist() -> None:
            scratch = stepper.scratch()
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
