"""Where a tile has changed, in 32 bits: one for each band of rows in each byte of columns.

The margins count too, so a tile's own bands are bits 1 to 6 of a byte. A change can be seen a band
away within a leap, and from the next tile if it is in the first or the last byte.
"""

from llvmlite import ir

from cellwright.base.box import Point
from cellwright.compiler.native.code import BYTE, WORD, Value
from cellwright.searching.soups.native.leaps.field import BANDS, LEAP, SIDE

ALL_BANDS = 2**BANDS - 1 << 1


def bytes_set(rows: Value) -> Value:
    """1 in each byte that is not 0."""
    octets = rows.viewed(ir.VectorType(BYTE, 4 * rows.type.count))
    one = rows.code.value(1, octets.type)
    return rows.code.intrinsic("umin.*", octets.type, octets, one).viewed(rows.type)


def of_rows(rows: Value) -> Value:
    """For the cells that are set in a whole tile."""
    bands = bytes_set(rows) << [row // LEAP for row in range(SIDE)]
    return rows.code.intrinsic("vector.reduce.or.*", WORD, bands).widened()


def of_cell(row: Value, column: Value) -> Value:
    found: Value = row.code.value(1) << (column & -8) + row // LEAP
    return found


def spread(changes: Value) -> Value:
    """To the bands that can see them. The second byte then stands for all the columns."""
    folded = changes | changes >> 16
    seen = changes & 0xFF0000FF | (folded | folded << 8) & 0xFF00
    found: Value = seen << 1 | seen | seen >> 1
    return found


def due(seen: Value, way: Point) -> Value:
    """The bands of the tile in one direction that can see some changes, once they are spread."""
    bands = seen >> 8 * {-1: 0, 0: 1, 1: 3}[way[1]]
    found: Value = bands & ALL_BANDS
    if way[0]:  # a margin is the last band of the tile above, or the first of the one below
        found = bands << BANDS & 1 << BANDS if way[0] < 0 else bands >> BANDS & 2
    return found
