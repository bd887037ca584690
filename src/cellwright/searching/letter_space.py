"""The isotropic rules round one rule: mutants that differ from it by single letters."""

from collections.abc import Callable
from dataclasses import dataclass

from cellwright.rules.neighborhoods import MOORE
from cellwright.searching.searchable import (
    Letters,
    Searchable,
    every_letter,
    from_letters,
    letters_of,
    neighborhood_of,
)
from cellwright.searching.space import Limits, Space, pick


@dataclass(frozen=True)
class LetterSpace(Space):
    """A required count has all its letters, and a barred one none. There must be an `around`."""

    @property
    def size(self) -> int:
        return len(self.states) << len(_free(self.birth) + _free(self.survival))

    def holds(self, rule: Searchable) -> bool:
        return neighborhood_of(rule) == MOORE and rule == self._confined(rule)

    def _confined(self, rule: Searchable) -> Searchable:
        birth, survival = letters_of(rule)
        return from_letters(
            _within(self.birth, birth),
            _within(self.survival, survival),
            self._nearest_states(rule.states),
        )

    def _changed(self, rule: Searchable, chance: Callable[[], float]) -> Searchable:
        """With one letter added or removed, or another number of states."""
        (birth, survival), states = letters_of(rule), rule.states
        births, survivals = _free(self.birth), _free(self.survival)
        weights = len(births), len(survivals), 2 * (len(self.states) > 1)
        if not any(weights):
            return rule
        part = pick(("birth", "survival", "states"), weights, chance)
        if part == "birth":
            birth ^= {births[int(chance() * len(births))]}
        elif part == "survival":
            survival ^= {survivals[int(chance() * len(survivals))]}
        else:
            states = self._other_states(states, chance)
        return from_letters(birth, survival, states)


def _free(limits: Limits) -> list[tuple[int, str]]:
    return sorted(every_letter(limits.free(MOORE)))


def _within(limits: Limits, letters: Letters) -> Letters:
    return (letters | every_letter(limits.required)) - every_letter(limits.barred)
