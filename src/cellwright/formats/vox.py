"""MagicaVoxel's models. A world that is too large for one is written as a scene of several.

A voxel has only a colour's number. In our files that tells its state, and the palette's last entry,
which no voxel can have, says how. Any other file is a shape: all its voxels are alive.
"""

import itertools
import re
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from cellwright.base import memory
from cellwright.base.box import Box, add, size_text
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Boundary, Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.formats.axes import Z_UP
from cellwright.formats.base import Reader, written_box
from cellwright.formats.source import Source
from cellwright.formats.vox_scene import MAGIC, MODEL_SIDE, Placed, VoxScene, chunk, graph_for

EXTENSION = ".vox"
VERSION = 150
LONGEST_SIDE = 2048
MOST_VOXELS = 2**28  # the format counts its bytes in 31 bits
VOXELS_AT_ONCE = 2**18
WHITE = b"\xff" * 4
BOUNDARIES: dict[bytes, Boundary] = {b"w": "wrap", b"d": "dead", b"i": "infinite"}
# A mark, the boundary, the highest state, and the colours that each state has.
LEGEND = re.compile(rb"c([wdi])([^\0])([^\0])", re.DOTALL)


class Legend(NamedTuple):
    boundary: Boundary = "infinite"
    top_state: int = 1
    shells: int = 255


def check(content: Content) -> None:
    if (ndim := content.grid.ndim) != 3:
        raise CellwrightError(f"a .vox model holds a 3D world, and this one is {ndim}D")
    check_box(written_box(content))


def check_box(box: Box) -> None:
    if max(box.shape) > LONGEST_SIDE:
        raise CellwrightError(
            f"a .vox model is at most {LONGEST_SIDE:,} cells a side, and the world is "
            f"{size_text(box.shape)}; use .npz or .npy"
        )


def palette_of(colors: States, legend: Legend) -> bytes:
    """`colors` has red, green and blue for each number from 1."""
    palette = np.full((255, 4), 255, np.uint8)
    palette[: len(colors), :3] = colors
    return palette.tobytes() + b"c" + legend.boundary[0].encode() + bytes(legend[1:])


def write(numbers: Cells, box: Box, palette: bytes, file: BinaryIO) -> None:
    """A box of colours' numbers. It stands on the ground, round the origin."""
    box = Box(box.start, tuple(max(1, side) for side in box.shape))
    models = dict(_models(numbers, box))
    graph = graph_for([_middle(part, box) for part in models]) if len(models) > 1 else b""
    ending = graph + chunk(b"RGBA", palette)
    children = 40 * len(models) + 4 * sum(models.values()) + len(ending)
    file.write(MAGIC + struct.pack("<i4s2i", VERSION, b"MAIN", 0, children))
    for part, count in models.items():
        upright = Z_UP.turned(numbers.read(part))
        file.write(chunk(b"SIZE", struct.pack("<3i", *upright.shape)))
        file.write(struct.pack("<4s3i", b"XYZI", 4 + 4 * count, 0, count))
        for x, layer in enumerate(upright):
            y, z = np.nonzero(layer)
            file.write(np.stack([0 * y + x, y, z, layer[y, z]], axis=1).astype(np.uint8).tobytes())
    file.write(ending)


def _models(numbers: Cells, box: Box) -> Iterator[tuple[Box, int]]:
    """Each with its number of voxels. Two far corners stay even if empty, to mark the box."""
    spans = (range(*ends, MODEL_SIDE) for ends in zip(box.start, box.stop, strict=True))
    total, bounds = 0, numbers.bounds() if max(box.shape) > MODEL_SIDE else box
    for corner in itertools.product(*spans):
        part = Box(corner, (MODEL_SIDE,) * 3).overlap(box)
        count = int(np.count_nonzero(numbers.read(part.overlap(bounds)))) if bounds else 0
        _check_count(total := total + count)
        if count or part.start == box.start or part.stop == box.stop:
            yield part, count


def _middle(part: Box, whole: Box) -> tuple[int, ...]:
    depth, height, width = whole.shape
    foot = add(whole.start, (depth // 2, height, width // 2))
    corner = Z_UP.corner(part.moved([-at for at in foot]))
    return add(corner, [part.shape[axis] // 2 for axis in Z_UP.order])


def _check_count(voxels: int) -> None:
    if voxels > MOST_VOXELS:
        raise CellwrightError(f"a .vox model has at most {MOST_VOXELS:,} voxels")


def widened(data: bytes, box: Box, wider: Box, file: BinaryIO) -> None:
    """Write again a file of ours that holds `box`."""
    scene = VoxScene(data)
    write(Dense(_numbers(scene)).moved(box.start), wider, scene.palette, file)


def recognises(source: Source) -> bool:
    return source.starts_with(MAGIC) and b"\0" in source.head(8)


def read(source: Source) -> Content:
    memory.require(source.size, "the model")
    scene = VoxScene(source.file.read())
    numbers, legend = _numbers(scene), _legend(scene)
    if scene.animated:
        source.notices.append("it is an animation, of which the first frame is read")
    if numbers.max(initial=0) > legend.top_state * legend.shells:  # it has been painted since
        legend = Legend(legend.boundary)
    table = (-(-np.arange(256) // legend.shells)).astype(np.uint8)
    for layer in numbers:
        layer[:] = table[layer]
    bounded = legend.boundary != "infinite" and numbers.size
    grid = Grid(numbers.shape, legend.boundary) if bounded else Grid.infinite(3)
    return Content(Dense(numbers), grid)


def _legend(scene: VoxScene) -> Legend:
    if found := LEGEND.fullmatch(scene.palette[-4:]):
        return Legend(BOUNDARIES[found[1]], ord(found[2]), ord(found[3]))
    # Version 0.1.0 left no legend, but filled the palette with white after its states' colours.
    if scene.palette.endswith(128 * WHITE) and not scene.has_graph:
        return Legend("wrap", 128, 1)
    return Legend()


def _numbers(scene: VoxScene) -> States:
    """The box round every model that shows."""
    placed = list(scene.placed())
    _check_count(sum(len(it.model.voxels) for it in placed))
    if not placed:
        raise CellwrightError("every model in its scene is hidden")
    box = placed[0].box
    for it in placed:
        box = box.union(it.box)
    x, y, z = box.shape
    memory.require(box.volume, f"a scene of {size_text((y, z, x))} voxels")
    numbers = np.zeros((y, z, x), np.uint8)
    for it in placed:
        _put(it, Z_UP.turned(numbers), box)
    return numbers


def _put(placed: Placed, upright: States, box: Box) -> None:
    for first in range(0, len(placed.model.voxels), VOXELS_AT_ONCE):
        voxels = placed.model.voxels[first : first + VOXELS_AT_ONCE]
        voxels = voxels if voxels[:, 3].all() else voxels[voxels[:, 3] != 0]
        upright[*(placed.places(voxels[:, :3]) - box.start).T] = voxels[:, 3]


FORMAT = Reader(EXTENSION, recognises, read)
