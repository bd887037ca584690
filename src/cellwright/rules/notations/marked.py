"""`History`, `Super` or `Investigator` after a two-state rule or its name."""

import re
from collections.abc import Callable
from typing import Any

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.alternating import Alternating
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.families.marked import Marked
from cellwright.rules.families.totalistic import LIFE, Totalistic
from cellwright.rules.transition import Transition

SPELLING = re.compile(r"(.+?)\s*(history|super|investigator)", re.IGNORECASE | re.DOTALL)
HEXAGONAL_MAP = re.compile("map[a-z0-9+/]{22}(==)?", re.IGNORECASE)


def parse(text: str, read: Callable[[str], Transition | None]) -> Transition | None:
    """`read` gives the rule that the part before the suffix names."""
    if not (found := SPELLING.fullmatch(text)):
        return None
    marking: Any = found[2].title()
    # Golly reads such a map here in the order that it uses when the states are given.
    base = read(f"{found[1]}/2" if HEXAGONAL_MAP.fullmatch(found[1]) else found[1])
    if base is None:
        return None
    parts = (base.first, base.second) if isinstance(base, Alternating) else (base,)
    plain = all(isinstance(it, Totalistic | Lookup) and not it.adds_rows for it in parts)
    if not plain or base.ndim != 2 or base.states != 2:
        raise CellwrightError(
            f"{marking} follows a two-state Life-like, isotropic or MAP rule, and {base} is not one"
        )
    if base.background_period == 2:
        raise CellwrightError(f"{marking} cannot follow a B0 rule whose background flashes")
    assert isinstance(base, Totalistic | Lookup | Alternating)
    # Files and checkpoints know this one as a table, so it stays one.
    return read("LifeHistory") if (base, marking) == (LIFE, "History") else Marked(base, marking)
