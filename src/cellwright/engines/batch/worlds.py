"""Many worlds on one grid, at rest: their cells as bits, and their rules."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import forks, memory
from cellwright.base.grid import Grid
from cellwright.base.pickles import Stored
from cellwright.cells.base import States
from cellwright.cells.content import Content, Notes
from cellwright.cells.dense import Dense
from cellwright.cells.planes import from_planes, to_planes
from cellwright.compiler.circuits.decay import plane_count
from cellwright.engines.batch.sharing import in_parallel, spans
from cellwright.rules.chance import mix
from cellwright.rules.transition import Transition

# `[word, world]`. A world is a column: its bit planes in turn, each filled up to whole words.
Words = NDArray[np.uint64]
Numbers = NDArray[np.int64]

CELLS_AT_A_TIME = 2**19  # so that temporary arrays stay in the cache
CELLS_WORTH_A_THREAD = 2**22
CELLS_WORTH_COMPILING = 2**22


@dataclass(frozen=True, eq=False)
class Worlds(Stored):
    """Nothing writes to its arrays, so a copy of a batch can share them."""

    words: Words
    grid: Grid
    rules: tuple[Transition, ...]  # each only once
    choices: Numbers  # which of them each world has
    generation: int
    seed: int = 0  # each world's own follows from it

    def __len__(self) -> int:
        return len(self.choices)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields, words=np.ascontiguousarray(fields["words"]))

    def content(self, index: int) -> Content:
        states = np.empty((1, *self.grid.shape), np.uint8)
        unpack(self.words[:, index : index + 1], states)
        rule = self.rules[self.choices[index]]
        notes = Notes(chance_seed=self._seed_of(index) if rule.has_chance else None)
        return Content(Dense(states[0]), self.grid, rule, self.generation, notes)

    def _seed_of(self, index: int) -> int:
        """`mix` is one to one, so no two worlds of a batch share a seed."""
        return int(mix(mix(np.array([self.seed], np.uint32)) + np.uint32(index))[0])


def plane_words(grid: Grid) -> int:
    return -(-grid.box.volume // 64)


def planes_for(rules: tuple[Transition, ...]) -> int:
    return plane_count(max(rule.states for rule in rules))


def blank(grid: Grid, planes: int, count: int) -> Words:
    """Room for the words of so many worlds."""
    height = planes * plane_words(grid)
    memory.require(8 * height * count, f"a batch of {count:,} worlds on {grid}")
    return np.empty((height, count), np.uint64)


def pack(states: States, words: Words, compiled: bool = False) -> int:
    """Fill `words` from `[world, ...]`, and return a number that no state exceeds."""
    flat, top = states.reshape(len(states), -1), 0
    planes = len(words) // -(-flat.shape[1] // 64)
    if compiled and planes == 1:
        top, flat, words = _moved_natively(np.ascontiguousarray(flat), words, inward=True)
    if flat.size:
        packed = to_planes(flat, planes).reshape(len(flat), planes, -1)
        if short := -packed.shape[2] % 8:
            packed = np.pad(packed, ((0, 0), (0, 0), (0, short)))
        words[:] = np.ascontiguousarray(packed).reshape(len(flat), -1).view(np.uint64).T
    return max(top, int(flat.max(initial=0)))


def unpack(words: Words, states: States, threads: int = 1) -> None:
    """Fill `[world, ...]`, which is in C order."""
    count, cells = len(states), states[0].size
    planes = len(words) // -(-cells // 64)

    def convert(span: slice) -> None:
        flat, part = states[span].reshape(-1, cells), words[:, span]
        if planes == 1 and states.size >= CELLS_WORTH_COMPILING:
            _, flat, part = _moved_natively(flat, part, inward=False)
        if flat.size:
            bits = np.ascontiguousarray(part.reshape(planes, -1, len(flat)).transpose(0, 2, 1))
            flat[:] = from_planes(bits.view(np.uint8)).reshape(len(flat), -1)[:, : flat.shape[1]]

    threads = min(threads, states.size // CELLS_WORTH_A_THREAD)
    in_parallel(convert, spans(count, CELLS_AT_A_TIME // cells), threads)


def _moved_natively(flat: States, words: Words, inward: bool) -> tuple[int, States, Words]:
    """Returns a bound on the states, and the cells and words that are left to move."""
    with forks.delayed:  # it loads LLVM
        from cellwright.engines.batch.transfer import routine

    assert words.shape[1] == 1 or words.strides[1] == 8
    top = routine(inward)(flat.ctypes.data, *flat.shape, words.ctypes.data, words.strides[0])
    whole = flat.shape[1] // 64
    return top, flat[:, 64 * whole :], words[whole:]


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
