"""Rules that add up a large, weighted neighbourhood: Larger than Life and HROT."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cellwright.rules.transition import Transition

Spans = tuple[tuple[int, int], ...]  # ranges of sums, each with both ends included


@dataclass(frozen=True)
class Ranged(Transition):
    """Cells decay as under `Totalistic`. The canonical `name` determines the other fields."""

    name: str
    # A square of odd side, indexed [y, x]. The middle entry weighs the cell itself.
    weights: NDArray[np.int64] = field(compare=False, repr=False)
    birth: Spans
    survival: Spans
    states: int = 2
    # What each state counts as, before it is weighted. If empty, state 1 counts 1 and others 0.
    state_values: tuple[int, ...] = ()
    # Whether the weights are upside down for cells with an odd x + y. As in Golly, a bounded
    # grid counts from its corner.
    triangular: bool = False
    on_hexagons: bool = False

    @property
    def ndim(self) -> int:
        return 2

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

    @property
    def hexagonal(self) -> bool:
        return self.on_hexagons

    def _includes(self, spans: Spans, value_of_all: int) -> bool:
        total = value_of_all * int(self.weights.sum())
        return any(low <= total <= high for low, high in spans)

    def __str__(self) -> str:
        return self.name
