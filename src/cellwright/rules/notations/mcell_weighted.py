"""MCell's Weighted Life and Weighted Generations, whose neighbours each have a weight."""

import re

from cellwright.base.errors import CellwrightError
from cellwright.rules.neighborhoods import MOORE
from cellwright.rules.notations import counts, larger_than_life, mcell_sums
from cellwright.rules.notations.mcell_sums import MIDDLE, aged, fields, number
from cellwright.rules.transition import Transition

SQUARE = sorted((*MOORE.offsets, MIDDLE))
PLACES = dict(zip(("NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE"), SQUARE, strict=True))
LIFE_START = re.compile(r"\s*NW\s*[-+]?[0-9]+\s*,", re.IGNORECASE)
GENERATIONS_START = re.compile(r"\s*WeightedGen\s*,", re.IGNORECASE)
MOST_WEIGHTED_STATES = 16
# A weighted neighbourhood spells a position's weight in two digits, and a state's in one.
HEAVIEST, HEAVIEST_SPELT_STATE = 127, 15


def parse(text: str) -> Transition | None:
    if LIFE_START.match(text):
        return life(text)
    return generations(text) if GENERATIONS_START.match(text) else None


def life(text: str) -> Transition:
    """`NW1,NN2,NE1,WW2,ME0,EE2,SW1,SS2,SE1,HI0,RS3,RS4,RB4`."""
    given = fields(text, (*PLACES, "HI"), ("RS", "RB"))
    weights = {
        offset: number(given[key][0], key) if key in given else int(offset != MIDDLE)
        for key, offset in PLACES.items()
    }
    states = counts.checked_states(max(2, number(given.get("HI", ["0"])[0], "HI")))
    birth, survival = ({number(it, key) for it in given.get(key, ())} for key in ("RB", "RS"))
    birth.discard(0)  # as MCell does
    return mcell_sums.of_live_cells(
        "WeightedLife",
        states,
        weights,
        lambda own, total: max(total, 0) in (survival if own else birth),
    )


def generations(text: str) -> Transition:
    """`WeightedGen,C4,SW0;2;0;1,PW1;1;1;1;1;1;1;1,RS6;7,RB4`."""
    given = fields(text, ("WEIGHTEDGEN", "C", "SW", "PW", "RS", "RB"))
    states = number(given.get("C", ["2"])[0], "C", 2, MOST_WEIGHTED_STATES)
    values = _numbers(given, "SW", HEAVIEST)[:states]
    weights = _numbers(given, "PW", HEAVIEST) if "PW" in given else [1] * 8
    if len(values) < states:
        raise CellwrightError(f"SW takes a weight for each of {states} states, not {len(values)}")
    if len(weights) != 8:
        raise CellwrightError(f"PW takes a weight for each of 8 neighbours, not {len(weights)}")
    birth, survival = set(_numbers(given, "RB")), set(_numbers(given, "RS"))
    plain = min(*values, *weights) >= 0 and 0 < max(values) <= HEAVIEST_SPELT_STATE
    if plain and any(weights) and not values[0] and 0 not in birth:
        return _ranged(values, weights, birth, survival)
    pairs = zip(MOORE.offsets, weights, strict=True)
    return mcell_sums.table(
        "WeightedGenerations",
        states,
        {offset: [weight * value for value in values] for offset, weight in pairs},
        lambda own, total: aged(own, total in (survival if own else birth), states),
    )


def _numbers(given: dict[str, list[str]], key: str, most: int = 10**9) -> list[int]:
    return [number(it, key, -most, most) for it in given.get(key, [""])[0].split(";") if it]


def _ranged(
    values: list[int], weights: list[int], birth: set[int], survival: set[int]
) -> Transition:
    most = max(values) * sum(weights)
    born, kept = (
        ",".join(str(total) for total in sorted(totals) if 0 <= total <= most)
        for totals in (birth, survival)
    )
    digits = 1 if max(weights) < 8 else 2  # the top bit is a sign
    shape = "".join(f"{weight:0{digits}X}" for weight in (*weights[:4], 0, *weights[4:]))
    by_state = "".join(f"{value:X}" for value in values)
    rule = larger_than_life.parse(f"R1,C{len(values)},S{kept},B{born},NW{shape},{by_state}")
    assert rule is not None
    return rule
