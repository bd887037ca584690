"""Bounded sides that are not a whole number of tiles.

The last tile along such a side is partly outside the grid. A tile at that edge is stepped apart:
its neighbourhood is copied, the cells from across the seam are written in beside the edge, and
what the kernel puts outside the grid is cleared. Which cells those are is data, for each kind of
edge, so no kernel knows about it.
"""

import functools
import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from llvmlite import ir

from cellwright.base.box import Point
from cellwright.base.grid import Grid
from cellwright.cells.base import States
from cellwright.cells.runs import Integers
from cellwright.compiler.native.code import LONG, WORD, Value
from cellwright.engines.unbounded.tiles.layout import Layout
from cellwright.engines.unbounded.tiles.records import Tile, any_set, directions_of

FIRST, LAST = 1, 2  # a tile's `edge` has these two bits for each axis
# For each kind of edge: masks of the cells in the grid and of those at each face, the copies, and
# their number.
FIELDS = 3
COPY_FIELDS = 5  # the direction and the bit at each end, and a mask
VECTOR = ir.VectorType(LONG, 4)


class Side(NamedTuple):
    """How a grid's side lies among tiles."""

    start: int  # the cells of the first tile that lie before the grid
    tiles: int
    stop: int  # the cells of the last tile up to the grid's end
    kinds: int  # which of FIRST and LAST need stepping apart


