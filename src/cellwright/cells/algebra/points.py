"""Sparse cells as a list of their places, which costs nothing for the space between them."""

from typing import NamedTuple

import numpy as np

from cellwright.base import memory
from cellwright.base.box import Box, subtract
from cellwright.base.errors import number_text
from cellwright.cells.base import Cells, States
from cellwright.cells.runs import (
    Batch,
    Integers,
    Runs,
    counting_up,
    integer_bytes,
    integer_type,
    ravel,
    unravel,
)
from cellwright.cells.streaming import stream_runs

# Sorting points, and making runs of them, holds about this many integers for each.
INTEGERS_PER_POINT = 12


class Points(NamedTuple):
    """Cells by their numbers in a box's reading order, which rise."""

    box: Box
    keys: Integers
    states: States

    @classmethod
    def of(cls, cells: Cells, box: Box) -> "Points":
        """The non-zero cells, all of which lie in the box."""
        require_points(cells.population(), box)
        keys, states = [np.zeros(0, integer_type(box.volume))], [np.zeros(0, np.uint8)]
        for runs in stream_runs(cells, box):
            keys.append(counting_up(ravel(runs.corners, Box.at_origin(box.shape)), runs.lengths))
            states.append(runs.states.repeat(runs.lengths.astype(np.int64)))
        return cls(box, np.concatenate(keys), np.concatenate(states))

    def at(self, keys: Integers) -> States:
        """The states of any cells of the box."""
        if not len(self.keys):
            return np.zeros(keys.shape, np.uint8)
        nearest = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        found: States = self.states[nearest] * (self.keys[nearest] == keys)
        return found

    def runs(self) -> Runs:
        keys, states = self.keys[kept := self.states != 0], self.states[kept]
        cells = Batch(unravel(keys, self.box.shape), np.ones(len(keys), np.int64), states)
        return Runs.gather(self.box.ndim, [cells]).moved(self.box.start)


def require_points(count: int, box: Box) -> None:
    size = count * INTEGERS_PER_POINT * integer_bytes(box.volume)
    memory.require(size, f"listing {number_text(count, ',')} cells")


def cropped_runs(runs: Runs, box: Box) -> Runs:
    """Only the cells in a box, which lies within the store's."""
    (*rows, firsts), lengths, states = runs.batch(slice(None))
    low, high = (subtract(corner, runs.box.start) for corner in (box.start, box.stop))
    firsts, stops = np.maximum(firsts, low[-1]), np.minimum(firsts + lengths, high[-1])
    kept = firsts < stops
    for values, start, stop in zip(rows, low, high, strict=False):
        kept &= (values >= start) & (values < stop)
    part = Batch(tuple(at[kept] for at in (*rows, firsts)), (stops - firsts)[kept], states[kept])
    return Runs.gather(box.ndim, [part]).moved(runs.box.start)
