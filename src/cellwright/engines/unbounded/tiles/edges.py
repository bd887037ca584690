"""Bounded sides that are not a whole number of tiles.

The last tile along such a side is partly outside the grid. A tile at that edge is stepped apart:
its neighbourhood is copied, the cells from across the seam are written in beside the edge, and
what the kernel puts outside the grid is cleared. Which cells those are is data, for each kind of
edge, so no kernel knows about it.
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from llvmlite import ir

from cellwright.base.box import Point
from cellwright.base.grid import Grid
from cellwright.cells.runs import Integers
from cellwright.cells.tiled.formats import ByteTiles
from cellwright.compiler.native.code import BYTE, LONG, Value
from cellwright.engines.unbounded.tiles.layout import Layout
from cellwright.engines.unbounded.tiles.records import Tile, any_set

FIRST, LAST = 1, 2  # a tile's `edge` has these two bits for each axis
FIELDS = 3  # for each kind of edge: the cells to keep, the copies, and their number
VECTOR = ir.VectorType(LONG, 4)


class Side(NamedTuple):
    """How a grid's side lies among tiles."""

    start: int  # the cells of the first tile that lie before the grid
    tiles: int
    stop: int  # the cells of the last tile up to the grid's end
    kinds: int  # which of FIRST and LAST need stepping apart


def sides_of(grid: Grid, shape: Point, reach: int) -> list[Side]:
    sides = []
    for length, side in zip(grid.shape, shape, strict=True):
        wraps, rest = grid.boundary == "wrap", length % side
        # A sliver of a tile would let cells see past it, so the first tile shares the shortfall.
        start = side // 2 if wraps and 0 < rest < reach else 0
        kinds = (FIRST | LAST if wraps else LAST) if rest else 0
        sides.append(
            Side(start, -(-(start + length) // side), (start + length - 1) % side + 1, kinds)
        )
    return sides


class Edges:
    """`table` starts with each axis's `kinds`, and then has the fields of each kind of edge."""

    def __init__(self, layout: Layout, sides: list[Side], reach: int) -> None:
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

    def _arrays_for(self, kinds: Point) -> tuple[Integers, Integers]:
        format, reach = self._layout.format, self._reach
        inside, seen, sources = [], [], []
        for kind, side, size in zip(kinds, self._sides, format.shape, strict=True):
            low, high = side.start if kind & FIRST else 0, side.stop if kind & LAST else size
            inside.append(slice(low, high))
            seen.append(at := np.arange(low - reach, high + reach))
            # In tiles laid end to end, the cell across the seam is further by what both lack.
            gap = (size - side.stop + side.start) * self._layout.wraps
            sources.append(at + gap * ((at >= high) * (kind >> 1) - (at < low) * (kind & FIRST)))
        kept = np.zeros(format.shape, np.uint8)
        kept[*inside] = 255 if isinstance(format, ByteTiles) else 1
        if isinstance(format, ByteTiles):
            mask = kept.reshape(-1)
        else:
            mask = np.tile(
                format.encode(kept)[0, : format.cells // 8], format.bytes * 8 // format.cells
            )
        ends = [self._addresses(np.meshgrid(*it, indexing="ij")) for it in (sources, seen)]
        return mask, np.hstack(ends)[(ends[0] != ends[1]).any(axis=1)]

    def _addresses(self, cells: tuple[Integers, ...]) -> Integers:
        """A row of the direction and the bit for each cell, which may lie in a neighbour."""
        shape = self._layout.format.shape
        ways, within = zip(
            *(divmod(at.ravel(), n) for at, n in zip(cells, shape, strict=True)), strict=True
        )
        direction = np.ravel_multi_index([way + 1 for way in ways], (3,) * len(shape))
        return np.stack([direction, self._layout.format.first_bits(within)], axis=1)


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
    kept, copies, count = (edges.entry((tile.get("edge") + 1) * FIELDS + n) for n in range(FIELDS))
    with code.loop(0, len(layout.directions)) as way:
        source, target = (
            tile.sibling(it).buffer(buffer) for it in (tile.get("links", way), way + 1)
        )
        with code.loop(0, size, 32) as offset:
            (target + offset).store((source + offset).load(VECTOR))
        _doubt_everything(layout, target)
    cell = 255 if isinstance(layout.format, ByteTiles) else 1
    with code.loop(copies, copies + count * 32, 32) as copy:
        way, bit, to_way, to_bit = (copy.entry(n) for n in range(4))
        source = tile.sibling(tile.get("links", way)).buffer(buffer) + (bit >> 3)
        state = source.load(BYTE).widened() >> (bit & 7) & cell
        target, shift = tile.sibling(to_way + 1).buffer(buffer) + (to_bit >> 3), to_bit & 7
        others = target.load(BYTE).widened() & ~(code.value(cell) << shift)
        target.store((others | state << shift).narrowed(BYTE))
    middle = tile.sibling(1 + layout.centre)
    step(middle)
    changes, target = code.variable(0, VECTOR), tile.buffer(buffer ^ 1)
    with code.loop(0, size, 32) as offset:
        new = (middle.buffer(buffer ^ 1) + offset).load(VECTOR) & (kept + offset).load(VECTOR)
        changes.set(changes.get() | new ^ (target + offset).load(VECTOR))
        (target + offset).store(new)
    _doubt_everything(layout, target)
    tile.set("wakes", any_set(changes.get()).choose(layout.everywhere, 0))


def _doubt_everything(layout: Layout, buffer: Value) -> None:
    for offset in range(layout.format.bytes, layout.buffer_bytes, 32):
        (buffer + offset).store(buffer.code.value(-1, VECTOR))
