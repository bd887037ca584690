"""The turns and mirrors that take a tiling to itself, as maps of cells."""

import functools
import itertools
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cellwright.rules.tilings import HEXAGONS, SQUARES, TRIANGLES, Tiling

Places = NDArray[np.int64]  # `[cell, axis]`
Orientation = Callable[[Places], Places]

# A sixth of a turn, doubled so that it is whole, on the coordinates of `_on_triangles`.
TRIANGLE_TURN = np.array([[1, -1], [3, 1]])


@functools.cache
def orientations_of(tiling: Tiling, ndim: int) -> list[Orientation]:
    """No change comes first, then the turns, and then the mirrors."""
    if tiling == TRIANGLES:
        return [functools.partial(_on_triangles, n, side) for side in (1, -1) for n in range(6)]
    if ndim == 2:
        shape = HEXAGONS if tiling == HEXAGONS else SQUARES
        turns = [np.linalg.matrix_power(shape.turn, power) for power in range(shape.turns)]
        matrices = [*turns, *(matrix[:, ::-1] for matrix in turns)]
    else:
        signs = itertools.product((1, -1), repeat=ndim)
        every = (np.array(it) for by in signs for it in itertools.permutations(np.diag(by)))
        matrices = sorted(every, key=lambda matrix: np.linalg.det(matrix) < 0)
    return [functools.partial(_about_a_corner, matrix) for matrix in matrices]


def _about_a_corner(matrix: Places, places: Places) -> Places:
    """About the first corner of cell 0, so that 2×2 blocks stay whole."""
    turned: Places = (2 * places + 1) @ matrix >> 1
    return turned


def _on_triangles(turns: int, side: int, places: Places) -> Places:
    """Centres count from the tip of triangle (0, 0), in thirds of a row and in half sides."""
    y, x = places.T
    centres = np.stack([3 * y - 2 + (y + x) % 2, side * x], axis=1)
    for _ in range(turns):
        centres = centres @ TRIANGLE_TURN // 2
    return np.stack([centres[:, 0] // 3 + 1, centres[:, 1]], axis=1)
