"""Rules that depend only on how many neighbours are alive, in 2D and 3D."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cellwright.rules.neighborhoods import HEXAGONAL, MOORE, Neighborhood
from cellwright.rules.surroundings import States, Surroundings, aged
from cellwright.rules.tilings import HEXAGONS, SQUARES, Tiling
from cellwright.rules.transition import Transition


@dataclass(frozen=True)
class Totalistic(Transition):
    """A cell that fails to survive passes through states 2, 3, ... and then dies."""

    family = "Life-like and Generations rules"

    neighborhood: Neighborhood
    birth: frozenset[int]
    survival: frozenset[int]
    states: int = 2

    def next_states(self, around: Surroundings) -> States:
        cells, alive = around.cells, around.alive()
        count = np.asarray(sum(alive.at(offset) for offset in self.neighborhood.offsets))
        survives, born = (_marked(counts).take(count) for counts in (self.survival, self.birth))
        return aged(cells, np.where(cells, survives, born), self.states)

    @property
    def ndim(self) -> int:
        return self.neighborhood.ndim

    @property
    def fills_the_void(self) -> bool:
        return 0 in self.birth

    @property
    def survives_the_crowd(self) -> bool:
        return len(self.neighborhood.offsets) in self.survival

    @property
    def tiling(self) -> Tiling:
        return HEXAGONS if self.neighborhood == HEXAGONAL else SQUARES

    def __str__(self) -> str:
        letter = self.neighborhood.letter
        if self.ndim == 3:
            return f"{_ranges(self.survival)}/{_ranges(self.birth)}/{self.states}/{letter}"
        if self.states == 2:
            return f"B{_digits(self.birth)}/S{_digits(self.survival)}{letter}"
        return f"{_digits(self.survival)}/{_digits(self.birth)}/{self.states}{letter}"


LIFE = Totalistic(MOORE, frozenset({3}), frozenset({2, 3}))


@functools.lru_cache(maxsize=16)
def _marked(counts: frozenset[int]) -> NDArray[np.bool_]:
    return np.isin(np.arange(27), [*counts])


def _digits(counts: frozenset[int]) -> str:
    return "".join(map(str, sorted(counts)))


def _ranges(counts: frozenset[int]) -> str:
    firsts = sorted(count for count in counts if count - 1 not in counts)
    lasts = sorted(count for count in counts if count + 1 not in counts)
    spans = zip(firsts, lasts, strict=True)
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in spans)
