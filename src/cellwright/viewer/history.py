"""The past of a world, within a memory budget: keyframes to step back to, and changes to undo.

An earlier generation is the last keyframe before it, run forward. That is exact because every
change by hand is followed by a keyframe before the world moves on, so no replay crosses one.
"""

from collections import deque
from dataclasses import dataclass

from cellwright.cells.content import Content
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.tiled.store import Tiled
from cellwright.viewer.origin import Origin

BUDGET = 256 * 2**20
OVERHEAD = 1024  # the Python objects round a snapshot's cells


def weight(content: Content) -> int:
    """The bytes that a snapshot takes, or at most would."""
    if isinstance(content.cells, Quadtree | Tiled):
        return OVERHEAD + content.cells.bytes
    planes = (content.rule_or_default().states - 1).bit_length()
    return OVERHEAD + planes * content.cells.box.volume // 8


@dataclass
class Change:
    """The world as it was before the user changed it."""

    what: str
    before: Content
    origin: Origin
    on_timeline: bool = True  # whether the keyframes before it still lead to it


class History:
    def __init__(self, budget: int = BUDGET) -> None:
        self.budget = budget
        self.keyframes: deque[Content] = deque()  # by generation
        self.changes: deque[Change] = deque()
        self._keyframe_bytes = self._change_bytes = 0

    @property
    def size(self) -> int:
        return self._keyframe_bytes + self._change_bytes

    def has_room_for(self, content: Content) -> bool:
        """Keyframes and changes each have half of the budget, so neither crowds the other out."""
        return weight(content) <= self.budget // 2

    def add_keyframe(self, snapshot: Content) -> None:
        self.forget_from(snapshot.generation)
        self.keyframes.append(snapshot)
        self._keyframe_bytes += weight(snapshot)
        while self._keyframe_bytes > self.budget // 2:
            self._keyframe_bytes -= weight(self.keyframes.popleft())

    def reaches(self, generation: int) -> bool:
        return bool(self.keyframes) and self.keyframes[0].generation <= generation

    def keyframe_for(self, generation: int) -> Content:
        return next(it for it in reversed(self.keyframes) if it.generation <= generation)

    def forget_from(self, generation: int) -> None:
        """That generation and those after it may turn out differently now."""
        while self.keyframes and self.keyframes[-1].generation >= generation:
            self._keyframe_bytes -= weight(self.keyframes.pop())
        for change in self.changes:
            change.on_timeline &= change.before.generation <= generation

    def forget_timeline(self) -> None:
        self.keyframes.clear()
        self._keyframe_bytes = 0
        for change in self.changes:
            change.on_timeline = False

    def add_change(self, change: Change) -> None:
        self.changes.append(change)
        self._change_bytes += weight(change.before)
        while self._change_bytes > self.budget // 2:
            self._change_bytes -= weight(self.changes.popleft().before)

    def take_back_change(self) -> None:
        """The world has returned to how it was before the last change."""
        change = self.changes.pop()
        self._change_bytes -= weight(change.before)
        if change.on_timeline:
            self.forget_from(change.before.generation)
        else:
            self.forget_timeline()

    def forget_changes(self) -> None:
        self.changes.clear()
        self._change_bytes = 0
