"""Block rules: each 2×2 block of cells is replaced as a whole, and the blocks then shift."""

from dataclasses import dataclass

from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.rules.families.formulated import Formulated
from cellwright.rules.formula import GENERATION, Formula, cell, is_odd, union
from cellwright.rules.tilings import BLOCKS, Tiling


@dataclass(frozen=True)
class Margolus(Formulated):
    """Blocks begin at even coordinates in even generations, and at odd ones in odd generations.

    A block's cells weigh 1 (NW), 2 (NE), 4 (SW) and 8 (SE), and block i becomes `blocks[i]`. These
    are true states; an infinite world shows them XOR a flashing background, as under B0. With more
    than two states, a cell in a higher one freezes its block.
    """

    family = "Margolus rules"

    blocks: tuple[int, ...]
    states: int = 2
    # Added to the blocks' coordinates, where a file's cells need it. The spelling leaves it out.
    shift: Point = (0, 0)

    def formula(self) -> Formula:
        lower, right = (is_odd(axis) ^ is_odd(GENERATION) for axis in (0, 1))
        lower, right = (
            ~it if by else it for it, by in zip((lower, right), self.shift, strict=True)
        )

        def member(row: int, column: int) -> Formula:
            above, below = (
                right.choose(cell((y, column - 1)), cell((y, column))) for y in (row - 1, row)
            )
            return lower.choose(above, below)

        members = [member(row, column) for row in (0, 1) for column in (0, 1)]
        block = union(it.equals(1).choose(1 << bit, 0) for bit, it in enumerate(members))
        own = lower.choose(right.choose(8, 4), right.choose(2, 1))
        replaced = block.entry_in(self.blocks).has(own).choose(1, 0)
        return replaced if self.states == 2 else union(members).below(2).choose(replaced, cell())

    @property
    def phases(self) -> int:
        return 2

    @property
    def tiling(self) -> Tiling:
        return BLOCKS

    @property
    def fills_the_void(self) -> bool:
        return self.blocks[0] != 0

    @property
    def background_period(self) -> int:
        ends = self.blocks[0], self.blocks[15]
        return {(15, 0): 2, (15, 15): 1}.get(ends, 0) if self.states == 2 else 0

    def check_grid(self, grid: Grid) -> None:
        if not (grid.walled or (grid.plain and not any(side % 2 for side in grid.shape))):
            raise CellwrightError(
                f"Margolus blocks need a plane, or a torus whose sides are even, not {grid}"
            )

    def __str__(self) -> str:
        return f"M{','.join(map(str, self.blocks))}" + f"/{self.states}" * (self.states > 2)
