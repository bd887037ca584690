"""Numbered rows of one size, nodes or leaves, with the hash table that finds them."""

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.cells.base import States
from cellwright.engines.unbounded.hashlife.layout import PoolState

# Copying and sweeping gigabytes takes seconds, so they pause after this many entries.
ENTRIES_AT_A_TIME = 2**18
MOST_LOAD = 0.7  # of the hash table
# Pages cost nothing until they are touched, and much then. So rows that have to move take room to
# grow this many times more in place, unless that is over this share of the budget.
ROOM, ROOM_SHARE = 64, 1 / 4
FIELDS = PoolState(*range(len(PoolState._fields)))

Marks = NDArray[np.bool_]


def _slot_count(capacity: int) -> int:
    return 1 << int(capacity / MOST_LOAD).bit_length()


def pool_bytes(capacity: int, row_bytes: int) -> int:
    """With the hash table, the free list and a collection's marks."""
    return capacity * (row_bytes + 5) + 4 * _slot_count(capacity)


class Pool:
    """Row 0 is the empty square. The rows are the start of a block, which may be longer."""

    def __init__(self, block: States, capacity: int, slots: NDArray[np.uint32] | None = None):
        self._block, self.rows, self.capacity = block, block[:capacity], capacity
        if slots is None:
            slots = memory.aligned_zeros(4 * _slot_count(capacity)).view(np.uint32)
        self._slots = slots
        self._free = np.zeros(0, np.int32)
        self.rows_address = self.rows.ctypes.data
        addresses = self.rows_address, self._slots.ctypes.data
        state = np.array(PoolState(*addresses, len(self._slots) - 1, capacity, 1, 0, 0), np.int64)
        self._state, self.address = state.data, state.ctypes.data

    @classmethod
    def empty(cls, capacity: int, row_bytes: int, room: int = 0) -> "Pool":
        """With `room`, it can later grow to so many rows without moving."""
        rows = max(capacity, room)
        return cls(memory.aligned_zeros(rows * row_bytes).reshape(rows, row_bytes), capacity)

    @property
    def fresh(self) -> int:
        """No entry from this one on has been used."""
        return int(self._state[FIELDS.fresh])

    @property
    def spare(self) -> int:
        return self.capacity - self.fresh + int(self._state[FIELDS.free_count])

    def resized(self, capacity: int, marks: Marks, budget: int) -> "Pool":
        """A pool with the marked rows, and the others free. This one is not changed."""
        if capacity <= len(self._block):
            same = _slot_count(capacity) == len(self._slots)
            pool = Pool(self._block, capacity, self._slots if same else None)
        else:
            row_bytes = self.rows.shape[1]
            room = min(ROOM * capacity * row_bytes, int(ROOM_SHARE * budget))
            if room > memory.ALWAYS_GRANTED:  # the budget may be more than there is
                room = min(room, int(ROOM_SHARE * memory.available()))
            pool = Pool.empty(capacity, row_bytes, room // row_bytes)
            for first in range(0, self.fresh, ENTRIES_AT_A_TIME):
                part = slice(first, min(self.fresh, first + ENTRIES_AT_A_TIME))
                pool.rows[part] = self.rows[part]
        if pool._slots is not self._slots:
            # Touch fresh pages in order now, or the first slice of the sweep would wait for all.
            for first in range(0, len(pool._slots), ENTRIES_AT_A_TIME):
                pool._slots[first : first + ENTRIES_AT_A_TIME : 512] = 0
        starts = range(0, self.fresh, ENTRIES_AT_A_TIME)
        unmarked = (at + np.flatnonzero(~marks[at : at + ENTRIES_AT_A_TIME]) for at in starts)
        pool._free = np.concatenate([it.astype(np.int32) for it in unmarked])
        pool._state[FIELDS.fresh], pool._state[FIELDS.free_count] = self.fresh, len(pool._free)
        pool._state[FIELDS.free] = pool._free.ctypes.data
        return pool

    def take_over_from(self, old: "Pool") -> None:
        """Empty the hash table, if it is the one that `old` was using."""
        if self._slots is old._slots:
            self._slots[:] = 0
