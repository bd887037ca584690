"""Rules that add up a large, weighted neighbourhood: Larger than Life and HROT."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cellwright.rules.surroundings import States, Surroundings, aged
from cellwright.rules.tilings import SQUARES, TRIANGLES, Tiling
from cellwright.rules.transition import Transition

Spans = tuple[tuple[int, int], ...]  # ranges of sums, each with both ends included


def within(count: NDArray[np.integer], spans: Spans) -> NDArray[np.bool_]:
    found = np.zeros(count.shape, bool)
    for low, high in spans:
        found |= (low <= count) & (count <= high)
    return found


@dataclass(frozen=True)
class Ranged(Transition):
    """Cells decay as under `Totalistic`. The canonical `name` determines the other fields."""

    family = "Larger than Life or HROT rules"

    name: str
    # A square of odd side, indexed [y, x]. The middle entry weighs the cell itself.
    weights: NDArray[np.int64] = field(compare=False, repr=False)
    birth: Spans
    survival: Spans
    states: int = 2
    # What each state counts as, before it is weighted. If empty, state 1 counts 1 and others 0.
    state_values: tuple[int, ...] = ()
    tiling: Tiling = SQUARES  # for a triangle that is upside down, so are the weights

    def next_states(self, around: Surroundings) -> States:
        cells, values, reach = around.cells, around.valued(self.values), self.reach
        upright = (np.indices(cells.shape).sum(axis=0) + sum(around.anchor.origin) % 2) % 2 == 0
        total = np.zeros(cells.shape, np.int64)
        for (row, column), weight in np.ndenumerate(self.weights):
            factor = np.array(weight)
            if self.tiling == TRIANGLES:
                factor = np.where(upright, weight, self.weights[-1 - row, column])
            if factor.any():
                total += factor * values.at((row - reach, column - reach))
        fates = np.where(cells, within(total, self.survival), within(total, self.birth))
        return aged(cells, fates, self.states)

    @property
    def reach(self) -> int:
        return len(self.weights) // 2

    @property
    def values(self) -> tuple[int, ...]:
        return self.state_values or (0, 1, *[0] * (self.states - 2))

    @property
    def fills_the_void(self) -> bool:
        return self._includes(self.birth, self.values[0])

    @property
    def survives_the_crowd(self) -> bool:
        return self._includes(self.survival, self.values[1])

    def _includes(self, spans: Spans, value_of_all: int) -> bool:
        return bool(within(value_of_all * self.weights.sum(), spans))

    def __str__(self) -> str:
        return self.name
