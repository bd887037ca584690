"""The whole world as an engine: each question goes to every rank's slab."""

import itertools
from typing import Any

import numpy as np

from cellwright.base import ranks
from cellwright.base.anchor import Anchor
from cellwright.base.box import Box, Lattice
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.soup import Soup
from cellwright.engines.base import Builder, Counts, Engine, Limits, Outlook
from cellwright.engines.mpi.slab import Slab
from cellwright.rules.transition import Transition

_numbers = itertools.count()
# On the ranks that follow, by their world's number. They last as long as the command.
_followed: dict[int, Slab] = {}


def _start(number: int, *arguments: Any) -> Slab:
    _followed[number] = Slab(*arguments)
    return _followed[number]


def _call(number: int, method: str, *arguments: Any) -> Any:
    return getattr(_followed[number], method)(*arguments)


class MpiEngine(Engine):
    name = "mpi"

    def __init__(
        self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor, build: Builder
    ) -> None:
        super().__init__(rule, grid, limits, anchor)
        if not (grid.bounded and grid.plain):
            raise CellwrightError(f"mpi splits a bounded grid with wrap or dead edges, not {grid}")
        ranks.communicator()
        self._number = next(_numbers)
        ranks.together(_start, self._number, rule, grid, limits, anchor, build)

    def __del__(self) -> None:
        _followed.pop(getattr(self, "_number", -1), None)

    def _everywhere(self, method: str, *arguments: Any) -> Any:
        return ranks.together(_call, self._number, method, *arguments)

    def load(self, cells: Cells) -> None:
        if isinstance(cells, Soup):
            self._everywhere("sow", cells)
        else:
            super().load(cells)

    def write(self, box: Box, states: States) -> None:
        self._everywhere("write", box, states)

    def read_inside(self, box: Box) -> States:
        states = np.empty(box.shape, np.uint8)
        for piece in box.pieces():
            states[piece.within(box)] = self.sample(Lattice(piece.start, piece.shape))
        return states

    def sample(self, lattice: Lattice) -> States:
        return np.asarray(self._everywhere("sample", lattice, not ranks.is_leading()))

    def population(self) -> int:
        return int(self._everywhere("population"))

    def bounds(self) -> Box | None:
        found: Box | None = self._everywhere("bounds")
        return found

    def prepare(self, outlook: Outlook) -> int:
        return int(self._everywhere("prepare", outlook.burst))

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        found = self._everywhere("advance", generations, counts is not None)
        self._generation += generations
        if counts is not None:
            counts[:] = found
