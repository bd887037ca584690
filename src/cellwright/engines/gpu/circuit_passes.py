"""The commands that advance a world whose rule is a circuit."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cellwright import compiler
from cellwright.base import forks
from cellwright.base.anchor import Anchor
from cellwright.base.grid import Grid
from cellwright.engines import halo
from cellwright.engines.gpu.commands import Buffer, Command, Copy, Dispatch, storage, uniform
from cellwright.engines.gpu.layout import ChunkLayout
from cellwright.engines.gpu.sources import source, step_source
from cellwright.rules.transition import Transition


class CircuitPasses:
    def __init__(
        self,
        rule: Transition,
        grid: Grid,
        chunks: Sequence[ChunkLayout],
        anchor: Anchor,
        fan_in: int,
    ) -> None:
        self._rule, self._grid, self._chunks = rule, grid, chunks
        self._anchor, self._fan_in = anchor, fan_in
        self.rule_words = uniform(words) if (words := compiler.words(rule)) else None

    def commands(self, depth: int, side: int) -> list[Command]:
        """Take the cells on one side `depth` generations on, to the other."""
        code, steps = step_source(self._rule, depth, self._fan_in), []
        for it in self._chunks:
            buffers = {0: it.uniform, 1: it.cells[side], 2: it.cells[side ^ 1]}
            if self.rule_words:
                buffers[3] = self.rule_words
            tasks = it.chunk.strip_count(self._grid.ndim)
            steps.append(Dispatch(code, "advance_strip", buffers, tasks))
        return [*self._halos(side), *self._exchange(side), *steps]

    def _halos(self, side: int) -> Iterator[Command]:
        for it in self._chunks:
            if self._grid.boundary == "background":
                word, bit = divmod(self._bits(*halo.BACKGROUND_PLACE), 32)
                state = storage(
                    np.array([self._rule.background(self._anchor.generation + side) << bit])
                )
                yield Copy(state, 0, it.cells[side], 4 * word, 4)
            if not self._grid.plain:
                buffers = {1: it.cells[side], 2: self._halo_pairs}
                yield Dispatch(
                    source(it.planes, "copy_halo"), "copy_halo", buffers, self._halo_pairs.size // 8
                )
            elif it.chunk.wraps:
                buffers, tasks = {0: it.uniform, 1: it.cells[side]}, it.chunk.rows * it.planes
                yield Dispatch(source(it.planes, "halo"), "fill_halo", buffers, tasks)

    def _bits(self, y: Any, x: Any) -> Any:
        """Where cells lie in the alive plane of a lone chunk with one ghost line."""
        return (y + 1) * 8 * self._chunks[0].row_bytes + 32 + x

    @forks.cached_property
    def _halo_pairs(self) -> Buffer:
        places = halo.places(self._grid, (1, 1))
        sources = halo.sources(self._grid, *places)
        return storage(np.stack([self._bits(*places), self._bits(*sources)], axis=1))

    def _exchange(self, side: int) -> Iterator[Copy]:
        """Copy each chunk's outermost lines to its neighbours. Shaders mask dead edges."""
        for index, lower in enumerate(self._chunks if len(self._chunks) > 1 else ()):
            upper = self._chunks[index - 1]
            size, end = (upper.line_bytes * n for n in (upper.chunk.ghost_lines, upper.chunk.lines))
            yield Copy(upper.cells[side], end, lower.cells[side], 0, size)
            yield Copy(lower.cells[side], size, upper.cells[side], end + size, size)
