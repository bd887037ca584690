"""Many worlds on one grid, at rest: their cells as bits, and their rules."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.grid import Grid
from cellwright.base.pickles import Stored
from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.cells.planes import from_planes, to_planes
from cellwright.compiler.circuits.decay import plane_count
from cellwright.engines.batch.sharing import in_parallel, spans
from cellwright.rules.transition import Transition

# `[word, world]`. A world is a column: its bit planes in turn, each filled up to whole words.
Words = NDArray[np.uint64]
Numbers = NDArray[np.int64]

CELLS_AT_A_TIME = 2**19  # so that temporary arrays stay in the cache
CELLS_WORTH_A_THREAD = 2**22


@dataclass(frozen=True, eq=False)
class Worlds(Stored):
    """Nothing writes to its arrays, so a copy of a batch can share them."""

    words: Words
    grid: Grid
    rules: tuple[Transition, ...]  # each only once
    choices: Numbers  # which of them each world has
    generation: int

    def __len__(self) -> int:
        return len(self.choices)

    def content(self, index: int) -> Content:
        states = np.empty((1, *self.grid.shape), np.uint8)
        unpack(self.words[:, index : index + 1], states)
        rule = self.rules[self.choices[index]]
        return Content(Dense(states[0]), self.grid, rule, self.generation)


def plane_words(grid: Grid) -> int:
    return -(-grid.box.volume // 64)


def planes_for(rules: tuple[Transition, ...]) -> int:
    return plane_count(max(rule.states for rule in rules))


def blank(grid: Grid, planes: int, count: int) -> Words:
    """Room for the words of so many worlds."""
    height = planes * plane_words(grid)
    memory.require(8 * height * count, f"a batch of {count:,} worlds on {grid}")
    return np.empty((height, count), np.uint64)


def pack(states: States, words: Words) -> None:
    """Fill `words` from `[world, ...]`."""
    count, cells = len(states), states[0].size
    width = -(-cells // 64) * 8
    planes = 8 * len(words) // width
    packed = to_planes(states.reshape(count, cells), planes).reshape(count, planes, -1)
    if short := width - packed.shape[2]:
        packed = np.pad(packed, ((0, 0), (0, 0), (0, short)))
    words[:] = packed.reshape(count, -1).view(np.uint64).T


def unpack(words: Words, states: States, threads: int = 1) -> None:
    """Fill `[world, ...]`, which is in C order."""
    flat = states.reshape(len(states), -1)
    count, cells = flat.shape

    def convert(span: slice) -> None:
        part = words[:, span].reshape(-1, -(-cells // 64), span.stop - span.start)
        planes = np.ascontiguousarray(part.transpose(0, 2, 1)).view(np.uint8)
        flat[span] = from_planes(planes).reshape(part.shape[2], -1)[:, :cells]

    threads = min(threads, flat.size // CELLS_WORTH_A_THREAD)
    in_parallel(convert, spans(count, CELLS_AT_A_TIME // cells), threads)


def populations_of(words: Words, grid: Grid) -> Numbers:
    planes = words.reshape(-1, plane_words(grid), words.shape[1])
    occupied = planes[0] if len(planes) == 1 else np.bitwise_or.reduce(planes)
    return np.asarray(np.bitwise_count(occupied).sum(axis=0, dtype=np.int64))


def widened(words: Words, multiple: int) -> Words:
    """In C order, with empty worlds added until their number is a multiple."""
    height, count = words.shape
    if count % multiple == 0:
        return np.ascontiguousarray(words)
    wider = np.empty((height, count + -count % multiple), np.uint64)
    wider[:, :count], wider[:, count:] = words, 0
    return wider
