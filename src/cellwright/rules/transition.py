"""What every rule family has in common."""

from abc import ABC, abstractmethod


class Transition(ABC):
    """How a cell's next state follows from its neighbourhood: a rule without a grid.

    Each family is a frozen dataclass, so equal rules share their compiled kernels.
    """

    states: int

    @property
    @abstractmethod
    def ndim(self) -> int: ...

    @property
    def reach(self) -> int:
        """How many cells an influence can travel in a generation."""
        return 1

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
    def decays(self) -> bool:
        """Whether the states from 2 up are the stages of dying."""
        return True

    @property
    def odd_states_live(self) -> bool:
        """Whether this is a History or Super rule, whose further states only mark cells."""
        return False

    @property
    def hexagonal(self) -> bool:
        """Whether cells are hexagons, each touching all of its Moore neighbours but NE and SW."""
        return False

    @property
    def adds_rows(self) -> bool:
        """Whether this is a Wolfram rule, which draws each generation below the one before."""
        return False

    @abstractmethod
    def __str__(self) -> str:
        """The canonical spelling."""
