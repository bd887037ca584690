"""1D rules: `E30` or `Rule 30`, the general `E1234,K3,R1`, and the totalistic `T777,K3,R1`."""

import re

from cellwright.base.errors import CellwrightError, number_text
from cellwright.rules.families.wolfram_codes import WolframCode
from cellwright.rules.notations import counts

SPELLING = re.compile(r"(E|T|RULE-?)([0-9]+)((?:,?[KR]=?[0-9]{1,9}){0,2})")
LONGEST_RANGE, MOST_CASES = 100, 2**16


def parse(text: str) -> WolframCode | None:
    if not (found := SPELLING.fullmatch("".join(text.split()).upper())):
        return None
    given = dict(pairs := re.findall("([KR])=?([0-9]+)", found[3]))
    if len(given) < len(pairs):
        raise CellwrightError("K, the states, and R, the range, are each given once")
    states, reach = counts.checked_states(int(given.get("K", 2))), int(given.get("R", 1))
    if not 1 <= reach <= LONGEST_RANGE:
        raise CellwrightError(f"a 1D rule has a range from 1 to {LONGEST_RANGE}")
    return _checked(WolframCode(int(found[2]), states, reach, found[1] == "T"))


def elementary(number: int) -> WolframCode:
    return _checked(WolframCode(number))


def _checked(rule: WolframCode) -> WolframCode:
    if rule.cases > MOST_CASES:
        raise CellwrightError(
            f"it has more than {MOST_CASES:,} neighbourhoods; write it with cellwright.rule"
        )
    if rule.number >= (stop := rule.states**rule.cases):
        raise CellwrightError(
            f"with {rule.states} states and range {rule.range}, the number is from 0 to "
            f"{number_text(stop - 1)}"
        )
    return rule
