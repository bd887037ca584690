"""A quad for each face of a cell, sharing its corners, so that the surface has no open edge."""

from collections.abc import Iterator

import numpy as np

from cellwright.base.box import Point
from cellwright.cells.base import States
from cellwright.outputs.meshes.surface import (
    TRIANGLES,
    Facets,
    Floats,
    Points,
    Quads,
    Surface,
    axes_from,
    batches,
    corners_facing,
)

# Taubin's smoothing: a point moves towards its neighbours, and then away, to undo the shrinking.
STEPS = (0.5, -0.53)
# A point strays no further along any axis, in cells, so no two meet and thin parts stay solid.
MOST_STRAYING = 0.4


class Welded(Surface):
    """`corner` is where the array's first cell lies. There is at least one cell."""

    def __init__(self, cells: States, corner: Point, passes: int) -> None:
        faces, colors = _faces(cells)
        used = np.zeros(cells.size, bool)
        used[faces] = True
        lattice = np.flatnonzero(used)
        numbers = np.zeros(cells.size, np.uint32)
        numbers[lattice] = np.arange(len(lattice))
        self._quads: Quads = numbers.take(faces)
        self._colors = np.zeros(len(lattice), np.uint8)
        self._colors[self._quads] = colors[:, None]
        places = np.array(np.unravel_index(lattice, cells.shape), np.float32)  # [axis, point]
        if passes:
            _smooth(places, self._quads, passes)
            _fold_along_short_diagonals(places, self._quads)
        self._places: Floats = places + np.array(corner, np.float32)[:, None]
        self.point_count, self.quad_count, self.smooth = len(lattice), len(faces), passes > 0
        self.low, self.high = self._places.min(axis=1), self._places.max(axis=1)

    def points(self) -> Iterator[Points]:
        normals = self._normals() if self.smooth else None
        for part in batches(self.point_count):
            some = None if normals is None else normals[:, part].T.copy()
            yield Points(self._places[:, part].T.copy(), self._colors[part], some)

    def quads(self) -> Iterator[Quads]:
        return (self._quads[part] for part in batches(self.quad_count))

    def facets(self) -> Iterator[Facets]:
        for quads in self.quads():
            at = _corners(self._places, quads)
            normals = [_unit(_cross(at[b] - at[a], at[c] - at[a])) for a, b, c in TRIANGLES]
            yield Facets([list(corner) for corner in at], np.array(normals))

    def _normals(self) -> Floats:
        corners = (_corners(self._places, quads) for quads in self.quads())
        areas = np.hstack([_cross(at[2] - at[0], at[3] - at[1]) for at in corners])
        points = self._quads.reshape(-1).astype(np.intp)
        return _unit(np.array([np.bincount(points, it.repeat(4)) for it in areas], np.float32))


def _faces(cells: States) -> tuple[Quads, States]:
    """Each face's colour, after its corners as the numbers of the cells that they begin."""
    flat, quads, colors = cells.reshape(-1), [], []
    solid = flat != 0
    for axis in range(3):
        normal, down, across = (cells.strides[it] for it in axes_from(axis))
        changes = np.flatnonzero(solid[normal:] != solid[:-normal]).astype(np.uint32) + normal
        for sign in (1, -1):
            firsts = changes[solid[changes] == (sign < 0)]
            steps = [row * down + column * across for row, column in corners_facing(sign)]
            quads.append(firsts[:, None] + np.array(steps, np.uint32))
            colors.append(flat[firsts - normal * (sign > 0)])
    return np.concatenate(quads), np.concatenate(colors)


def _smooth(places: Floats, quads: Quads, passes: int) -> None:
    from scipy import sparse

    # A closed surface has each edge once in each direction.
    points, neighbours = (it.reshape(-1).view(np.int32) for it in (quads, np.roll(quads, 1, 1)))
    mean = sparse.csr_array((np.ones(len(points), np.float32), (points, neighbours)))
    totals = mean @ np.ones_like(places[0])
    mean.data /= totals.repeat(np.diff(mean.indptr))
    for along in places:
        # Staying within the first box keeps a flat base flat.
        least = np.maximum(along - MOST_STRAYING, along.min())
        most = np.minimum(along + MOST_STRAYING, along.max())
        for _ in range(passes):
            for step in STEPS:
                pull = mean @ along
                pull -= along
                pull *= step
                along += pull
            np.minimum(np.maximum(along, least, out=along), most, out=along)


def _fold_along_short_diagonals(places: Floats, quads: Quads) -> None:
    for part in batches(len(quads)):
        at = _corners(places, quads[part])
        turned = part.start + np.flatnonzero(_squared(at[3] - at[1]) < _squared(at[2] - at[0]))
        quads[turned] = quads.take(turned, axis=0).take((1, 2, 3, 0), axis=1)


def _corners(places: Floats, quads: Quads) -> Floats:
    """`[corner, axis, quad]`."""
    return places.take(quads.T, axis=1).transpose(1, 0, 2)


def _cross(a: Floats, b: Floats) -> Floats:
    return np.array([a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1))])


def _squared(vectors: Floats) -> Floats:
    return np.asarray((vectors * vectors).sum(axis=0))


def _unit(vectors: Floats) -> Floats:
    """Where two cells touch at a corner, the normals cancel. Any direction will do there."""
    vectors[1] += _squared(vectors) < 1e-12
    return np.asarray(vectors / np.sqrt(_squared(vectors)))
