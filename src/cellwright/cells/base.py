"""What can be asked of any store of cells."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.box import PIECE_CELLS, Box, Lattice, Point, add, negate, size_text
from cellwright.base.pickles import Stored

States = NDArray[np.uint8]
# Up to here, a pass for each state is quicker than `np.bincount`, which widens every cell.
MOST_STATES_COMPARED = 24


class Cells(Stored, ABC):
    """States at integer coordinates. Everything outside `box` is dead.

    Only `read_inside` is required. A store overrides the rest where it knows a shorter way.
    """

    box: Box

    @abstractmethod
    def read_inside(self, box: Box) -> States:
        """A new C-ordered array of `box`, which is not empty and lies within `self.box`."""

    def read(self, box: Box) -> States:
        """A new C-ordered array of any box."""
        require_array(box)
        if box == self.box and box.volume:
            return self.read_inside(box)
        states = np.zeros(box.shape, np.uint8)
        for piece in box.overlap(self.box).pieces():
            states[piece.within(box)] = self.read_inside(piece)
        return states

    def read_into(self, box: Box, states: States) -> None:
        """Fill a C-ordered array with any box."""
        if states.size <= PIECE_CELLS:
            states[...] = self.read(box)
        else:
            for piece in box.pieces():
                states[piece.within(box)] = self.read(piece)

    def sample(self, lattice: Lattice) -> States:
        """The states at a lattice's points, of which there are some, all within `self.box`."""
        box = lattice.box
        if lattice.step == 1:
            return self.read_inside(box)
        across = lattice.within_array(box)[1:]
        starts = range(box.start[0], box.stop[0], lattice.step)
        lines = (Box((start, *box.start[1:]), (1, *box.shape[1:])) for start in starts)
        return np.array([self.read_inside(line)[0][across].copy() for line in lines])

    def sample_on_device(self, lattice: Lattice, buffer: Any) -> bool:
        """If the cells are on the GPU, put `sample`'s result in a buffer there, and say so.

        Each row of samples is padded with zeros to whole 32-bit words.
        """
        return False

    def pieces(self) -> Iterator[tuple[Box, States]]:
        """Small, disjoint arrays that together hold every non-zero cell."""
        for piece in self.box.pieces():
            yield piece, self.read_inside(piece)

    def population(self) -> int:
        return sum(int(np.count_nonzero(states)) for _, states in self.pieces())

    def state_counts(self, states: int) -> list[int]:
        """How many cells are in each of the states from 1 to `states - 1`."""
        total = np.zeros(states - 1, np.int64)
        for _, piece in self.pieces():
            total += counts_in(piece, states)
        return list(total.tolist())

    def top_state(self) -> int:
        return max((int(states.max()) for _, states in self.pieces()), default=0)

    def bounds(self) -> Box | None:
        """The smallest box round the non-zero cells, if there are any."""
        found = None
        for piece, states in self.pieces():
            if (inner := occupied_box(states)) is not None:
                found = inner.moved(piece.start).union(found)
        return found

    def as_stored(self) -> "Cells":
        """The store behind an engine, where that can do more than an array: a tree."""
        return self

    def listed(self) -> "Cells":
        """The same cells as `Runs`, if this store is sparse and has no quicker way to be walked."""
        return self

    def moved(self, offset: Point) -> "Cells":
        return Moved(self, offset) if any(offset) else self


class Moved(Cells):
    """Another store's cells at other coordinates, without a copy."""

    def __init__(self, source: Cells, offset: Point) -> None:
        self.source, self.offset = source, offset
        self.box = source.box.moved(offset)

    def read_inside(self, box: Box) -> States:
        return self.source.read_inside(box.moved(negate(self.offset)))

    def sample(self, lattice: Lattice) -> States:
        return self.source.sample(lattice.moved(negate(self.offset)))

    def sample_on_device(self, lattice: Lattice, buffer: Any) -> bool:
        return self.source.sample_on_device(lattice.moved(negate(self.offset)), buffer)

    def population(self) -> int:
        return self.source.population()

    def state_counts(self, states: int) -> list[int]:
        return self.source.state_counts(states)

    def top_state(self) -> int:
        return self.source.top_state()

    def bounds(self) -> Box | None:
        found = self.source.bounds()
        return found and found.moved(self.offset)

    def moved(self, offset: Point) -> Cells:
        return self.source.moved(add(self.offset, offset))


def require_array(box: Box) -> None:
    """Raise unless an array of the box fits in memory."""
    if box.volume > memory.ALWAYS_GRANTED:
        advice = "ask for a part with to_numpy(box=...), or save it as .npz or .mc"
        memory.require(box.volume, f"an array of {size_text(box.shape)} cells", advice)


def counts_in(array: States, states: int) -> NDArray[np.int64]:
    """How many entries are in each of the states from 1 to `states - 1`."""
    if states <= MOST_STATES_COMPARED:
        return np.array([np.count_nonzero(array == state) for state in range(1, states)])
    return np.bincount(array.ravel(), minlength=states)[1:]


def occupied_box(array: NDArray[np.generic]) -> Box | None:
    """The smallest box of indices round an array's non-zero entries."""
    start, shape, occupied = [], [], np.bitwise_or.reduce
    for others in range(array.ndim - 1, -1, -1):  # each axis is measured, and then folded away
        used = occupied(array, axis=tuple(range(1, 1 + others))).astype(bool).tobytes()
        if (first := used.find(1)) < 0:
            return None
        start.append(first)
        shape.append(used.rfind(1) + 1 - first)
        array = occupied(array[first : first + shape[-1]]) if others else array
    return Box(tuple(start), tuple(shape))
