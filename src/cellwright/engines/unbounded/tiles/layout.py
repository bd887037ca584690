"""What Python and the native loop share: a tile's record, and the state of a run.

A tile has two buffers, and generation g is in buffer g % 2. So a step overwrites the generation
before last, and can tell whether anything differs from it. If nothing round a tile does, its next
generation is already in place, and it sleeps. That covers still lifes, blinkers and B0 flashing.

Tile 0 is empty and never written. It stands in for every neighbour that does not exist.
"""

import itertools
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from cellwright.base import forks
from cellwright.base.box import Point
from cellwright.base.memory import CACHE_LINE
from cellwright.cells.tiled.formats import TileFormat

Entry = TypeVar("Entry")


class State(NamedTuple, Generic[Entry]):
    records: Entry  # the tiles' address
    used: Entry
    capacity: Entry
    slots: Entry  # a hash table of tiles by place
    slot_mask: Entry
    awake: Entry  # a list of tiles
    awake_count: Entry
    spare: Entry  # room for another such list
    uncounted: Entry  # a list of the tiles whose populations are out of date
    uncounted_count: Entry
    clock: Entry  # the generation, less some even number
    work: Entry  # the tiles stepped so far
    table: Entry  # the rule's own data
    edges: Entry  # see edges.py
    tickets: Entry  # for each thread, a cache line with the tiles that it has yet to claim
    threads: Entry
    session: Entry  # it changes when helper threads should leave
    give_way: Entry  # a function that lets another thread run
    counting: Entry
    even_population: Entry
    odd_population: Entry
    finished: Entry  # how many tiles of this generation


@dataclass(frozen=True)
class Layout:
    format: TileFormat
    # After the cells in each buffer, a kernel may note what has changed. All ones means anything.
    hint_bytes: int
    extents: Point  # in tiles, and 0 along an unbounded axis
    wraps: bool

    @forks.cached_property
    def directions(self) -> list[Point]:
        """To the tiles round a tile, and itself. A set of them is a bit for each."""
        return list(itertools.product((-1, 0, 1), repeat=len(self.extents)))

    @property
    def centre(self) -> int:
        return len(self.directions) // 2

    @property
    def everywhere(self) -> int:
        return (1 << len(self.directions)) - 1

    @property
    def buffer_bytes(self) -> int:
        return self.format.bytes + self.hint_bytes

    @property
    def first_tile(self) -> int:
        """On a bounded grid, some records before it are where edges.py puts a neighbourhood."""
        return 1 + len(self.directions) * any(self.extents)

    @forks.cached_property
    def record(self) -> np.dtype[Any]:
        header = [
            ("links", np.int32, len(self.directions)),  # the tiles round it
            ("wakes", np.int32),  # the directions in which its last step's changes can be seen
            ("awake", np.uint8),
            ("edited", np.uint8),  # then its next generation cannot be assumed for two steps
            ("uncounted", np.uint8),
            ("edge", np.uint8),  # which edges of the grid cut it, or lie just beyond it
            ("populations", np.int32, 2),
            ("place", np.int64, len(self.extents)),
        ]
        gap = -np.dtype(header).itemsize % CACHE_LINE
        return np.dtype(
            [*header, ("gap", np.uint8, gap), ("buffers", np.uint8, (2, self.buffer_bytes))]
        )

    def offset(self, field: str) -> int:
        assert self.record.fields is not None
        return self.record.fields[field][1]
