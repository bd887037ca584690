"""The one block of memory that holds the tiles of all the plots.

Tile 0 is empty, and stands in for every neighbour that does not exist.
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

LEAP, PITCH, SIDE = 4, 24, 32
BANDS = PITCH // LEAP  # of a tile's own rows
PLANE_BYTES = 4 * SIDE
ROWS, SIXTEEN, EIGHT = (ir.VectorType(WORD, count) for count in (SIDE, 16, 8))
COLUMNS = 2**PITCH - 1 << LEAP
INSIDE = [COLUMNS * (LEAP <= row < LEAP + PITCH) for row in range(SIDE)]
MOST_LANES = 16
WAYS: list[Point] = [it for it in itertools.product((-1, 0, 1), repeat=2) if any(it)]
PLOTS, PLOT_TILES = 8, 2**16
TILES = PLOTS * PLOT_TILES + 5 * CACHE_LINE  # with a little to spare
FLAGS_AT_ONCE = 64  # a plot's first so many numbers are not used
SLOTS = 2 * PLOT_TILES
REMEMBERED = 2**12  # see pieces.py
# A place is y << 16 | x, in tiles. No soup lives long enough to get this far from its start.
MIDDLE = 2**14


@functools.cache
def field_type(planes: int) -> np.dtype[Any]:
    arrays: list[tuple[str, Any]] = [
        ("due", np.uint8),  # the bands that the next leap must step; see changes.py
        ("stirred", np.uint8),  # it has changed since it was counted
        ("listed", np.uint32),
        ("sorted", np.uint32),
        ("changes", np.uint32),  # these two go by a tile's turn in a list
        ("staged", f"V{(planes + 1) * PLANE_BYTES}"),
        ("places", np.uint32),
        ("populations", np.uint32),
        ("slots_taken", np.uint32),
        ("lone_when", np.uint64),  # see parking.py
        ("lone_digest", np.uint64),
        ("links", f"V{4 * len(WAYS)}"),  # the numbers of the tiles round it
        ("cells", f"V{planes * PLANE_BYTES}"),
        # In a window, its first plane has the cells that were not dead within the last leap.
        ("between", f"V{planes * PLANE_BYTES}"),
    ]
    return np.dtype(
        [(name, kind, TILES) for name, kind in arrays]
        + [
            ("messages", np.uint32, 10 * TILES),
            ("slots", np.uint64, PLOTS * SLOTS),
            ("verdicts", "V64", REMEMBERED),
        ]
    )


class Field(NamedTuple):
    """As the native code that is being written sees it."""

    planes: int
    lanes: int  # the tiles in a vector
    start: Value

    @classmethod
    def of(cls, planes: int, lanes: int, order: Value) -> "Field":
        return cls(planes, lanes, order_at(order).tiles.load())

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

    def cells(self, number: Operand) -> Value:
        return self.address("cells", number)

    def link(self, number: Value, way: Operand) -> Value:
        """The number of the tile in one of the `WAYS`."""
        return self.address("links", number).entry(way, WORD).widened()

    def corner(self, number: Value) -> list[Value]:
        place = self.get("places", number)
        return [(place >> 16) * PITCH, (place & 0xFFFF) * PITCH]

    def occupied(self, number: Value) -> Value:
        """The `ROWS` of a tile's own cells that are not dead."""
        planes = [(self.cells(number) + PLANE_BYTES * it).load(ROWS) for it in range(self.planes)]
        found: Value = functools.reduce(operator.or_, planes) & INSIDE
        return found


def _offset(kind: np.dtype[Any], name: str) -> int:
    assert kind.fields is not None
    return kind.fields[name][1]


def owner(order: Value, number: Value) -> Value:
    """The address of a tile's plot."""
    return order_at(order).plots.load() + (number >> PLOT_TILES.bit_length() - 1) * PLOT_BYTES
