"""The least and the greatest rule in which a pattern does what it does in its own.

The least has only the births and survivals that the pattern uses. The greatest lacks only those
that it relies on not to happen.
"""

import functools
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cellwright.analysis import stencil
from cellwright.analysis.codes import Phase
from cellwright.analysis.groups import Groups, grid_refusal
from cellwright.analysis.stencil import Flags, Numbers, Stencil
from cellwright.base.grid import Grid
from cellwright.rules.families.lookup import ARRANGEMENTS, WEIGHTS
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.notations import hensel, hexagonal
from cellwright.rules.parsing import parse_rule
from cellwright.rules.transition import Transition

# A stencil whose totals tell the arrangements apart; a name for each total, which is the same for
# those that a rule of the family must treat alike; and how to spell the rule with some of them.
Family = tuple[Stencil, list[str], Callable[[Flags], str]]


def rule_range(
    rule: Transition, grid: Grid, generation: int, phases: list[Phase]
) -> tuple[str, str] | tuple[None, None]:
    """Of the phases of one period, which start at that generation."""
    if grid_refusal(rule, grid) or (family := _family_of(rule)) is None:
        return None, None
    around, names, spell = family
    seen, crowd = np.zeros(len(names), bool), int(around.weights.sum())
    if rule.background_period and grid.boundary in ("infinite", "background"):
        seen[0] = True  # without B0, the cells would be read as lying on a dead background
    for age, (cells, states) in enumerate(phases, generation):
        labels = np.zeros(len(cells), np.int64)
        totals, present = Groups(around, grid, cells, age, states, labels).totals()
        void = not grid.bounded or len(totals) < grid.box.volume  # some place sees no cell
        totals = totals[present <= 1]  # a dying cell's future is the same in every rule
        totals = np.append(totals, 0) if void else totals
        seen[crowd - totals if rule.background(age) else totals] = True
    used, lives = np.isin(names, np.array(names)[seen]), around.fate(np.arange(len(names)))
    return spell(lives & used), spell(lives | ~used)


@functools.lru_cache(64)
def _family_of(rule: Transition) -> Family | None:
    if stencil.refusal(rule):
        return None
    if isinstance(form := rule.compiled_as, Totalistic) and form.ndim == 3:
        names = list(map(str, range(2 * len(form.neighborhood.offsets) + 2)))
        return stencil.stencil_of(rule), names, functools.partial(_by_counts, form)
    if rule.reach > 1 or rule.adds_rows:
        return None
    around = stencil.whole_square(rule)
    totals = np.arange(ARRANGEMENTS)
    alive = (totals[:, None] >> np.arange(1, len(around.offsets)) & 1).astype(bool)
    letter, moves = _hexagonal_letter if rule.hexagonal else _hensel_letter, stencil.moves_of(rule)
    names = ["BS"[it & 1] + letter(around.offsets[1:][alive[it]], moves) for it in totals]
    if len(set(zip(names, around.fate(totals).tolist(), strict=True))) > len(set(names)):
        return None  # it is not isotropic
    return around, names, functools.partial(_by_letters, rule, names)


def _hensel_letter(neighbors: Numbers, moves: Numbers) -> str:
    """With their count, as in `3a`."""
    count, images = len(neighbors), neighbors @ moves + 1
    numbers = np.array(WEIGHTS)[images[..., 0], images[..., 1]].sum(axis=1)
    numbers = numbers if count <= 4 else numbers ^ hensel.ALL_NEIGHBORS
    examples = hensel.EXAMPLES[min(count, 8 - count)]
    return f"{count}{next(letter for letter in examples if examples[letter] in numbers)}"


def _hexagonal_letter(neighbors: Numbers, _: Numbers) -> str:
    ring = "".join("01"[list(offset) in neighbors.tolist()] for offset in hexagonal.RING)
    return f"{ring.count('1')}{hexagonal.LETTER_OF.get(ring, '')}"


def _by_counts(rule: Totalistic, lives: Flags) -> str:
    birth, survival = (frozenset(np.flatnonzero(lives[alive::2]).tolist()) for alive in (0, 1))
    return str(replace(rule, birth=birth, survival=survival))


def _by_letters(rule: Transition, names: list[str], lives: Flags) -> str:
    chosen = sorted(set(np.array(names)[lives].tolist()))
    birth, survival = ("".join(it[1:] for it in chosen if it[0] == half) for half in "BS")
    return str(parse_rule(f"B{birth}/S{survival}/C{rule.states}{'H' * rule.hexagonal}")[0])
