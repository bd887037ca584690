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
        places = np.stack(np.unravel_index(lattice, cells.shape), axis=1).astype(np.float32)
        if passes:
            places = _smoothed(places, self._quads, passes)
            _fold_along_short_diagonals(places, self._quads)
        self._places: Floats = places + np.array(corner, np.float32)
        self.point_count, self.quad_count, self.smooth = len(places), len(faces), passes > 0
        self.low, self.high = _ends(self._places)

    def points(self) -> Iterator[Points]:
        normals = self._normals() if self.smooth else None
        for part in batches(self.point_count):
            some = None if normals is None else normals[part]
            yield Points(self._places[part], self._colors[part], some)

    def quads(self) -> Iterator[Quads]:
        return (self._quads[part] for part in batches(self.quad_count))

    def facets(self) -> Iterator[Facets]:
        for quads in self.quads():
            at = self._places.take(quads, axis=0)
            normals = [np.cross(at[:, b] - at[:, a], at[:, c] - at[:, a]) for a, b, c in TRIANGLES]
            yield Facets(at, _unit(np.stack(normals, axis=1)))

    def _normals(self) -> Floats:
        corners = (self._places.take(quads, axis=0) for quads in self.quads())
        areas = np.concatenate(
            [np.cross(at[:, 2] - at[:, 0], at[:, 3] - at[:, 1]) for at in corners]
        )
        points = self._quads.reshape(-1).astype(np.intp)
        return _unit(np.stack([np.bincount(points, along.repeat(4)) for along in areas.T], axis=1))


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


def _smoothed(lattice: Floats, quads: Quads, passes: int) -> Floats:
    from scipy import sparse

    # A closed surface has each edge once in each direction.
    points, neighbours = (it.reshape(-1).view(np.int32) for it in (quads, np.roll(quads, 1, 1)))
    shares = (1 / np.bincount(points)).astype(np.float32).take(points)
    mean = sparse.csr_array((shares, (points, neighbours)))
    low, high = _ends(lattice)  # which keeps a flat base flat
    least = np.maximum(lattice - MOST_STRAYING, low)
    most = np.minimum(lattice + MOST_STRAYING, high)
    places = lattice.copy()
    for _ in range(passes):
        for step in STEPS:
            pull = mean @ places
            pull -= places
            pull *= step
            places += pull
        np.minimum(np.maximum(places, least, out=places), most, out=places)
    return places


def _fold_along_short_diagonals(places: Floats, quads: Quads) -> None:
    for part in batches(len(quads)):
        at = places.take(some := quads[part], axis=0)
        first, second = (_squared(at[:, corner + 2] - at[:, corner]) for corner in (0, 1))
        some[:] = np.where((second < first)[:, None], np.roll(some, 1, axis=1), some)


def _ends(places: Floats) -> tuple[Floats, Floats]:
    return np.array([it.min() for it in places.T]), np.array([it.max() for it in places.T])


def _squared(vectors: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i", vectors, vectors))


def _unit(vectors: Floats) -> Floats:
    """Where two cells touch at a corner, the normals cancel. Any direction will do there."""
    vectors[_squared(vectors) < 1e-12] = (0, 1, 0)
    return (vectors / np.sqrt(_squared(vectors))[..., None]).astype(np.float32)
