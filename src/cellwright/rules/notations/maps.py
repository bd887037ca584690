"""`MAP` rules: the fate of every arrangement of cells, a bit each, in base 64."""

import base64
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError
from cellwright.rules.families.lookup import ARRANGEMENTS, WEIGHTS, Lookup
from cellwright.rules.neighborhoods import HEXAGONAL, MOORE, VON_NEUMANN, Neighborhood
from cellwright.rules.notations import counts
from cellwright.rules.tilings import HEXAGONS, SQUARES

NEIGHBORHOODS = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}  # by the number of characters
# Golly's two-state engines read a hexagonal map with its top and bottom rows exchanged.
TWO_STATE_HEXAGONS = ((1, 0), (1, 1), (0, -1), (0, 0), (0, 1), (-1, -1), (-1, 0))

DIGIT = "[A-Za-z0-9+/]"
SPELLING = re.compile(
    f"({DIGIT}{{86}}|{DIGIT}{{22}}|{DIGIT}{{6}})(?:==)?(?:/[CGcg]?([0-9]{{1,3}}))?"
)


def parse(text: str) -> Lookup | None:
    text = "".join(text.split())
    if text[:3].upper() != "MAP":
        return None
    if not (found := SPELLING.fullmatch(text[3:])):
        raise CellwrightError(
            "MAP is followed by 86, 22 or 6 characters of base 64, and optionally /states"
        )
    neighborhood = NEIGHBORHOODS[len(found[1])]
    bits = np.unpackbits(np.frombuffer(base64.b64decode(f"{found[1]}=="), np.uint8))
    cells = _cells(neighborhood, generations=bool(found[2]))
    return rule(neighborhood, cells, bits.tolist(), counts.checked_states(int(found[2] or 2)))


def rule(
    neighborhood: Neighborhood, cells: Sequence[Point], fates: Sequence[int], states: int = 2
) -> Lookup:
    """The rule that gives `fates[i]` when the cells, high bit first, spell the number i."""
    by_arrangement = [fates[index] for index in _indices(cells)]
    tiling = HEXAGONS if neighborhood == HEXAGONAL else SQUARES
    rule = Lookup(
        "", sum(fate << number for number, fate in enumerate(by_arrangement)), states, tiling
    )
    name = spelling(rule, _cells(neighborhood, generations=states > 2))
    return replace(rule, name=name if states == 2 else f"{name}/{states}")


def spelling(rule: Lookup, cells: Sequence[Point]) -> str:
    bits = np.zeros(1 << len(cells), np.uint8)
    bits[_indices(cells)] = [rule.fates >> number & 1 for number in range(ARRANGEMENTS)]
    return "MAP" + base64.b64encode(np.packbits(bits).tobytes()).decode().rstrip("=")


def _cells(neighborhood: Neighborhood, generations: bool) -> Sequence[Point]:
    if neighborhood == HEXAGONAL and not generations:
        return TWO_STATE_HEXAGONS
    return sorted((*neighborhood.offsets, (0, 0)))


def _indices(cells: Sequence[Point]) -> list[int]:
    """For each arrangement of all nine cells, the number that these cells spell."""
    indices = [0] * ARRANGEMENTS
    for y, x in cells:
        weight = WEIGHTS[y + 1][x + 1]
        indices = [2 * index + bool(number & weight) for number, index in enumerate(indices)]
    return indices
