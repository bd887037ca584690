"""A tree's cells at any scale: as an array, and as shading asks for them."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Box, Lattice, add, negate
from cellwright.cells import shading
from cellwright.cells.base import States
from cellwright.cells.shading import SHADES, Squares

if TYPE_CHECKING:
    from cellwright.cells.quadtree.tree import Quadtree

# Following each point down to its cell costs by the levels. From larger squares than these, points
# are lit as often as the squares' densities say.
MOST_PROBED_LEVEL = 7
SAMPLES_AT_ONCE = 2**15


def highest(tree: "Quadtree", box: Box, level: int) -> Squares:
    """The top state of each square of a level that touches a box."""
    nodes = _nodes(tree, box, max(level, tree.format.level))
    if level >= tree.format.level:
        states = tree.top_states[min(level, tree.level) - tree.format.level]
        return nodes._replace(values=states.take(nodes.values))
    squares, nodes = _decoded(tree, nodes)
    for _ in range(level):
        squares = np.maximum(squares[:, ::2], squares[:, 1::2])
        squares = np.maximum(squares[:, :, ::2], squares[:, :, 1::2])
    return _split(nodes, squares, level, box)


def nearby(tree: "Quadtree", lattice: Lattice) -> States:
    return highest(tree, lattice.box, shading.level_for(lattice.step)).at(lattice)


def probe(tree: "Quadtree", lattice: Lattice) -> States:
    """The states at the lattice's points."""
    level, lowest = shading.level_for(lattice.step), tree.format.level
    if level > min(tree.level, MOST_PROBED_LEVEL):
        return _dithered(tree, lattice, level)
    nodes = _nodes(tree, lattice.box, level := max(level, lowest))
    tables = list(tree.levels[: level - lowest])
    if level == lowest:
        squares, nodes = _decoded(tree, nodes)
    else:
        squares = tree.format.decode(tree.leaves)
    # Each table gives the start of a square in the next, and each point its place in that square.
    sizes = [tree.format.side**2, *[4] * len(tables)]
    grid = np.pad(nodes.values, 1) * np.intp(sizes[-1])
    starts = [table.ravel() * np.intp(size) for table, size in zip(tables, sizes, strict=False)]
    y, x = (
        (shading.coordinates(lattice, axis, tree.corner[axis]) % (1 << level)).astype(np.intp)
        for axis in (0, 1)
    )
    stages: list[tuple[NDArray[Any], NDArray[Any], NDArray[Any]]] = [
        (squares.ravel(), y % tree.format.side << lowest, x % tree.format.side),
        *((it, 2 * (y >> own & 1), x >> own & 1) for own, it in enumerate(starts, lowest)),
    ]
    rows, columns = (nodes.lines(lattice, axis) + 1 for axis in (0, 1))
    states, used = np.zeros(lattice.shape, np.uint8), np.flatnonzero(grid.any(axis=1)[rows])
    at_once = max(1, SAMPLES_AT_ONCE // len(x))
    for first in range(0, len(used), at_once):
        found = grid[rows[some := used[first : first + at_once]]].take(columns, axis=1)
        for table, down, across in reversed(stages):
            found += down[some, None]
            found += across
            found = table.take(found)
        states[some] = found
    return states


def _dithered(tree: "Quadtree", lattice: Lattice, level: int) -> States:
    if level > tree.level:  # the whole tree is one point, which shading will light
        return np.zeros(lattice.shape, np.uint8)
    nodes, own = _nodes(tree, lattice.box, level), level - tree.format.level
    shades = (tree.densities[own] * (SHADES - 1)).astype(np.uint16)
    limits, states = (
        nodes._replace(values=it.take(nodes.values)).at(lattice)
        for it in (shades, tree.top_states[own])
    )
    states *= shading.dither(lattice) < limits
    return states


def _nodes(tree: "Quadtree", box: Box, level: int) -> Squares:
    """The numbers of a level's squares that touch a box. The root may stand for a larger square."""
    nodes = Squares(tree.root[None], tree.corner, max(level, tree.level))
    for own, table in tree.downward(level):
        nodes = _split(nodes, table, own - 1, box)
    return nodes


def _decoded(tree: "Quadtree", nodes: Squares) -> tuple[States, Squares]:
    """The cells of leaves, with a grid of leaves numbered to suit. Number 0 is still empty."""
    if nodes.values.size >= 8 * len(tree.leaves):  # sorting would cost more than decoding them all
        return tree.format.decode(tree.leaves), nodes
    used, order = np.unique(np.append(0, nodes.values), return_inverse=True)
    numbers = order[1:].reshape(nodes.values.shape)
    return tree.format.decode(tree.leaves[used]), nodes._replace(values=numbers)


def _split(nodes: Squares, table: NDArray[Any], level: int, box: Box) -> Squares:
    """Replace each number by its square of smaller ones, and keep those that touch the box."""
    (rows, columns), side = nodes.values.shape, table.shape[1]
    # Taking whole lines in their final order is several times faster than transposing.
    lines = nodes.values[:, None] * np.intp(side) + np.arange(side)[:, None]
    parts = table.reshape(-1, side).take(lines, axis=0).reshape(rows * side, columns * side)
    box = box.moved(negate(nodes.corner))
    top, left = (min(n, max(0, at >> level)) for at, n in zip(box.start, parts.shape, strict=True))
    bottom, right = (max(0, (at - 1 >> level) + 1) for at in box.stop)
    corner = add(nodes.corner, (top << level, left << level))
    return Squares(parts[top:bottom, left:right], corner, level)
