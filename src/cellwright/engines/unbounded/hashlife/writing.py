"""Replace the cells of a box, which makes new nodes from its leaves up to the root."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Box
from cellwright.cells.base import States
from cellwright.engines.unbounded.hashlife.heap import Heap


def room_needed(heap: Heap, level: int, box: Box) -> tuple[int, int]:
    """The most nodes, and leaves, that writing can add."""
    leaves = (box.shape[0] // heap.format.side + 2) * (box.shape[1] // heap.format.side + 2)
    return 2 * leaves + 4 * level, leaves


def written(heap: Heap, root: int, level: int, box: Box, states: States) -> int:
    """The new root. The box is measured from the root's corner, and there must be room."""
    format, grid, covered, path = heap.format, np.array([[root]]), Box.at_origin((1, 1)), []
    for shift in range(level - 1, format.level - 1, -1):
        children = _tiled(heap.children_of(grid))
        whole = Box(tuple(2 * at for at in covered.start), children.shape)
        covered = Box.between(
            [at >> shift for at in box.start], [(at - 1 >> shift) + 1 for at in box.stop]
        )
        path.append((children, part := covered.within(whole)))
        grid = children[part]
    squares = format.decode(heap.leaves(grid.ravel()))
    cells = _tiled(squares.reshape(*grid.shape, format.side, format.side))
    cells[box.within(Box(tuple(at * format.side for at in covered.start), cells.shape))] = states
    numbers = heap.add_leaves(format.encode(_cut(cells, format.side)))
    for children, part in reversed(path):
        children[part] = numbers.reshape(children[part].shape)
        numbers = heap.add_nodes(_cut(children, 2))
    return int(numbers[0])


def _tiled(squares: NDArray[Any]) -> NDArray[Any]:
    """From `[row, column, y, x]` to one array."""
    rows, _, side, _ = squares.shape
    return squares.swapaxes(1, 2).reshape(rows * side, -1)


def _cut(array: NDArray[Any], side: int) -> NDArray[Any]:
    """From one array to `[square, y, x]`."""
    return array.reshape(len(array) // side, side, -1, side).swapaxes(1, 2).reshape(-1, side, side)
