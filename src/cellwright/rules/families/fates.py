"""The older families as formulas, for the rules that are built on them."""

from collections.abc import Callable

import numpy as np

from cellwright.base.box import Point
from cellwright.rules.families.lookup import CENTRE, WEIGHTS, Lookup
from cellwright.rules.families.ranged import Ranged, Spans
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.formula import Formula, cell, first_of, is_odd, total, union
from cellwright.rules.neighborhoods import MOORE
from cellwright.rules.tilings import TRIANGLES

Alive = Callable[[Point], Formula]  # whether the cell at an offset counts as alive


def fate(rule: Totalistic | Lookup, alive: Alive) -> Formula:
    """Whether a dead cell would be born, or a live one survive."""
    if isinstance(rule, Totalistic):
        count = total(alive(offset).choose(1, 0) for offset in rule.neighborhood.offsets)
        fates = count.entry_in((n in rule.birth) + 2 * (n in rule.survival) for n in range(9))
        return fates.has(alive((0, 0)).choose(2, 1))
    index = union(alive(offset).choose(1 << bit, 0) for bit, offset in enumerate(MOORE.offsets))
    bits = np.arange(256)[:, None] >> np.arange(8) & 1
    arrangements = (bits @ [WEIGHTS[y + 1][x + 1] for y, x in MOORE.offsets]).tolist()
    born, survives = (
        (index >> 3).entry_in(
            np.packbits([rule.fates >> n + own & 1 for n in arrangements], bitorder="little")
        )
        for own in (0, CENTRE)
    )
    return alive((0, 0)).choose(survives, born).has((index & 7).entry_in(1 << n for n in range(8)))


def ranged_fate(rule: Ranged) -> Formula:
    def summed(weights: np.ndarray) -> Formula:
        terms = []
        for weight in np.unique(weights[weights != 0]).tolist():
            cells = [
                cell(tuple(at)) for at in (np.argwhere(weights == weight) - rule.reach).tolist()
            ]
            values = [it.entry_in(rule.values) for it in cells]
            at_once = 255 // max(1, *rule.values)  # so that a byte holds their sum
            for first in range(0, len(values), at_once):
                terms.append(total(values[first : first + at_once]).widened() * weight)
        return total(terms) if terms else cell().widened() * 0

    def within(spans: Spans) -> Formula:
        tests = [(count + -low).below(high - low + 1) for low, high in spans]
        return union([count.below(0), *tests])

    count = summed(rule.weights)
    if rule.tiling == TRIANGLES:
        count = (is_odd(0) ^ is_odd(1)).choose(summed(rule.weights[::-1]), count)
    dead = cell().equals(0)
    return dead & within(rule.birth) | ~dead & within(rule.survival)


def next_state(rule: Totalistic | Lookup | Ranged) -> Formula:
    lives = (
        ranged_fate(rule) if isinstance(rule, Ranged) else fate(rule, lambda at: cell(at).equals(1))
    )
    state = cell()
    gone = state.equals(0) | state.equals(rule.states - 1)
    return first_of((lives & state.below(2), 1), (gone, 0), otherwise=state + 1)
