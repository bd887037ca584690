"""A cell's place as one number, so that sorting puts places in reading order.

In 2D it is y * row + x. Each coordinate may lie half a row to either side of 0, so the difference
of two places is the place of their difference.
"""

import numpy as np

from cellwright.analysis.stencil import Numbers

ROW_BITS = {1: 31, 2: 31, 3: 18}


def row_length(ndim: int) -> int:
    return 1 << ROW_BITS[ndim]


def packed(cells: Numbers) -> Numbers:
    """From coordinates along the last axis."""
    ndim = cells.shape[-1]
    places = cells[..., 0]
    for axis in range(1, ndim):
        places = (places << ROW_BITS[ndim]) + cells[..., axis]
    return places


def unpacked(places: Numbers, ndim: int) -> Numbers:
    cells, bits = np.empty((len(places), ndim), np.int64), ROW_BITS[ndim]
    for axis in range(ndim - 1, 0, -1):
        rows = (places + (1 << bits - 1)) >> bits
        cells[:, axis], places = places - (rows << bits), rows
    cells[:, 0] = places
    return cells
