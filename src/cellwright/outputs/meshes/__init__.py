"""A 3D world as a surface, for Blender and for printers.

Our x runs to the right, y down and z away. A file's axes are those turned, never mirrored, so that
the model stands as it does in a picture. The origin depends on the grid alone, so every generation
of a world shares it.
"""

from collections.abc import Callable
from typing import BinaryIO, NamedTuple

import numpy as np

from cellwright.base import extras, memory
from cellwright.base.box import Box, Point, size_text
from cellwright.base.errors import CellwrightError
from cellwright.cells.base import States, occupied_box
from cellwright.cells.content import Content
from cellwright.formats.axes import Y_UP, Z_UP, Axes
from cellwright.outputs.meshes import glb, obj, printing, stl
from cellwright.outputs.meshes.coloring import Colored, half_diagonal
from cellwright.outputs.meshes.merged import Merged
from cellwright.outputs.meshes.surface import Surface
from cellwright.outputs.meshes.welded import Welded
from cellwright.render.frame import RADIUS_PER_DIAGONAL
from cellwright.render.look import Look
from cellwright.render.palettes import Colors


class MeshFormat(NamedTuple):
    axes: Axes
    colored: bool
    write: Callable[[Surface, Colors, BinaryIO], None]


FORMATS = {
    ".stl": MeshFormat(Z_UP, False, stl.write),
    ".obj": MeshFormat(Y_UP, True, obj.write),
    ".glb": MeshFormat(Y_UP, True, glb.write),
}
MOST_CELLS = 2**30  # in the box round the pattern
MOST_FACES = 2**25  # before they are merged; this keeps a .glb within its 4 GiB
# The formats' numbers have 24 bits, and a smoothed point needs some for its fraction.
FARTHEST = 2**16
PRINTING_PASSES = 5  # more would leave a stalk of single cells too thin to print
# Finer shells would look no smoother, and would leave fewer faces to merge.
MOST_SHELLS = 48
# The memory that each kind of surface takes for a cell of the box, and for a face.
MERGED_BYTES, WELDED_BYTES = (4, 14), (12, 220)


def check(content: Content, look: Look) -> None:
    if (ndim := content.grid.ndim) != 3:
        advice = "; --extrude, with a 3D --rule, makes it solid" * (ndim == 2)
        raise CellwrightError(f"a mesh holds a 3D world, and this one is {ndim}D{advice}")
    if _is_welded(look):
        extras.imported("scipy.ndimage", "mesh", "a printable or smooth mesh")
    _checked_bounds(content)


def write(content: Content, look: Look, extension: str, file: BinaryIO) -> None:
    kind = FORMATS[extension]
    if (bounds := _checked_bounds(content)) is None:
        kind.write(Merged(np.zeros((2, 2, 2), np.uint8), (0, 0, 0)), np.zeros((1, 3), "u1"), file)
        return
    radius = max(max(bounds.shape) / 2, 2 * RADIUS_PER_DIAGONAL * half_diagonal(bounds))
    colored = Colored.of(content, look, bounds, radius, MOST_SHELLS if kind.colored else 1)
    cells = _read(colored, box := _with_margin(bounds), look)
    if not kind.colored:
        np.minimum(cells, 1, out=cells)
    if look.printable:
        cells = printing.one_body(cells)
        body = occupied_box(cells)
        assert body is not None
        part = _with_margin(body).moved(box.start)
        cells, box = cells[part.within(box)], part
    cells, corner = np.ascontiguousarray(kind.axes.turned(cells)), _corner(content, box, kind.axes)
    if _is_welded(look):
        passes = PRINTING_PASSES if look.smooth is None else look.smooth
        kind.write(Welded(cells, corner, passes), colored.colors, file)
    else:
        kind.write(Merged(cells, corner), colored.colors, file)


def _is_welded(look: Look) -> bool:
    return bool(look.printable or look.smooth)


def _with_margin(box: Box) -> Box:
    return Box.between([at - 1 for at in box.start], [at + 1 for at in box.stop])


def _corner(content: Content, box: Box, axes: Axes) -> Point:
    """A grid stands on the ground. An infinite one has a height of 0."""
    return axes.corner(box.moved((0, -content.grid.shape[1], 0)))


def _checked_bounds(content: Content) -> Box | None:
    if (bounds := content.cells.bounds()) is None:
        return None
    if max(map(abs, (*bounds.start, *bounds.stop, content.grid.shape[1]))) > FARTHEST:
        raise CellwrightError(
            f"a mesh reaches at most {FARTHEST:,} cells from the origin; save a .npy, and make "
            "the mesh from that"
        )
    if bounds.volume > MOST_CELLS:
        raise CellwrightError(
            f"a mesh covers at most {MOST_CELLS:,} cells, and the pattern's box is "
            f"{size_text(bounds.shape)}; use .npz"
        )
    return bounds


def _read(colored: Colored, box: Box, look: Look) -> States:
    """The faces are counted layer by layer, so a surface that is too large is soon refused."""
    for_cell, for_face = WELDED_BYTES if _is_welded(look) else MERGED_BYTES
    what = f"a mesh of {size_text(colored.box.shape)} cells"
    memory.require(for_cell * box.volume, what)
    cells, faces = np.zeros(box.shape, np.uint8), 0
    for piece in colored.box.pieces():
        cells[piece.within(box)] = colored.read_inside(piece)
        # Each run of cells has two faces. Those that came before are in place by now.
        solid = cells[tuple(slice(it.start - 1, it.stop) for it in piece.within(box))] != 0
        before = solid[:-1, 1:, 1:], solid[1:, :-1, 1:], solid[1:, 1:, :-1]
        faces += 2 * sum(int(np.count_nonzero(solid[1:, 1:, 1:] > it)) for it in before)
        if faces > MOST_FACES:
            raise CellwrightError(
                f"a mesh has at most {MOST_FACES:,} faces of cells, and this world shows more; "
                "use .vox or .npz"
            )
    memory.require(for_cell * box.volume + for_face * faces, what)
    return cells
