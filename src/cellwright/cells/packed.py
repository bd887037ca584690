"""Cells as bit planes, eight cells a byte: how snapshots are kept."""

import math

import numpy as np

from cellwright.base import memory
from cellwright.base.box import PIECE_CELLS, Box, size_text
from cellwright.cells.base import Cells, States


class Packed(Cells):
    """`planes[p, ..., x // 8]` holds bit p of cell x's state in its bit `x % 8`."""

    def __init__(self, planes: States, box: Box) -> None:
        self.planes, self.box = planes, box

    @classmethod
    def copy_of(cls, source: Cells, box: Box, states: int) -> "Packed":
        """The cells of `source` that lie in `box`, none of which is `states` or more."""
        shape = ((states - 1).bit_length(), *box.shape[:-1], -(-box.shape[-1] // 8))
        memory.require(math.prod(shape), f"a copy of {size_text(box.shape)} cells")
        planes = np.empty(shape, np.uint8)
        if 0 < box.volume <= PIECE_CELLS:  # cutting it up would take longer than a small copy
            _pack(source.read(box), planes)
            return cls(planes, box)
        for piece in box.pieces():
            *rows, columns = piece.within(box)
            where = (slice(None), *rows, slice(columns.start // 8, -(-columns.stop // 8)))
            _pack(source.read(piece), planes[where])
        return cls(planes, box)

    def read_inside(self, box: Box) -> States:
        *rows, columns = box.within(self.box)
        where = (*rows, slice(columns.start // 8, -(-columns.stop // 8)))
        states = np.unpackbits(self.planes[0][where], axis=-1, bitorder="little")
        for bit, plane in enumerate(self.planes[1:], 1):
            states |= np.unpackbits(plane[where], axis=-1, bitorder="little") * np.uint8(1 << bit)
        skipped = columns.start % 8
        return np.ascontiguousarray(states[..., skipped : skipped + box.shape[-1]])

    def top_state(self) -> int:
        return int(self.planes.any()) if len(self.planes) == 1 else super().top_state()

    def population(self) -> int:
        whole = Box.at_origin(self.planes.shape[1:])
        parts = (self.planes[(slice(None), *piece.within(whole))] for piece in whole.pieces())
        return sum(int(np.bitwise_count(np.bitwise_or.reduce(part)).sum()) for part in parts)


def _pack(states: States, planes: States) -> None:
    if states.shape[-1] % 8 == 0:  # NumPy pays for each row, so make them one
        states = states.reshape(-1)
    bits = states if len(planes) == 1 else np.empty_like(states)
    for number, plane in enumerate(planes):
        if bits is not states:
            np.bitwise_and(states, 1 << number, out=bits)
        plane[...] = np.packbits(bits, axis=-1, bitorder="little").reshape(plane.shape)
