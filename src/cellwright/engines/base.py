"""The engine protocol: a store of cells that can also advance them."""

import os
from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Box
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.packed import Packed
from cellwright.rules.transition import Transition

Counts = NDArray[np.int64]

Builder = Callable[[Transition, Grid, int, int], "Engine"]  # with a constructor's arguments


def usable_cores() -> frozenset[int]:
    if hasattr(os, "sched_getaffinity"):
        return frozenset(os.sched_getaffinity(0))
    return frozenset(range(os.cpu_count() or 1))


class Outlook(NamedTuple):
    generations: int  # that remain of the present step
    counting: bool  # whether each one's population is wanted


class Engine(Cells):
    """Starts with every cell dead. A constructor that cannot do the job raises and says why."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    def __init__(self, rule: Transition, grid: Grid, threads: int, parity: int) -> None:
        """`parity` is that of the first generation. Under B0, the background depends on it."""
        self.rule, self.grid, self.threads, self.parity = rule, grid, threads, parity
        self.box = grid.box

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

    @property
    def line_form(self) -> object:
        """Engines with equal forms can take one another's `lines`."""
        return "states"

    def lines(self, first: int, count: int) -> States:
        """Some whole rows, or slabs in 3D, in the engine's quickest form. Zeros are dead cells."""
        return self.read_inside(Box((first, *self.box.start[1:]), (count, *self.box.shape[1:])))

    def set_lines(self, first: int, lines: States) -> None:
        self.write(Box((first, *self.box.start[1:]), lines.shape), lines)

    def paste_whole(self, cells: Cells, blank: Box | None) -> bool:
        """Clear `blank` and write the non-zero cells, if that beats going piece by piece."""
        return False

    def limit_memory(self, budget: int) -> None:
        """Keep any cache within so many bytes."""

    def expect(self, outlook: Outlook) -> None:
        """Told before each `prepare`, for engines that plan ahead."""

    def prepare(self, generations: int) -> int:
        """Get ready to advance, and return how many of the generations can be done in one go.

        This may take long and may be interrupted, so it must leave the cells as they are. An engine
        that does its work here may return 0, to be called again, or as many as the outlook has.
        """
        return generations

    @abstractmethod
    def advance(self, generations: int, counts: Counts | None = None) -> None:
        """Run the prepared generations. `counts`, all zero, receives the population after each."""

    # Holding signals back costs more than a generation of a small world. So an engine may offer
    # `hop(n)`, for n up to `most_hop`: one native call that advances and adds n to `hopped`.
    hop: Callable[[int], object]
    most_hop = 0

    @property
    def hopped(self) -> int:
        return 0

    def snapshot(self) -> Cells:
        """A copy that later generations leave alone."""
        return Packed.copy_of(self, self.box, self.rule.states)
