"""Life-like and Generations rules on triangles, under LifeViewer's conventions."""

from dataclasses import dataclass

from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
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

    def check_grid(self, grid: Grid) -> None:
        if not (grid.plain or grid.walled):
            raise CellwrightError(f"a triangular rule runs on a torus or a plane, not on {grid}")
        if any(side % 2 for side in grid.shape):
            raise CellwrightError(f"a triangular rule needs a grid with even sides, unlike {grid}")
