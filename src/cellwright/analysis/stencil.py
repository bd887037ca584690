"""A rule as a weighted sum of live neighbours, and the symmetries that it has."""

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cellwright.base.anchor import Anchor
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.families.ranged import Ranged, within
from cellwright.rules.families.table import Table
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import HEXAHEDRAL_3D
from cellwright.rules.surroundings import Surroundings
from cellwright.rules.transition import Transition

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

TRANSPOSITION = np.array([[0, 1], [1, 0]])
DIGITS = np.array([64, 8, 1])  # they turn a short offset in space into one number


@dataclass(frozen=True)
class Stencil:
    """A cell's total is the sum of the weights of the offsets at which it sees a live cell.

    The first offset is the cell itself, and only its weight is odd. Dying cells count as dead.
    """

    rule: Transition
    offsets: Numbers  # a row each, in NumPy's axis order
    weights: Numbers
    fate: Callable[[Numbers], Flags]

    def lives(self, totals: Numbers, generation: int) -> Flags:
        """Under B0, "live" means unlike the background, both now and in the next generation."""
        if self.rule.background(generation):
            totals = self.weights.sum() - totals
        return self.fate(totals) ^ bool(self.rule.background(generation + 1))


def refusal(rule: Transition) -> str:
    """Why the rule has no stencil, and its objects no apgcodes; or nothing."""
    form = rule.compiled_as
    if not isinstance(form, Totalistic | Lookup | Ranged | Table):
        return f"objects are not named under {form.family}"
    dying_cells_count = isinstance(form, Ranged) and len({form.values[0], *form.values[2:]}) > 1
    if rule.states > 2 and (dying_cells_count or not (rule.decays and form.decays)):
        return f"{rule} has {rule.states} states, and is not a Generations rule"
    if rule.tiling.period > 1:
        return f"{rule} is on {rule.tiling.name}, and an apgcode cannot say which way they point"
    if rule.fills_the_void and not rule.background_period:
        return f"{rule} {'is a table that ' * isinstance(form, Table)}fills empty space"
    return ""


@functools.lru_cache(64)
def stencil_of(rule: Transition) -> Stencil:
    form = rule.compiled_as
    if isinstance(form, Totalistic) and form.ndim == 3:
        return _counted(form)
    return _summed(form) if isinstance(form, Ranged) else _tabulated(form)


def _counted(rule: Totalistic) -> Stencil:
    offsets = np.array([(0,) * rule.ndim, *rule.neighborhood.offsets])
    weights = np.array([1] + [2] * (len(offsets) - 1))
    table = np.zeros((len(offsets), 2), bool)
    for alive, counts in enumerate((rule.birth, rule.survival)):
        table[:, alive] = [count in counts for count in range(len(offsets))]
    return Stencil(rule, offsets, weights, table.ravel().__getitem__)


def _summed(rule: Ranged) -> Stencil:
    places = np.argwhere(rule.weights)
    places = np.vstack([[rule.reach] * 2, places[(places != rule.reach).any(axis=1)]])
    weights = 2 * rule.weights[tuple(places.T)]
    weights[0] += 1
    dead, alive = rule.values[:2]
    least = dead * int(rule.weights.sum())

    def fate(totals: Numbers) -> Flags:
        count = least + (alive - dead) * (totals >> 1)
        survives, born = (within(count, spans) for spans in (rule.survival, rule.birth))
        return np.where(totals & 1, survives, born)

    return Stencil(rule, places - rule.reach, weights, fate)


def _tabulated(rule: Transition) -> Stencil:
    """With only the neighbours that make a difference."""
    whole, totals = whole_square(rule), np.arange(512)
    table = whole.fate(totals)
    used = [weight == 1 or (table != table[totals ^ weight]).any() for weight in whole.weights]
    return Stencil(rule, whole.offsets[used], whole.weights[used], whole.fate)


def whole_square(rule: Transition) -> Stencil:
    """Step all 512 arrangements of 3×3 cells. Each has a total of its own."""
    offsets = np.array(list(itertools.product((0, -1, 1), repeat=2)))
    weights, totals = 1 << np.arange(9), np.arange(512)
    cells = np.zeros((3, 3 * 512), np.uint8)
    for (y, x), weight in zip(offsets, weights, strict=True):
        cells[1 + y, 1 + x :: 3] = (totals & weight) != 0
    table = rule.next_states(Surroundings(np.pad(cells, 1), 1, Anchor(0, (0, 0))))[1, 1::3] == 1
    return Stencil(rule, offsets, weights, table.__getitem__)


@functools.lru_cache(64)
def symmetries(rule: Transition) -> Numbers:
    """Those rotations and reflections of the rule's tiling that make no difference to it.

    Each is a matrix that acts on a row of coordinates.
    """
    return np.array([matrix for matrix in moves_of(rule) if _respects(stencil_of(rule), matrix)])


def moves_of(rule: Transition) -> Numbers:
    """All the rotations and reflections of the rule's tiling."""
    return _moves_of_space(rule) if rule.ndim == 3 else _moves_of_the_plane(rule)


def _moves_of_the_plane(rule: Transition) -> Numbers:
    turns = [np.linalg.matrix_power(rule.tiling.turn, power) for power in range(rule.tiling.turns)]
    return np.array([*turns, *(matrix @ TRANSPOSITION for matrix in turns)])


def _moves_of_space(rule: Transition) -> Numbers:
    """The matrices that take the nearest neighbours to one another."""
    form, axes = rule.compiled_as, np.eye(3, dtype=np.int64)
    # Hexahedral cells are close-packed spheres, stored with a shear as hexagons are.
    sheared = isinstance(form, Totalistic) and form.neighborhood == HEXAHEDRAL_3D
    nearest = np.array(HEXAHEDRAL_3D.offsets) if sheared else np.vstack([axes, -axes])
    every = np.array(list(itertools.permutations(nearest.tolist(), 3)))
    images = np.sort(nearest @ every @ DIGITS)
    moves: Numbers = every[(images == np.sort(nearest @ DIGITS)).all(axis=1)]
    return moves


def _respects(stencil: Stencil, matrix: Numbers) -> bool:
    offsets, images = stencil.offsets, stencil.offsets @ matrix
    order, image_order = np.lexsort(offsets.T), np.lexsort(images.T)
    if not np.array_equal(offsets[order], images[image_order]):
        return False
    weights, image_weights = stencil.weights[order], stencil.weights[image_order]
    if isinstance(stencil.rule, Ranged) or stencil.rule.ndim == 3:
        return np.array_equal(weights, image_weights)
    subsets = np.arange(1 << len(weights))[:, None] >> np.arange(len(weights)) & 1
    return np.array_equal(stencil.fate(subsets @ weights), stencil.fate(subsets @ image_weights))
