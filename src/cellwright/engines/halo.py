"""The cells just outside a grid. Every grid is a way of filling them; no kernel knows which."""

import math

import numpy as np

from cellwright.base import memory
from cellwright.base.box import Point
from cellwright.base.grid import Grid, Indices

# A place in the halo that kernels never write. It keeps the background, for the rest to copy.
BACKGROUND_PLACE = (-1, 0)
BYTES_PER_PLACE = 80  # while the tables are made


def places(grid: Grid, reaches: Point) -> tuple[Indices, ...]:
    """The coordinates of every cell outside the grid and within reach along each axis."""
    axes = list(zip(grid.shape, reaches, strict=True))
    count = math.prod(side + 2 * reach for side, reach in axes) - grid.box.volume
    memory.require(BYTES_PER_PLACE * count, f"the edge of {grid}")
    parts = []
    for axis, (side, reach) in enumerate(axes):  # the two slabs beyond each, less the earlier ones
        later = (np.arange(-beyond, length + beyond) for length, beyond in axes[axis + 1 :])
        spans = *map(np.arange, grid.shape[:axis]), np.r_[-reach:0, side : side + reach], *later
        parts.append(np.meshgrid(*spans, indexing="ij"))
    return tuple(np.concatenate(it, axis=None) for it in zip(*parts, strict=True))


def sources(grid: Grid, *places: Indices) -> tuple[Indices, ...]:
    """Where each of those cells gets its state from."""
    if grid.walled:
        return tuple(map(np.full_like, places, BACKGROUND_PLACE))
    return tuple(map(np.mod, places, grid.shape)) if grid.plain else grid.joined(*places)
