"""How other programs' axes lie among ours, where x runs to the right, y down and z away.

Each is a rotation, so a model is upright, faces the viewer, and is not mirrored.
"""

from typing import NamedTuple

import numpy as np

from cellwright.base.box import Box, Point
from cellwright.cells.base import States


class Axes(NamedTuple):
    order: tuple[int, int, int]  # which of an array's axes are the file's x, y and z
    flipped: tuple[int, ...]  # those of an array's axes that run the other way

    def turned(self, cells: States) -> States:
        """A view of an array of ours, indexed by the file's x, y and z."""
        return np.flip(cells, self.flipped).transpose(self.order)

    def turned_back(self, cells: States) -> States:
        return np.flip(cells.transpose(np.argsort(self.order).tolist()), self.flipped)

    def corner(self, box: Box) -> Point:
        """The least x, y and z of a box, in the file."""
        return tuple(-box.stop[it] if it in self.flipped else box.start[it] for it in self.order)


Z_UP = Axes((2, 0, 1), (1,))  # x, z, -y: STL, PLY and MagicaVoxel
Y_UP = Axes((2, 1, 0), (0, 1))  # x, -y, -z: glTF and OBJ
