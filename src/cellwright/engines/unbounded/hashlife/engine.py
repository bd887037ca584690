"""The root of a HashLife world, and how long its next jump should be."""

import time
from collections.abc import Iterator

from cellwright.base import memory
from cellwright.base.anchor import Anchor
from cellwright.base.box import Box, Lattice, negate
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.quadtree import editing
from cellwright.cells.quadtree.building import tree_of
from cellwright.cells.quadtree.leaves import ByteLeaves
from cellwright.cells.quadtree.tree import Quadtree, centred_corner
from cellwright.engines.base import Counts, Engine, Limits, Outlook
from cellwright.engines.unbounded.hashlife import refusal, writing
from cellwright.engines.unbounded.hashlife.heap import Heap
from cellwright.engines.unbounded.hashlife.jumps import Jumper
from cellwright.engines.unbounded.hashlife.leaf_step import leaf_format
from cellwright.rules.transition import Transition

SECONDS_AT_A_TIME = 0.1
# The default budget is this share of the memory that is free.
BUDGET_SHARE = 0.4
# Jumps lengthen, so that an interruption loses about as much as it keeps. Those quicker than the
# first time grow by the first factor. Those slower than the second stop growing, if that is free.
QUICK_SECONDS, SLOW_SECONDS, QUICK_GROWTH = 0.02, 3.0, 16
FIRST_JUMP = 64
# Only a regular pattern gets this far. Its jumps cost by their digits, so those double from here.
REGULAR_JUMP = 2**128
# A larger paste goes as a tree, in which equal squares cost once.
MOST_WRITTEN_CELLS = 2**16
# A table's own leaves are so small that NumPy would spend its time between them.
HANDY_BYTE_LEAVES = ByteLeaves(3)


