"""Margolus rules: `M` or `MS,D`, and what each of the 16 blocks becomes."""

import re

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.margolus import Margolus
from cellwright.rules.notations import counts

SPELLING = re.compile("M(?:S,D)?([0-9]{1,9}(?:[,;][0-9]{1,9})+)[,;]?(?:/C?([0-9]+))?")


def parse(text: str) -> Margolus | None:
    if not (found := SPELLING.fullmatch("".join(text.split()).upper())):
        return None
    blocks = tuple(map(int, re.split("[,;]", found[1])))
    if len(blocks) != 16 or max(blocks) > 15:
        raise CellwrightError("a Margolus rule has 16 numbers, each from 0 to 15")
    return Margolus(blocks, counts.checked_states(int(found[2] or 2)))
