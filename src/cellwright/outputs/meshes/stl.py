"""Binary STL, for slicers: triangles, each with its normal, and no colours."""

import struct
from typing import BinaryIO

import numpy as np

from cellwright.outputs.meshes.surface import QUADS_AT_ONCE, TRIANGLES, Surface, as_items
from cellwright.render.palettes import Colors

HEADER = b"Made by cellwright. A cell is one unit, and z is up.".ljust(80)
TRIANGLE = np.dtype([("normal", "V12"), ("corners", "V12", 3), ("attributes", "<u2")])


def write(surface: Surface, colors: Colors, file: BinaryIO) -> None:
    file.write(HEADER + struct.pack("<I", 2 * surface.quad_count))
    room = np.zeros((QUADS_AT_ONCE, 2), TRIANGLE)
    for corners, normals in surface.facets():
        triangles, places = room[: len(corners)], as_items(corners)
        triangles["normal"] = as_items(normals)
        for half, numbers in enumerate(TRIANGLES):
            for place, number in enumerate(numbers):
                triangles["corners"][:, half, place] = places[:, number]
        file.write(triangles.view(np.uint8).data)
