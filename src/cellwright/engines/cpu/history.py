"""The `cpu` engine for History rules: the base rule's bit planes, and a few more for the marks."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import as_strided

from cellwright.base.anchor import Anchor
from cellwright.base.box import Box, Lattice
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.compiler.circuits.history import Plane, Traced
from cellwright.engines.base import Limits, Outlook
from cellwright.engines.cpu.engine import PlaneEngine
from cellwright.engines.cpu.transfer import Transfer
from cellwright.rules.families.marked import WALL, Marked
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import Neighborhood

# A state is the sum of these, for the planes in which its cell is set.
WEIGHTS = {Plane.OCCUPIED: 2, Plane.STARTING: 2, Plane.MARKED: 2, Plane.WALL: 4, Plane.ALIVE: 255}


class HistoryEngine(PlaneEngine):
    def __init__(self, rule: Traced, grid: Grid, limits: Limits, anchor: Anchor) -> None:
        super().__init__(rule, grid, limits, anchor, planes=len(Plane))
        self._traced = rule
        self.rule = self._marked = Marked(rule.base, "History")
        # Each plane is moved alone, as if it were both buffers of a two-state world.
        pairs = [as_strided(it, (2, len(it)), (0, 1)) for it in self._buffers[2:]]
        self._readers, self._writers = (
            [
                Transfer(self._layout, it, self._target, inward=way)
                for it in (self._buffers[:2], *pairs)
            ]
            for way in (False, True)
        )
        self._has_walls = self._walls_have_moved = False

    def sample(self, lattice: Lattice) -> States:
        states, bits = np.zeros(lattice.shape, np.uint8), np.empty(lattice.shape, np.uint8)
        for plane, weight in WEIGHTS.items():
            if plane is not Plane.WALL or self._has_walls:
                self._readers[plane].move(lattice, bits, self._current)
                states += np.multiply(bits, weight, out=bits)
        return states

    def read_into(self, box: Box, states: States) -> None:
        Cells.read_into(self, box, states)

    def state_counts(self, states: int) -> list[int]:
        return Cells.state_counts(self, states)

    def write(self, box: Box, states: States) -> None:
        states, lattice = np.ascontiguousarray(states), Lattice(box.start, box.shape)
        planes = states & 1 != 0, states != 0, states == 5, states - np.uint8(3) < 3, states == WALL
        self._walls_have_moved = self._has_walls = self._has_walls or bool(planes[Plane.WALL].any())
        if self._has_walls or planes[Plane.STARTING].any():
            self._recompile(rule=replace(self._traced, plain=False))
        for writer, bits in zip(self._writers, planes, strict=False):
            writer.move(lattice, bits.view(np.uint8), self._current)
        self._fill_ghosts(self._geometry, self._current, box.start[0], box.stop[0], 0)

    @property
    def line_form(self) -> object:
        return "states"  # a neighbour's lines do not tell which of ours are beside its walls

    @property
    def _in_use(self) -> list[int]:
        return [1 + Plane.OCCUPIED]

    def prepare(self, outlook: Outlook) -> int:
        if self._walls_have_moved:
            # One generation of this rule, from the walls, gives the cells that are beside one.
            some = frozenset(range(1, len(offsets := self._marked.neighbors) + 1))
            spreading = Totalistic(Neighborhood("", offsets), some, some)
            walls = PlaneEngine(spreading, self.grid, self.limits, self.anchor)
            walls._buffers[0] = self._buffers[1 + Plane.WALL]
            walls._fill_ghosts(walls._geometry, 0, 0, self.grid.shape[0], 0)
            walls.advance(1)
            self._buffers[1 + Plane.BESIDE_WALL] = walls._buffers[1]
            self._walls_have_moved = False
        return super().prepare(outlook)

    def advance_atomically(self, generations: int) -> int:
        return 0 if self._walls_have_moved else super().advance_atomically(generations)
