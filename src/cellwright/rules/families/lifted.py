"""A 1D rule on the rows of a 2D grid, which is how kernels, files and pictures know it."""

from dataclasses import dataclass, replace

from cellwright.base.box import Point
from cellwright.rules.families.formulated import Formulated
from cellwright.rules.formula import ON_X_AXIS, Formula, cell
from cellwright.rules.tilings import Tiling
from cellwright.rules.transition import Color


@dataclass(frozen=True)
class Lifted(Formulated):
    """Each row runs `line` by itself.

    If it `scrolls`, only the row at y = 0 does, and every other copies the one below. So the rows
    above it show the space-time diagram.
    """

    family = "1D rules"

    line: Formulated
    scrolls: bool = False

    def formula(self) -> Formula:
        parts: list[Formula] = []
        for operation, kind, operands, data in self.line.steps:
            if operation == "cell":
                data = 0, *data
            elif operation == "is_odd" and data == 0:
                data = 1
            elif operation == "matches":
                data = tuple(((0, *first), length) for first, length in data[0]), data[1]
            parts.append(Formula(operation, kind, tuple(parts[it] for it in operands), data))
        return ON_X_AXIS.choose(parts[-1], cell((1, 0))) if self.scrolls else parts[-1]

    def first_corner(self, shape: Point) -> Point:
        """Where a grid must lie for its last row to be the one that runs."""
        return 1 - shape[0], 0

    @property
    def template(self) -> "Lifted":
        return replace(self, line=self.line.template)

    @property
    def settings(self) -> tuple[int, ...]:
        return self.line.settings

    @property
    def states(self) -> int:  # type: ignore[override]
        return self.line.states

    @property
    def reach(self) -> int:
        return self.line.reach

    @property
    def reaches(self) -> tuple[int, int]:
        return int(self.scrolls), self.reach

    @property
    def has_chance(self) -> bool:
        return self.line.has_chance

    @property
    def phases(self) -> int:
        return self.line.phases

    @property
    def tiling(self) -> Tiling:
        return self.line.tiling

    @property
    def fills_the_void(self) -> bool:
        return self.line.fills_the_void

    @property
    def background_period(self) -> int:
        return 0

    @property
    def colors(self) -> tuple[Color | None, ...]:
        return self.line.colors

    @property
    def needs_file(self) -> bool:
        return self.line.needs_file

    def __str__(self) -> str:
        return str(self.line)
