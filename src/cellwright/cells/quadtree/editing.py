"""Combine two trees, and clear boxes or states, without expanding anything."""

import itertools
from collections.abc import Callable

import numpy as np

from cellwright.base import memory
from cellwright.base.box import Box, negate, subtract
from cellwright.cells.base import Cells, States
from cellwright.cells.quadtree.building import tree_of
from cellwright.cells.quadtree.moving import centred
from cellwright.cells.quadtree.tables import distinct, reachable
from cellwright.cells.quadtree.tree import Nodes, Quadtree

NOTHING = Box.at_origin((0, 0))


def overlaid(tree: Quadtree, cells: Cells) -> Quadtree:
    """The tree with the non-zero cells of another store written over it."""
    top = tree_of(cells, tree.format)
    return combined(tree, top, lambda under, over: np.where(over, over, under))


def combined(
    left: Quadtree, right: Quadtree, combine: Callable[[States, States], States]
) -> Quadtree:
    """Each cell from its states in two trees with the same kind of leaves. Two zeros give zero."""
    left, right = centred(left, right.level), centred(right)
    while left.level != right.level:  # centring may add a level of its own
        level = max(left.level, right.level) + 1
        left, right = centred(left, level), centred(right, level)
    return _paired(left, right, combine)


def cleared(tree: Quadtree, box: Box) -> Quadtree:
    """The tree without its cells in a box."""
    tree = centred(tree)
    return _paired(tree, _mask(tree, box), lambda states, mask: states * (mask == 0))


def cropped(tree: Quadtree, box: Box) -> Quadtree:
    """The tree with only its cells in a box."""
    tree = centred(tree)
    return _paired(tree, _mask(tree, box), lambda states, mask: states * mask)


def converted(tree: Quadtree, table: States) -> Quadtree:
    """The tree with each state replaced by its entry in a table, which keeps 0 as 0."""
    parts = tree.format.decoded_in_parts(tree.leaves)
    leaves = np.concatenate([tree.format.encode(table[part]) for part in parts])
    kept = reachable(tree.format, leaves, list(tree.levels), len(tree.levels[-1]) - 1)
    return kept.moved(subtract(tree.corner, kept.corner))


def _mask(like: Quadtree, box: Box) -> Quadtree:
    """A box of live cells. Its squares of any one size come in at most nine kinds."""

    def within(part: Box, corner: tuple[int, ...], side: int) -> Box:
        inside = part.moved(negate(corner)).overlap(Box.at_origin((side, side)))
        return inside if inside.volume else NOTHING

    kinds, levels = [NOTHING, within(box, like.corner, 1 << like.level)], list[Nodes]()
    for level in range(like.level - 1, like.format.level - 1, -1):
        numbers, corners = {NOTHING: 0}, list(itertools.product((0, 1 << level), repeat=2))
        quarters = [within(kind, corner, 1 << level) for kind in kinds for corner in corners]
        table = [numbers.setdefault(quarter, len(numbers)) for quarter in quarters]
        levels.insert(0, np.array(table, np.int32).reshape(-1, 2, 2))
        kinds = list(numbers)
    leaf = Box.at_origin((like.format.side,) * 2)
    squares = np.zeros((len(kinds), *leaf.shape), np.uint8)
    for square, kind in zip(squares, kinds, strict=True):
        square[kind.within(leaf)] = 1
    return reachable(like.format, like.format.encode(squares), levels, 1)


def _paired(
    left: Quadtree, right: Quadtree, combine: Callable[[States, States], States]
) -> Quadtree:
    """Both are centred at one level. The result has a node for each pair of theirs that meets."""
    format, levels = left.format, list[Nodes]()
    pairs = np.array([[0, 0], [len(left.levels[-1]) - 1, len(right.levels[-1]) - 1]], np.int32)
    for mine, theirs in zip(left.levels[::-1], right.levels[::-1], strict=True):
        memory.require(256 * len(pairs), "editing the pattern's tree")
        children = np.stack([mine[pairs[:, 0]], theirs[pairs[:, 1]]], axis=-1)
        pairs, numbers = distinct(children.reshape(-1, 2))
        levels.insert(0, numbers.reshape(-1, 2, 2))
    memory.require(4 * len(pairs) * format.bytes, "editing the pattern's tree")
    parts = zip(
        format.decoded_in_parts(left.leaves[pairs[:, 0]]),
        format.decoded_in_parts(right.leaves[pairs[:, 1]]),
        strict=True,
    )
    leaves = np.concatenate([format.encode(combine(*part)) for part in parts])
    return reachable(format, leaves, levels, 1)
