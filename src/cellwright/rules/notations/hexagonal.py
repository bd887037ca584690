"""Rules on hexagons: isotropic ones, `B2o3-m/S2-p4oH`, and those of three neighbours, `B1/S2HT`."""

import itertools
import re
from collections.abc import Callable

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.lookup import ARRANGEMENTS, CENTRE, WEIGHTS, Lookup
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import HEXAGONAL, Neighborhood
from cellwright.rules.notations import counts, halves
from cellwright.rules.tilings import HEXAGONS

RING = ((-1, 0), (0, 1), (1, 1), (1, 0), (0, -1), (-1, -1))  # N E SE S W NW
TRIPOD = Neighborhood("HT", RING[::2])
# One arrangement round the ring for each letter: ortho, meta and para, as in chemistry.
EXAMPLES = {
    2: {"o": "110000", "m": "101000", "p": "100100"},
    3: {"o": "111000", "m": "110100", "p": "101010"},
    4: {"o": "111100", "m": "111010", "p": "110110"},
}
LETTER_OF = {
    (way * 2)[turn : turn + len(RING)]: letter
    for examples in EXAMPLES.values()
    for letter, example in examples.items()
    for way, turn in itertools.product((example, example[::-1]), range(len(RING)))
}
HALF = "(?:[0-9](?:-?[OMP]+)?)*"

Letters = dict[int, set[str]]  # by count; no set is empty


def parse(text: str) -> Lookup | Totalistic | None:
    if (rule := halves.read(text, HALF, "HT?")) is None:
        return None
    return _on_tripod(rule) if rule.ending == TRIPOD.letter else _isotropic(rule)


def _isotropic(rule: halves.Halves) -> Lookup | Totalistic:
    birth, survival = _read(rule.birth), _read(rule.survival)
    rule = rule._replace(birth=_written(birth), survival=_written(survival))
    if not re.search("[a-z]", rule.birth + rule.survival):
        return Totalistic(HEXAGONAL, frozenset(birth), frozenset(survival), rule.states)

    def lives(alive: bool, ring: str) -> bool:
        return LETTER_OF.get(ring, "") in (survival if alive else birth).get(ring.count("1"), ())

    return _tabulated(rule, lives)


def _on_tripod(rule: halves.Halves) -> Lookup:
    if re.search("[A-Z]", rule.birth + rule.survival):
        raise CellwrightError("the letters o, m and p cannot be combined with HT")
    birth, survival = (counts.from_digits(half, TRIPOD) for half in (rule.birth, rule.survival))
    digits = ["".join(map(str, sorted(half))) for half in (birth, survival)]
    return _tabulated(
        rule._replace(birth=digits[0], survival=digits[1]),
        lambda alive, ring: ring[::2].count("1") in (survival if alive else birth),
    )


def _tabulated(rule: halves.Halves, lives: Callable[[bool, str], bool]) -> Lookup:
    fates = 0
    for number in range(ARRANGEMENTS):
        ring = "".join("1" if number & WEIGHTS[y + 1][x + 1] else "0" for y, x in RING)
        fates |= lives(bool(number & CENTRE), ring) << number
    return Lookup(str(rule), fates, rule.states, HEXAGONS)


def _letters(count: int) -> set[str]:
    return set(EXAMPLES.get(count, [""]))


def _read(half: str) -> Letters:
    chosen: Letters = {}
    for digit, minus, listed in re.findall("([0-9])(-?)([a-z]*)", half.lower()):
        count = counts.checked_count(int(digit), HEXAGONAL)
        if listed and count not in EXAMPLES:
            raise CellwrightError(f"on hexagons only 2, 3 and 4 take letters, not {count}")
        # `2-o2-m` could mean a union or an intersection.
        if listed and half.count(digit) > 1 and re.search(f"{digit}(?![A-Z])", half):
            raise CellwrightError(f"the count {count} comes twice; give all its letters at once")
        if letters := _letters(count) - set(listed) if minus else set(listed) or _letters(count):
            chosen.setdefault(count, set()).update(letters)
    return chosen


def _written(half: Letters) -> str:
    text = ""
    for count, letters in sorted(half.items()):
        others = "".join(_letters(count) - letters)
        text += str(count) + (
            "" if not others else f"-{others}" if len(others) == 1 else min(letters)
        )
    return text
