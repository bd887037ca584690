"""Which new finds are worth a line while a census runs."""

import time
from collections.abc import Iterator

from cellwright.analysis.names import name_of
from cellwright.rules.transition import Transition
from cellwright.searching.soups.kinds import kind_of
from cellwright.searching.soups.totals import Totals

# What turns up before this soup is common.
RARE_FROM = 1000
# Some rules have a new oscillator in every few soups.
LINES_AT_ONCE, SECONDS_A_LINE = 10, 2.0
LONGEST_CODE = 60


class News:
    """Spaceships, oscillators, and a still life that is the largest so far."""

    def __init__(self, rule: Transition, totals: Totals) -> None:
        self._rule, self._totals = rule, totals
        kinds = map(kind_of, totals.counts)
        self._largest = max((it.number for it in kinds if it.noun == "still life"), default=0)
        self._began, self._lines = time.monotonic(), 0

    def lines(self, new_codes: list[str]) -> Iterator[str]:
        for soup, code in sorted((self._totals.samples[code][0], code) for code in new_codes):
            if (kind := kind_of(code)).noun == "still life":
                if kind.number <= self._largest:
                    continue
                self._largest = kind.number
            allowed = LINES_AT_ONCE + (time.monotonic() - self._began) / SECONDS_A_LINE
            allowed += LINES_AT_ONCE if kind.noun == "spaceship" else 0
            if soup >= RARE_FROM and self._lines < allowed:
                self._lines += 1
                name = name_of(code, self._rule)
                shown = code if len(code) <= LONGEST_CODE else f"{code[:LONGEST_CODE]}..."
                yield f"soup {soup:,}: new {kind}, {shown}" + (f" ({name})" if name else "")
