"""Where hexagonal cells lie. Each row is half a cell to the left of the one above it.

A *place* is in cells, as on the square grid: the middle of cell (y, x) is (y + 1/2, x + 1/2).
"""

import math
from fractions import Fraction
from typing import NamedTuple

from cellwright.base.box import Box, Point
from cellwright.cells.base import Cells

Pair = tuple[Fraction, Fraction]  # y and x

HALF = Fraction(1, 2)
ROW_HEIGHT = Fraction(math.sqrt(3) / 2)  # in widths of a cell
MOST_SURVEYED = 2**20


class Extent(NamedTuple):
    """An upright rectangle of the picture."""

    centre: Pair  # a place
    shape: Pair  # in widths of a cell


def slanted(y: Fraction, x: Fraction) -> Pair:
    """An offset between places, as it lies in the picture."""
    return y * ROW_HEIGHT, x - y / 2


def unslanted(down: Fraction, right: Fraction) -> Pair:
    y = down / ROW_HEIGHT
    return y, right + y / 2


def cell_at(y: Fraction, x: Fraction) -> Point:
    """The cell whose middle is nearest to a place."""

    def squared_distance(cell: Point) -> Fraction:
        return sum(
            (side**2 for side in slanted(cell[0] + HALF - y, cell[1] + HALF - x)), Fraction()
        )

    top, left = math.floor(y - HALF), math.floor(x - HALF)
    return min(((top + a, left + b) for a in (0, 1) for b in (0, 1)), key=squared_distance)


def extent(box: Box, cells: Cells | None = None) -> Extent:
    """The rectangle round a box's hexagons, or round those among them that `cells` fills.

    Most patterns leave the sharp corners of their slanted box empty.
    """
    height, width = box.shape
    # The middles of the outermost cells, in half cells to the right of the box's first.
    left, right = 1 - height, 2 * (width - 1)
    if cells is not None and box.volume <= MOST_SURVEYED:
        filled = cells.read(box) != 0
        if (rows := filled.any(axis=1).nonzero()[0]).size:
            left = int((2 * filled[rows].argmax(axis=1) - rows).min())
            right = int((2 * (width - 1 - filled[rows, ::-1].argmax(axis=1)) - rows).max())
    x = HALF + Fraction(left + right + height - 1, 4)
    centre = box.start[0] + Fraction(height, 2), box.start[1] + x
    return Extent(centre, ((height + Fraction(1, 3)) * ROW_HEIGHT, Fraction(right - left + 2, 2)))
