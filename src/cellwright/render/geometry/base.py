"""What the flat view needs to know about a tiling.

A *place* is in cells, as on the square grid: the middle of cell (y, x) is (y + 1/2, x + 1/2).
Lengths in the picture are in widths of a cell, which is what a scale counts the pixels of.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from cellwright.base.box import Box, Point
from cellwright.cells.base import Cells
from cellwright.rules.tilings import Tiling

Pair = tuple[Fraction, Fraction]  # y and x

HALF = Fraction(1, 2)
ALTITUDE = Fraction(math.sqrt(3) / 2)  # of an equilateral triangle whose side is 1


class Extent(NamedTuple):
    """An upright rectangle of the picture."""

    centre: Pair  # a place
    shape: Pair  # in widths of a cell


@dataclass(frozen=True)
class Geometry(ABC):
    tiling: Tiling
    number: int  # what shaders/flat.wgsl knows it by
    # Grid lines start to show at the first scale, and are clearest from the second.
    line_scales: tuple[int, int]
    row_height: Fraction = Fraction(1)
    column_width: Fraction = Fraction(1)
    slant: Fraction = Fraction(0)  # the columns by which a row lies to the left of the one above
    overhang: int = 0  # the rows and columns beyond its own that a cell may reach into

    def in_picture(self, y: Fraction, x: Fraction) -> Pair:
        """An offset between places, as lengths down and to the right."""
        return y * self.row_height, (x - y * self.slant) * self.column_width

    def in_cells(self, down: Fraction, right: Fraction) -> Pair:
        """The inverse of `in_picture`."""
        y = down / self.row_height
        return y, right / self.column_width + y * self.slant

    @abstractmethod
    def cell_at(self, y: Fraction, x: Fraction) -> Point:
        """The cell that covers a place."""

    @abstractmethod
    def extent(self, box: Box, cells: Cells | None = None) -> Extent:
        """The rectangle round a box's cells. It may leave out those that `cells` leaves empty."""


def middle(box: Box) -> Pair:
    (top, left), (height, width) = box.start, box.shape
    return top + height * HALF, left + width * HALF
