"""The two families that a search takes, and a rule of either as sets of Hensel's letters."""

from collections.abc import Iterable

from cellwright.compiler.circuits.isotropic import LETTERS
from cellwright.rules.families.lookup import CENTRE, Lookup
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import MOORE, Neighborhood
from cellwright.rules.notations import hensel

Searchable = Totalistic | Lookup  # the latter only if it is isotropic
Letters = frozenset[tuple[int, str]]  # each with its count; those of 0 and 8 are empty


def is_isotropic(rule: Lookup) -> bool:
    """Whether it is written with Hensel's letters, as `MAP` and Wolfram rules are not."""
    return rule == from_letters(*letters_of(rule), rule.states)


def neighborhood_of(rule: Searchable) -> Neighborhood:
    return rule.neighborhood if isinstance(rule, Totalistic) else MOORE


def birth_counts(rule: Searchable) -> frozenset[int]:
    """Those that give birth in at least one arrangement."""
    if isinstance(rule, Totalistic):
        return rule.birth
    return frozenset(count for count, _ in _living(rule, 0))


def every_letter(counts: Iterable[int]) -> Letters:
    wanted = set(counts)
    return frozenset(letter for letter in LETTERS if letter[0] in wanted)


def letters_of(rule: Searchable) -> tuple[Letters, Letters]:
    """Of birth and of survival. The neighbourhood must be Moore's."""
    if isinstance(rule, Totalistic):
        return every_letter(rule.birth), every_letter(rule.survival)
    return _living(rule, 0), _living(rule, CENTRE)


def from_letters(birth: Letters, survival: Letters, states: int) -> Searchable:
    """The rule is totalistic if each count has all its letters or none."""
    return hensel.rule(_written(birth), _written(survival), states)


def _living(rule: Lookup, centre: int) -> Letters:
    return frozenset(it for it, example in LETTERS.items() if rule.fates >> (example | centre) & 1)


def _written(letters: Letters) -> str:
    by_count: dict[int, str] = {}
    for count, letter in letters:
        by_count[count] = by_count.get(count, str(count)) + letter.upper()
    return "".join(by_count.values())
