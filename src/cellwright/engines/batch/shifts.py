"""Find the shift round a torus that takes one generation of a world to another.

Any such shift takes the first cell of the one to some cell of the other, so only those are tried.
The cell that rules out one shift usually rules out the next, and is moved to the front of the list.
"""

import functools
import math
from collections.abc import Callable

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cellwright.base.grid import Grid
from cellwright.compiler.native.code import Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import host_target
from cellwright.engines.batch.sharing import in_parallel, spans
from cellwright.engines.batch.worlds import Numbers, Words, plane_words

NO_SHIFT = 2**62  # ranks after every shift
WORDS_AT_A_TIME = 2**14


def slides(grid: Grid) -> bool:
    """Whether a world that is shifted does the same as before."""
    return grid.plain and not grid.walled


def shifts_between(
    before: Words, after: Words, grid: Grid, threads: int = 1
) -> tuple[NDArray[np.bool_], Numbers]:
    """Which worlds' cells have only moved, if that, and their shortest shifts, `[world, axis]`.

    Ties go to the greatest step along x, then along y, as they do for a world alone.
    """
    alike = (before == after).all(axis=0)
    shifts = np.zeros((len(alike), grid.ndim), np.int64)
    if not slides(grid):
        return alike, shifts
    old_bits, new_bits = (np.bitwise_count(each).sum(axis=0) for each in (before, after))
    open_ = np.flatnonzero(~alike & (old_bits == new_bits))
    height, ranks = len(before), np.empty(len(open_), np.int64)

    def search(span: slice) -> None:
        old, new = (np.ascontiguousarray(each.T[open_[span]]) for each in (before, after))
        table, listed = _coordinates(grid, height), np.empty(64 * height, np.int64)
        arrays = old, new, ranks[span], table, listed
        _routine(grid.ndim)(*(it.ctypes.data for it in arrays), len(old), height, *grid.shape)

    in_parallel(search, spans(len(open_), WORDS_AT_A_TIME // height), threads)
    moved, ranks = open_[ranks != NO_SHIFT], ranks[ranks != NO_SHIFT]
    alike[moved] = True
    for axis, side in enumerate(grid.shape):
        ranks, digit = np.divmod(ranks, side)
        shifts[moved, axis] = side // 2 - digit
    return alike, shifts


@functools.lru_cache(maxsize=4)
def _coordinates(grid: Grid, height: int) -> Numbers:
    """For each bit of a world: the first bit of its plane, and its cell's coordinates."""
    bits = np.arange(64 * height)
    cells = bits % (64 * plane_words(grid))
    coordinates = np.unravel_index(cells % math.prod(grid.shape), grid.shape)
    return np.stack([bits - cells, *coordinates], axis=1)


@functools.cache
def _routine(ndim: int) -> Callable[..., int]:
    code = Code(module := ir.Module(), "rank", 7 + ndim)
    olds, news, ranks, table, listed, count, height, *sides = code.parameters

    def row_of(word: Value, bit: Value) -> Value:
        return table + (word * 64 + bit) * (8 * (1 + ndim))

    with code.loop(0, count) as world:
        old, new = (each + world * height * 8 for each in (olds, news))
        end, best = code.variable(listed), code.variable(NO_SHIFT)
        with code.loop(0, height) as word, code.each_bit(old.entry(word)) as bit:
            end.get().store(row_of(word, bit))
            end.set(end.get() + 8)
        first = listed.load()
        with code.loop(0, height) as word, code.each_bit(new.entry(word)) as bit:
            image = row_of(word, bit)
            steps = [
                _wrapped(image.entry(1 + axis) - first.entry(1 + axis) + side, side)
                for axis, side in enumerate(sides)
            ]
            rank = _rank(steps, sides)
            with code.when(image.load().equals(first.load()) & (rank < best.get())):
                fits = _fits(listed, end.get(), new, steps, sides)
                best.set(fits.choose(rank, best.get()))
        (ranks + world * 8).store(best.get())
    code.finish()
    return Program(module, host_target()).function("rank")


def _wrapped(place: Value, side: Value) -> Value:
    """`place % side`, for a place below twice the side."""
    return (place < side).choose(place, place - side)


def _rank(steps: list[Value], sides: list[Value]) -> Value:
    """A number whose first digit is the squared length, followed by one for each axis."""
    halves = [side >> 1 for side in sides]
    signed = [
        (step > half).choose(step - side, step)
        for step, side, half in zip(steps, sides, halves, strict=True)
    ]
    rank = sum((step * step for step in signed), steps[0].code.value(0))
    for step, side, half in reversed(list(zip(signed, sides, halves, strict=True))):
        rank = rank * side + (half - step)
    return rank


def _fits(listed: Value, end: Value, new: Value, steps: list[Value], sides: list[Value]) -> Value:
    """Whether every listed cell lands on a set bit. There are as many of each."""
    code = listed.code
    cursor = code.variable(second := listed + 8)
    with code.forever() as leave_if:
        leave_if((entry := cursor.get()) >= end)
        row, cell = entry.load(), code.value(0)
        for axis, (step, side) in enumerate(zip(steps, sides, strict=True)):
            cell = cell * side + _wrapped(row.entry(1 + axis) + step, side)
        bit = row.load() + cell
        leave_if((new.entry(bit >> 6) >> (bit & 63) & 1).equals(0))
        cursor.set(entry + 8)
    with code.when(cursor.get() < end):
        witness = cursor.get().load()
        cursor.get().store(second.load())
        second.store(witness)
    return cursor.get() >= end
