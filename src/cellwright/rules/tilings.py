"""The shapes that cells can have. All are stored in rows and columns."""

from dataclasses import dataclass

from cellwright.base.box import Point
from cellwright.base.pickles import Stored

Matrix = tuple[Point, Point]  # it acts on a row (y, x)


@dataclass(frozen=True)
class Tiling(Stored):
    """The shape of the cells, and the moves that leave their arrangement as it was."""

    name: str
    # Cells whose coordinates have the same sum, modulo this, point the same way. So a box may be
    # counted from any corner whose coordinates are multiples of it.
    period: int
    # The least rotation that maps the cells to one another, and how many of them make a full turn.
    turn: Matrix
    turns: int
    each_axis: bool = False  # whether the period holds for each coordinate, and not just their sum

    def allows(self, shift: Point) -> bool:
        """Whether cells that are moved so far still point the same way."""
        return not any(it % self.period for it in (shift if self.each_axis else [sum(shift)]))


SQUARES = Tiling("squares", 1, ((0, 1), (-1, 0)), 4)
# Squares that a Margolus rule takes two by two.
BLOCKS = Tiling("blocks", 2, ((1, 0), (0, 1)), 1, each_axis=True)
# Squares that a rule updates as the two colours of a checkerboard.
CHECKS = Tiling("checks", 2, ((1, 0), (0, 1)), 1)
# Each touches all of its Moore neighbours but those to the NE and SW.
HEXAGONS = Tiling("hexagons", 1, ((1, 1), (-1, 0)), 6)
# As in Golly, those with an odd x + y are upside down, counting from a bounded grid's corner.
# A third of a turn is no linear map of rows and columns.
TRIANGLES = Tiling("triangles", 2, ((1, 0), (0, 1)), 1)
