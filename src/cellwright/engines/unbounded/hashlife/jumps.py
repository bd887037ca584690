"""One jump through time, from its setting up to its result, in slices that can be paused."""

import itertools

import numpy as np

from cellwright.base import memory
from cellwright.compiler.native import targets
from cellwright.compiler.native.program import function_address
from cellwright.engines.unbounded.hashlife.heap import Heap
from cellwright.engines.unbounded.hashlife.layout import (
    CHILDREN_BYTES,
    FRAME_FIELDS,
    FULL,
    MOST_NEW_NODES,
    NONE,
    REST,
    UNKNOWN,
    UNOPENED,
    WORDS_A_NODE,
    Frame,
    JumpState,
)
from cellwright.engines.unbounded.hashlife.leaf_step import leaf_step, rule_table
from cellwright.rules.transition import Transition

TURNS_AT_A_TIME = 2**16
WIDEST_BATCH, MOST_BATCHED_NODES = 128, 2**15  # the second is for all levels together
MOST_TAGS = 2**12  # that are remembered
FIELDS, LEVEL = Frame(*range(FRAME_FIELDS)), JumpState._fields.index("level")


class Jumper:
    def __init__(self, rule: Transition, heap: Heap) -> None:
        self._heap, self._table = heap, rule_table(rule.compiled_as)
        self._leaf_step = leaf_step(rule.compiled_as, targets.host_target())
        square_bytes = max(MOST_NEW_NODES * CHILDREN_BYTES, heap.format.bytes)
        self._squares = memory.aligned_zeros(WIDEST_BATCH * square_bytes)
        self._results = np.zeros(WIDEST_BATCH, np.int32)
        self._tags, self._unused_tags = dict[int, int](), itertools.count(1)  # by rest
        self._planned = 0, 0  # the level and the generations that the frames are laid out for
        self.generations = 0  # of the jump under way, if there is one

    def begin(self, root: int, level: int, generations: int) -> None:
        """The jump must be shorter than a quarter of the root's side."""
        self.generations = 0
        if self._planned != (level, generations):
            self._planned = 0, 0
            self._plan(level, generations)
            self._planned = level, generations
        own, above = self._frames[-2].data, self._frames[-1].data
        own[FIELDS.kind], own[FIELDS.size], own[FRAME_FIELDS] = REST, 1, root
        own[FIELDS.stage], own[FIELDS.parts], own[FIELDS.asked] = UNOPENED, 0, 0
        above[FRAME_FIELDS + self._width] = UNKNOWN
        self._state[LEVEL], self.generations = len(self._frames) - 2, generations

    def _plan(self, level: int, generations: int) -> None:
        lowest = self._heap.format.level + 1
        levels = range(lowest, level + 1)
        self._width = max(1, min(WIDEST_BATCH, MOST_BATCHED_NODES // len(levels)))
        frames = np.zeros((len(levels) + 1, FRAME_FIELDS + WORDS_A_NODE * self._width), np.int32)
        if len(self._tags) > MOST_TAGS:
            self._tags = {}
        frames[:-1, FIELDS.tag] = [self._tag(generations % (1 << it - 2)) for it in levels]
        kinds = [FULL if generations >> it - 3 & 1 else NONE for it in levels]
        frames[:-1, FIELDS.first_kind] = kinds
        frames[-1, FIELDS.parts] = frames[-1, FIELDS.asked] = 1
        state = JumpState(
            level=0,
            top=len(levels),
            frames=frames.ctypes.data,
            width=self._width,
            leaf_step=function_address(self._leaf_step),
            rule_table=self._table.ctypes.data,
            leaf_rest=generations % (1 << lowest - 2),
            squares=self._squares.ctypes.data,
            results=self._results.ctypes.data,
        )
        words = np.array(state, np.int64)
        self._frames, self._state, self._address = frames, words.data, words.ctypes.data

    def _tag(self, rest: int) -> int:
        if not rest:
            return 0
        return self._tags.get(rest) or self._tags.setdefault(rest, next(self._unused_tags))

    def work(self, root: int) -> int | None:
        """Do a little more, and return the result once there is one. `root` is kept alive."""
        heap, needs = self._heap, (MOST_NEW_NODES * self._width, self._width)
        if not heap.has_room(*needs):
            heap.work_for_room(*needs, [root, *self._in_use()])
            return None
        nodes, leaves = heap.pools
        if heap.kernel.resume(nodes.address, leaves.address, self._address, TURNS_AT_A_TIME):
            return int(self._frames[-1, FRAME_FIELDS + self._width])
        return None

    def _in_use(self) -> list[int]:
        frames = self._frames[self._state[LEVEL] :]
        batches, parts = np.split(frames[:, FRAME_FIELDS:], [self._width], axis=1)
        return [
            number
            for numbers, field in ((batches, FIELDS.size), (parts, FIELDS.parts))
            for number in numbers[np.arange(numbers.shape[1]) < frames[:, field, None]].tolist()
        ]
