"""Cells as a NumPy array, a byte each."""

from typing import Any

import numpy as np

from cellwright.base import memory
from cellwright.base.box import Box, Lattice, size_text
from cellwright.base.errors import CellwrightError
from cellwright.cells.base import Cells, States


class Dense(Cells):
    """Takes over `states`, whose first corner lies at the origin."""

    def __init__(self, states: States) -> None:
        self.states = states
        self.box = Box.at_origin(states.shape)

    @classmethod
    def empty(cls, ndim: int) -> "Dense":
        return cls(np.zeros((0,) * ndim, np.uint8))

    def read_inside(self, box: Box) -> States:
        return self.states[box.within(self.box)].copy()

    def sample(self, lattice: Lattice) -> States:
        return self.states[lattice.within_array(self.box)].copy()

    def population(self) -> int:
        return int(np.count_nonzero(self.states))

    def top_state(self) -> int:
        return int(self.states.max(initial=0))


def checked_copy(source: Any) -> Dense:
    """A user's array as cells. Any type will do, as long as each value is a state."""
    try:
        array = np.asarray(source)
    except ValueError:
        raise CellwrightError("the rows of the array differ in length") from None
    if np.ma.is_masked(source):
        raise CellwrightError("the array has masked cells; choose their state with .filled()")
    if array.ndim == 0:
        raise CellwrightError(
            f"expected an array or a Pattern, not {type(source).__name__}; "
            "cellwright.load reads a file, and cellwright.parse reads RLE text"
        )
    if array.ndim > 3:
        raise CellwrightError(f"an array of cells has 1, 2 or 3 dimensions, not {array.ndim}")
    if array.dtype.kind == "O":
        array = np.array(array.tolist())
    if array.dtype.kind not in "biuf":
        raise CellwrightError(f"cells must be booleans or whole numbers, not {array.dtype}")
    memory.require(array.size, f"a copy of {size_text(array.shape)} cells")
    with np.errstate(invalid="ignore"):
        states = array.astype(np.uint8, order="C")
    if array.dtype not in (np.bool_, np.uint8):
        _refuse_changed_values(array, states)
    return Dense(states)


def _refuse_changed_values(array: np.ndarray, states: States) -> None:
    whole = Box.at_origin(array.shape)
    for piece in whole.pieces():
        where = piece.within(whole)
        if (wrong := np.argwhere(array[where] != states[where])).size:
            index = (wrong[0] + piece.start).tolist()
            raise CellwrightError(
                f"the array holds {array[tuple(index)]} at {index}, "
                "but a cell is a whole number from 0 to 255"
            )
