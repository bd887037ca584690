"""Two rules that take turns."""

from dataclasses import dataclass

from cellwright.rules.families import fates
from cellwright.rules.families.formulated import Formulated
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.families.ranged import Ranged
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.formula import GENERATION, Formula, is_odd
from cellwright.rules.tilings import Tiling


@dataclass(frozen=True)
class Alternating(Formulated):
    """`first` makes the step from an even generation. Their states, range and tiling agree."""

    family = "alternating rules"

    first: Totalistic | Lookup | Ranged
    second: Totalistic | Lookup | Ranged

    def formula(self) -> Formula:
        return is_odd(GENERATION).choose(
            fates.next_state(self.second), fates.next_state(self.first)
        )

    def swapped(self) -> "Alternating":
        return Alternating(self.second, self.first)

    @property
    def states(self) -> int:  # type: ignore[override]
        return self.first.states

    @property
    def reach(self) -> int:
        return self.first.reach

    @property
    def phases(self) -> int:
        return 2

    @property
    def decays(self) -> bool:
        return True

    @property
    def tiling(self) -> Tiling:
        return self.first.tiling

    def __str__(self) -> str:
        return f"{self.first}|{self.second}"
