"""Cyclic rules as MCell writes them: `R2/T5/C3/NM`, with `NN` for a diamond, and `/GH`."""

import re

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.cyclic import Cyclic
from cellwright.rules.notations import counts

LONGEST_RANGE = 100
SPELLING = re.compile("R([0-9]+)/T([0-9]+)/C([0-9]+)(?:/N([MN]))?(/GH)?")


def parse(text: str) -> Cyclic | None:
    if not (found := SPELLING.fullmatch("".join(text.split()).upper())):
        return None
    reach, threshold, states = map(int, found.group(1, 2, 3))
    if not 1 <= reach <= LONGEST_RANGE:
        raise CellwrightError(f"a cyclic rule has a range from 1 to {LONGEST_RANGE}")
    if threshold > (2 * reach + 1) ** 2:
        raise CellwrightError(f"its threshold is more than there are cells in range {reach}")
    return Cyclic(reach, threshold, counts.checked_states(states), found[4] == "N", bool(found[5]))
