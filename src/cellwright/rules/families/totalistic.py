"""Rules that depend only on how many neighbours are alive, in 2D and 3D."""

from dataclasses import dataclass

from cellwright.rules.neighborhoods import HEXAGONAL, MOORE, Neighborhood
from cellwright.rules.transition import Transition


@dataclass(frozen=True)
class Totalistic(Transition):
    """A cell that fails to survive passes through states 2, 3, ... and then dies."""

    neighborhood: Neighborhood
    birth: frozenset[int]
    survival: frozenset[int]
    states: int = 2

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
    def hexagonal(self) -> bool:
        return self.neighborhood == HEXAGONAL

    def __str__(self) -> str:
        letter = self.neighborhood.letter
        if self.ndim == 3:
            return f"{_ranges(self.survival)}/{_ranges(self.birth)}/{self.states}/{letter}"
        if self.states == 2:
            return f"B{_digits(self.birth)}/S{_digits(self.survival)}{letter}"
        return f"{_digits(self.survival)}/{_digits(self.birth)}/{self.states}{letter}"


LIFE = Totalistic(MOORE, frozenset({3}), frozenset({2, 3}))


def _digits(counts: frozenset[int]) -> str:
    return "".join(map(str, sorted(counts)))


def _ranges(counts: frozenset[int]) -> str:
    firsts = sorted(count for count in counts if count - 1 not in counts)
    lasts = sorted(count for count in counts if count + 1 not in counts)
    spans = zip(firsts, lasts, strict=True)
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in spans)
