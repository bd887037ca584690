"""Triangular cells. Those with an even x + y point down, and the others up.

Each is as high as its row and two columns wide: its base reaches its neighbours' middles.
"""

from fractions import Fraction

from cellwright.base.box import Box, Point
from cellwright.cells.base import Cells
from cellwright.render.geometry.base import ALTITUDE, HALF, Extent, Geometry, middle
from cellwright.rules import tilings


def points_down(y: int, x: int) -> bool:
    return (y + x) % 2 == 0


class Triangles(Geometry):
    def cell_at(self, y: Fraction, x: Fraction) -> Point:
        # One edge crosses the row between the middles of two cells.
        (row, depth), (column, beyond) = divmod(y, 1), divmod(x - HALF, 1)
        edge = 1 - depth if points_down(row, column) else depth
        return row, column + (beyond >= edge)

    def extent(self, box: Box, cells: Cells | None = None) -> Extent:
        height, width = map(Fraction, box.shape)
        return Extent(middle(box), self.in_picture(height, width + 1))

    def sides_at(self, box: Box, y: int) -> tuple[Fraction, Fraction]:
        """The x of a box's two zigzag sides, along the top of a row."""
        first, last = box.start[1], box.stop[1] - 1
        return first + HALF - points_down(y, first), last + HALF + points_down(y, last)


TRIANGLES = Triangles(
    tilings.TRIANGLES,
    number=2,
    line_scales=(8, 24),
    row_height=ALTITUDE,
    column_width=HALF,
    overhang=1,
)
