"""Binary glTF 2.0: one mesh, whose points carry colours in linear light."""

import json
import struct
from typing import Any, BinaryIO

import numpy as np

from cellwright.outputs.meshes.surface import TRIANGLES, Surface, as_items
from cellwright.render.palettes import Colors, in_linear_light

# The specification's numbers for types, and for what a view of the buffer holds.
UNSIGNED_SHORT, UNSIGNED_INT, FLOAT = 5123, 5125, 5126
POINTS, INDICES = 34962, 34963
# Without a material, a mesh is drawn as dark metal.
MATERIAL = {"name": "cells", "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.7}}


def write(surface: Surface, colors: Colors, file: BinaryIO) -> None:
    # Without normals, each face is shaded flat.
    fields = [("POSITION", "V12"), ("COLOR_0", "V8"), *[("NORMAL", "V12")] * surface.smooth]
    point = np.dtype(fields)
    sizes = point.itemsize * surface.point_count, 24 * surface.quad_count
    text = json.dumps(_document(surface, point, sizes)).encode()
    text += b" " * (-len(text) % 4)
    opening = struct.pack("<I4s", len(text), b"JSON") + text
    opening += struct.pack("<I4s", sum(sizes), b"BIN") if surface.quad_count else b""
    file.write(struct.pack("<4s2I", b"glTF", 2, 12 + len(opening) + sum(sizes)) + opening)

    rgba = np.column_stack([in_linear_light(colors), np.ones(len(colors))])
    table = as_items((rgba * 0xFFFF).round().astype("<u2"))
    for places, numbers, normals in surface.points():
        points = np.empty(len(places), point)
        points["POSITION"], points["COLOR_0"] = as_items(places), table.take(numbers)
        if normals is not None:
            points["NORMAL"] = as_items(normals)
        file.write(points.view(np.uint8).data)
    for quads in surface.quads():
        file.write(quads.take(np.ravel(TRIANGLES), axis=1).data)


def _document(surface: Surface, point: np.dtype[Any], sizes: tuple[int, int]) -> dict[str, Any]:
    document: dict[str, Any] = {
        "asset": {"version": "2.0", "generator": "cellwright"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "cells"}],
    }
    if not surface.quad_count:  # a mesh may not be empty
        return document
    vector = {"componentType": FLOAT, "type": "VEC3"}
    kinds: dict[str, dict[str, Any]] = {
        "POSITION": {**vector, "min": surface.low.tolist(), "max": surface.high.tolist()},
        "COLOR_0": {"componentType": UNSIGNED_SHORT, "type": "VEC4", "normalized": True},
        "NORMAL": vector,
    }
    accessors = [
        {"bufferView": 0, "byteOffset": field[1], "count": surface.point_count, **kinds[name]}
        for name, field in (point.fields or {}).items()
    ]
    indices = {"componentType": UNSIGNED_INT, "type": "SCALAR", "count": 6 * surface.quad_count}
    attributes = {name: number for number, name in enumerate(point.names or ())}
    primitive = {"attributes": attributes, "indices": len(accessors), "material": 0}
    return document | {
        "nodes": [{"name": "cells", "mesh": 0}],
        "meshes": [{"name": "cells", "primitives": [primitive]}],
        "materials": [MATERIAL],
        "accessors": [*accessors, {"bufferView": 1, **indices}],
        "bufferViews": [
            {"buffer": 0, "byteLength": sizes[0], "byteStride": point.itemsize, "target": POINTS},
            {"buffer": 0, "byteLength": sizes[1], "byteOffset": sizes[0], "target": INDICES},
        ],
        "buffers": [{"byteLength": sum(sizes)}],
    }
