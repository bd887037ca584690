"""The engine protocol: a store of cells that can also advance them."""

import os
from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.anchor import Anchor
from cellwright.base.box import Box
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.packed import Packed
from cellwright.rules.transition import Transition

Counts = NDArray[np.int64]


def usable_cores() -> frozenset[int]:
    if hasattr(os, "sched_getaffinity"):
        return frozenset(os.sched_getaffinity(0))
    return frozenset(range(os.cpu_count() or 1))


class Limits(NamedTuple):
    """How much of the machine an engine may use. None leaves it to the engine."""

    given_threads: int | None = None
    cache_bytes: int | None = None

    @property
    def threads(self) -> int:
        return self.given_threads or len(usable_cores())


class Outlook(NamedTuple):
    """What an engine is about to be asked for."""

    burst: int  # the generations that should take about as long as a user will wait for Ctrl-C
    generations: int  # all that remain of the present step
    counting: bool = False  # whether each one's population is wanted


class Engine(Cells):
    """Starts with every cell dead. A constructor that cannot do the job raises and says why."""

    def __init__(self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor) -> None:
        self.rule, self.grid, self.limits, self.anchor = rule, grid, limits, anchor
        self.box, self._generation = grid.box, anchor.generation

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    def generation(self) -> int:
        return self._generation

    def load(self, cells: Cells) -> None:
        """Fill a fresh engine."""
        for piece, states in cells.pieces():
            inside = piece.overlap(self.box)  # a store's empty margin may overhang
            if inside.volume and states.any():
                self.write(inside, states[inside.within(piece)])

    def make_room(self, box: Box) -> None:
        """On an unbounded grid, extend `self.box` to take in `box`."""
        assert self.box.contains(box)

    @abstractmethod
    def write(self, box: Box, states: States) -> None:
        """Replace the cells of a box that lies within `self.box`."""

    def paste_whole(self, cells: Cells, blank: Box | None) -> bool:
        """Clear `blank` and write the non-zero cells, if that beats going piece by piece."""
        return False

    def prepare(self, outlook: Outlook) -> int:
        """Get ready to advance, and return how many generations to ask for.

        This may take long and may be interrupted, so it must leave the cells as they are. An engine
        that does its work here may return 0, to be called again, or more than a burst.
        """
        return outlook.burst

    @abstractmethod
    def advance(self, generations: int, counts: Counts | None = None) -> None:
        """Run the prepared generations, or stop short; `generation` says how far it got.

        `counts`, all zero, receives the population after each. Signals are held back meanwhile.
        """

    def advance_atomically(self, generations: int) -> int:
        """If it is quick, advance in a way that no signal can leave half done, and say how far.

        Holding signals back costs more than a generation of a small world.
        """
        return 0

    def busy_cells(self) -> int | None:
        """How many cells the next generation will work on, if the engine skips the others."""
        return None

    def snapshot(self) -> Cells:
        """A copy that later generations leave alone."""
        return Packed.copy_of(self, self.box, self.rule.states)


Builder = Callable[[Transition, Grid, Limits, Anchor], Engine]
