"""Make a tree from any cells, and change a tree's leaves."""

import numpy as np

from cellwright.base import memory
from cellwright.base.box import Box, negate
from cellwright.base.errors import OutOfRoom
from cellwright.cells.base import Cells
from cellwright.cells.blocks import blocks_of, least_blocks
from cellwright.cells.quadtree.leaves import LeafFormat
from cellwright.cells.quadtree.moving import centred
from cellwright.cells.quadtree.tables import distinct
from cellwright.cells.quadtree.tree import Nodes, Quadtree, centred_corner
from cellwright.cells.runs import distinct_points, integer_type

LEAST_LEVEL = 7
MOST_PLACED_LEAVES = 2**24


def tree_of(cells: Cells, format: LeafFormat) -> Quadtree:
    """The cells as a tree with such leaves, lying as a macrocell file's does."""
    if isinstance(cells := cells.as_stored(), Quadtree):
        return _with_leaves(centred(cells, format.level + 1), format)
    box = cells.box if cells.box.volume else Box.at_origin((1, 1))
    level = max(LEAST_LEVEL, 1 + (max(map(abs, box.start + box.stop)) + 1).bit_length())
    cells = cells.moved(negate(centred_corner(level)))
    shape, kind = (format.side, format.side), integer_type(1 << level)
    _check_leaves(least_blocks(cells, shape), format)
    parts, count = (
        [(np.zeros((0, format.bytes), np.uint8), np.zeros(0, kind), np.zeros(0, kind))],
        0,
    )
    for (y, x), squares in blocks_of(cells, shape):
        parts.append((format.encode(squares), y.astype(kind), x.astype(kind)))
        _check_leaves(count := count + len(squares), format)
    pieces, y, x = (np.concatenate(column) for column in zip(*parts, strict=True))

    (y, x), owner = distinct_points([y, x])
    order = np.argsort(owner, kind="stable")  # pieces of cells may each hold part of one leaf
    merged = np.bitwise_or.reduceat(pieces[order], np.searchsorted(owner[order], range(len(y))))
    leaves, nodes = distinct(merged)
    levels = []
    for _ in range(level - format.level):
        halves = (y & 1).astype(np.intp), (x & 1).astype(np.intp)
        (y, x), parent = distinct_points([y >> 1, x >> 1])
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
