"""Step many small patterns as one list of cells, each in a lane of its own.

A pattern's *shape* is the bytes of its marks, in reading order. A cell's *mark* is one number: its
place, counted from the pattern's first cell, and then its state. So a shift does not alter a shape.
"""

import numpy as np

from cellwright.analysis.groups import Groups
from cellwright.analysis.places import packed, unpacked
from cellwright.analysis.stencil import Flags, Numbers, Stencil
from cellwright.base.grid import Grid
from cellwright.cells.base import States

STATE_BITS = 8
# A lane is a range of places. It holds a pattern of this side, whose marks fit in 64 bits.
LANE_BITS, LONGEST_SIDE = 50, 2**12
MOST_LANES = 2**12


class Lanes:
    """The patterns that are left are numbered `members`, and begin at the rows in `firsts`.

    Each is moved back to the middle of its lane after a step. `travels` sums those moves.
    """

    def __init__(self, stencil: Stencil, marks: Numbers, sizes: Numbers) -> None:
        self.members = np.arange(len(sizes))
        self.travels = np.zeros(len(sizes), np.int64)
        places = (marks >> STATE_BITS) + (self.members << LANE_BITS).repeat(sizes)
        ndim = stencil.rule.ndim
        cells, states = unpacked(places, ndim), marks.astype(np.uint8)
        self.groups = Groups(stencil, Grid.infinite(ndim), cells, 0, states)
        self.marks, self.sizes, self.firsts = marks, sizes, sizes.cumsum() - sizes

    def step(self) -> None:
        groups, middles = self.groups, self.members << LANE_BITS
        groups.step()
        self.firsts = groups.places.searchsorted(middles - (1 << LANE_BITS - 1))
        self.sizes = sizes_from(self.firsts, len(groups.places))
        if not self.sizes.all():
            raise ValueError("a pattern that should repeat has died")
        leaders = groups.places[self.firsts]
        self.travels += leaders - middles
        places = groups.places - leaders.repeat(self.sizes)
        self.marks = places << STATE_BITS | groups.states
        groups.places = places + middles.repeat(self.sizes)

    def keep(self, chosen: Flags) -> None:
        rows = chosen.repeat(self.sizes)
        self.groups.keep(rows)
        self.members, self.travels = self.members[chosen], self.travels[chosen]
        self.marks, self.sizes = self.marks[rows], self.sizes[chosen]
        self.firsts = self.sizes.cumsum() - self.sizes


def sizes_from(firsts: Numbers, total: int) -> Numbers:
    sizes: Numbers = np.append(firsts[1:], total) - firsts
    return sizes


def marks_of(cells: Numbers, states: States) -> Numbers:
    """In the order given, and counted from the origin."""
    return packed(cells) << STATE_BITS | states


def from_first(marks: Numbers, firsts: Numbers, sizes: Numbers) -> Numbers:
    """Count each pattern's places from its first cell."""
    return marks - (marks[firsts] >> STATE_BITS << STATE_BITS).repeat(sizes)


def split(rows: Numbers, firsts: Numbers) -> list[bytes]:
    """The bytes of each pattern's rows."""
    data = rows.tobytes()
    starts = (firsts * (len(data) // len(rows))).tolist()
    return [data[start:stop] for start, stop in zip(starts, [*starts[1:], None], strict=True)]


def cells_of(shape: bytes, ndim: int) -> tuple[Numbers, States]:
    marks = np.frombuffer(shape, np.int64)
    return unpacked(marks >> STATE_BITS, ndim), marks.astype(np.uint8)


def shapes_of(images: Numbers, states: States) -> list[bytes]:
    """For cells that are indexed [image, cell, axis]."""
    marks = np.sort(marks_of(images, states))
    return [row.tobytes() for row in marks - (marks[:, :1] >> STATE_BITS << STATE_BITS)]
