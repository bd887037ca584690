"""Wolfram's elementary rules as Golly runs them: `W30` adds a row below in each generation."""

import re

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.lookup import ARRANGEMENTS, CENTRE, Lookup
from cellwright.rules.notations import counts

SPELLING = re.compile("W([0-9]+)(?:/[CG]?([0-9]+))?")


def parse(text: str) -> Lookup | None:
    if not (found := SPELLING.fullmatch(counts.squeezed(text))):
        return None
    number, states = int(found[1]), counts.checked_states(int(found[2] or 2))
    if number % 2 or number > 254:
        advice = f"; E{number} runs it as a 1D world" * (number < 256)
        raise CellwrightError(f"a Wolfram rule has an even number from 0 to 254{advice}")
    # The row above is the top three bits of an arrangement.
    alive = (cells for cells in range(ARRANGEMENTS) if cells & CENTRE or number >> (cells >> 6) & 1)
    name = f"W{number}" if states == 2 else f"W{number}/{states}"
    return Lookup(name, sum(1 << cells for cells in alive), states, adds_rows=True)
