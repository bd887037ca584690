"""The cells just outside a 2D grid. Every grid is a way of filling them; no kernel knows which."""

import numpy as np

from cellwright.base import memory
from cellwright.base.grid import Grid, Indices

# A place in the halo that kernels never write. It keeps the background, for the rest to copy.
BACKGROUND_PLACE = (-1, 0)
BYTES_PER_PLACE = 80  # while the tables are made


def places(grid: Grid, reach: int) -> tuple[Indices, Indices]:
    """The y and x of every cell outside the grid and within `reach` of it."""
    height, width = grid.shape
    memory.require(
        BYTES_PER_PLACE * 2 * reach * (height + width + 2 * reach), f"the edge of {grid}"
    )
    rows, columns = (np.r_[-reach:0, side : side + reach] for side in grid.shape)
    above_and_below = np.meshgrid(rows, np.arange(-reach, width + reach), indexing="ij")
    beside = np.meshgrid(np.arange(height), columns, indexing="ij")
    y, x = (np.append(a, b) for a, b in zip(above_and_below, beside, strict=True))
    return y, x


def sources(grid: Grid, y: Indices, x: Indices) -> tuple[Indices, Indices]:
    """Where each of those cells gets its state from."""
    if grid.walled:
        return np.full_like(y, BACKGROUND_PLACE[0]), np.full_like(x, BACKGROUND_PLACE[1])
    return grid.joined(y, x)
