"""Where each cell lies in memory.

A *line* is a row in 2D and a slab in 3D. Each axis within a line is *folded* onto the lanes of a
vector: cut into as many stretches as there are lanes, which are stacked bit by bit. A cell's
neighbours are then in the same lane of the adjacent vectors, and the kernel shifts no bits.

Each end of a folded axis has a *ghost* vector, which holds the neighbours from the next lane. When
the size is no multiple of the lanes, the later stretches are a cell short, and their last slot is a
ghost too. So every lane is in use, and wrapping is a plain rotation, whatever the size.
"""

import functools
import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import forks
from cellwright.base.box import Point

Indices = NDArray[np.int64]
# A walk touches about twenty columns. If they are longer than this, those that the next walk
# shares have left the inner cache.
CACHED_COLUMN_BYTES = 1536


@dataclass(frozen=True)
class Lanes:
    """How a vector's bits are shared out: `y` groups of `x` bits, each padded to whole bytes."""

    x: int
    y: int = 1

    @property
    def group_bits(self) -> int:
        return max(8, self.x)

    @property
    def bytes(self) -> int:
        return max(8, self.group_bits * self.y // 8)


@dataclass(frozen=True)
class Fold:
    size: int
    lanes: int

    @property
    def slots(self) -> int:
        """The length of a stretch, and so the number of vectors between the two ghosts."""
        return -(-self.size // self.lanes)

    @property
    def long_lanes(self) -> int:
        return self.size - self.lanes * (self.slots - 1)

    def start_of(self, lane: int | Indices) -> Any:
        """The first coordinate in a lane."""
        return lane * (self.slots - 1) + np.minimum(lane, self.long_lanes)

    def lane_of(self, coordinate: int) -> int:
        past_long = coordinate - self.long_lanes * self.slots
        if past_long < 0:
            return coordinate // self.slots
        return self.long_lanes + past_long // (self.slots - 1)

    def place(self, start: int, stop: int, step: int = 1) -> tuple[Indices, Indices]:
        """The lane and the slot of each coordinate. The first ghost is slot 0."""
        coordinates = np.arange(start, stop, step)
        past_long = coordinates - self.long_lanes * self.slots
        short_lane, short_slot = np.divmod(past_long, max(1, self.slots - 1))
        lane, slot = np.divmod(coordinates, self.slots)
        short = past_long >= 0
        lane = np.where(short, self.long_lanes + short_lane, lane)
        return lane, 1 + np.where(short, short_slot, slot)

    def span(self, used: NDArray[np.uint8]) -> tuple[int, int]:
        """The first coordinate in use, and one past the last. `used` is `[slot - 1, lane]`."""
        first, last = np.flatnonzero(used.any(axis=0))[[0, -1]].tolist()
        before, after = (int(self.start_of(lane)) for lane in (first, last))
        return before + int(used[:, first].argmax()), after + self.slots - int(
            used[::-1, last].argmax()
        )


@dataclass(frozen=True)
class Layout:
    """A plane is `[line, x slot]` or `[line, x slot, y slot]` of vectors, with two ghost lines."""

    shape: Point
    lanes: Lanes

    @forks.cached_property
    def x(self) -> Fold:
        return Fold(self.shape[-1], self.lanes.x)

    @forks.cached_property
    def y(self) -> Fold:
        """In 2D, where y counts the lines, this is an axis of one cell."""
        return Fold(self.shape[1] if len(self.shape) == 3 else 1, self.lanes.y)

    @property
    def x_stride(self) -> int:
        return self.lanes.bytes * (self.y.slots + 2 if len(self.shape) == 3 else 1)

    @property
    def line_bytes(self) -> int:
        return self.x_stride * (self.x.slots + 2)

    @property
    def plane_bytes(self) -> int:
        return self.line_bytes * (self.shape[0] + 2)

    def row_offsets(self, start: int, stop: int, step: int) -> Indices:
        """Where each of a range of y starts in a slab. In 2D, a line is a single row."""
        if len(self.shape) == 2:
            return np.zeros(1, np.int64)
        lane, slot = self.y.place(start, stop, step)
        return self.lanes.bytes * slot + self.lanes.group_bits // 8 * lane

    def mask(self, x_lanes: range | None = None, y_lanes: range | None = None) -> NDArray[np.uint8]:
        """A vector with the given lanes set. Each defaults to all of that axis's lanes."""
        bits = np.zeros(8 * self.lanes.bytes, bool).reshape(-1, self.lanes.group_bits)
        y_lanes = range(self.lanes.y) if y_lanes is None else y_lanes
        x_lanes = range(self.lanes.x) if x_lanes is None else x_lanes
        bits[y_lanes.start : y_lanes.stop, x_lanes.start : x_lanes.stop] = True
        return np.packbits(bits, bitorder="little")

    @forks.cached_property
    def real_cells(self) -> NDArray[np.uint64]:
        """A line with every bit set that is a cell, not a ghost."""
        line = np.zeros(self.line_bytes, np.uint8).reshape(self.x.slots + 2, -1, self.lanes.bytes)
        inner = line[1:-1, 1:-1] if len(self.shape) == 3 else line[1:-1]
        inner[:] = self.mask()
        inner[-1] &= self.mask(x_lanes=range(self.x.long_lanes))
        inner[:, -1] &= self.mask(y_lanes=range(self.y.long_lanes))
        return line.ravel().view(np.uint64)

    def spans(self, line: NDArray[np.uint64]) -> list[tuple[int, int]]:
        """The extent along each folded axis of a line's cells. It has some, and no ghosts."""
        vectors = line.view(np.uint8).reshape(self.x.slots + 2, -1, self.lanes.bytes)[1:-1]
        bits = np.unpackbits(vectors, axis=-1, bitorder="little")
        bits = bits.reshape(*vectors.shape[:2], -1, self.lanes.group_bits)
        along_x = self.x.span(bits.max(axis=(1, 2)))
        return (
            [along_x]
            if len(self.shape) == 2
            else [self.y.span(bits.max(axis=(0, 3))[1:-1]), along_x]
        )


@functools.lru_cache(maxsize=64)
def layout_for(shape: Point, vector_bits: int) -> Layout:
    """The layout with the least work for each line."""
    powers = [1 << exponent for exponent in range(vector_bits.bit_length())]
    # A group of 2 or 4 bits could not be rotated by one instruction.
    x_options = [lanes for lanes in powers if lanes <= shape[-1] and lanes not in (2, 4)]
    if len(shape) == 2:
        return Layout(shape, Lanes(x_options[-1]))
    pairs = itertools.starmap(Lanes, itertools.product(x_options, powers))
    options = [
        Layout(shape, lanes)
        for lanes in pairs
        if lanes.x <= 64 and lanes.y <= shape[1] and 8 * lanes.bytes <= vector_bits
    ]
    return min(options, key=_work)


def _work(layout: Layout) -> float:
    # Starting a walk along y costs about two steps of it, and the x ghosts about half a column.
    steps = (layout.x.slots + 0.5) * (layout.y.slots + 2)
    return steps * (1.1 if layout.x_stride > CACHED_COLUMN_BYTES else 1)
