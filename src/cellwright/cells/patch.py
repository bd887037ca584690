"""A small pattern as a tight array, for scripts that handle thousands of them."""

import functools

import numpy as np

from cellwright.base.box import Box, Point, add
from cellwright.cells.base import Cells, States, occupied_box
from cellwright.cells.dense import Dense

# Up to here, passing over every cell of a box is quicker than starting anything cleverer.
MOST_PATCH_CELLS = 2**16


class Patch(Dense):
    """An array anywhere, with no blank margin. Patches share their arrays, so none is written."""

    def __init__(self, states: States, corner: Point) -> None:
        self.states, self.box = states, Box(corner, states.shape)

    @classmethod
    def empty(cls, ndim: int) -> "Patch":
        return cls(Dense.empty(ndim).states, (0,) * ndim)

    @classmethod
    def trimmed(cls, states: States, corner: Point) -> "Patch":
        """The non-zero part of an array whose first cell lies at `corner`."""
        if (used := occupied_box(states)) is None:
            return cls.empty(states.ndim)
        return cls(states[tuple(map(slice, used.start, used.stop))].copy(), add(corner, used.start))

    def read(self, box: Box) -> States:
        if box.volume > MOST_PATCH_CELLS:
            return super().read(box)
        states = np.zeros(box.shape, np.uint8)
        if (part := box.overlap(self.box)).volume:
            states[part.within(box)] = self.states[part.within(self.box)]
        return states

    def bounds(self) -> Box | None:
        return self.box if self.states.size else None

    def moved(self, offset: Point) -> "Patch":
        return Patch(self.states, add(self.box.start, offset))


def compact(cells: Cells) -> Cells:
    """A store that never changes, as a patch if it is small."""
    if type(cells) is Patch or cells.box.volume > MOST_PATCH_CELLS:
        return cells
    return _patch_of(cells)


def quickest(cells: Cells) -> Cells:
    """As `compact`, but a blank margin is kept."""
    return found if (found := compact(cells)) is cells or found.box == cells.box else cells


@functools.lru_cache(maxsize=64)  # a script starts from the same few patterns again and again
def _patch_of(cells: Cells) -> Patch:
    if not cells.box.volume:
        return Patch.empty(cells.box.ndim)
    return Patch.trimmed(cells.read(cells.box), cells.box.start)
