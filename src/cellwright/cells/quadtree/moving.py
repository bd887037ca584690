"""Shift, turn and compare trees without expanding them."""

from collections.abc import Collection, Sequence

import numpy as np

from cellwright.base import memory
from cellwright.base.box import subtract
from cellwright.cells.quadtree.tables import distinct, reachable
from cellwright.cells.quadtree.tree import Nodes, Quadtree, centred_corner


def centred(tree: Quadtree, least_level: int = 0) -> Quadtree:
    """The same cells at the same coordinates, under a root that lies as a macrocell file's does.

    Each new square is cut from four old ones of its size, at an offset that depends only on its
    level. So the new tree has a node for each distinct four.
    """
    if tree.corner == centred_corner(tree.level) and tree.level >= least_level:
        return tree
    ends = (*tree.corner, *(at + (1 << tree.level) for at in tree.corner))
    level = max(least_level, tree.level, 1 + (max(map(abs, ends)) + 1).bit_length())
    tables = list(tree.levels)
    for _ in range(level - tree.level):
        top = np.zeros((2, 2, 2), np.int32)
        top[1, 0, 0] = len(tables[-1]) - 1
        tables.append(top)
    # The old root is the south-east one of the first four.
    down, right = (at + (1 << level) for at in subtract(centred_corner(level), tree.corner))
    fours, levels = np.zeros((2, 2, 2), np.int32), list[Nodes]()
    fours[1, 1, 1] = len(tables[-1]) - 1
    for own, table in zip(range(level - 1, 0, -1), tables[::-1], strict=False):
        fours, numbers = quartered(table, fours, down >> own & 1, right >> own & 1)
        levels.insert(0, numbers)
    side = tree.format.side
    memory.require(12 * len(fours) * side**2, "moving the pattern's tree")
    squares = tree.format.decode(tree.leaves)[fours].swapaxes(2, 3).reshape(-1, 2 * side, 2 * side)
    leaves = tree.format.encode(squares[:, down % side :, right % side :][:, :side, :side])
    return reachable(tree.format, leaves, levels, 1)


def quartered(table: Nodes, fours: Nodes, down: int, right: int) -> tuple[Nodes, Nodes]:
    """The distinct fours of the level below, and the numbers of those that each four is cut into.

    A four is 2×2 nodes of the table. The cutting starts so many children down and to the right.
    """
    memory.require(256 * len(fours), "cutting up the pattern's tree")
    nine = table[fours].swapaxes(2, 3).reshape(-1, 4, 4)[:, down:, right:][:, :3, :3]
    windows = np.lib.stride_tricks.sliding_window_view(nine, (2, 2), (1, 2))
    smaller, numbers = distinct(windows.reshape(-1, 2, 2))
    return smaller, numbers.reshape(-1, 2, 2)


def reoriented(tree: Quadtree, flips: Collection[int], order: Sequence[int]) -> Quadtree:
    """`np.flip(cells, flips).transpose(order)`, with its box at the origin."""
    axes, permutation = tuple(1 + axis for axis in flips), (0, *(1 + axis for axis in order))
    memory.require(3 * len(tree.leaves) * tree.format.side**2, "turning the pattern's tree")
    tables: list[np.ndarray] = [tree.format.decode(tree.leaves), *tree.levels]
    squares, *levels = (
        np.ascontiguousarray(np.flip(table, axes).transpose(permutation)) for table in tables
    )
    turned = Quadtree(tree.format, tree.format.encode(squares), levels, (0, 0))
    return turned.moved(subtract((0, 0), turned.box.start))


def same_trees(left: Quadtree, right: Quadtree) -> bool:
    """Both are centred, and have the same kind of leaves."""
    if left.level != right.level:
        level = max(left.level, right.level) + 2
        left, right = centred(left, level), centred(right, level)
    # Number the nodes of both together, from the leaves up.
    numbers = distinct(np.concatenate([left.leaves, right.leaves]))[1]
    count = len(left.leaves)
    for mine, theirs in zip(left.levels, right.levels, strict=True):
        numbers = distinct(np.concatenate([numbers[mine], numbers[count + theirs]]))[1]
        count = len(mine)
    return bool(numbers[count - 1] == numbers[-1])
