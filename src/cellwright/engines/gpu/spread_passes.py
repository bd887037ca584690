"""The commands that advance a rule without a circuit. See shaders/spread.wgsl."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cellwright.base.anchor import Anchor
from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError, OutOfRoom
from cellwright.base.grid import Grid
from cellwright.compiler.emitters import formula_wgsl
from cellwright.compiler.taps import compile_taps
from cellwright.engines import halo
from cellwright.engines.gpu.commands import Buffer, Command, Copy, Dispatch, storage, uniform
from cellwright.engines.gpu.layout import ChunkLayout
from cellwright.engines.gpu.sources import source
from cellwright.rules import chance
from cellwright.rules.families.formulated import Formulated
from cellwright.rules.families.ranged import Ranged
from cellwright.rules.families.table import Table
from cellwright.rules.transition import Transition

MOST_LOOP_TURNS = 60000  # Mesa 22 silently ends loops a little later


def spread_shape(rule: Transition, grid: Grid) -> Point:
    *sides, width = (side + 2 * rule.reach for side in grid.shape)
    return *sides, width + 2


def check(rule: Transition, grid: Grid, binding_bytes: int) -> int:
    """Raise if the rule cannot run, else give about how many bytes its buffers take."""
    rule = rule.compiled_as
    shape = spread_shape(rule, grid)
    taps = compile_taps(rule) if isinstance(rule, Ranged) else None
    size = 4 * math.prod(shape) * (len(taps.sums) if taps else 1)
    if size > binding_bytes or (taps and max(shape) > MOST_LOOP_TURNS):
        raise OutOfRoom(str(grid), f"is too large for {rule} on this GPU; use the cpu engine")
    if taps and taps.bits > 32:
        raise CellwrightError(f"the sums of {rule} exceed a GPU's 32 bits; use the cpu engine")
    return 4 * size


class SpreadPasses:
    def __init__(
        self, rule: Transition, grid: Grid, chunks: Sequence[ChunkLayout], anchor: Anchor
    ) -> None:
        rule = rule.compiled_as
        self._rule, self._grid, self._anchor, [self._own] = rule, grid, anchor, chunks
        self._shape = spread_shape(rule, grid)
        self._buffers = {0: self._own.uniform, 2: _empty(self._shape), 3: _empty(grid.shape)}
        if grid.boundary != "dead":
            places = halo.places(grid, rule.reaches)
            indices = [self._index(*it) for it in (places, halo.sources(grid, *places))]
            self._buffers[4] = storage(np.stack(indices, axis=1))
        if isinstance(rule, Ranged):
            taps = compile_taps(rule)
            values = {"birth": taps.birth, "survival": taps.survival, "sums": len(taps.sums)}
            self._code = self._source("ranged", **values)
            self._step = list(self._ranged_step(rule))
        elif isinstance(rule, Formulated):
            lines, tables = formula_wgsl.statements(rule.steps, rule.ndim)
            self._code, self._step = (
                self._source("formula", lines=lines, keys=chance.KEYS, stride=chance.STRIDE),
                [],
            )
            clock = [it >> by for it in (anchor.generation, anchor.seed or 0) for by in (0, 32)]
            for binding, words in (
                (5, tables),
                (6, [*rule.settings, 0]),
                (7, [*clock, *(0, *anchor.origin)[-3:], 0]),
            ):
                self._buffers[binding] = storage(np.array([it % 2**32 for it in words]))
            if rule.has_chance:
                self._step = [self._dispatch("tick", (7,), {}, 1)]
        else:
            assert isinstance(rule, Table)
            self._code = self._source("tree", offsets=rule.offsets)
            nodes = {5: storage(rule.nodes)}
            self._step = [self._dispatch("walk_tree", (0, 2, 3), nodes, grid.box.volume)]

    def commands(self, depth: int, side: int) -> list[Command]:
        """Take the cells on one side a generation on, to the other."""
        own, grid = self._own, self._grid
        before: list[Command] = [
            self._dispatch("unpack", (0, 2), {1: own.cells[side]}, grid.box.volume)
        ]
        if grid.boundary == "background":
            state = storage(np.array([self._rule.background(self._anchor.generation + side)]))
            before.append(
                Copy(state, 0, self._buffers[2], 4 * int(self._index(*halo.BACKGROUND_PLACE)), 4)
            )
        if 4 in self._buffers:
            before.append(self._dispatch("copy_halo", (2, 4), {}, self._buffers[4].size // 8))
        if isinstance(self._rule, Formulated):
            generation = {8: uniform([(self._anchor.generation + side) % 2] * 4)}
            before.append(
                self._dispatch("apply_formula", (0, 2, 3, 5, 6, 7), generation, grid.box.volume)
            )
        words = own.chunk.rows * own.planes * own.chunk.cell_words
        return [
            *before,
            *self._step,
            self._dispatch("pack", (0, 3), {1: own.cells[side ^ 1]}, words),
        ]

    def _ranged_step(self, rule: Ranged) -> Iterator[Dispatch]:
        taps, (rows, _), width = compile_taps(rule), self._shape, self._grid.shape[1]
        self._buffers |= {5: _empty(self._shape), 6: _empty((len(taps.sums), rows, width))}
        self._buffers[9] = storage(np.array(rule.values))
        for direction in taps.directions:
            way = {8: uniform(step % 2**32 for step in direction)}
            yield self._dispatch("run_sums", (0, 2, 5, 9), way, max(self._shape))
            for number, planes in enumerate(taps.sums):
                listed = np.insert(planes.get(direction, np.zeros((0, 3))), 3, number, axis=1)
                for first in range(0, len(listed), MOST_LOOP_TURNS):
                    some = {7: storage(listed[first : first + MOST_LOOP_TURNS])}
                    yield self._dispatch("add_taps", (0, 5, 6), some, rows * width)
        yield self._dispatch("decide_column", (0, 2, 3, 6), {}, width)

    def _source(self, name: str, **values: object) -> str:
        values |= {"reach": self._rule.reach, "states": self._rule.states, "ndim": self._grid.ndim}
        return source(self._own.planes, "spread", name, **values)

    def _index(self, *place: Any) -> Any:
        return np.ravel_multi_index([at + self._rule.reach for at in place], self._shape) + 1

    def _dispatch(
        self, entry_point: str, shared: tuple[int, ...], own: dict[int, Buffer], tasks: int
    ) -> Dispatch:
        buffers = {number: self._buffers[number] for number in shared} | own
        return Dispatch(self._code, entry_point, buffers, tasks)


def _empty(shape: tuple[int, ...]) -> Buffer:
    return Buffer(4 * math.prod(shape))
