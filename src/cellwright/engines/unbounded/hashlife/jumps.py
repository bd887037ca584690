"""One jump through time, from its setting up to its result, in slices that can be paused."""

import ctypes

import numpy as np

from cellwright.compiler.native import targets
from cellwright.engines.unbounded.hashlife import core
from cellwright.engines.unbounded.hashlife.core import (
    FULL,
    NODE,
    NONE,
    PARTS,
    REST,
    STAGE,
    TURN_NEEDS,
)
from cellwright.engines.unbounded.hashlife.heap import Heap
from cellwright.engines.unbounded.hashlife.leaf_step import leaf_step, scratch_for
from cellwright.rules.transition import Transition

TURNS_AT_A_TIME = 2**16


class Jumper:
    def __init__(self, rule: Transition, heap: Heap) -> None:
        self._heap, self._scratch = heap, scratch_for(rule.compiled_as)
        self._leaf_step = leaf_step(rule.compiled_as, targets.host_target())
        # For each level, its latest rest and the tag that stands for it.
        self._rests: dict[int, tuple[int, int]] = {}
        self.generations = 0  # of the jump under way, if there is one

    def begin(self, root: int, level: int, generations: int) -> None:
        """The jump must be shorter than a quarter of the root's side."""
        lowest = self._heap.format.level + 1
        levels = range(lowest, level + 1)
        frames = np.zeros((len(levels) + 1, core.FRAME_FIELDS), np.int32)
        frames[-2, :PARTS] = root, REST, 0
        most = 1 << lowest - 2
        self._jump = core.Jump(
            frames,
            np.array([self._tag(it, generations % (1 << it - 2)) for it in levels], np.int32),
            np.array([FULL if generations >> it - 3 & 1 else NONE for it in levels], np.int32),
            np.array([0, most, generations % most], np.int32),
            ctypes.cast(self._leaf_step, ctypes.c_void_p).value or 0,  # type: ignore[arg-type]
            self._scratch.ctypes.data,
            np.empty(self._heap.format.bytes // 8, np.uint64),
        )
        self._level, self.generations = len(levels) - 1, generations

    def _tag(self, level: int, rest: int) -> int:
        latest, tag = self._rests.get(level, (0, 0))
        if rest and rest != latest:
            self._rests[level] = rest, (tag := tag + 1)
        return tag if rest else 0

    def work(self, root: int) -> int | None:
        """Do a little more, and return the result once there is one. `root` is kept alive."""
        frames, generations = self._jump.frames, self.generations
        if not self._heap.has_room(TURN_NEEDS, TURN_NEEDS):
            self._heap.work_for_room(TURN_NEEDS, TURN_NEEDS, [root, *self._in_use()], len(frames))
            return None
        self.generations = 0  # if an interruption loses the level, the jump must start again
        self._level = core.resume(self._heap.pools, self._jump, self._level, TURNS_AT_A_TIME)
        self.generations = generations
        return int(frames[-1, PARTS]) if self._level == len(frames) - 1 else None

    def _in_use(self) -> list[int]:
        """A frame's parts are stale until laid out, which happens within stages 0 and 9."""
        found = [int(self._jump.frames[-1, PARTS])]  # the result, once there is one
        for age, frame in enumerate(self._jump.frames[self._level : -1].tolist()):
            begun = frame[STAGE] + (age > 0)  # the frames above are in the middle of their stage
            found += [frame[NODE], *frame[PARTS:][: 0 if begun == 0 else 9 if begun <= 9 else 13]]
        return found
