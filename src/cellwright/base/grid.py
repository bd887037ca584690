"""The space that a world lives in: its shape, and what lies beyond its edges."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Box, Point
from cellwright.base.errors import CellwrightError, whole_numbers
from cellwright.base.pickles import Stored

# Beyond a "background" edge lies the empty space of a B0 rule, which may be alive.
Boundary = Literal["wrap", "dead", "infinite", "background", "klein", "cross-surface", "sphere"]
BOUNDARIES: tuple[Boundary, ...] = ("wrap", "dead", "infinite")  # the others need a rule's suffix
Indices = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Grid(Stored):
    """A side of 0 is unbounded, as in Golly. Bounded axes count from the grid's corner."""

    shape: Point
    boundary: Boundary
    # In 2D, the coordinate that changes when the other axis's edge is crossed: 1 (x) for Golly's
    # :T30+5,20 and :K30*,20. It is mirrored on a Klein bottle, and moves by `shift`.
    seam_axis: int = 0
    shift: int = 0

    @classmethod
    def infinite(cls, ndim: int) -> "Grid":
        return cls((0,) * ndim, "infinite")

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def bounded(self) -> bool:
        return all(self.shape)

    @property
    def plain(self) -> bool:
        """Whether every edge is dead, or joined straight to the opposite one."""
        return self.boundary in BOUNDARIES and not self.shift

    @property
    def walled(self) -> bool:
        return self.boundary in ("dead", "background")

    @property
    def box(self) -> Box:
        """All the cells of a bounded grid."""
        return Box.at_origin(self.shape)

    def frame(self, box: Box) -> Box:
        """The whole of each bounded axis, and the box's extent along the others."""
        start = (0 if side else low for side, low in zip(self.shape, box.start, strict=True))
        shape = (side or extent for side, extent in zip(self.shape, box.shape, strict=True))
        return Box(tuple(start), tuple(shape))

    def part(self, box: Any) -> Box:
        """A user's position and shape, as a box on this grid."""
        if not isinstance(box, tuple | list) or len(box) != 2:
            raise CellwrightError(f"a box is a position and a shape, not {box!r}")
        found = Box(whole_numbers(box[0], "the position"), whole_numbers(box[1], "the shape", 0))
        if not len(found.start) == found.ndim == self.ndim:
            raise CellwrightError(f"the box must be {self.ndim}D, as the cells are")
        if not self.frame(found).contains(found):
            raise CellwrightError(f"a box of shape {found.shape} at {found.start} overhangs {self}")
        return found

    def joined(self, y: Indices, x: Indices) -> tuple[Indices, Indices]:
        """The cells that appear at places beyond the edges of a 2D grid without walls.

        Only a plain torus is defined more than one cell beyond.
        """
        height, width = self.shape
        laps = y // height, x // width
        if self.boundary in ("sphere", "cross-surface"):
            near = y.clip(0, height - 1), x.clip(0, width - 1)
            far = (
                near[::-1]
                if self.boundary == "sphere"
                else (height - 1 - near[0], width - 1 - near[1])
            )
            edge = (laps[0] != 0) != (laps[1] != 0)  # a corner shows the cell that it touches
            return np.where(edge, far[0], near[0]), np.where(edge, far[1], near[1])
        place, crossed = [y, x], laps[1 - self.seam_axis]
        along = place[self.seam_axis]
        if self.boundary == "klein":
            place[self.seam_axis] = np.where(crossed, -1 - along - self.shift, along)
        else:
            place[self.seam_axis] = along + crossed * self.shift
        return place[0] % height, place[1] % width

    def __str__(self) -> str:
        if self.boundary == "infinite":
            return "the infinite grid"
        size = "x".join(str(side or "infinite") for side in reversed(self.shape))
        if self.boundary in ("klein", "cross-surface", "sphere"):
            return f"a {size} {self.boundary.replace('klein', 'Klein bottle')}"
        return f"a {size} grid with {'shifted ' * bool(self.shift)}{self.boundary} edges"
