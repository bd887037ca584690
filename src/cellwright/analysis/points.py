"""A world as a list of its cells that are not empty, a row of coordinates each."""

from dataclasses import dataclass

import numpy as np

from cellwright.analysis.places import packed, row_length, unpacked
from cellwright.analysis.stencil import Flags, Numbers
from cellwright.base.box import Point, subtract
from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.cells.runs import Batch, Runs


@dataclass(frozen=True)
class Points:
    """Cells as packed `places`, in rising order, with their `states`."""

    places: Numbers
    states: States
    ndim: int

    @classmethod
    def of(cls, cells: Numbers, states: States) -> "Points":
        order = (places := packed(cells)).argsort()
        return cls(places[order], states[order], cells.shape[1])

    @property
    def cells(self) -> Numbers:
        return unpacked(self.places, self.ndim)

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, chosen: Flags) -> "Points":
        return Points(self.places[chosen], self.states[chosen], self.ndim)

    def moved(self, shift: Numbers) -> "Points":
        return Points(self.places + packed(shift), self.states, self.ndim)

    def has(self, places: Numbers, states: States) -> Flags:
        """Which of these cells are here, in the same state."""
        if not len(self):
            return np.zeros(places.shape, bool)
        rows = self.places.searchsorted(places).clip(max=len(self) - 1)
        return np.asarray((self.places[rows] == places) & (self.states[rows] == states))

    def same_as(self, other: "Points") -> bool:
        alike = np.array_equal(self.places, other.places)
        return alike and np.array_equal(self.states, other.states)

    def stored(self) -> Runs:
        batch = Batch(tuple(self.cells.T), np.ones(len(self), np.int64), self.states)
        return Runs.gather(self.ndim, [batch])


def _inverted(content: Content) -> bool:
    """Whether the cells are true states on a live background. An unbounded world's never are."""
    return content.grid.bounded and content.rule_or_default().background(content.generation) == 1


def count_of(content: Content) -> int:
    population = content.cells.population()
    return content.grid.box.volume - population if _inverted(content) else population


def corner_of(content: Content) -> Point:
    """A bounded axis begins at the grid's edge, and an unbounded one at the first cell."""
    cells, grid = content.cells, content.grid
    return grid.box.start if grid.bounded else grid.frame(cells.bounds() or cells.box).start


def packable(content: Content, corner: Point) -> bool:
    """Whether the cells lie near enough to a corner to be counted from it, with room to move."""
    cells, grid = content.cells, content.grid
    if (box := grid.box if grid.bounded else cells.bounds()) is None:
        return True
    ends = (*subtract(box.start, corner), *subtract(box.stop, corner))
    return max(map(abs, ends)) <= row_length(grid.ndim) // 4


def points_of(content: Content, corner: Point | None = None) -> tuple[Numbers, States]:
    """The cells unlike the background, and their states, by default from their own corner."""
    cells, grid = content.cells, content.grid
    pieces = cells.pieces()
    if _inverted(content):
        pieces = ((piece, cells.read(piece) ^ np.uint8(1)) for piece in grid.box.pieces())
    corner = corner or corner_of(content)
    found, found_states = [np.zeros((0, grid.ndim), np.int64)], [np.zeros(0, np.uint8)]
    for piece, states in pieces:
        places = np.unravel_index(np.flatnonzero(states != 0), piece.shape)
        found.append(np.stack(places, axis=1) + subtract(piece.start, corner))
        found_states.append(states[places])
    return np.concatenate(found), np.concatenate(found_states)


def array_of(points: Numbers, states: States) -> States:
    """The smallest box that holds some points."""
    points = points - points.min(axis=0)
    array = np.zeros(points.max(axis=0) + 1, np.uint8)
    array[tuple(points.T)] = states
    return array


def ring_starts(values: Numbers, labels: Numbers, side: int) -> Numbers:
    """Where each group of places on a ring begins: just after its widest gap.

    The groups are numbered from 0, and none is empty.
    """
    owners, places = np.divmod(np.unique(labels * side + values), side)
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    lasts = np.append(firsts[1:], len(owners)) - 1
    gaps = np.diff(places, prepend=0)
    gaps[firsts] = places[firsts] + side - places[lasts]
    starts: Numbers = places[np.lexsort([-gaps, owners])[firsts]]
    return starts
