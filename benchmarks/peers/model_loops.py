"""Three of the built-in models on a torus, as Numba loops on one thread, with a byte a cell."""

from collections.abc import Callable

import numba
import numpy as np

# Glauber's chance of a flip, by the number of equal neighbours, at the critical temperature.
FLIP = 1 / (1 + (1 + np.sqrt(2)) ** (2.0 * np.arange(5) - 4))


def _loop(next_state: Callable[..., int]) -> Callable[[np.ndarray, int], np.ndarray]:
    inlined = numba.njit(inline="always")(next_state)

    @numba.njit
    def run(cells, generations):
        height, width = cells.shape
        old, new = np.empty((height + 2, width + 2), np.uint8), cells.copy()
        for generation in range(generations):
            for y in range(height + 2):
                source, row = new[(y - 1) % height], old[y]
                for x in range(width):
                    row[x + 1] = source[x]
                row[0], row[-1] = source[-1], source[0]
            for y in range(height):
                above, here, below, row = old[y], old[y + 1], old[y + 2], new[y]
                for x in range(width):
                    north, west, east, south = above[x + 1], here[x], here[x + 2], below[x + 1]
                    parity = (x + y + generation) & 1
                    row[x] = inlined(here[x + 1], north, west, east, south, parity)
        return new

    return run


@_loop
def forest_fire(state, north, west, east, south, parity):
    if state >= 2:
        return (state + 1) % 6
    if state == 0:
        return int(np.random.random() < 0.004)
    burning = north == 2 or west == 2 or east == 2 or south == 2
    return 2 if burning or np.random.random() < 2e-6 else 1


@_loop
def ising(state, north, west, east, south, parity):
    if parity:
        return state
    equal = (north == state) + (west == state) + (east == state) + (south == state)
    return state ^ (np.random.random() < FLIP[equal])


@_loop
def cyclic(state, north, west, east, south, parity):
    """Without branches, so that Numba makes vector code of it."""
    eater = np.uint8(0 if state == 13 else state + 1)
    return (
        eater if (north == eater) | (west == eater) | (east == eater) | (south == eater) else state
    )
