"""Life-like and Generations rules on triangles, under LifeViewer's conventions."""

from dataclasses import dataclass

from cellwright.rules.families.ranged import Ranged
from cellwright.rules.tilings import TRIANGLES, Tiling


@dataclass(frozen=True)
class Triangular(Ranged):
    """It runs as HROT on triangles does, but its grids have even sides, and a file's first cell
    points down wherever the file puts it."""

    family = "triangular rules"

    tiling: Tiling = TRIANGLES

    @property
    def compiled_as(self) -> Ranged:
        return Ranged(
            self.name, self.weights, self.birth, self.survival, self.states, tiling=TRIANGLES
        )
