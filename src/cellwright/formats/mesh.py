"""A mesh as a start: STL, OBJ, PLY or binary glTF, which trimesh reads, filled with live cells."""

import io
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import extras, memory
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.cells.voxelizing import voxelized
from cellwright.formats.axes import Y_UP, Z_UP
from cellwright.formats.base import Reader
from cellwright.formats.source import Source

USUAL_SIDE = 64
NOT_A_MESH = "--voxels is for a mesh: a whole STL, OBJ, PLY or .glb file"
MOST_BYTES = 2**29
# What trimesh may hold for each byte of a file.
COPIES = 16
HEAD_BYTES = 2**16
MARK = b"\xef\xbb\xbf"  # of UTF-8, which some editors put first
# How each begins. An OBJ file has comments and a few kinds of line before its first point.
OPENINGS = re.compile(
    rb"(?P<glb>glTF.\0\0\0)|(?P<ply>ply\s+(?:format|comment) )"
    rb"|(?P<stl>(?i:\s*solid[^\r\n]*+\s+(?:facet|endsolid)))"
    rb"|(?P<obj>(?:\s*+(?:#|(?:mtllib|usemtl|[ogs]|v[nt])\b)[^\r\n]*+)*+\s*v[ \t]+[-+.0-9])",
    re.DOTALL,
)
AXES = {"stl": Z_UP, "ply": Z_UP, "obj": Y_UP, "glb": Y_UP}
COMPRESSED = re.compile(rb'"extensionsRequired"\s*:\s*\[[^\]]*(?:draco|meshopt)')


def recognises(source: Source) -> bool:
    return _kind(source) is not None


def _kind(source: Source) -> str | None:
    head = source.head(HEAD_BYTES)
    # A binary STL has no mark, and may even begin as a text one does. Its length gives it away.
    if source.size == 84 + 50 * int.from_bytes(head[80:84], "little"):
        return "stl"
    found = OPENINGS.match(head.removeprefix(MARK))
    return found.lastgroup if found else None


def read(source: Source) -> Content:
    kind = _kind(source) or ""
    points, triangles = _triangles(source, kind)
    cells = voxelized(points, triangles, source.voxels or USUAL_SIDE)
    return Content(Dense(np.ascontiguousarray(AXES[kind].turned_back(cells))), Grid.infinite(3))


def _triangles(source: Source, kind: str) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    if source.size > MOST_BYTES:
        raise CellwrightError(f"the mesh is larger than the limit of {MOST_BYTES // 2**20} MiB")
    trimesh = extras.imported("trimesh", "mesh", "reading a mesh")
    memory.require(COPIES * source.size, f"a mesh of {memory.size_text(source.size)}")
    data = source.file.read()
    if kind == "glb" and COMPRESSED.search(data):
        raise CellwrightError("its mesh is compressed; export it again without compression")
    try:
        if kind == "obj" or (kind == "stl" and b"\0" not in data[:84]):
            source.file.seek(0)
            data = (
                _bare_obj(source.text) if kind == "obj" else source.text.encode("ascii", "ignore")
            )
        # From bytes, it opens no other file that this one names.
        scene = trimesh.load_scene(io.BytesIO(data), kind, process=False, skip_materials=True)
        mesh: Any = scene.to_mesh()
        points, triangles = np.asarray(mesh.vertices, float), np.asarray(mesh.faces, np.int64)
        corners = points[np.unique(triangles)] if len(triangles) else points[:0]
    except (MemoryError, CellwrightError):
        raise
    except Exception as error:  # it has no error of its own
        raise CellwrightError(f"the {kind.upper()} mesh is damaged ({error})") from None
    if not len(triangles):
        raise CellwrightError("the mesh has no faces")
    if corners.shape[1:] != (3,) or not np.isfinite(corners).all():
        raise CellwrightError("a point of the mesh is not three numbers")
    return points, triangles


def _bare_obj(text: str) -> bytes:
    """Only the points and the faces, plainly spelt.

    trimesh skips lines that have tabs or indents, and counts a negative index from the file's end.
    """
    points: list[str] = []
    faces: list[str] = []
    for line in text.replace("\\\n", " ").splitlines():
        kind, *words = line.partition("#")[0].split() or [""]
        if kind == "v":
            x, y, z = map(float, words[:3])
            points.append(f"v {x} {y} {z}\n")
        elif kind == "f":
            numbers = [int(word.partition("/")[0]) for word in words]
            if min(numbers := [it + (len(points) + 1) * (it < 0) for it in numbers]) < 1:
                raise ValueError(f"no such point in {line[:40]!r}")
            faces.append(f"f {' '.join(map(str, numbers))}\n")
    return "".join(points + faces).encode()


FORMAT = Reader("meshes", recognises, read)
