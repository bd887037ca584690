"""Alan Hensel's letters, which tell apart the arrangements of a number of neighbours: `2-a3ik`."""

import functools
import re

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.lookup import CENTRE, WEIGHTS, Lookup
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import MOORE
from cellwright.rules.notations import counts

LETTER = "[ACEIJKNQRTWYZ]"
HALF = rf"(?:[0-9](?:-?{LETTER}+)?)*"

# One arrangement for each letter, numbered as in `Lookup`. Those of 5 to 8 are the complements.
EXAMPLES: tuple[dict[str, int], ...] = (
    {"": 0},
    {"c": 1, "e": 2},
    {"a": 3, "c": 5, "e": 10, "i": 40, "k": 12, "n": 68},
    dict(zip("aceijknqry", (11, 69, 42, 7, 14, 98, 13, 70, 41, 97), strict=True)),
    dict(
        zip(
            "aceijknqrtwyz",
            (15, 325, 170, 45, 106, 99, 71, 102, 43, 105, 78, 101, 108),
            strict=True,
        )
    ),
)
ALL_NEIGHBORS = 511 - CENTRE

Letters = dict[int, set[str]]  # by count; no set is empty


def rule(birth_text: str, survival_text: str, states: int) -> Lookup | Totalistic:
    """The rule with these upper-case halves. It is `Totalistic` if no letter makes a difference."""
    birth, survival = _read(birth_text), _read(survival_text)
    halves = _written(birth), _written(survival)
    if not any(map(str.isalpha, "".join(halves))):
        return Totalistic(MOORE, frozenset(birth), frozenset(survival), states)
    name = "B{}/S{}".format(*halves) if states == 2 else f"{halves[1]}/{halves[0]}/{states}"
    return Lookup(name, _fates(birth) | _fates(survival) << CENTRE, states)


def _letters(count: int) -> set[str]:
    return set(EXAMPLES[min(count, 8 - count)])


def _read(half: str) -> Letters:
    chosen: Letters = {}
    for digit, minus, listed in re.findall("([0-9])(-?)([a-z]*)", half.lower()):
        count = counts.checked_count(int(digit), MOORE)
        every = _letters(count)
        if strangers := set(listed) - every:
            known = "".join(sorted(every))
            raise CellwrightError(
                f"there is no {count}{min(strangers)}; "
                + (f"the letters of {count} are {known}" if known else f"{count} takes no letters")
            )
        # Golly does not take the union of `22a` or `2-a2c`, and nobody would guess what it does.
        if listed and half.count(digit) > 1 and re.search(f"{digit}(?![A-Z])", half):
            raise CellwrightError(f"the count {count} comes twice; give all its letters at once")
        if letters := every - set(listed) if minus else set(listed) or every:
            chosen.setdefault(count, set()).update(letters)
    return chosen


def _written(half: Letters) -> str:
    text = ""
    for count, letters in sorted(half.items()):
        others = "".join(sorted(_letters(count) - letters))
        shortest = min("".join(sorted(letters)), f"-{others}", key=len)
        text += f"{count}{shortest if others else ''}"
    return text


def _fates(half: Letters) -> int:
    return sum(_arrangements(count, letter) for count in half for letter in half[count])


@functools.cache
def _arrangements(count: int, letter: str) -> int:
    """A bit for each rotation and reflection of the letter's example."""
    example = EXAMPLES[count][letter] if count <= 4 else EXAMPLES[8 - count][letter] ^ ALL_NEIGHBORS
    cells = [(y, x) for y in range(3) for x in range(3) if example & WEIGHTS[y][x]]
    bits = 0
    for _ in range(4):
        cells = [(x, 2 - y) for y, x in cells]
        bits |= 1 << sum(WEIGHTS[y][x] for y, x in cells)
        bits |= 1 << sum(WEIGHTS[x][y] for y, x in cells)
    return bits
