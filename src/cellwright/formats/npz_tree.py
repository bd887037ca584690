"""A tree as the arrays of our .npz: its leaves' states, and its nodes from the lowest level up."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.box import Box, subtract
from cellwright.cells.quadtree.leaves import ByteLeaves
from cellwright.cells.quadtree.tables import reachable
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.formats.macrocell_nodes import MOST_LEVEL, check_level

NAMES = ("leaves", "nodes", "level_sizes")


def arrays_of(tree: Quadtree) -> list[NDArray[Any]]:
    check_level(tree)
    memory.require(3 * len(tree.leaves) * tree.format.side**2, "saving the pattern's tree")
    sizes = np.array([len(table) for table in tree.levels], np.uint32)
    return [tree.format.decode(tree.leaves), np.concatenate(tree.levels).astype(np.uint32), sizes]


def tree_from(
    leaves: NDArray[Any], nodes: NDArray[Any], sizes: NDArray[Any], box: Box
) -> Quadtree | None:
    """The tree, with its cells in `box`, or None if the arrays are no such tree."""
    side = leaves.shape[-1]
    kinds = [(it.dtype.name, it.shape[1:]) for it in (leaves, nodes, sizes)]
    if kinds != [("uint8", (side, side)), ("uint32", (2, 2)), ("uint32", ())]:
        return None
    if side not in (2, 4, 8, 16, 32) or len(sizes) > MOST_LEVEL or not sizes.all():
        return None
    if sizes.sum() != len(nodes) or leaves[0].any():
        return None
    levels = np.split(nodes, sizes.cumsum()[:-1])
    below = [len(leaves), *sizes.tolist()]
    if any(it.max() >= count or it[0].any() for it, count in zip(levels, below, strict=False)):
        return None
    format = ByteLeaves(side.bit_length() - 1)
    tree = reachable(format, format.encode(leaves), levels, len(levels[-1]) - 1)
    return tree.moved(subtract(box.start, tree.box.start)) if tree.box.shape == box.shape else None
