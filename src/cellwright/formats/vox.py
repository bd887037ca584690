"""MagicaVoxel's models, for other 3D tools. They are written, and never read.

Its z points up and our y down, so its x, y and z are our x, z and height - 1 - y. That is a
rotation: nothing is mirrored.
"""

import struct
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import size_text
from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.formats.base import written_box

EXTENSION = ".vox"
VERSION = 150
LONGEST_SIDE = 256  # a coordinate is a byte
MOST_COLORS = 255


def check(content: Content) -> int:
    if content.grid.ndim != 3:
        raise CellwrightError("a .vox model holds a 3D world, and this one is 2D")
    if max(shape := written_box(content).shape) > LONGEST_SIDE:
        raise CellwrightError(
            f"a .vox model is at most {LONGEST_SIDE} cells a side, and the world is "
            f"{size_text(shape)}; use .npz or .npy"
        )
    return 0


def write(content: Content, file: BinaryIO, colors: NDArray[np.uint8]) -> None:
    """`colors[state - 1, shell]` is red, green and blue, for shells from the centre outwards."""
    states = content.cells.read(written_box(content))
    upright = states[:, ::-1].transpose(2, 0, 1)
    shells = colors.shape[1]
    palette = np.full((256, 4), 255, np.uint8)  # its first entry is colour 1
    palette[: len(colors) * shells, :3] = colors.reshape(-1, 3)

    count = int(np.count_nonzero(upright))
    size = _chunk(b"SIZE", 12) + struct.pack("<3i", *(max(1, side) for side in upright.shape))
    voxels = _chunk(b"XYZI", 4 + 4 * count) + struct.pack("<i", count)
    rgba = _chunk(b"RGBA", palette.size) + palette.tobytes()
    children = len(size) + len(voxels) + 4 * count + len(rgba)
    file.write(b"VOX " + struct.pack("<i", VERSION) + _chunk(b"MAIN", 0, children) + size + voxels)
    half = np.array(upright.shape) / 2
    for x, layer in enumerate(upright):
        y, z = np.nonzero(layer)
        places = np.stack([np.full_like(y, x), y, z], axis=1)
        outwards = np.linalg.norm(places + 0.5 - half, axis=1) / np.linalg.norm(half)
        index = 1 + (layer[y, z].astype(int) - 1) * shells + (outwards * shells).astype(int)
        file.write(np.column_stack([places, index]).astype(np.uint8).tobytes())
    file.write(rgba)


def _chunk(name: bytes, content_bytes: int, children_bytes: int = 0) -> bytes:
    return name + struct.pack("<2i", content_bytes, children_bytes)
