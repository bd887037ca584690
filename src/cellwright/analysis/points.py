"""A two-state 2D world as a list of its live cells, a row (y, x) each."""

import numpy as np

from cellwright.analysis.stencil import Numbers
from cellwright.base.box import subtract
from cellwright.cells.base import States
from cellwright.cells.content import Content


def _inverted(content: Content) -> bool:
    """Whether the cells are true states on a live background. An unbounded world's never are."""
    return content.grid.bounded and content.rule_or_default().background(content.generation) == 1


def count_of(content: Content) -> int:
    population = content.cells.population()
    return content.grid.box.volume - population if _inverted(content) else population


def points_of(content: Content) -> Numbers:
    """The cells unlike the background. Along an unbounded axis, the first of them is at 0."""
    cells, grid = content.cells, content.grid
    pieces = cells.pieces()
    if _inverted(content):
        pieces = ((piece, cells.read(piece) ^ np.uint8(1)) for piece in grid.box.pieces())
    corner = (0, 0) if grid.bounded else grid.frame(cells.bounds() or cells.box).start
    found = [np.zeros((0, 2), np.int64)]
    for piece, states in pieces:
        places = np.divmod(np.flatnonzero(states != 0), piece.shape[1])
        found.append(np.stack(places, axis=1) + subtract(piece.start, corner))
    return np.concatenate(found)


def array_of(points: Numbers) -> States:
    """The smallest box that holds some points."""
    y, x = (values - values.min() for values in points.T)
    states = np.zeros((y.max() + 1, x.max() + 1), np.uint8)
    states[y, x] = 1
    return states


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
