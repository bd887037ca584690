"""The past of a world, within a memory budget: keyframes to step back to, and changes to undo.

An earlier generation is the last keyframe before it, run forward. That is exact because every
change by hand is followed by a keyframe before the world moves on, so no replay crosses one.
"""

from collections import deque
from dataclasses import dataclass

from cellwright.base.box import Box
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
    """The world as it was before the user changed it, or before they undid that."""

    what: str
    before: Content
    origin: Origin
    selection: Box | None
    has_unsaved_edits: bool
    on_timeline: bool = True  # whether the keyframes before it still lead to it


class History:
    def __init__(self, budget: int = BUDGET) -> None:
        self.budget = budget
        self.keyframes: deque[Content] = deque()  # by generation
        self.changes: deque[Change] = deque()
        self.undone: deque[Change] = deque()  # the last is the next to be redone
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
        for change in (*self.changes, *self.undone):
            change.on_timeline &= change.before.generation <= generation

    def forget_timeline(self) -> None:
        self.keyframes.clear()
        self._keyframe_bytes = 0
        for change in (*self.changes, *self.undone):
            change.on_timeline = False

    def add_change(self, change: Change | None) -> None:
        """`None` is one that was too large to keep."""
        self._forget(self.undone)
        self._push(self.changes, change)

    def swap(self, present: Change | None, *, redo: bool) -> None:
        """The world has become the last change, or the last undone one, in place of `present`."""
        source, target = (self.undone, self.changes) if redo else (self.changes, self.undone)
        change = source.pop()
        self._change_bytes -= weight(change.before)
        generation = change.before.generation
        # A later generation followed from a past that the keyframes are about to lose.
        is_level = present is not None and present.before.generation == generation
        if present is not None and not redo:
            present.on_timeline = is_level
        self._push(target, present)
        if change.on_timeline:
            self.forget_from(generation)
        else:
            self.forget_timeline()

    def _push(self, stack: deque[Change], change: Change | None) -> None:
        if change is None:
            self._forget(stack)  # going to an older one would skip this one
            return
        stack.append(change)
        self._change_bytes += weight(change.before)
        while self._change_bytes > self.budget // 2:
            # The oldest goes first, then the farthest to redo, but never the one just added.
            oldest = self.changes if len(self.changes) > (stack is self.changes) else self.undone
            self._change_bytes -= weight(oldest.popleft().before)

    def _forget(self, stack: deque[Change]) -> None:
        self._change_bytes -= sum(weight(it.before) for it in stack)
        stack.clear()
