"""Make a tree from any cells, and change a tree's leaves."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.box import Box, negate, subtract
from cellwright.base.errors import OutOfRoom
from cellwright.cells.base import Cells, States
from cellwright.cells.quadtree.leaves import CELLS_AT_ONCE, LeafFormat
from cellwright.cells.quadtree.moving import centred
from cellwright.cells.quadtree.tables import distinct
from cellwright.cells.quadtree.tree import Nodes, Quadtree, centred_corner
from cellwright.cells.runs import Integers, Runs, counting_up, integer_type, shifted

# Leaves, and for each its row and column among leaves, from the root's corner.
Placed = tuple[States, Integers, Integers]

LEAST_LEVEL = 7
MOST_PLACED_LEAVES = 2**24
# Runs with fewer cells than this share of their box are placed cell by cell, not piece by piece.
SPARSE_SHARE = 64


def tree_of(cells: Cells, format: LeafFormat) -> Quadtree:
    """The cells as a tree with such leaves, lying as a macrocell file's does."""
    if isinstance(cells, Quadtree):
        return _with_leaves(centred(cells, format.level + 1), format)
    box = cells.box if cells.box.volume else Box.at_origin((1, 1))
    level = max(LEAST_LEVEL, 1 + (max(map(abs, box.start + box.stop)) + 1).bit_length())
    cells = cells.moved(negate(centred_corner(level)))
    kind, parts, count = integer_type(1 << level), [], 0
    for part in _placed(cells, format, 1 << level):
        parts.append(part)
        _check_leaves(count := count + len(part[0]), format)
    nothing = np.zeros((0, format.bytes), np.uint8), np.zeros(0, kind), np.zeros(0, kind)
    pieces, y, x = (np.concatenate(column) for column in zip(nothing, *parts, strict=True))

    y, x, owner = _distinct_places(y, x)
    order = np.argsort(owner, kind="stable")  # pieces of cells may each hold part of one leaf
    merged = np.bitwise_or.reduceat(pieces[order], np.searchsorted(owner[order], range(len(y))))
    leaves, nodes = distinct(merged)
    levels = []
    for _ in range(level - format.level):
        halves = (y & 1).astype(np.intp), (x & 1).astype(np.intp)
        y, x, parent = _distinct_places(y >> 1, x >> 1)
        children = np.zeros((len(y), 2, 2), np.int32)
        children[parent, *halves] = nodes
        table, nodes = distinct(children)
        levels.append(table)
    return Quadtree(format, leaves, levels, centred_corner(level))


def _check_leaves(count: int, format: LeafFormat) -> None:
    if count > MOST_PLACED_LEAVES:
        raise OutOfRoom(
            "the pattern",
            f"touches more than {MOST_PLACED_LEAVES:,} squares of "
            f"{format.side}x{format.side} cells, which is too many to make into a tree",
        )
    memory.require(4 * count * format.bytes, "making the pattern into a tree")


def _placed(cells: Cells, format: LeafFormat, limit: int) -> Iterator[Placed]:
    side = format.side
    if isinstance(cells, Runs):
        _check_leaves(int((cells.stops - cells.starts).max(initial=0)) // side, format)
        if cells.population() < min(MOST_PLACED_LEAVES, cells.box.volume // SPARSE_SHARE):
            yield from _placed_runs(cells, format, limit)
            return
    else:
        _check_leaves(cells.box.volume // side**2 // SPARSE_SHARE, format)
    for piece, states in cells.pieces():
        first, stop = [at // side for at in piece.start], [-(-at // side) for at in piece.stop]
        (rows, columns), start = subtract(stop, first), tuple(at * side for at in first)
        # A piece may be a single row, which is many times larger once padded.
        at_once = max(1, CELLS_AT_ONCE // side**2 // rows)
        for column in range(0, columns, at_once):
            part = Box(
                (start[0], start[1] + column * side),
                (rows * side, min(at_once, columns - column) * side),
            )
            padded, inside = np.zeros(part.shape, np.uint8), piece.overlap(part)
            padded[inside.within(part)] = states[inside.within(piece)]
            leaves = format.encode(padded.reshape(rows, side, -1, side).swapaxes(1, 2))
            y, x = np.divmod(used := np.flatnonzero(leaves.any(axis=1)), part.shape[1] // side)
            yield leaves[used], shifted(y, first[0], limit), shifted(x, first[1] + column, limit)


def _placed_runs(runs: Runs, format: LeafFormat, limit: int) -> Iterator[Placed]:
    side, at_once = format.side, CELLS_AT_ONCE * 8 // format.side**2
    for first in range(0, len(runs.states), at_once):
        (rows, columns), lengths, states = runs.batch(slice(first, first + at_once))
        repeats = lengths.astype(np.int64)
        y = shifted(rows.repeat(repeats), runs.box.start[0], limit)
        x = shifted(counting_up(columns, repeats), runs.box.start[1], limit)
        leaf_y, leaf_x, owner = _distinct_places(y // side, x // side)
        squares = np.zeros((len(leaf_y), side, side), np.uint8)
        squares[owner, (y % side).astype(np.intp), (x % side).astype(np.intp)] = states.repeat(
            repeats
        )
        yield format.encode(squares), leaf_y, leaf_x


def _distinct_places(y: Integers, x: Integers) -> tuple[Integers, Integers, NDArray[np.intp]]:
    """Each place once, and for every given place, which of those it is."""
    (rows, row), (columns, column) = (np.unique(at, return_inverse=True) for at in (y, x))
    keys, owner = np.unique(row * len(columns) + column, return_inverse=True)
    return rows[keys // len(columns)], columns[keys % len(columns)], owner


def _with_leaves(tree: Quadtree, format: LeafFormat) -> Quadtree:
    """The same centred tree, with leaves of another size or kind."""
    if tree.format == format:
        return tree
    leaves, levels, joined = tree.leaves, list(tree.levels), format.level - tree.format.level
    if joined > 0:
        memory.require(2 * len(levels[joined - 1]) * format.side**2, "the pattern's tree")
        squares = tree.format.decode(leaves)
        for table in levels[:joined]:
            squares = squares[table].swapaxes(2, 3).reshape(len(table), 2 * len(squares[0]), -1)
        return Quadtree(format, format.encode(squares), levels[joined:], tree.corner)
    memory.require(4 * len(leaves) * tree.format.side**2, "the pattern's tree")
    squares, lower = tree.format.decode(leaves), list[Nodes]()
    for _ in range(-joined):
        half = len(squares[0]) // 2
        quarters = squares.reshape(-1, 2, half, 2, half).swapaxes(2, 3).reshape(-1, half, half)
        squares, numbers = distinct(quarters)
        lower.insert(0, numbers.reshape(-1, 2, 2))
    return Quadtree(format, format.encode(squares), lower + levels, tree.corner)
