"""The node lines of a macrocell file, to and from a tree. Nothing is expanded to cells."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.errors import CellwrightError
from cellwright.cells.base import Cells, States
from cellwright.cells.dense import Dense
from cellwright.cells.quadtree.building import tree_of
from cellwright.cells.quadtree.leaves import ByteLeaves
from cellwright.cells.quadtree.tables import reachable
from cellwright.cells.quadtree.tree import Nodes, Quadtree, centred_corner
from cellwright.formats import macrocell_lines
from cellwright.formats.base import at_line

# Two-state files draw 8×8 leaves, and the others list the states of 2×2.
DRAWN, LISTED = ByteLeaves(3), ByteLeaves(1)
MOST_LEVEL = 13300  # a little more than coordinates of 4000 digits need
LINES_AT_ONCE = 2**14
# The most that a line costs on its way into a tree.
BYTES_PER_NODE = 150


def read(text: str, start: int, stop: int, states: int) -> Cells:
    """The nodes are in the whole lines from `start` to `stop`, among comments."""
    count = text.count("\n", start, stop)
    memory.require(BYTES_PER_NODE * count, f"reading {count:,} lines of nodes")
    line_numbers, fields, drawings = macrocell_lines.parse(text, start, stop)
    if len(fields) == 1:
        return Dense.empty(2)
    levels, children = fields[:, 0], fields[:, 1:]
    drawn = levels == macrocell_lines.DRAWN_LEVEL
    format = DRAWN if drawn.any() else LISTED
    levels[drawn] = DRAWN.level
    inner = levels != LISTED.level if format is LISTED else ~drawn
    inner[0] = False
    _check(line_numbers, levels, children, inner, format.level, states)

    leaves = drawings if format is DRAWN else children[~inner].astype(np.uint8)
    if (top := int(levels[-1])) == format.level:
        square = Dense(format.decode(_as_bytes(leaves, format))[-1]).moved(centred_corner(top))
        return tree_of(square, format)
    tables = _tables(levels, children, format.level)
    del line_numbers, fields, levels, children  # merging equal squares needs the room
    tree = reachable(format, leaves, tables, 1)
    return Quadtree(format, _as_bytes(tree.leaves, format), tree.levels, tree.corner)


def _as_bytes(leaves: States, format: ByteLeaves) -> States:
    """Drawn leaves stay as bits for as long as they can, since those are quicker to compare."""
    return np.unpackbits(leaves, axis=1) if format is DRAWN else leaves


def _tables(levels: Nodes, children: Nodes, leaf_level: int) -> list[Nodes]:
    """The nodes of each level above the leaves, numbered from 1 in the file's order."""
    order, renumbered = np.argsort(levels, kind="stable"), np.zeros(len(levels), np.int32)
    ends, tables = np.searchsorted(levels[order], range(leaf_level, levels[-1] + 2)), []
    for first, stop in itertools.pairwise(ends):
        renumbered[order[first:stop]] = np.arange(1, stop - first + 1)
        if first > ends[0]:
            tables.append(renumbered[children[np.append(0, order[first:stop])]].reshape(-1, 2, 2))
    return tables


def _check(
    line_numbers: Nodes,
    levels: Nodes,
    children: Nodes,
    inner: NDArray[np.bool_],
    leaf_level: int,
    states: int,
) -> None:
    def refuse(wrong: Any, cause: str) -> None:
        """`wrong` has an entry for each node, or for each of its children."""
        if wrong[1:].any():
            node = 1 + np.unravel_index(wrong[1:].argmax(), wrong[1:].shape)[0]
            raise at_line(int(line_numbers[node]), cause)

    refuse(
        inner & (levels <= leaf_level), f"a node's level must be above the leaves', {leaf_level}"
    )
    refuse(levels > MOST_LEVEL, f"a node's level is at most {MOST_LEVEL}")
    refuse(~inner[:, None] & (children >= states), f"the states go from 0 to {states - 1}")
    children = children * inner[:, None]
    refuse(children >= np.arange(len(levels))[:, None], "a node's children must come before it")
    skips = (children > 0) & (levels[children] != levels[:, None] - 1)
    refuse(skips, "a node's children must be one level below it")
    # Children come first, so if every other node has a parent, the last reaches them all.
    orphans = np.ones(len(levels), bool)
    orphans[children], orphans[-1] = False, False
    refuse(
        orphans, "the last node, which is the root, never reaches this one; is the file cut short?"
    )


def check_level(tree: Quadtree) -> None:
    """Raise if a file of this tree could not be read."""
    if tree.level > MOST_LEVEL:
        raise CellwrightError(f"the tree has more than the {MOST_LEVEL} levels that a file holds")


def write(cells: Cells, states: int) -> Iterator[bytes]:
    tree = tree_of(cells, DRAWN if states == 2 else LISTED)
    check_level(tree)
    if states == 2:
        for squares in tree.format.decoded_in_parts(tree.leaves[1:]):
            rows = np.array([b".", b"*"])[squares].view("S8")[..., 0]
            for leaf in np.char.rstrip(rows, b".").tolist():
                yield b"$".join(leaf).rstrip(b"$") + b"$\n"
    else:
        yield from _numbered(LISTED.level, tree.leaves[1:])
    before, below = 0, len(tree.leaves) - 1
    for level, table in enumerate(tree.levels, tree.format.level + 1):
        children = table[1:].reshape(-1, 4)
        yield from _numbered(level, np.where(children, children + before, 0))
        before, below = before + below, len(children)


def _numbered(level: int, rows: NDArray[np.integer]) -> Iterator[bytes]:
    for first in range(0, len(rows), LINES_AT_ONCE):
        part = rows[first : first + LINES_AT_ONCE]
        yield (f"{level} %d %d %d %d\n" * len(part) % tuple(part.ravel().tolist())).encode()
