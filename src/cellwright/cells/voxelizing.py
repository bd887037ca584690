"""Fill a mesh with cells.

Rays pass through the cells' centres along each axis, and count the triangles that they cross. A ray
that goes in more often than it comes out has met a hole in the mesh, and has no vote. A wall too
thin to hold any centre keeps the cells that it passes through.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.box import size_text
from cellwright.base.errors import CellwrightError
from cellwright.cells.base import States
from cellwright.cells.runs import counting_up

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

LONGEST_SIDE = 1024
BYTES_A_CELL = 8
AT_ONCE = 2**17
# Meshes often have round coordinates. This keeps the rays off their edges.
NUDGE = np.array([2**0.5, 3**0.5, 5**0.5]) * 1e-7
# A side this much over a whole number of cells is a rounding error.
SLACK = 1e-3


def voxelized(points: Floats, triangles: Integers, side: int) -> States:
    """An array with the mesh's axes, whose longest side is `side`."""
    used = np.zeros(len(points), bool)
    used[triangles] = True
    low, high = points[used].min(axis=0), points[used].max(axis=0)
    if not 0 < (longest := (high - low).max()) < np.inf:
        raise CellwrightError("the mesh has no size")
    shape = tuple(np.ceil((high - low) / longest * side - SLACK).clip(min=1).astype(int).tolist())
    memory.require(BYTES_A_CELL * int(np.prod(shape)), f"a shape of {size_text(shape)} cells")
    # Each cell's centre is at its own whole coordinates.
    points = (points - (low + high) / 2) / longest * side + np.subtract(shape, 1) / 2 + NUDGE
    votes, walls = np.zeros(shape, np.int8), np.zeros(shape, bool)
    for axis in range(3):
        order = [axis, (axis + 1) % 3, (axis + 2) % 3]
        _vote(points[:, order], triangles, votes.transpose(order), walls.transpose(order))
    return np.asarray((votes > 0) | walls).view(np.uint8)


def _vote(
    points: Floats, triangles: Integers, votes: NDArray[np.int8], walls: NDArray[np.bool_]
) -> None:
    """By the rays along the first axis. Layer n of a count lies between centres n - 1 and n."""
    depth, *across = votes.shape
    entries = np.zeros((depth + 1, *across), np.int8)  # less the exits
    # Whether a crossing lies in the cell before that gap, and in the one after it.
    crossed = np.zeros((2, depth + 1, *across), bool)
    for at, rows, columns, signs in _crossings(points, triangles, across):
        gaps = np.ceil(at).clip(0, depth).astype(np.intp)
        np.add.at(entries.reshape(-1), (gaps * across[0] + rows) * across[1] + columns, signs)
        later = (at > gaps - 0.5) & (gaps < depth) | (gaps == 0)
        crossed[later.astype(np.intp), gaps, rows, columns] = True
    for layer in range(depth):  # much faster than `np.cumsum` along this axis
        entries[layer + 1] += entries[layer]
    # Where triangles face both ways, only whether the count is odd means anything.
    balanced, closed = entries[-1] == 0, entries[-1] % 2 == 0
    before = np.zeros(across, bool)
    for layer in range(depth + 1):
        inside = np.where(balanced, entries[layer], entries[layer] & 1).astype(bool) & closed
        thin = ~(before | inside)
        if layer:
            walls[layer - 1] |= crossed[0, layer] & thin
        if layer < depth:
            walls[layer] |= crossed[1, layer] & thin
            votes[layer] += 2 * inside.view(np.int8) - closed
        before = inside


def _crossings(
    points: Floats, triangles: Integers, across: list[int]
) -> Iterator[tuple[Floats, Integers, Integers, NDArray[np.int8]]]:
    """How far along, on which ray, and whether inwards."""
    for first in range(0, len(triangles), AT_ONCE):
        corners = points[triangles[first : first + AT_ONCE]]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        corners, normals = corners[normals[:, 0] != 0], normals[normals[:, 0] != 0]
        # In this order, two triangles that share an edge get exactly the same places along it.
        corners = np.take_along_axis(corners, corners[:, :, 1:2].argsort(axis=1), axis=1)
        for owners, rows in _between(corners[:, 0, 1], corners[:, 2, 1], across[0]):
            top, middle, bottom = corners[owners].transpose(1, 0, 2)
            upper = (rows < middle[:, 1])[:, None]
            long = _on_edge(top, bottom, rows)
            short = _on_edge(np.where(upper, top, middle), np.where(upper, middle, bottom), rows)
            signs = np.sign(normals[owners, 0]).astype(np.int8)
            ends = np.minimum(long[:, 2], short[:, 2]), np.maximum(long[:, 2], short[:, 2])
            for lines, columns in _between(*ends, across[1]):
                start, way = long[lines], short[lines] - long[lines]
                at = start[:, 0] + way[:, 0] * ((columns - start[:, 2]) / way[:, 2])
                yield at, rows[lines], columns, signs[lines]


def _on_edge(start: Floats, stop: Floats, rows: Integers) -> Floats:
    share = (rows - start[:, 1]) / (stop[:, 1] - start[:, 1])
    return np.asarray(start + (stop - start) * share[:, None])


def _between(lows: Floats, highs: Floats, stop: int) -> Iterator[tuple[Integers, Integers]]:
    """The whole numbers from each low up to its high, in batches, after the pairs' own numbers."""
    firsts, stops = (np.ceil(it).clip(0, stop).astype(np.int64) for it in (lows, highs))
    pairs = np.flatnonzero(stops > firsts)
    counts = (stops - firsts)[pairs]
    cuts = np.flatnonzero(np.diff(np.cumsum(counts) // AT_ONCE)) + 1
    for some, lengths in zip(np.split(pairs, cuts), np.split(counts, cuts), strict=True):
        if len(some):
            yield some.repeat(lengths), counting_up(firsts[some], lengths)
