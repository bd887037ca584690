"""Soups of every state, for cyclic rules, under which two states would soon stand still."""

from dataclasses import dataclass, replace

import numpy as np

from cellwright.base.box import Box, Lattice
from cellwright.cells.base import Cells, States
from cellwright.cells.soup import Soup
from cellwright.rules.families.cyclic import Cyclic
from cellwright.rules.transition import Transition


def soup_states(rule: Transition) -> int:
    return rule.states if isinstance(rule, Cyclic) else 2


def soup_for(recipe: Soup, rule: Transition) -> Cells:
    return recipe if soup_states(rule) == 2 else MixedSoup(recipe, soup_states(rule))


def recipe_of(cells: Cells) -> Soup | None:
    """The box, density and seed that make these cells, if they are a soup."""
    recipe = cells.recipe if isinstance(cells, MixedSoup) else cells
    return recipe if isinstance(recipe, Soup) else None


@dataclass(frozen=True)
class MixedSoup(Cells):
    """Each non-zero state stands to 0 as the density does to the rest, so 0.5 makes all equal.

    A cell that is not 0 takes its state from the remainder of its hash.
    """

    recipe: Soup
    states: int

    @property
    def box(self) -> Box:  # type: ignore[override]
        return self.recipe.box

    @property
    def _occupied(self) -> Soup:
        weight = self.recipe.density * (self.states - 1)
        return replace(self.recipe, density=weight / (weight + (1 - self.recipe.density)))

    def read_inside(self, box: Box) -> States:
        return self.sample(Lattice(box.start, box.shape))

    def sample(self, lattice: Lattice) -> States:
        threshold, others = self._occupied.threshold, np.uint32(self.states - 1)
        return self.recipe.from_hashes(lattice, lambda it: (it % others + 1) * (it < threshold))

    def top_state(self) -> int:
        top = 0
        for _, states in self.pieces() if self.recipe.density else ():
            if (top := max(top, int(states.max()))) == self.states - 1:
                break  # however large the soup
        return top

    def bounds(self) -> Box | None:
        return self._occupied.bounds()
