"""A grid's edges as a table, so that no kernel knows which grid it is on."""

import numpy as np

from cellwright.base.grid import Grid
from cellwright.engines.batch.worlds import Numbers

DEAD = -1


def neighbors(grid: Grid) -> Numbers:
    """The grid with a halo one cell wide: the number of the cell that shows at each place."""
    cells = np.arange(grid.box.volume).reshape(grid.shape)
    if grid.walled:
        return np.pad(cells, 1, constant_values=DEAD)
    if grid.plain:
        return np.pad(cells, 1, "wrap")
    y, x = np.indices([side + 2 for side in grid.shape]) - 1
    return cells[grid.joined(y, x)]