class HashLifeEngine(Engine):
    name = "hashlife"

    def __init__(self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor) -> None:
        if reason := refusal(rule, grid):
            raise CellwrightError(reason)
        self.rule, self.grid, self.limits, self.anchor = rule, grid, limits, anchor
        self._generation = self._first_generation = anchor.generation
        self.heap = Heap(
            leaf_format(rule), limits.cache_bytes or int(BUDGET_SHARE * memory.available())
        )
        self._jumper, format = Jumper(rule, self.heap), self.heap.format
        self._handy_format = HANDY_BYTE_LEAVES if isinstance(format, ByteLeaves) else format
        self._set_root(0, self.heap.format.level + 3)
        self._longest, self._seconds, self._previous_seconds = FIRST_JUMP, 0.0, 0.0

    def _set_root(self, root: int, level: int) -> None:
        # In this order, an interruption cannot leave a tree or a jump that belongs to another root.
        self._tree: Quadtree | None = None
        self._jumper.generations = 0
        self._root, self._level = root, level

    @property
    def box(self) -> Box:  # type: ignore[override]
        return Box(centred_corner(self._level), (1 << self._level,) * 2)

    def load(self, cells: Cells) -> None:
        tree = tree_of(tree_of(cells, self._handy_format), self.heap.format)
        self._reserve(sum(map(len, tree.levels)), len(tree.leaves), self._root)
        self._set_root(self.heap.add_tree(tree), tree.level)

    def snapshot(self) -> Quadtree:
        if self._tree is None:
            self._tree = tree_of(self.heap.tree(self._root, self._level), self._handy_format)
        return self._tree

    def as_stored(self) -> Cells:
        return self.snapshot()

    def read_inside(self, box: Box) -> States:
        return self.snapshot().read_inside(box)

    def sample(self, lattice: Lattice) -> States:
        return self.snapshot().sample(lattice)

    def pieces(self) -> Iterator[tuple[Box, States]]:
        return self.snapshot().pieces()

    def population(self) -> int:
        count = self.heap.population(self._root, self._level)
        return self.snapshot().population() if count is None else count

    def state_counts(self, states: int) -> list[int]:
        return self.snapshot().state_counts(states)

    def top_state(self) -> int:
        return self.snapshot().top_state()

    def bounds(self) -> Box | None:
        return self.snapshot().bounds()

    def make_room(self, box: Box) -> None:
        while not self.box.contains(box):
            self._set_root(self._enlarged(self._root), self._level + 1)

    def _reserve(self, nodes: int, leaves: int, root: int) -> None:
        self._jumper.generations = 0  # a collection would pull its nodes from under it
        self.heap.make_room(nodes, leaves, [self._root, root])

    def _enlarged(self, root: int) -> int:
        self._reserve(5, 0, root)
        (nw, ne, sw, se), join = self.heap.children(root), self.heap.join
        return join(join(0, 0, 0, nw), join(0, 0, ne, 0), join(0, sw, 0, 0), join(se, 0, 0, 0))

    def paste_whole(self, cells: Cells, blank: Box | None) -> bool:
        if cells.box.union(blank).volume <= MOST_WRITTEN_CELLS:
            return False
        tree = self.snapshot() if blank is None else editing.cleared(self.snapshot(), blank)
        self.load(editing.overlaid(tree, cells))
        return True

    def write(self, box: Box, states: States) -> None:
        if box.volume:
            self._reserve(*writing.room_needed(self.heap, self._level, box), self._root)
            inner = box.moved(negate(self.box.start))
            root = writing.written(self.heap, self._root, self._level, inner, states)
            self._set_root(root, self._level)

    def prepare(self, outlook: Outlook) -> int:
        """Works on a jump for a moment. It returns 0 until that is finished."""
        # A cell has at most nine descendants, so the count that follows is sure to fit.
        if outlook.counting and self._level > 29 and 9 * self.population() >= 2**63:
            raise CellwrightError("the population is too large for a list of 64-bit counts")
        most = 1 if outlook.counting else outlook.generations
        if not 0 < self._jumper.generations <= most:
            self._begin(self._next_jump(most) if self._root else most)
        began = time.monotonic()
        while (result := self._jumper.work(self._root)) is None:
            if time.monotonic() > began + SECONDS_AT_A_TIME:
                break
        self._seconds += time.monotonic() - began
        if result is None:
            return 0
        self._result = result
        return self._jumper.generations

    def _next_jump(self, most: int) -> int:
        """Jumps end at multiples of their length, where moving things come back to old squares."""
        if most <= self._longest:
            return most
        return self._longest - (self._generation - self._first_generation) % self._longest

    def _begin(self, generations: int) -> None:
        root, level = self._root, self._level
        # Cells lie in the middle quarter and move an eighth at most, so the result holds them all.
        least = max(self.heap.format.level + 3, (generations - 1).bit_length() + 3)
        wanted = max(least, level + 2 - self._empty_rings(root, level + 2 - least))
        for _ in range(level - wanted):
            self._reserve(1, 0, root)
            quarters = map(self.heap.children, self.heap.children(root))
            root = self.heap.join(*(it[3 - index] for index, it in enumerate(quarters)))
        for _ in range(wanted - level):
            root = self._enlarged(root)
        self._jumper.begin(root, wanted, generations)
        self._result_level, self._seconds = wanted - 1, 0.0

    def _empty_rings(self, root: int, most: int) -> int:
        """How many times, up to `most`, the root's side can be halved without losing a cell."""
        quarters, children = self.heap.children(root), self.heap.children
        for rings in range(most):
            nw, ne, sw, se = map(children, quarters)
            quarters = [nw.pop(3), ne.pop(2), sw.pop(1), se.pop(0)]
            if any(nw + ne + sw + se):
                return rings
        return max(0, most)

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        self._set_root(self._result, self._result_level)
        self._generation += generations
        was_long = self._longest <= 2 * generations <= 2 * self._longest
        if was_long and self._longest >= REGULAR_JUMP:
            self._longest **= 2
        elif was_long:
            in_proportion = self._seconds > max(SLOW_SECONDS, 1.7 * self._previous_seconds)
            self._longest *= (
                QUICK_GROWTH if self._seconds < QUICK_SECONDS else 1 if in_proportion else 2
            )
            self._previous_seconds = self._previous_seconds if in_proportion else self._seconds
        if counts is not None:
            counts[0] = self.population()
