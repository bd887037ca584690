"""What a family's definition in NumPy is written with. It shares nothing with the compiler."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.anchor import Anchor
from cellwright.base.box import Point

States = NDArray[np.uint8]


class Surroundings(NamedTuple):
    """Some cells, and all that lies within a rule's reach of them."""

    padded: States
    reach: int
    anchor: Anchor

    @property
    def cells(self) -> States:
        return self.at((0,) * self.padded.ndim)

    def at(self, offset: Point) -> States:
        """For every cell, its neighbour at an offset."""
        reach, sides = self.reach, zip(offset, self.padded.shape, strict=True)
        return self.padded[tuple(slice(reach + by, side - reach + by) for by, side in sides)]

    def valued(self, values: tuple[int, ...]) -> "Surroundings":
        """With each state replaced by what it counts as."""
        return self._replace(padded=np.array(values, np.uint8).take(self.padded))

    def alive(self) -> "Surroundings":
        return self._replace(padded=(self.padded == 1).view(np.uint8))


def aged(cells: States, fates: NDArray[np.bool_], states: int) -> States:
    """The next states, given where a dead cell would be born or a live one survive.

    A cell that fails to survive passes through states 2, 3, ... and then dies.
    """
    older = np.where((cells > 0) & (cells < states - 1), cells + 1, 0)
    return np.where((cells <= 1) & fates, 1, older).astype(np.uint8)
