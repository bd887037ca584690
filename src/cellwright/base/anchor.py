"""Where and when a box of cells lies in its world."""

from typing import NamedTuple

from cellwright.base.box import Point, add


class Anchor(NamedTuple):
    """All that a rule may depend on besides the cells.

    An engine may hold only a part of a world, and counts its cells from that part's corner.
    """

    generation: int
    origin: Point  # the world's coordinates of the cell that the engine calls 0
    seed: int | None = None  # for rules with chance

    def at(self, generation: int) -> "Anchor":
        return self._replace(generation=generation)

    def moved(self, offset: Point) -> "Anchor":
        return self._replace(origin=add(self.origin, offset))
