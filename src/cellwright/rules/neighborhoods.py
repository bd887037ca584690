"""The range-1 neighbourhoods, as offsets in NumPy's axis order."""

import itertools
from dataclasses import dataclass

from cellwright.base.box import Point
from cellwright.base.pickles import Stored


@dataclass(frozen=True)
class Neighborhood(Stored):
    letter: str  # what a canonical rule calls it
    offsets: tuple[Point, ...]  # never the cell itself

    @property
    def ndim(self) -> int:
        return len(self.offsets[0])


def _offsets(ndim: int, *axes_moved: int) -> tuple[Point, ...]:
    around = itertools.product((-1, 0, 1), repeat=ndim)
    return tuple(offset for offset in around if sum(map(abs, offset)) in axes_moved)


MOORE = Neighborhood("", _offsets(2, 1, 2))
VON_NEUMANN = Neighborhood("V", _offsets(2, 1))
MOORE_3D = Neighborhood("M", _offsets(3, 1, 2, 3))
FACES_3D = Neighborhood("N", _offsets(3, 1))
HEXAGONAL = Neighborhood("H", tuple((y, x) for y, x in MOORE.offsets if x * y != -1))
EDGES_3D = Neighborhood("E", _offsets(3, 2))
CORNERS_3D = Neighborhood("C", _offsets(3, 3))
HEXAHEDRAL_3D = Neighborhood(
    "H", FACES_3D.offsets + tuple(o for o in EDGES_3D.offsets if not sum(o))
)
