"""A world as a list of its cells that are not empty, a row of coordinates each."""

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


def points_of(content: Content) -> tuple[Numbers, States]:
    """The cells unlike the background, and their states. An unbounded axis begins at the first."""
    cells, grid = content.cells, content.grid
    pieces = cells.pieces()
    if _inverted(content):
        pieces = ((piece, cells.read(piece) ^ np.uint8(1)) for piece in grid.box.pieces())
    corner = (0,) * grid.ndim if grid.bounded else grid.frame(cells.bounds() or cells.box).start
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
