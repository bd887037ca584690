"""A world's nodes and leaves: growing their pools, collecting garbage, and trees in and out."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.errors import OutOfRoom
from cellwright.base.interrupts import Uninterrupted
from cellwright.cells.base import States
from cellwright.cells.quadtree.leaves import LeafFormat
from cellwright.cells.quadtree.tree import Nodes, Quadtree, centred_corner
from cellwright.compiler.native import targets
from cellwright.engines.unbounded.hashlife import collecting, pool
from cellwright.engines.unbounded.hashlife.kernel import kernel_for
from cellwright.engines.unbounded.hashlife.layout import (
    LEAST_NUMBER,
    NODE_BYTES,
    NODE_FIELDS,
    TOO_MANY,
)
from cellwright.engines.unbounded.hashlife.pool import Marks, Pool, pool_bytes

FIRST_ENTRIES = 5 * 2**10  # so that the hash table is 5/8 full when the pool is
MOST_ENTRIES = -LEAST_NUMBER
GROWTH = 4
# A collection must leave a pool at most this full, or the next would follow at once.
FULLEST = 0.6
MOST_COUNTED_LEVELS = 256  # `count` uses the thread's stack


class Heap:
    """Stays within `budget` bytes, unless the pattern itself needs more."""

    def __init__(self, format: LeafFormat, budget: int) -> None:
        self.format, self.budget, self.collections = format, budget, 0
        self.kernel = kernel_for(format, targets.host_target())
        self._row_bytes = NODE_BYTES, format.bytes
        pools = [Pool.empty(FIRST_ENTRIES, size) for size in self._row_bytes]
        self._adopt(pools, [])
        # The children of one node, and then its number.
        single = np.zeros(5, np.int32)
        self._single, self._single_address = single.data, single.ctypes.data

    def _adopt(self, pools: list[Pool], marks: list[Marks]) -> None:
        self.pools, self._nodes = pools, pools[0].rows.view(np.int32)
        self._words = self._nodes.reshape(-1).data  # far quicker than NumPy for a few numbers
        # Until the marked entries below this are swept, the pools can be read but not added to.
        self._unswept, self._marks = max(map(len, marks), default=0), marks

    @property
    def _capacities(self) -> list[int]:
        return [it.capacity for it in self.pools]

    @property
    def bytes(self) -> int:
        return self._bytes(self._capacities)

    def _bytes(self, capacities: Sequence[int]) -> int:
        return sum(map(pool_bytes, capacities, self._row_bytes))

    def has_room(self, nodes: int, leaves: int) -> bool:
        return not self._unswept and self.pools[0].spare >= nodes and self.pools[1].spare >= leaves

    def make_room(self, nodes: int, leaves: int, roots: Sequence[int]) -> None:
        """Afterwards that many can be added. Only what the roots reach is sure to remain."""
        while not self.has_room(nodes, leaves):
            self.work_for_room(nodes, leaves, roots)

    def work_for_room(self, nodes: int, leaves: int, roots: Sequence[int]) -> None:
        """One slice of `make_room`."""
        if self._unswept:
            self._sweep()
            return
        used, wanted = [it.capacity - it.spare for it in self.pools], (nodes, leaves)
        larger = self._enough(used, wanted, GROWTH)
        if self._bytes(larger) > self.budget:
            larger = self._enough(used, wanted, 1.5)
        if self._bytes(larger) <= self.budget and not self.collections:
            self._rebuild(larger, [np.ones(count, bool) for count in used])
            return
        self.collections += 1
        rows, leaf_count = self._nodes[: self.pools[0].fresh], self.pools[1].fresh
        # Results are worth keeping, if they leave room to work in.
        for results_too in (True, False):
            marks = collecting.marked(rows, leaf_count, roots, results_too)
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

    def _rebuild(self, capacities: list[int], marks: list[Marks]) -> None:
        if max(capacities) > MOST_ENTRIES:
            raise OutOfRoom("the pattern", "needs more than 2^31 HashLife nodes")
        if capacities != self._capacities:
            memory.require(self._bytes(capacities), "the pattern's HashLife tree")
        pools = [
            old.resized(capacity, kept, self.budget)
            for old, capacity, kept in zip(self.pools, capacities, marks, strict=True)
        ]
        with Uninterrupted():
            for new, old in zip(pools, self.pools, strict=True):
                new.take_over_from(old)
            self._adopt(pools, marks)

    def _sweep(self) -> None:
        """Put a slice's marked entries into the hash tables."""
        first = max(1, self._unswept - pool.ENTRIES_AT_A_TIME)
        kept = [
            (first + np.flatnonzero(it[first : self._unswept])).astype(np.int64, copy=False)
            for it in self._marks
        ]
        if self.collections:
            collecting.forget_unmarked_results(self._nodes, kept[0], self._marks)
        indexers = self.kernel.index_nodes, self.kernel.index_leaves
        with Uninterrupted():
            for index, each, entries in zip(indexers, self.pools, kept, strict=True):
                index(each.address, entries.ctypes.data, len(entries))
            self._unswept, self._marks = (first, self._marks) if first > 1 else (0, [])

    def children(self, node: int) -> list[int]:
        return self._words[NODE_FIELDS * node : NODE_FIELDS * node + 4].tolist()

    def children_of(self, nodes: NDArray[np.integer]) -> Nodes:
        """With two more axes."""
        return self._nodes[nodes, :4].reshape(*nodes.shape, 2, 2)

    def join(self, nw: int, ne: int, sw: int, se: int) -> int:
        """The node with these children. There must be room."""
        single, address = self._single, self._single_address
        single[0], single[1], single[2], single[3] = nw, ne, sw, se
        self.kernel.add_nodes(self.pools[0].address, address, 1, address + 16)
        return single[4]

    def add_nodes(self, children: Nodes) -> Nodes:
        """The node for each row of four children. There must be room."""
        return _added(self.kernel.add_nodes, self.pools[0], children.astype(np.int32, copy=False))

    def add_leaves(self, leaves: States) -> Nodes:
        return _added(self.kernel.add_leaves, self.pools[1], leaves)

    def leaves(self, numbers: Nodes) -> States:
        return self.pools[1].rows[-numbers]

    def population(self, root: int, level: int) -> int | None:
        """Unless it is huge. Nodes keep their counts, so only new ones cost anything."""
        if level > MOST_COUNTED_LEVELS:
            return None
        count = self.kernel.count(*(it.rows_address for it in self.pools), root)
        return None if count == TOO_MANY else count

    def add_tree(self, tree: Quadtree) -> int:
        """The root of a tree that has this heap's leaves. There must be room."""
        numbers = self.add_leaves(tree.leaves)
        for table in tree.levels:
            numbers = self.add_nodes(numbers[table])
        return int(numbers[-1])

    def tree(self, root: int, level: int) -> Quadtree:
        """A copy of what a centred root reaches."""
        entries, levels = np.union1d(0, root), []
        for _ in range(level - self.format.level):
            entries, numbers = np.unique(np.abs(self.children_of(entries)), return_inverse=True)
            levels.append(numbers.reshape(-1, 2, 2).astype(np.int32))
        return Quadtree(self.format, self.leaves(-entries), levels[::-1], centred_corner(level))


def _added(add: Callable[..., int], to: Pool, squares: Nodes | States) -> Nodes:
    rows, numbers = np.ascontiguousarray(squares), np.empty(len(squares), np.int32)
    add(to.address, rows.ctypes.data, len(rows), numbers.ctypes.data)
    return numbers
