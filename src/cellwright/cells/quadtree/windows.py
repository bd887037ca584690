"""Work out each cell from the cells in a window beside it, once for each distinct square.

A window that starts in one square ends in that square or the three to its south and east, if it is
no wider than they are. So the result has a node for each distinct four.
"""

from collections.abc import Callable

import numpy as np

from cellwright.base import memory
from cellwright.base.box import Box, Point, size_text, subtract
from cellwright.base.errors import CellwrightError
from cellwright.cells.base import Cells, States
from cellwright.cells.quadtree.building import tree_of
from cellwright.cells.quadtree.leaves import CELLS_AT_ONCE, ByteLeaves, LeafFormat
from cellwright.cells.quadtree.moving import quartered
from cellwright.cells.quadtree.tables import reachable
from cellwright.cells.quadtree.tree import Nodes, Quadtree

# From `[square, y, x]`, with all that its windows cover, to each window's result. It is also given
# the coordinates of one square's first result; the other squares' are an even distance away.
Local = Callable[[States, Point], States]
# Squares are expanded to the window's size, and larger ones would take minutes.
LONGEST_SIDE = 1024


class Windows:
    """Some cells, ready for any windows that lie within a given one. `format` must hold them."""

    def __init__(self, cells: Cells, widest: Box, format: LeafFormat) -> None:
        if max(widest.shape) > LONGEST_SIDE:
            raise CellwrightError(
                f"in so large a pattern, what is found or put in may span {LONGEST_SIDE:,} cells "
                f"a side, not {size_text(widest.shape)}"
            )
        tree, level = tree_of(cells, format), (max(widest.shape) - 2).bit_length()
        self._tree = tree = tree_of(tree, ByteLeaves(level)) if level > format.level else tree
        # A window may start before the root, which becomes the south-east quarter of a larger one.
        top, fours = np.zeros((2, 2, 2, 2), np.int32)
        top[1, 1, 1], fours[1, 0, 0] = tree.root[0], 1
        self._levels = list[Nodes]()
        for table in [top, *tree.levels[::-1]]:
            fours, numbers = quartered(table, fours, 0, 0)
            self._levels.insert(0, numbers)
        self._fours, self._corner = fours, subtract(tree.corner, (1 << tree.level,) * 2)

    def mapped(self, local: Local, window: Box, format: LeafFormat) -> Quadtree:
        """Each cell is what `local` makes of the window moved there. Empty space stays empty."""
        old, corner = self._tree.format, subtract(self._corner, window.start)
        side, new = old.side, format if format.level == old.level else old
        memory.require(4 * len(self._fours) * new.bytes, "searching the pattern's tree")
        at_once, leaves = max(1, CELLS_AT_ONCE // (4 * side**2)), []
        height, width = (side + extent - 1 for extent in window.shape)
        for first in range(0, len(self._fours), at_once):
            four = old.decode(self._tree.leaves[self._fours[first : first + at_once].ravel()])
            squares = (
                four.reshape(-1, 2, 2, side, side).swapaxes(2, 3).reshape(-1, 2 * side, 2 * side)
            )
            leaves.append(
                new.encode(local(np.ascontiguousarray(squares[:, :height, :width]), corner))
            )
        tree = reachable(new, np.concatenate(leaves), self._levels, 1)
        return tree_of(tree, format).moved(subtract(corner, tree.corner))
