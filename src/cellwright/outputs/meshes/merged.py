"""The cells' own faces, with neighbours of one colour merged into rectangles.

Each row of faces is cut into runs, and equal runs in adjacent rows join.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Point
from cellwright.cells.base import States
from cellwright.outputs.meshes.surface import (
    QUADS_AT_ONCE,
    Columns,
    Facets,
    Points,
    Quads,
    Surface,
    axes_from,
    batches,
    corners_facing,
)

CELLS_AT_ONCE = 2**16


class Rectangles(NamedTuple):
    """Some that face one way."""

    axis: int
    sign: int
    cells: NDArray[np.uint32]  # each one's first, in reading order with `axis` first
    rows: NDArray[np.uint32]
    columns: NDArray[np.uint32]
    colors: NDArray[np.uint8]


class Merged(Surface):
    """`corner` is where the array's first cell lies. The cells reach the margin on every side."""

    def __init__(self, cells: States, corner: Point) -> None:
        self._shape, self._corner = cells.shape, corner
        self._found = [some for axis in range(3) for some in _rectangles(cells, axis)]
        self.quad_count = sum(len(some.cells) for some in self._found)
        self.point_count = 4 * self.quad_count
        self.low = np.add(corner, 1).astype(np.float32)
        self.high = (np.add(corner, cells.shape) - 1).astype(np.float32)

    def points(self) -> Iterator[Points]:
        for some, part in self._batches():
            columns = [along for corner in self._corners(some, part) for along in corner]
            places = np.stack(columns, axis=1).reshape(-1, 3)
            yield Points(places, some.colors[part].repeat(4), None)

    def quads(self) -> Iterator[Quads]:
        for part in batches(self.point_count, 4 * QUADS_AT_ONCE):
            yield np.arange(part.start, part.stop, dtype=np.uint32).reshape(-1, 4)

    def facets(self) -> Iterator[Facets]:
        for some, part in self._batches():
            normals = np.zeros((2, 3, 1), np.float32)
            normals[:, some.axis] = some.sign
            yield Facets(self._corners(some, part), normals)

    def _batches(self) -> Iterator[tuple[Rectangles, slice]]:
        return ((some, part) for some in self._found for part in batches(len(some.cells)))

    def _corners(self, some: Rectangles, part: slice) -> Columns:
        normal, down, across = axes_from(some.axis)
        cells = some.cells[part]
        lines = cells // self._shape[across]
        layers = lines // self._shape[down]
        level = layers.astype(np.float32) + (self._corner[normal] + (some.sign > 0))
        top = (lines - layers * self._shape[down]).astype(np.float32) + self._corner[down]
        left = (cells - lines * self._shape[across]).astype(np.float32) + self._corner[across]
        rows = top, top + some.rows[part].astype(np.float32)
        columns = left, left + some.columns[part].astype(np.float32)
        turned = ((level, rows[row], columns[column]) for row, column in corners_facing(some.sign))
        return [[corner[axis - normal] for axis in range(3)] for corner in turned]


def _rectangles(cells: States, axis: int) -> Iterator[Rectangles]:
    layers = np.ascontiguousarray(cells.transpose(axes_from(axis)))
    size, at_once = layers[0].size, max(1, CELLS_AT_ONCE // layers[0].size)
    for first in range(1, len(layers) - 1, at_once):
        stop = min(first + at_once, len(layers) - 1)
        for sign in (1, -1):
            faces = layers[first:stop] * (layers[first + sign : stop + sign] == 0)
            starts, rows, columns = _joined_runs(faces.reshape(-1), layers.shape[2])
            corners, heights, widths = np.array([starts + first * size, rows, columns], np.uint32)
            yield Rectangles(axis, sign, corners, heights, widths, faces.take(starts))


def _joined_runs(faces: States, width: int) -> tuple[NDArray[np.intp], ...]:
    """Each rectangle's first face, and its rows and columns. The margin keeps the rows apart."""
    edges = np.flatnonzero(faces[1:] != faces[:-1]) + 1
    colors = faces.take(edges)
    live = np.flatnonzero(colors != 0)
    starts = edges.take(live)
    lengths = edges.take(live + 1) - starts
    keys = (lengths << 8).astype(np.uint32) | colors.take(live)
    key_at = np.zeros(len(faces), np.uint32)
    key_at[starts] = keys
    tops = np.flatnonzero(key_at.take(starts - width) != keys)
    starts, keys, rows = starts.take(tops), keys.take(tops), np.ones(len(tops), np.intp)
    growing, below = np.arange(len(starts)), starts + width
    while len(same := np.flatnonzero(key_at.take(below) == keys)):
        growing, below, keys = growing.take(same), below.take(same) + width, keys.take(same)
        rows[growing] += 1
    return starts, rows, lengths.take(tops)
