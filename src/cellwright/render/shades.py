"""Ages and trails as states, so that every view draws them with no shader of their own."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cellwright.rules.surroundings import States, Surroundings
from cellwright.rules.tilings import Tiling
from cellwright.rules.transition import Transition

OLDEST = 255  # the age that has the gradient's last colour
# Under 1, so the young get even more of the gradient than a logarithm gives. A growing shape's skin
# is only a few generations old.
YOUTH = 0.7
MOST_TRAIL_SHADES = 64


@dataclass(frozen=True)
class Shades(Transition):
    """The rule of cells that are only drawn: live cells' states or ages, and after them trails."""

    family = "shading"
    rule: Transition
    by_age: bool
    trails: int  # the generations for which a dead cell shows
    states: int = 256

    @property
    def trail_shades(self) -> int:
        room = MOST_TRAIL_SHADES if self.by_age else self.states - self.rule.states
        return min(self.trails, room)

    @property
    def first_trail(self) -> int:
        return self.states - self.trail_shades

    def of_ages(self) -> States:
        """The shade for each age. Half the gradient goes to those up to 7."""
        share = (np.log1p(np.arange(OLDEST + 1)) / np.log1p(OLDEST)) ** YOUTH
        return np.asarray(1 + (share * (self.first_trail - 2)).round(), np.uint8)

    def of_trails(self) -> States:
        """The shade for each number of generations that a trail has left."""
        left: NDArray[np.int_] = np.arange(1, self.trails + 1)
        faded = (self.trails - left) * self.trail_shades // max(1, self.trails)
        return np.array([0, *(self.first_trail + faded)], np.uint8)

    def next_states(self, around: Surroundings) -> States:
        return around.cells

    @property
    def ndim(self) -> int:
        return self.rule.ndim

    @property
    def tiling(self) -> Tiling:
        return self.rule.tiling

    @property
    def decays(self) -> bool:
        return False

    @property
    def fills_the_void(self) -> bool:
        return False

    @property
    def survives_the_crowd(self) -> bool:
        return True

    def __str__(self) -> str:
        return f"the shades of {self.rule}"
