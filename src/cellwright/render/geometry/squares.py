"""Square cells, which lie just as they are stored."""

import math
from fractions import Fraction

from cellwright.base.box import Box, Point
from cellwright.cells.base import Cells
from cellwright.render.geometry.base import Extent, Geometry, middle
from cellwright.rules import tilings


class Squares(Geometry):
    def cell_at(self, y: Fraction, x: Fraction) -> Point:
        return math.floor(y), math.floor(x)

    def extent(self, box: Box, cells: Cells | None = None) -> Extent:
        return Extent(middle(box), self.in_picture(*map(Fraction, box.shape)))


SQUARES = Squares(tilings.SQUARES, number=0, line_scales=(10, 20))
