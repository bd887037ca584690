"""Hexagonal cells. Each row is half a cell to the left of the one above it."""

import math
from fractions import Fraction

from cellwright.base.box import Box, Point
from cellwright.cells.base import Cells
from cellwright.render.geometry.base import ALTITUDE, HALF, Extent, Geometry
from cellwright.rules import tilings

MOST_SURVEYED = 2**20


class Hexagons(Geometry):
    def cell_at(self, y: Fraction, x: Fraction) -> Point:
        """The cell whose middle is nearest."""

        def squared_distance(cell: Point) -> Fraction:
            down, right = self.in_picture(cell[0] + HALF - y, cell[1] + HALF - x)
            return down**2 + right**2

        top, left = math.floor(y - HALF), math.floor(x - HALF)
        return min(((top + a, left + b) for a in (0, 1) for b in (0, 1)), key=squared_distance)

    def extent(self, box: Box, cells: Cells | None = None) -> Extent:
        """Most patterns leave the sharp corners of their slanted box empty."""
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
        return Extent(centre, ((height + Fraction(1, 3)) * ALTITUDE, Fraction(right - left + 2, 2)))


HEXAGONS = Hexagons(
    tilings.HEXAGONS,
    number=1,
    line_scales=(5, 15),  # soon, since a mass of hexagons has no other sign of its grid
    row_height=ALTITUDE,
    slant=HALF,
    overhang=1,
)
