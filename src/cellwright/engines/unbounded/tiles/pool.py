"""The memory of a tiled world. It never changes size: a world moves to another pool instead."""

import ctypes

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.errors import OutOfRoom
from cellwright.engines.unbounded.tiles.kernel import Kernel
from cellwright.engines.unbounded.tiles.layout import Layout, State

LEAST_SPARE_BYTES = 2**19
MOST_TILES = 2**30


class NativeState(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_int64) for name in State._fields)


class Pool:
    def __init__(self, layout: Layout, kernel: Kernel, state: NativeState, tiles: int) -> None:
        """With room for so many tiles and more. It takes a copy of `state`'s settings and clock."""
        size, first = layout.record.itemsize, layout.first_tile
        capacity = (
            first + tiles + max(tiles // 2, LEAST_SPARE_BYTES // size, len(layout.directions))
        )
        if capacity > MOST_TILES:
            raise OutOfRoom("the pattern", f"touches more than {MOST_TILES:,} tiles")
        memory.require(capacity * (size + 24), f"the pattern touches {tiles:,} tiles, and that")
        self.layout, self.kernel = layout, kernel
        self.records = memory.aligned_zeros(capacity * size).view(layout.record)
        self.records["awake"][0] = 1
        if first > 1:
            self.records["links"][1 + layout.centre] = np.arange(1, first)
        self._lists = np.zeros((3, capacity + 1), np.int32)
        self._slots = np.zeros(2 << capacity.bit_length(), np.int32)
        self.state = own = NativeState.from_buffer_copy(state)
        self.address = ctypes.addressof(own)
        own.records, own.used, own.capacity = self.records.ctypes.data, first, capacity
        own.slots, own.slot_mask = self._slots.ctypes.data, len(self._slots) - 1
        own.awake, own.spare, own.uncounted = (it.ctypes.data for it in self._lists)
        own.awake_count = own.uncounted_count = 0

    def counted(self) -> NDArray[np.void]:
        """The records so far, with their populations up to date."""
        self.kernel.recount(self.address)
        return self.records[: self.state.used]

    def needed(self) -> NDArray[np.intp]:
        """The tiles that are awake, or not empty. A tile that does not exist is as the rest are."""
        records, first = self.counted()[self.layout.first_tile :], self.layout.first_tile
        even, odd = records["populations"].T
        return np.flatnonzero(even | odd | records["awake"]) + first

    def renewed(self, more: int = 0, places: NDArray[np.int64] | None = None) -> "Pool":
        """A pool of the needed tiles, with room for more. `places` gives every tile a new one."""
        places = self.records["place"] if places is None else places
        old, first = self.needed(), self.layout.first_tile
        old = old[np.lexsort(places[old].T[::-1])]  # so that neighbours are near in memory
        pool = Pool(self.layout, self.kernel, self.state, len(old) + more)
        numbers = np.zeros(self.state.used, np.int32)
        numbers[old] = np.arange(first, first + len(old))
        new = pool.records[first : first + len(old)]
        whole = f"V{self.layout.record.itemsize}"  # copying field by field is many times slower
        np.take(self.records.view(whole), old, out=new.view(whole), mode="clip")
        new["links"], new["place"] = numbers[new["links"]], places[old]
        awake = np.flatnonzero(new["awake"]) + first
        pool._lists[0, : len(awake)] = awake
        pool.state.used, pool.state.awake_count = first + len(old), len(awake)
        self.kernel.index(pool.address)
        return pool

    def edited(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        """The tiles at `[tile, axis]`, made if need be and ready to be written. They must fit."""
        numbers = np.empty(len(places), np.int64)
        self.kernel.edit(self.address, places.ctypes.data, len(places), numbers.ctypes.data)
        self.records["buffers"][numbers, self.state.clock & 1, self.layout.format.bytes :] = 255
        return numbers
