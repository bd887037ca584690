"""The rules that a search may draw, and how it draws them so that a fair share is alive."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import Neighborhood
from cellwright.searching.searchable import Searchable

Item = TypeVar("Item")
Counts = frozenset[int]

# With this many neighbours or fewer, every set of counts is worth trying.
FEW_NEIGHBORS = 8
# The lowest birth count decides most: with 26 neighbours, 1 to 3 explode and 15 or more die.
LOWEST_BIRTH_WEIGHTS = {
    4: (0, 2, 5, 1),
    6: (0, 3, 5, 2, 1),
    8: (0, 1, 4, 8, 2, 1),
    12: (0, 1, 3, 5, 4, 2, 1, 1),
    26: (0, 1, 1, 3, 7, 7, 5, 3, 2, 2, 1, 1, 1, 1, 1),
}
# A draw that repeats a rule is changed in one more place after so many others have.
REPEATS_PER_CHANGE = 8


@dataclass(frozen=True)
class Limits:
    """On the birth counts, or on the survival counts."""

    required: Counts = frozenset()
    barred: Counts = frozenset()

    def applied_to(self, counts: Counts) -> Counts:
        return (counts | self.required) - self.barred

    def free(self, neighborhood: Neighborhood) -> list[int]:
        return sorted(set(range(len(neighborhood.offsets) + 1)) - self.required - self.barred)


@dataclass(frozen=True)
class Space:
    """Every rule within these limits. With `around`, draws are mutants of that rule."""

    neighborhoods: tuple[Neighborhood, ...]
    states: tuple[int, ...]
    birth: Limits
    survival: Limits
    around: Searchable | None = None

    @property
    def size(self) -> int:
        free = (len(self.birth.free(it) + self.survival.free(it)) for it in self.neighborhoods)
        return len(self.states) * sum(2**count for count in free)

    def holds(self, rule: Searchable) -> bool:
        if not isinstance(rule, Totalistic):
            return False
        return rule.neighborhood in self.neighborhoods and rule == self._confined(rule)

    def sample(self, count: int, seed: int, listed: Iterable[Searchable] = ()) -> list[Searchable]:
        """Distinct rules, none of them listed. A larger count begins with the same ones."""
        seen = set(listed)
        if count > (room := self.size - sum(map(self.holds, seen))):
            raise CellwrightError(
                f"these limits leave only {room:,} rules to draw, fewer than the count, {count:,}"
            )
        # Only `random()` is promised to give the same numbers in every Python.
        chance, found = Random(seed).random, list[Searchable]()
        while len(found) < count:
            rule, repeats = self._draw(chance), 0
            while rule in seen:
                repeats += 1
                # In a space that is nearly used up, a random walk reaches what draws seldom do.
                walking = repeats > REPEATS_PER_CHANGE
                rule = self._changed(rule, chance) if walking else self._draw(chance)
            seen.add(rule)
            found.append(rule)
        return found

    def _draw(self, chance: Callable[[], float]) -> Searchable:
        if self.around is not None:
            rule = self._changed(self._confined(self.around), chance)
            while chance() < 0.5:
                rule = self._changed(rule, chance)
            return rule
        sizes = [len(it.offsets) for it in self.neighborhoods]
        neighborhood = pick(self.neighborhoods, sizes, chance)
        states = pick(self.states, [1 / (number - 1) for number in self.states], chance)
        most = len(neighborhood.offsets)
        weights = LOWEST_BIRTH_WEIGHTS[most]
        lowest = pick(range(len(weights)), weights, chance)
        birth = _run(lowest, most, chance) | _some_counts(lowest, most, chance)
        return self._confined(
            Totalistic(neighborhood, birth, _some_counts(0, most, chance), states)
        )

    def _confined(self, rule: Searchable) -> Searchable:
        assert isinstance(rule, Totalistic)
        return Totalistic(
            rule.neighborhood,
            self.birth.applied_to(rule.birth),
            self.survival.applied_to(rule.survival),
            self._nearest_states(rule.states),
        )

    def _nearest_states(self, states: int) -> int:
        return min(self.states, key=lambda number: abs(number - states))

    def _other_states(self, states: int, chance: Callable[[], float]) -> int:
        nearness = [(it != states) / max(1, abs(it - states)) for it in self.states]
        return pick(self.states, nearness, chance)

    def _changed(self, rule: Searchable, chance: Callable[[], float]) -> Searchable:
        """With one count added or removed, or another number of states or neighbourhood."""
        assert isinstance(rule, Totalistic)
        births, survivals = (it.free(rule.neighborhood) for it in (self.birth, self.survival))
        others = [it for it in self.neighborhoods if it != rule.neighborhood]
        weights = len(births), len(survivals), 2 * (len(self.states) > 1), len(others)
        if not any(weights):
            return rule
        part = pick(("birth", "survival", "states", "neighborhood"), weights, chance)
        if part == "birth":
            return replace(rule, birth=rule.birth ^ {births[int(chance() * len(births))]})
        if part == "survival":
            count = survivals[int(chance() * len(survivals))]
            return replace(rule, survival=rule.survival ^ {count})
        if part == "states":
            return replace(rule, states=self._other_states(rule.states, chance))
        other = others[int(chance() * len(others))]
        possible = frozenset(range(len(other.offsets) + 1))
        return Totalistic(other, rule.birth & possible, rule.survival & possible, rule.states)


def pick(items: Iterable[Item], weights: Iterable[float], chance: Callable[[], float]) -> Item:
    pairs = [(item, weight) for item, weight in zip(items, weights, strict=True) if weight]
    left = chance() * sum(weight for _, weight in pairs)
    for item, weight in pairs:
        if (left := left - weight) < 0:
            return item
    return pairs[-1][0]


def _some_counts(least: int, most: int, chance: Callable[[], float]) -> Counts:
    if most <= FEW_NEIGHBORS:
        share = 0.15 + 0.4 * chance()
        return frozenset(count for count in range(least, most + 1) if chance() < share)
    # Among many counts, scattered ones act as noise, and runs give a rule a character.
    firsts = [least + int(chance() ** 1.5 * (most + 1 - least)) for _ in range(int(chance() * 4))]
    return frozenset().union(*(_run(first, most, chance) for first in firsts))


def _run(first: int, most: int, chance: Callable[[], float]) -> Counts:
    """Mostly a few counts, and sometimes all from `first` up."""
    last = first
    if most > FEW_NEIGHBORS:
        last = most if chance() < 0.1 else first
        while last < most and chance() < 0.5:
            last += 1
    return frozenset(range(first, last + 1))
