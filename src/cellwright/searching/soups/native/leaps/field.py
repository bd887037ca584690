"""The one block of memory that holds the tiles of all the plots.

Tile 0 is empty, and stands in for every neighbour that does not exist. Writing to its links or its
flags does no harm, which saves a branch.
"""

import functools
import itertools
import operator
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

from cellwright.base.box import Point
from cellwright.base.memory import CACHE_LINE
from cellwright.compiler.native.code import LONG, WORD, Operand, Value
from cellwright.searching.soups.native.layout import PLOT_BYTES, order_at

LEAP, PITCH = 4, 24
PLANE_BYTES = 128
INSIDE = [0x0FFFFFF0 * (2 <= lane < 14) for lane in range(16)]  # a tile's own cells among `ROWS`
ROWS, LINKS = ir.VectorType(WORD, 16), ir.VectorType(WORD, 8)
WAYS: list[Point] = [it for it in itertools.product((-1, 0, 1), repeat=2) if any(it)]
PLOTS, PLOT_TILES = 4, 2**16
FLAGS_AT_ONCE = 64  # a plot's first so many numbers are not used
SLOTS = 2 * PLOT_TILES
REMEMBERED = 2**12  # see pieces.py
# A place is y << 16 | x, in tiles. No soup lives long enough to get this far from its start.
MIDDLE = 2**14


@functools.cache
def record_type(planes: int) -> np.dtype[Any]:
    return np.dtype(
        [
            ("links", np.uint32, len(WAYS)),  # the numbers of the tiles round it
            ("offsets", np.uint32, len(WAYS)),  # and those times the size of a record
            ("buffers", np.uint8, (2, planes * PLANE_BYTES)),
            ("between", np.uint8, PLANE_BYTES),  # the cells that were not dead within the leap
        ]
    )


@functools.cache
def field_type(planes: int) -> np.dtype[Any]:
    """Each array has an entry for every tile, and a little to spare."""
    count = PLOTS * PLOT_TILES + 3 * CACHE_LINE
    arrays: list[tuple[str, Any]] = [
        ("awake", np.uint8),
        ("stirred", np.uint8),  # it has changed since it was counted
        ("listed", np.uint32),
        ("changed", np.uint32),  # a list of those that the leap has changed
        ("changes", np.uint64),  # and for each in that list, where
        ("places", np.uint32),
        ("populations", np.uint32),
        ("slots_taken", np.uint32),
        ("lone_when", np.uint64),  # see parking.py
        ("lone_digest", np.uint64),
        ("records", record_type(planes)),
    ]
    return np.dtype(
        [(name, kind, count) for name, kind in arrays]
        + [("slots", np.uint64, PLOTS * SLOTS), ("verdicts", "V64", REMEMBERED)]
    )


class Field(NamedTuple):
    """As the native code that is being written sees it."""

    planes: int
    start: Value
    buffer: Value  # which of the two holds the present generation

    @classmethod
    def of(cls, planes: int, order: Value) -> "Field":
        return cls(planes, order_at(order).tiles.load(), order_at(order).buffer.load())

    def address(self, array: str, index: Operand) -> Value:
        whole = field_type(self.planes)
        found: Value = self.start + index * whole[array].base.itemsize + _offset(whole, array)
        return found

    def get(self, array: str, index: Operand) -> Value:
        value = self.address(array, index).load(kind := self._kind(array))
        return value if kind == LONG else value.widened()

    def set(self, array: str, index: Operand, value: Operand) -> None:
        value, kind = self.start.code.value(value), self._kind(array)
        self.address(array, index).store(value if kind == LONG else value.narrowed(kind))

    def _kind(self, array: str) -> ir.IntType:
        return ir.IntType(8 * field_type(self.planes)[array].base.itemsize)

    def part(self, number: Operand, name: str) -> Value:
        """The address of that part of a tile's record."""
        return self.address("records", number) + _offset(record_type(self.planes), name)

    def cells(self, number: Operand, other_buffer: bool = False) -> Value:
        buffer = self.buffer ^ 1 if other_buffer else self.buffer
        return self.part(number, "buffers") + buffer * (self.planes * PLANE_BYTES)

    def beside(self, number: Value, way: Point) -> Value:
        """The address of a neighbour's cells."""
        return self.cells(0) + self.part(number, "offsets").entry(WAYS.index(way), WORD).widened()

    def corner(self, number: Value) -> list[Value]:
        place = self.get("places", number)
        return [(place >> 16) * PITCH, (place & 0xFFFF) * PITCH]

    def occupied(self, number: Value) -> list[Value]:
        """The cells that are not dead, in a tile's even rows and in its odd ones."""
        planes = [self.cells(number) + PLANE_BYTES * it for it in range(self.planes)]
        return [
            functools.reduce(operator.or_, [(it + half).load(ROWS) for it in planes]) & INSIDE
            for half in (0, 64)
        ]


def _offset(kind: np.dtype[Any], name: str) -> int:
    assert kind.fields is not None
    return kind.fields[name][1]


def owner(order: Value, number: Value) -> Value:
    """The address of a tile's plot."""
    return order_at(order).plots.load() + (number >> PLOT_TILES.bit_length() - 1) * PLOT_BYTES
