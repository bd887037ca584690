"""Any store's cells as equal blocks on a regular grid, without expanding a sparse store.

Trees are built from these, and tiles.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cellwright.base.box import PIECE_CELLS, Box, Point
from cellwright.cells.base import Cells, Moved, States
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.runs import Integers, Runs, counting_up, distinct_points, offset_by
from cellwright.cells.tiled.store import Tiled

# Each block's place along each axis, and `[block, *shape]`.
Blocks = tuple[list[Integers], States]

# Runs with fewer cells than one in this many of their box are placed cell by cell.
SPARSE_SHARE = 64
RUNS_AT_ONCE = 2**17


def blocks_of(cells: Cells, shape: Point) -> Iterator[Blocks]:
    """The blocks that are not empty. Block 0 starts at the origin.

    A place may come more than once, each time with other cells.
    """
    cells = cells.as_stored()
    if isinstance(cells, Tiled):
        for tiles, states in cells.decoded():
            yield from _recut([at[tiles] for at in cells.corners], states, cells.origin, shape)
    elif isinstance(cells, Quadtree):
        *corners, leaves = cells.places(0, "keep it on the hashlife engine")
        at_once = PIECE_CELLS // cells.format.side**2
        for first in range(0, len(leaves) if len(cells.leaves) > 1 else 0, at_once):
            some = slice(first, first + at_once)
            states = cells.format.decode(cells.leaves[leaves[some]])
            yield from _recut([at[some] for at in corners], states, cells.corner, shape)
    elif isinstance(cells, Runs) and _is_sparse(cells):
        for first in range(0, len(cells.states), RUNS_AT_ONCE):
            (*rows, columns), lengths, states = cells.batch(slice(first, first + RUNS_AT_ONCE))
            repeats = lengths.astype(np.int64)
            corners = [*(at.repeat(repeats) for at in rows), counting_up(columns, repeats)]
            single = states.repeat(repeats).reshape(-1, *[1] * len(shape))
            yield from _recut(corners, single, cells.box.start, shape)
    else:
        for piece, states in cells.pieces():
            yield from _cut(piece, states, shape)


def least_blocks(cells: Cells, shape: Point) -> int:
    """A quick, low guess at their number, by which to refuse what is far too large."""
    cells = cells.as_stored()
    if isinstance(cells, Runs):
        longest = int((cells.stops - cells.starts).max(initial=0))
        return max(longest // shape[-1], cells.population() // math.prod(shape))
    if isinstance(cells.source if isinstance(cells, Moved) else cells, Tiled | Quadtree):
        return cells.population() // math.prod(shape)
    return cells.box.volume // math.prod(shape) // SPARSE_SHARE


def _is_sparse(runs: Runs) -> bool:
    return runs.population() < min(runs.box.volume // SPARSE_SHARE, 64 * len(runs.states) + 2**22)


def _split(states: States, shape: Point) -> States:
    """From `[block, *large]` to `[block, *places, *shape]`."""
    ndim, axes = len(shape), zip(states.shape[1:], shape, strict=True)
    pairs = states.reshape(len(states), *(n for large, side in axes for n in (large // side, side)))
    return pairs.transpose(0, *range(1, 2 * ndim, 2), *range(2, 2 * ndim + 1, 2))


def _occupied(states: States, shape: Point) -> tuple[tuple[Integers, ...], States]:
    """Cut up blocks. Gives each part's block and its place in that, and the parts."""
    size = min(8, shape[-1])  # moving words is several times faster than moving bytes
    words = np.ascontiguousarray(states).view(f"u{size}")
    parts = np.ascontiguousarray(_split(words, (*shape[:-1], shape[-1] // size)))
    flat = parts.reshape(-1, math.prod(shape) // size)
    used = np.flatnonzero(flat.max(axis=1) != 0 if flat.shape[1] > 1 else flat != 0)
    kept = flat[used].view(np.uint8).reshape(-1, *shape)
    return np.unravel_index(used, parts.shape[: 1 + len(shape)]), kept


def _cut(piece: Box, states: States, shape: Point) -> Iterator[Blocks]:
    first = [at // side for at, side in zip(piece.start, shape, strict=True)]
    stop = [-(-at // side) for at, side in zip(piece.stop, shape, strict=True)]
    # A piece may be a single row, which is many times larger once padded.
    for places in Box.between(first, stop).pieces(max(1, PIECE_CELLS // math.prod(shape))):
        part = Box(*(_scaled(it, shape) for it in (places.start, places.shape)))
        padded, inside = np.zeros(part.shape, np.uint8), piece.overlap(part)
        padded[inside.within(part)] = states[inside.within(piece)]
        (_, *found), blocks = _occupied(padded[None], shape)
        yield [offset_by(*it) for it in zip(found, places.start, strict=True)], blocks


def _scaled(point: Point, shape: Point) -> Point:
    return tuple(at * side for at, side in zip(point, shape, strict=True))


def _recut(
    corners: Sequence[Integers], states: States, origin: Point, shape: Point
) -> Iterator[Blocks]:
    """Blocks of another shape, at `origin` plus multiples of that shape."""
    # Parts of this shape lie wholly within one old block and one new one.
    common = tuple(map(math.gcd, states.shape[1:], shape, origin))
    if common != states.shape[1:]:
        (block, *inner), states = _occupied(states, common)
        corners = [at[block] + by * n for at, by, n in zip(corners, inner, common, strict=True)]
    corners = [offset_by(at, by) for at, by in zip(corners, origin, strict=True)]
    places, owners = distinct_points([at // side for at, side in zip(corners, shape, strict=True)])
    axes = zip(corners, shape, common, strict=True)
    within = [(at % side // n).astype(np.intp) for at, side, n in axes]
    at_once = max(1, 2 * PIECE_CELLS // math.prod(shape))
    for first in range(0, len(places[0]), at_once):
        some = [at[first : first + at_once] for at in places]
        mine = np.flatnonzero((owners >= first) & (owners < first + at_once))
        blocks = np.zeros((len(some[0]), *shape), np.uint8)
        _split(blocks, common)[owners[mine] - first, *(at[mine] for at in within)] = states[mine]
        yield some, blocks
