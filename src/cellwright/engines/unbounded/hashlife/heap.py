"""A world's nodes and leaves: growing their pools, collecting garbage, and trees in and out."""

from collections.abc import Sequence

import numpy as np

from cellwright.base import memory
from cellwright.base.errors import OutOfRoom
from cellwright.base.interrupts import Uninterrupted
from cellwright.cells.base import States
from cellwright.cells.quadtree.leaves import LeafFormat
from cellwright.cells.quadtree.tree import Nodes, Quadtree, centred_corner
from cellwright.engines.unbounded.hashlife import core
from cellwright.engines.unbounded.hashlife.core import FRESH, NODE_FIELDS, SPARE, Pools

FIRST_ENTRIES = 2**12
MOST_ENTRIES = 2**31 - 1
GROWTH = 4
# A collection must leave a pool at most this full, or the next would follow at once.
FULLEST = 0.6
# Copying and sweeping gigabytes takes seconds, so they pause after this many entries.
ENTRIES_AT_A_TIME = 2**18


def _aligned(rows: int, row_bytes: int) -> States:
    """Rows that do not straddle cache lines."""
    return memory.aligned_zeros(rows * row_bytes).reshape(rows, row_bytes)


class Heap:
    """Stays within `budget` bytes, unless the pattern itself needs more."""

    def __init__(self, format: LeafFormat, budget: int) -> None:
        self.format, self.budget, self.collections = format, budget, 0
        self.pools = self._allocate([FIRST_ENTRIES] * 2)
        # Until the entries below this are swept, the pools can be read but not added to.
        self._unswept, self._kept = 0, list[np.ndarray]()

    @property
    def _capacities(self) -> list[int]:
        return [len(self.pools.nodes), len(self.pools.leaves)]

    def _bytes(self, capacities: Sequence[int]) -> int:
        return capacities[0] * (4 * NODE_FIELDS + 8) + capacities[1] * (self.format.bytes + 12)

    def _allocate(self, capacities: Sequence[int]) -> Pools:
        def bookkeeping(capacity: int) -> tuple[Nodes, Nodes]:
            heads = np.zeros(1 << capacity.bit_length(), np.int32)
            return heads, np.array([1, 0, capacity - 1], np.int32)

        nodes, leaves = capacities
        return Pools(
            _aligned(nodes, 4 * NODE_FIELDS).view(np.int32),
            *bookkeeping(nodes),
            _aligned(leaves, self.format.bytes).view(np.uint64),
            np.zeros(leaves, np.int32),
            *bookkeeping(leaves),
        )

    def has_room(self, nodes: int, leaves: int) -> bool:
        spare = self.pools.node_counters[SPARE], self.pools.leaf_counters[SPARE]
        return bool(not self._unswept and spare[0] >= nodes and spare[1] >= leaves)

    def make_room(self, nodes: int, leaves: int, roots: Sequence[int], levels: int) -> None:
        """Afterwards that many can be added. Only what the roots reach is sure to remain."""
        while not self.has_room(nodes, leaves):
            self.work_for_room(nodes, leaves, roots, levels)

    def work_for_room(self, nodes: int, leaves: int, roots: Sequence[int], levels: int) -> None:
        """One slice of `make_room`."""
        if self._unswept:
            first = max(1, self._unswept - ENTRIES_AT_A_TIME)
            with Uninterrupted():
                core.sweep(self.pools, *self._kept, first, self._unswept)
                self._unswept, self._kept = (first, self._kept) if first > 1 else (0, [])
            return
        counters, wanted = (self.pools.node_counters, self.pools.leaf_counters), (nodes, leaves)
        used = [size - int(it[SPARE]) for size, it in zip(self._capacities, counters, strict=True)]
        larger = self._enough(used, wanted, GROWTH)
        if self._bytes(larger) > self.budget:
            larger = self._enough(used, wanted, 1.5)
        if self._bytes(larger) <= self.budget and not self.collections:
            self._rebuild(larger, [np.ones(size, bool) for size in self._capacities])
            return
        self.collections += 1
        # Results are worth keeping, if they leave room to work in.
        for results_too in (True, False):
            marks = self._marks(roots, levels, results_too)
            larger = self._enough([int(np.count_nonzero(it)) for it in marks], wanted, 1.5)
            if larger == self._capacities or self._bytes(larger) <= self.budget:
                break
        self._rebuild(larger, marks)

    def _enough(self, used: Sequence[int], wanted: Sequence[int], growth: float) -> list[int]:
        sizes = zip(self._capacities, used, wanted, strict=True)
        return [
            size
            if count + more <= FULLEST * size
            else int(max(size * growth, (count + more) / FULLEST))
            for size, count, more in sizes
        ]

    def _marks(self, roots: Sequence[int], levels: int, results_too: bool) -> list[np.ndarray]:
        marks = [np.zeros(size, bool) for size in self._capacities]
        marks[0][0] = True
        waiting = np.pad(np.array(roots, np.int32), (0, 5 * (levels + 2)))
        core.mark(self.pools.nodes, waiting, len(roots), results_too, *marks)
        return marks

    def _rebuild(self, capacities: list[int], marks: list[np.ndarray]) -> None:
        old = self.pools
        if max(capacities) > MOST_ENTRIES:
            raise OutOfRoom("the pattern", "needs more than 2^31 HashLife nodes")
        new = old
        if capacities != self._capacities:
            memory.require(self._bytes(capacities), "the pattern's HashLife tree")
            new = self._allocate(capacities)
            for source, target in ((old.nodes, new.nodes), (old.leaves, new.leaves)):
                for first in range(0, len(source), ENTRIES_AT_A_TIME):
                    part = source[first : first + ENTRIES_AT_A_TIME]
                    target[first : first + len(part)] = part
            # Touch fresh pages in order now, or the first slice of the sweep would wait for all.
            for heads in (new.node_heads, new.leaf_heads):
                for first in range(0, len(heads), ENTRIES_AT_A_TIME):
                    heads[first : first + ENTRIES_AT_A_TIME] = 0
        with Uninterrupted():
            for capacity, heads, counters, before in (
                (capacities[0], new.node_heads, new.node_counters, old.node_counters),
                (capacities[1], new.leaf_heads, new.leaf_counters, old.leaf_counters),
            ):
                counters[:] = before[FRESH], 0, capacity - before[FRESH]
                if new is old:
                    heads[:] = 0
            self.pools, self._kept = new, marks
            self._unswept = int(max(new.node_counters[FRESH], new.leaf_counters[FRESH]))

    def children(self, node: int) -> list[int]:
        found: list[int] = self.pools.nodes[node, :4].tolist()
        return found

    def join(self, children: Nodes | Sequence[Sequence[int]]) -> Nodes:
        """The node for each row of four children. There must be room."""
        rows = np.ascontiguousarray(children, np.int32).reshape(-1, 4)
        core.add_nodes(self.pools, rows, numbers := np.empty(len(rows), np.int32))
        return numbers

    def add_leaves(self, leaves: States) -> Nodes:
        words = np.array(leaves, order="C").view(np.uint64)
        core.add_leaves(self.pools, words, numbers := np.empty(len(words), np.int32))
        return numbers

    def leaves(self, numbers: Nodes) -> States:
        return self.pools.leaves[-numbers].view(np.uint8)

    def add_tree(self, tree: Quadtree) -> int:
        """The root of a tree that has this heap's leaves. There must be room."""
        numbers = self.add_leaves(tree.leaves)
        for table in tree.levels:
            numbers = self.join(numbers[table])
        return int(numbers[-1])

    def tree(self, root: int, level: int) -> Quadtree:
        """A copy of what a centred root reaches."""
        entries, levels = np.union1d(0, root), []
        for _ in range(level - self.format.level):
            entries, numbers = np.unique(np.abs(self.pools.nodes[entries, :4]), return_inverse=True)
            levels.append(numbers.reshape(-1, 2, 2).astype(np.int32))
        return Quadtree(self.format, self.leaves(-entries), levels[::-1], centred_corner(level))
