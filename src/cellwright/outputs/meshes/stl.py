"""Binary STL, for slicers: triangles, each with its normal, and no colours."""

import itertools
import struct
from typing import BinaryIO

import numpy as np

from cellwright.outputs.meshes.surface import QUADS_AT_ONCE, TRIANGLES, Surface
from cellwright.render.palettes import Colors

HEADER = b"Made by cellwright. A cell is one unit, and z is up.".ljust(80)
TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])


def write(surface: Surface, colors: Colors, file: BinaryIO) -> None:
    file.write(HEADER + struct.pack("<I", 2 * surface.quad_count))
    room = np.zeros((QUADS_AT_ONCE, 2), TRIANGLE)
    for corners, normals in surface.facets():
        triangles = room[: len(corners[0][0])]
        # A column at a time, since NumPy is slow at short rows.
        normal, places = triangles["normal"], triangles["corners"]
        for half, axis in itertools.product(range(2), range(3)):
            normal[:, half, axis] = normals[half, axis]
            for place, corner in enumerate(TRIANGLES[half]):
                places[:, half, place, axis] = corners[corner][axis]
        file.write(triangles.view(np.uint8).data)
