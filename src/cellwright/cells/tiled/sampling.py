"""What shading asks of tiles, without decoding them all."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from cellwright.base.box import Box, Lattice, add, subtract
from cellwright.cells import shading
from cellwright.cells.base import States
from cellwright.cells.planes import from_planes
from cellwright.cells.runs import Integers, offset_by
from cellwright.cells.shading import BLOCK, Mask, Numbers, Squares
from cellwright.cells.tiled.formats import PlaneTiles

if TYPE_CHECKING:
    from cellwright.cells.tiled.store import Tiled

BYTES_AT_ONCE = 2**21
# Squares lie as a centred tree's do, so that both stores draw the same.
SQUARES_ORIGIN = 1, 0


def probe(tiled: "Tiled", lattice: Lattice) -> States:
    """The states at the lattice's points. Only the rows of tiles that hold some are read."""
    format, side = tiled.format, tiled.format.shape[0]
    y, x = (shading.coordinates(lattice, axis, tiled.origin[axis]) for axis in (0, 1))
    grid, (grid_y, grid_x) = _tiles_met(tiled, [y, x])
    y, x = (y % side).astype(np.intp), (x % side).astype(np.intp)
    planes = format.planes if isinstance(format, PlaneTiles) else 1
    line_bits = side * format.cell_bits
    lines = tiled.data.view(f"V{line_bits // 8}")
    line_numbers, bits = format.first_bits([y, 0 * y]) // line_bits, x * format.cell_bits
    columns, masks = grid_x * (line_bits // 8) + bits // 8, (1 << bits % 8).astype(np.uint8)
    states = np.zeros(lattice.shape, np.uint8)
    at_once = max(1, 8 * BYTES_AT_ONCE // (grid.shape[1] * line_bits))
    used = np.flatnonzero(grid.max(axis=1)[grid_y] >= 0)
    for first in range(0, len(used), at_once):
        rows = grid[grid_y[some := used[first : first + at_once]]]
        there, found = rows >= 0, []
        row, line = rows[there], line_numbers[some].repeat(np.count_nonzero(there, axis=1))
        for plane in range(planes):
            band = np.zeros(rows.shape, lines.dtype)
            band[there] = lines[row, line + plane * side]
            found.append(band.view(np.uint8).take(columns, axis=1))
        if isinstance(format, PlaneTiles):
            packed = np.array([np.packbits(it & masks, bitorder="little") for it in found])
            found = [from_planes(packed)[: found[0].size].reshape(found[0].shape)]
        states[some] = found[0]
    return states


def _tiles_met(tiled: "Tiled", points: list[Integers]) -> tuple[Numbers, list[Numbers]]:
    """A grid of tiles' rows of data, or -1, and the line of it for each point along each axis."""
    met, places, lines, shape = np.ones(len(tiled.rows), bool), [], [], []
    for at, corners, side in zip(points, tiled.corners, tiled.format.shape, strict=True):
        distinct, line = np.unique(at - at % side, return_inverse=True)
        place = np.searchsorted(distinct, corners).clip(0, len(distinct) - 1)
        met &= distinct[place] == corners
        places.append(place)
        lines.append(line)
        shape.append(len(distinct))
    grid = np.full(shape, -1, np.intp)
    grid[places[0][met], places[1][met]] = tiled.rows[met]
    return grid, lines


def nearby(tiled: "Tiled", lattice: Lattice, blocks: Mask) -> States:
    """A state from the square round each point of those blocks."""
    size = 1 << (level := shading.level_for(lattice.step))
    ends = zip(lattice.start, SQUARES_ORIGIN, strict=True)
    corner = tuple(at - (at - origin) % size for at, origin in ends)
    shape = tuple(-(-side // size) for side in subtract(lattice.box.stop, corner))
    tiles = tiled.touching(Box(corner, tuple(count * size for count in shape)))
    squares, offset = np.zeros(add(shape, (2, 2)), np.uint8), subtract(tiled.origin, corner)
    for places, states in _landmarks(tiled, _near_blocks(tiled, tiles, lattice, blocks), size):
        y, x = (
            (offset_by(at, by, size) >> level).clip(-1, count).astype(np.intp) + 1
            for at, by, count in zip(places, offset, shape, strict=True)
        )
        np.maximum.at(squares.reshape(-1), y * squares.shape[1] + x, states)
    return Squares(squares[1:-1, 1:-1], corner, level).at(lattice)


def _near_blocks(tiled: "Tiled", tiles: Numbers, lattice: Lattice, blocks: Mask) -> Numbers:
    """Those of the tiles that may show in the blocks."""
    margin, side, block = 2 * lattice.step, tiled.format.shape[0], BLOCK * lattice.step
    if side + 2 * margin > block:  # its corners could miss one
        return tiles
    ends = [
        [
            (offset_by(at[tiles], offset + by, block) // block).clip(0, count - 1).astype(np.intp)
            for by in (-margin, side + margin)
        ]
        for at, offset, count in zip(
            tiled.corners, subtract(tiled.origin, lattice.start), blocks.shape, strict=True
        )
    ]
    near: Numbers = tiles[np.any([blocks[y, x] for y in ends[0] for x in ends[1]], axis=0)]
    return near


def _landmarks(
    tiled: "Tiled", tiles: Numbers, size: int
) -> Iterator[tuple[list[Integers], States]]:
    """Like `Tiled.points`, but one may stand for all those that are within `size` of it."""
    format, side = tiled.format, tiled.format.shape[0]
    if size < (8 if isinstance(format, PlaneTiles) else side):
        yield from tiled.points(tiles)
        return
    at_once = max(1, BYTES_AT_ONCE // format.bytes)
    for first in range(0, len(tiles), at_once):
        some = tiles[first : first + at_once]
        corners = [at[some] for at in tiled.corners]
        middles = [at + side // 2 for at in corners]
        if not isinstance(format, PlaneTiles):
            yield middles, tiled.data[tiled.rows[some]].max(axis=1)
        elif size >= side and format.planes == 1:
            yield middles, np.ones(len(some), np.uint8)
        else:
            tile, y, x, states = _in_planes(format, tiled.data[tiled.rows[some]])
            yield [corners[0][tile] + y, corners[1][tile] + x], states


def _in_planes(format: PlaneTiles, data: States) -> tuple[Numbers, Numbers, Numbers, States]:
    """The tile, y, x and highest state of each byte's eight cells, unless they are all dead."""
    planes, side = data.reshape(len(data), format.planes, -1), format.shape[0]
    words = np.bitwise_or.reduce(planes.view(np.uint64), axis=1).reshape(-1)
    used = np.flatnonzero(words != 0)
    word, byte = np.divmod(np.flatnonzero(words[used].view(np.uint8) != 0), 8)
    tile, line = np.divmod(used[word], side)
    rows = np.argsort(format.first_bits([np.arange(side), np.zeros(side, np.intp)]))
    states = np.ones(len(tile), np.uint8)
    if format.planes > 1:
        states = from_planes(planes[tile, :, 8 * line + byte].T).reshape(-1, 8).max(axis=1)
    return tile, rows[line], 8 * byte + 4, states