def sides_of(grid: Grid, shape: Point, reach: int) -> tuple[Side, ...]:
    sides = []
    for length, side in zip(grid.shape, shape, strict=True):
        wraps, rest = grid.boundary == "wrap", length % side
        # A sliver of a tile would let cells see past it, so the first tile shares the shortfall.
        start = side // 2 if wraps and 0 < rest < reach else 0
        kinds = (FIRST | LAST if wraps else LAST) if rest else 0
        sides.append(
            Side(start, -(-(start + length) // side), (start + length - 1) % side + 1, kinds)
        )
    return tuple(sides)


@functools.lru_cache(maxsize=8)
class Edges:
    """`table` starts with each axis's `kinds`, and then has the fields of each kind of edge."""

    def __init__(self, layout: Layout, sides: tuple[Side, ...], reach: int) -> None:
        self._layout, self._sides, self._reach = layout, sides, reach
        self.table = np.zeros((1 + 4 ** len(sides), FIELDS), np.int64)
        self.table[0, : len(sides)], self._arrays = [it.kinds for it in sides], []
        choices = (
            {it.kinds} if it.tiles == 1 else {0, it.kinds & FIRST, it.kinds & LAST} for it in sides
        )
        for kinds in filter(any, itertools.product(*choices)):
            self._arrays.append(arrays := self._arrays_for(kinds))
            number = sum(kind << 2 * axis for axis, kind in enumerate(kinds))
            self.table[1 + number] = arrays[0].ctypes.data, arrays[1].ctypes.data, len(arrays[1])

    def _arrays_for(self, kinds: Point) -> tuple[States, Integers]:
        format, reach = self._layout.format, self._reach
        inside, seen, sources = [], [], []
        for kind, side, size in zip(kinds, self._sides, format.shape, strict=True):
            low, high = side.start if kind & FIRST else 0, side.stop if kind & LAST else size
            inside.append(slice(low, high))
            seen.append(at := np.arange(low - reach, high + reach))
            # In tiles laid end to end, the cell across the seam is further by what both lack.
            gap = (size - side.stop + side.start) * self._layout.wraps
            sources.append(at + gap * ((at >= high) * (kind >> 1) - (at < low) * (kind & FIRST)))
        masks = [self._mask(inside)]
        for axis, whole in enumerate(inside):
            for face in (
                slice(whole.start, whole.start + reach),
                slice(max(0, whole.stop - reach), whole.stop),
            ):
                masks.append(self._mask([*inside[:axis], face, *inside[axis + 1 :]]))
        # Only the cells from across a seam need copying.
        moved = np.meshgrid(*map(np.not_equal, sources, seen), indexing="ij", sparse=True)
        chosen = np.nonzero(functools.reduce(np.logical_or, moved))
        ends = [self._addresses(list(map(np.take, it, chosen))) for it in (sources, seen)]
        return np.stack(masks), self._merged(np.hstack(ends))

    def _mask(self, box: list[slice]) -> States:
        """A tile with every bit of those cells set."""
        format = self._layout.format
        cells = np.zeros(format.shape, np.uint8)
        cells[*box] = 2**format.cell_bits - 1
        return np.resize(
            format.encode(cells)[0, : format.cells * format.cell_bits // 8], format.bytes
        )

    def _addresses(self, cells: list[Integers]) -> Integers:
        """A row of the direction and the bit for each cell, which may lie in a neighbour."""
        shape = self._layout.format.shape
        ways = [at // side + 1 for at, side in zip(cells, shape, strict=True)]
        within = [at % side for at, side in zip(cells, shape, strict=True)]
        direction = np.ravel_multi_index(ways, (3,) * len(shape))
        return np.stack([direction, self._layout.format.first_bits(within)], axis=1)

    def _merged(self, copies: Integers) -> Integers:
        """One copy for cells that lie side by side within a word at both ends, with their mask."""
        bits = self._layout.format.cell_bits
        follows = (np.diff(copies, axis=0) == (0, bits, 0, bits)).all(axis=1)
        follows &= (copies[1:, 1::2] % 32 != 0).all(axis=1)
        firsts = np.flatnonzero(np.append(True, ~follows)[: len(copies)])
        widths = bits * np.diff(firsts, append=len(copies))
        return np.column_stack([copies[firsts], (1 << widths) - 1])


def emit_kind(tile: Tile, edges: Value) -> Value:
    kind = edges.code.value(0)
    for axis, extent in enumerate(tile.layout.extents):
        place = tile.get("place", axis)
        ends = place.equals(0).widened() | place.equals(extent - 1).widened() << 1
        kind |= (ends & edges.entry(axis)) << 2 * axis
    return kind


def emit_step(tile: Tile, buffer: Value, edges: Value, step: Callable[[Tile], None]) -> None:
    """`step` writes the call that steps the copy."""
    code, layout, size = buffer.code, tile.layout, tile.layout.format.bytes
    masks, copies, count = (edges.entry((tile.get("edge") + 1) * FIELDS + n) for n in range(FIELDS))
    with code.loop(0, len(layout.directions)) as way:
        source, target = (
            tile.sibling(it).buffer(buffer) for it in (tile.get("links", way), way + 1)
        )
        with code.loop(0, size, 32) as offset:
            (target + offset).store((source + offset).load(VECTOR))
        _doubt_everything(layout, target)
    with code.loop(copies, copies + count * 8 * COPY_FIELDS, 8 * COPY_FIELDS) as copy:
        way, bit, to_way, to_bit, mask = (copy.entry(n) for n in range(COPY_FIELDS))
        source = tile.sibling(tile.get("links", way)).buffer(buffer).entry(bit >> 5, WORD)
        cells = source.widened() >> (bit & 31) & mask
        target, shift = tile.sibling(to_way + 1).buffer(buffer) + (to_bit >> 5) * 4, to_bit & 31
        target.store(
            (target.load(WORD).widened() & ~(mask << shift) | cells << shift).narrowed(WORD)
        )
    step(middle := tile.sibling(1 + layout.centre))
    target = tile.buffer(buffer ^ 1)
    found = [code.variable(0, VECTOR) for _ in range(1 + 2 * len(layout.extents))]
    with code.loop(0, size, 32) as offset:
        new = (middle.buffer(buffer ^ 1) + offset).load(VECTOR) & (masks + offset).load(VECTOR)
        changes = new ^ (target + offset).load(VECTOR)
        (target + offset).store(new)
        for number, variable in enumerate(found):
            variable.set(variable.get() | changes & (masks + offset + number * size).load(VECTOR))
    _doubt_everything(layout, target)
    changed, *faces = (any_set(it.get()) for it in found)
    tile.set("wakes", directions_of(changed, list(zip(faces[::2], faces[1::2], strict=True))))


def _doubt_everything(layout: Layout, buffer: Value) -> None:
    for offset in range(layout.format.bytes, layout.buffer_bytes, 32):
        (buffer + offset).store(buffer.code.value(-1, VECTOR))
