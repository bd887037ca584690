"""A 1D world's earlier generations, for its space-time diagram.

Keeping every row would slow each step a hundredfold. So only a few are kept, and the rest are run
again when a picture asks for them.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from cellwright.base.box import Box
from cellwright.cells.base import Cells, States, require_array
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense

MOST_ROWS, MOST_CELLS = 2**14, 2**28  # in a diagram
GENERATIONS_BETWEEN_STARTS = 2**12

Stretch = tuple[Box, States]
# From a start, the cells of each generation in a range.
Replay = Callable[[Content, range], Iterator[Stretch]]


class Past:
    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self._starts: list[Content] = []  # in order; each is good until the next
        self._rows: dict[int, Stretch] = {}  # by generation: those of the last diagram
        self._first = self._due = 0

    def copy(self) -> "Past":
        other = Past(self._replay)
        other._starts, other._first = list(self._starts), self._first
        return other

    def leads_to(self, content: Content) -> bool:
        return all((it.rule, it.grid) == (content.rule, content.grid) for it in self._starts)

    def note_edit(self) -> None:
        self._due = 0

    def before_step(self, generation: int, snapshot: Callable[[], Content]) -> None:
        if generation < self._due:
            return
        starts = [it for it in self._starts if it.generation < generation]
        self._first = self._first if starts else generation
        while len(starts) > 1 and starts[1].generation <= generation - MOST_ROWS:
            del starts[0]
        self._starts = [*starts, snapshot()]
        self._rows = {at: row for at, row in self._rows.items() if at < generation}
        self._due = generation + GENERATIONS_BETWEEN_STARTS

    def diagram(self, present: Content, rows: int | None) -> Cells:
        now, frame = present.generation, present.grid.frame(present.cells.bounds() or _NOTHING)
        most = max(1, min(rows or MOST_ROWS, MOST_ROWS, MOST_CELLS // max(1, frame.volume)))
        first = max(now + 1 - most, self._starts[0].generation) if self._starts else now
        if rows is None and self._starts and first > self._first:
            notice = f"the diagram shows only the last {now + 1 - first:,} generations"
            warnings.warn(notice, stacklevel=1)
        self._fill(range(first, now))
        stretches = [
            *map(self._rows.__getitem__, range(first, now)),
            (frame, present.cells.read(frame)),
        ]
        used = [box for box, _ in stretches if box.volume] or [frame]
        left, right = min(it.start[0] for it in used), max(it.stop[0] for it in used)
        whole = Box((first, left), (len(stretches), right - left))
        require_array(whole)
        states = np.zeros(whole.shape, np.uint8)
        for row, (box, stretch) in zip(states, stretches, strict=True):
            row[box.start[0] - left : box.stop[0] - left] = stretch
        return Dense(states).moved(whole.start)

    def _fill(self, wanted: range) -> None:
        self._rows = {at: row for at, row in self._rows.items() if at in wanted}
        stops = [it.generation for it in self._starts[1:]] + [wanted.stop]
        for start, stop in zip(self._starts, stops, strict=False):
            span = range(max(start.generation, wanted.start), min(stop, wanted.stop))
            if (gap := next((at for at in span if at not in self._rows), None)) is None:
                continue
            if gap - 1 in span:  # a window asks for a few more rows each time
                box, states = self._rows[gap - 1]
                start = replace(start, cells=Dense(states).moved(box.start), generation=gap - 1)
            span = range(gap, span.stop)
            self._rows.update(zip(span, self._replay(start, span), strict=True))


_NOTHING = Box.at_origin((0,))
