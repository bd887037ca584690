"""One generation of an object a few cells wide.

At that size, starting an engine costs more than the work, and so do the many small array operations
of a family's own definition. Here each live cell adds to its neighbours' sums, which index a table.
"""

import functools
import itertools
import operator

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Point
from cellwright.cells.base import States
from cellwright.rules.families.lookup import ARRANGEMENTS, CENTRE, WEIGHTS
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import MOORE
from cellwright.rules.surroundings import aged
from cellwright.searching.searchable import Searchable

# What a live cell adds to the arrangement of the cell at each offset, which sees it the other way.
SEEN_AS = np.array([WEIGHTS[1 - y][1 - x] for y, x in MOORE.offsets], float)


def following(rule: Searchable, cells: States) -> States:
    """A generation later, and a cell larger on every side. The rule must not have B0."""
    sides = tuple(side + 2 for side in cells.shape)
    grown = np.zeros(sides, np.uint8)
    grown[(slice(1, -1),) * cells.ndim] = cells
    states = grown.ravel()
    # The margin keeps a flat offset from wrapping round to another row.
    alive = (states == 1).nonzero()[0]
    if isinstance(rule, Totalistic):
        reached = alive + _flat_offsets(rule.neighborhood.offsets, sides)
        sums = np.bincount(reached.ravel(), None, grown.size)
    else:
        reached = alive + _flat_offsets(MOORE.offsets, sides)
        sums = np.bincount(reached.ravel(), SEEN_AS.repeat(len(alive)), grown.size).astype(np.intp)
    return _outcomes(rule)[states, sums].reshape(sides)


@functools.lru_cache(maxsize=4096)
def _flat_offsets(offsets: tuple[Point, ...], sides: Point) -> NDArray[np.intp]:
    """As a column."""
    strides = list(itertools.accumulate((1, *sides[:0:-1]), operator.mul))[::-1]
    return np.array(offsets, np.intp) @ np.array(strides, np.intp)[:, None]


@functools.lru_cache(maxsize=1)
def _outcomes(rule: Searchable) -> States:
    """The next state, by state and by the neighbours' count or arrangement."""
    if isinstance(rule, Totalistic):
        counts = range(len(rule.neighborhood.offsets) + 1)
        born, survives = ([n in half for n in counts] for half in (rule.birth, rule.survival))
    else:
        born, survives = (
            [bool(rule.fates >> (n | centre) & 1) for n in range(ARRANGEMENTS)]
            for centre in (0, CENTRE)
        )
    states = np.arange(rule.states, dtype=np.uint8)[:, None]
    return aged(states, np.where(states, survives, born), rule.states)
