"""States as a circuit's bit planes: the live cells, then a binary counter of a dying cell's age."""

import numpy as np

from cellwright.cells.base import States


def to_planes(states: States, planes: int) -> States:
    """From `[block, cell]` to `[block, byte]`, one plane after another."""
    if planes == 1:
        return np.packbits(states, axis=1, bitorder="little")
    age = states - (states > 0)
    bits = [states == 1, *(age & (1 << bit) for bit in range(planes - 1))]
    return np.hstack([np.packbits(plane, axis=1, bitorder="little") for plane in bits])


def from_planes(planes: States) -> States:
    """From `[plane, ...]`, whose bytes are in the cells' order, to a flat array of states."""
    alive, *counter = np.unpackbits(planes.reshape(len(planes), -1), 1, bitorder="little")
    if counter:
        age = sum(plane * np.uint8(1 << bit) for bit, plane in enumerate(counter))
        alive += age + (age > 0)
    return np.asarray(alive)
