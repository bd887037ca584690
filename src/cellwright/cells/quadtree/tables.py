"""Tidy the tables of a tree, so that equal squares are stored once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.cells.base import States
from cellwright.cells.quadtree.leaves import LeafFormat
from cellwright.cells.quadtree.tree import Nodes, Quadtree, centred_corner


def distinct(entries: NDArray[Any]) -> tuple[NDArray[Any], Nodes]:
    """A table of an empty entry and then each other once, and every given entry's number in it."""
    every = np.concatenate([np.zeros((1, *entries.shape[1:]), entries.dtype), entries])
    rows = every.reshape(len(every), -1)
    if rows.dtype == np.int32 and rows.max() < 2**16:
        rows = rows.astype(np.uint16)
    # Numbers sort several times faster than strings of bytes, and big-endian ones in their order.
    if (size := rows[0].nbytes) in (4, 8):
        keys = rows.view(f">u{size}").ravel().astype(f"u{size}")
        order = keys.argsort()
    else:
        keys = rows.view(f"V{size}").ravel()
        order = keys.argsort(kind="stable")
    keys = keys[order]
    is_new, numbers = np.append(True, keys[1:] != keys[:-1]), np.empty(len(every), np.int32)
    numbers[order] = is_new.cumsum(dtype=np.int32) - 1
    return every[order[is_new]], numbers[1:]


def reachable(format: LeafFormat, leaves: States, levels: list[Nodes], root: int) -> Quadtree:
    """A centred tree from tables that may hold duplicates, unused entries and more empty ones."""
    leaves, numbers = distinct(leaves)
    merged = []
    for table in levels:
        table, numbers = distinct(numbers[table])
        merged.append(table)
    kept, levels = np.union1d(0, numbers[root]), []
    for table in merged[::-1]:
        kept, renumbered = np.unique(table[kept], return_inverse=True)
        levels.insert(0, renumbered.reshape(-1, 2, 2).astype(np.int32))
    return Quadtree(format, leaves[kept], levels, centred_corner(format.level + len(levels)))
