"""What every rule family has in common."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from cellwright.base.grid import Grid
from cellwright.base.pickles import Stored
from cellwright.rules.surroundings import States, Surroundings
from cellwright.rules.tilings import HEXAGONS, SQUARES, TRIANGLES, Tiling

Color = tuple[int, int, int]


class Transition(Stored, ABC):
    """How a cell's next state follows from its neighbourhood: a rule without a grid.

    Each family is a frozen dataclass, so equal rules share their compiled kernels.
    """

    family: ClassVar[str]  # what a message calls such rules
    states: int

    @abstractmethod
    def next_states(self, around: Surroundings) -> States:
        """The rule's definition, in plain NumPy. The reference engine runs this."""

    @property
    def compiled_as(self) -> "Transition":
        """A rule that does the same, of a family that the compiler knows, if there is one."""
        return self

    @property
    def ndim(self) -> int:
        return 2

    @property
    def reach(self) -> int:
        """How many cells an influence can travel in a generation."""
        return 1

    @property
    def reaches(self) -> tuple[int, ...]:
        """The same for each axis."""
        return (self.reach,) * self.ndim

    @property
    @abstractmethod
    def fills_the_void(self) -> bool:
        """Whether a dead cell with no live neighbour is born (B0)."""

    @property
    def background_period(self) -> int:
        """How empty space behaves under a 2D B0 rule, which Golly's files leave out.

        It is 1 if the background is always alive, 2 if it is alive in odd generations, and 0 for
        every other rule.
        """
        if self.ndim != 2 or self.states != 2 or not self.fills_the_void:
            return 0
        return 1 if self.survives_the_crowd else 2

    def background(self, generation: int) -> int:
        """The state of empty space."""
        period = self.background_period
        return generation % 2 if period == 2 else period

    @property
    @abstractmethod
    def survives_the_crowd(self) -> bool:
        """Whether a live cell survives when all its neighbours are alive."""

    @property
    def phases(self) -> int:
        """2 if the step from an odd generation differs from that from an even one, and else 1."""
        return 1

    @property
    def has_chance(self) -> bool:
        """Whether the next state also depends on the world's seed."""
        return False

    @property
    def colors(self) -> tuple[Color | None, ...]:
        """By state, where the rule has its own."""
        return ()

    @property
    def decays(self) -> bool:
        """Whether the states from 2 up are the stages of dying."""
        return True

    @property
    def odd_states_live(self) -> bool:
        """Whether this is a History or Super rule, whose further states only mark cells."""
        return False

    @property
    def tiling(self) -> Tiling:
        return SQUARES

    @property
    def hexagonal(self) -> bool:
        return self.tiling == HEXAGONS

    @property
    def adds_rows(self) -> bool:
        """Whether this is a Wolfram rule, which draws each generation below the one before."""
        return False

    @property
    def needs_file(self) -> bool:
        """Whether its text is only a name, so that a rule file must travel with its cells."""
        return False

    def check_grid(self, grid: Grid) -> None:
        """Raise if the rule has no meaning there."""

    @abstractmethod
    def __str__(self) -> str:
        """The canonical spelling."""

    def __setstate__(self, fields: dict[str, Any]) -> None:
        if "on_hexagons" in fields:  # the first release had flags, and went by a rule's name
            tiling = HEXAGONS if fields.pop("on_hexagons") else SQUARES
            fields["tiling"] = TRIANGLES if fields.pop("triangular", False) else tiling
            if "fates" in fields:
                fields["adds_rows"] = fields["name"].startswith("W")
        vars(self).update(fields)
