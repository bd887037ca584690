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
from cellwright.compiler.native.code import LONG, WORD, Operand, Value
from cellwright.searching.soups.native.layout import PLOT_BYTES, order_at

LEAP, PITCH, SIDE = 4, 24, 32
BANDS = PITCH // LEAP  # of a tile's own rows
PLANE_BYTES = 4 * SIDE
ROWS, SIXTEEN, EIGHT = (ir.VectorType(WORD, count) for count in (SIDE, 16, 8))
COLUMNS = 2**PITCH - 1 << LEAP
INSIDE = [COLUMNS * (LEAP <= row < LEAP + PITCH) for row in range(SIDE)]
WAYS: list[Point] = [it for it in itertools.product((-1, 0, 1), repeat=2) if any(it)]
# A place is y << 16 | x, in tiles. No soup lives long enough to get this far from its start.
MIDDLE = 2**14

PLOT_TILES = 2**15  # the longest-lived soup that is known in Life takes under half
FLAGS_AT_ONCE = 64  # each plot leaves out its first so many numbers, such as tile 0
SLOTS = 2 * PLOT_TILES  # in each plot's hash table
VERDICTS = 2**12


class Sizes(NamedTuple):
    planes: int
    lanes: int  # the tiles in a vector

    @property
    def plots(self) -> int:
        """Fewer for many planes, whose tiles take more room."""
        return 8 if self.planes < 3 else 4 if self.planes < 5 else 2

    @property
    def tile_bytes(self) -> int:
        return self.planes * PLANE_BYTES


@functools.cache
def field_type(sizes: Sizes) -> np.dtype[Any]:
    # Vectors reach a little beyond the ends. That also keeps the arrays from sharing cache sets.
    tiles, cells = sizes.plots * PLOT_TILES + 5 * FLAGS_AT_ONCE, f"V{sizes.tile_bytes}"
    return np.dtype(
        [
            ("links", f"V{4 * len(WAYS)}", tiles),  # the numbers of the tiles round it
            ("cells", cells, tiles),  # not first, since a view may read before tile 0's
            # In a window, the cells that were not dead within the last leap. That is one plane,
            # but the same offset serves here and in `cells`.
            ("between", cells, tiles),
            ("due", np.uint8, tiles),  # the bands that the next leap must step; see changes.py
            ("stirred", np.uint8, tiles),  # it has changed since it was counted
            ("places", np.uint32, tiles),
            ("populations", np.uint32, tiles),
            ("slots_taken", np.uint32, tiles),
            ("slots", np.uint64, sizes.plots * SLOTS),
            ("lone_when", np.uint64, tiles),  # see parking.py
            ("lone_digest", np.uint64, tiles),
            ("verdicts", "V64", VERDICTS),  # see pieces.py
            ("listed", np.uint32, tiles),  # see lists.py
            ("sorted", np.uint32, tiles),
            ("messages", np.uint32, (1 + len(WAYS)) * tiles),
            ("changes", np.uint32, tiles),  # these two go by a tile's turn among the sorted
            ("staged", f"V{sizes.tile_bytes + PLANE_BYTES}", tiles),
            ("scratch", f"V{sizes.lanes * sizes.tile_bytes}", LEAP),
        ]
    )


class Field(NamedTuple):
    """As the native code that is being written sees it."""

    sizes: Sizes
    start: Value

    @classmethod
    def of(cls, sizes: Sizes, order: Value) -> "Field":
        return cls(sizes, order_at(order).tiles.load())

    def address(self, array: str, index: Operand) -> Value:
        fields = field_type(self.sizes).fields
        assert fields is not None
        kind, offset, *_ = fields[array]
        found: Value = self.start + index * kind.base.itemsize + offset
        return found

    def get(self, array: str, index: Operand) -> Value:
        value = self.address(array, index).load(kind := self._kind(array))
        return value if kind == LONG else value.widened()

    def set(self, array: str, index: Operand, value: Operand) -> None:
        value, kind = self.start.code.value(value), self._kind(array)
        self.address(array, index).store(value if kind == LONG else value.narrowed(kind))

    def _kind(self, array: str) -> ir.IntType:
        return ir.IntType(8 * field_type(self.sizes)[array].base.itemsize)

    def planes(self, number: Operand) -> list[Value]:
        """The addresses of a tile's."""
        first = self.address("cells", number)
        return [first + it for it in range(0, self.sizes.tile_bytes, PLANE_BYTES)]

    def link(self, number: Value, way: Operand) -> Value:
        """The number of the tile in one of the `WAYS`."""
        return self.address("links", number).entry(way, WORD).widened()

    def corner(self, number: Value) -> list[Value]:
        place = self.get("places", number)
        return [(place >> 16) * PITCH, (place & 0xFFFF) * PITCH]

    def occupied(self, number: Value) -> Value:
        """The `ROWS` of a tile's own cells that are not dead."""
        found: Value = functools.reduce(operator.or_, [it.load(ROWS) for it in self.planes(number)])
        found &= INSIDE
        return found


def owner(order: Value, number: Value) -> Value:
    """The address of a tile's plot."""
    found: Value = (
        order_at(order).plots.load() + (number >> PLOT_TILES.bit_length() - 1) * PLOT_BYTES
    )
    return found
