"""MCell's games that list their outcomes: Vote for Life, Rules table, and the two binary ones."""

import re

from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError
from cellwright.rules.families.table import Table
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import MOORE, VON_NEUMANN
from cellwright.rules.notations import counts, mcell_sums
from cellwright.rules.notations.mcell_sums import MIDDLE, fields, number
from cellwright.rules.transition import Transition

CLOCKWISE: list[Point] = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
GENERAL_START = re.compile(r"\s*C[0-9]+\s*,\s*N[MN]\s*,\s*[SB][0-9]*[ab]", re.IGNORECASE)
RUN = re.compile("([0-9]{0,3})([AB])")
ROW_LENGTH = 10  # a next state for each count from 0 to 9


def parse(text: str) -> Transition | None:
    """The other games here are bare numbers, which only a file's `#GAME` tells apart."""
    return general_binary(text) if GENERAL_START.match(text) else None


def vote(text: str) -> Transition:
    """`46789`: the totals of a 3×3 square that make its middle alive."""
    if not re.fullmatch(r"[0-9,/\s]*", text):
        raise CellwrightError("it is a digit for each total that wins, as in 46789")
    totals = {int(digit) for digit in text if digit.isdigit()}
    if 0 in totals:
        weights = dict.fromkeys((*MOORE.offsets, MIDDLE), 1)
        return mcell_sums.of_live_cells("Vote", 2, weights, lambda _, total: total in totals)
    return Totalistic(MOORE, frozenset(totals - {9}), frozenset(total - 1 for total in totals))


def rules_table(text: str, least_states: int = 2) -> Table:
    """`1,0,1,…`: three settings, and then a row of next states for each state.

    Rows of zeros are left off the end, so the cells may have more states than the text shows.
    """
    items = "".join(text.split()).removesuffix(",").split(",")
    if len(items) < 3:
        raise CellwrightError("it is three settings and then next states, with commas between")
    neighborhood = (MOORE, VON_NEUMANN)[number(items[0], "the neighbourhood", 1, 2) - 1]
    counts_itself, odd_count = (number(item, "a switch", 0, 1) for item in items[1:3])
    entries = [0, *[number(item, "a next state", 0, 255) for item in items[3:]][1:]]
    rows = counts.checked_states(max(2, -(-len(entries) // ROW_LENGTH)))
    states = max(rows + (len(entries) > ROW_LENGTH), max(entries) + 1, least_states)
    states = min(states, counts.MOST_STATES)
    entries += [0] * (states * ROW_LENGTH - len(entries))
    values = [state % 2 if odd_count else int(state == 1) for state in range(states)]
    worth = dict.fromkeys((*neighborhood.offsets, *[MIDDLE] * counts_itself), values)
    return mcell_sums.table(
        "RulesTable", states, worth, lambda own, count: entries[own * ROW_LENGTH + count]
    )


def general_binary(text: str) -> Transition:
    """`C0,NN,S3babbabbabba3b,B7ab3aba3b`: a no or a yes for each set of live neighbours."""
    given = {key: value for key, (value,) in fields(text, ("C", "N", "S", "B")).items()}
    states = counts.checked_states(max(2, number(given.get("C", "0"), "C")))
    if (letter := given.get("N", "M")) not in ("M", "N"):
        raise CellwrightError(f"the neighbourhood is NM or NN, not N{letter[:20]}")
    offsets = CLOCKWISE if letter == "M" else CLOCKWISE[::2]
    fates = [_fates(given.get(key, ""), key, 2 ** len(offsets)) for key in "BS"]
    weights = {offset: 2**place for place, offset in enumerate(offsets)}
    return mcell_sums.of_live_cells(
        "GeneralBinary", states, weights, lambda own, total: fates[own][total] == "B"
    )


def _fates(runs: str, key: str, length: int) -> str:
    if RUN.sub("", runs):
        raise CellwrightError(f"{key} takes runs of a and b, as in {key}3ab12a")
    fates = "".join(letter * (int(count or 1) or 1) for count, letter in RUN.findall(runs))
    if "B" in fates[length:]:
        raise CellwrightError(f"{key} has {length} entries in this neighbourhood, not {len(fates)}")
    return fates.ljust(length, "A")


def neumann_binary(text: str) -> Table:
    """`3012…`: the states, and a next state for each number that middle, N, E, S and W spell."""
    digits = "".join(text.split())
    if not re.fullmatch("2[01]{,32}|3[012]{,243}", digits):
        raise CellwrightError("it is 2 and then 32 next states, or 3 and then 243, a digit each")
    states = int(digits[0])
    entries = digits[1:].ljust(states**5, "0")
    places = enumerate(reversed((MIDDLE, *CLOCKWISE[::2])))
    worth = {at: [state * states**place for state in range(states)] for place, at in places}
    return mcell_sums.table("NeumannBinary", states, worth, lambda _, total: int(entries[total]))
