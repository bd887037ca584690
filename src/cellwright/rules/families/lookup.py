"""Rules that list a cell's fate for each arrangement of the 3×3 cells round it."""

from dataclasses import dataclass

import numpy as np

from cellwright.rules.surroundings import States, Surroundings, aged
from cellwright.rules.tilings import SQUARES, Tiling
from cellwright.rules.transition import Transition

# What each cell adds to an arrangement's number when it is alive, from the top left.
WEIGHTS = ((256, 128, 64), (32, 16, 8), (4, 2, 1))
CENTRE, ARRANGEMENTS = 16, 512


@dataclass(frozen=True)
class Lookup(Transition):
    """Isotropic, `MAP` and Wolfram rules. Cells decay as under `Totalistic`."""

    family = "isotropic, MAP and Wolfram rules"

    name: str  # the canonical spelling
    fates: int  # bit n is set if arrangement n gives a live cell
    states: int = 2
    tiling: Tiling = SQUARES
    adds_rows: bool = False

    def next_states(self, around: Surroundings) -> States:
        alive, weights = around.alive(), np.ndenumerate(np.array(WEIGHTS, np.uint16))
        arrangement = sum(weight * alive.at((y - 1, x - 1)) for (y, x), weight in weights)
        living = [n for n in range(ARRANGEMENTS) if self.fates >> n & 1]
        return aged(around.cells, np.isin(arrangement, living), self.states)

    @property
    def fills_the_void(self) -> bool:
        return bool(self.fates & 1)

    @property
    def survives_the_crowd(self) -> bool:
        return bool(self.fates >> ARRANGEMENTS - 1)

    def __str__(self) -> str:
        return self.name
