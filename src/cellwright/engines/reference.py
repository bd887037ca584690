"""Runs each family's definition in NumPy as it stands. It shares nothing with the compiler."""

import time

import numpy as np

from cellwright.base import memory
from cellwright.base.anchor import Anchor
from cellwright.base.box import Box
from cellwright.base.grid import Grid
from cellwright.cells.base import States
from cellwright.engines.base import Counts, Engine, Limits, Outlook
from cellwright.rules.surroundings import Surroundings
from cellwright.rules.transition import Transition

BYTES_PER_CELL = 32  # the cells, and the temporary arrays of one generation
SECONDS_AT_A_TIME = 0.1


def surrounded(cells: States, grid: Grid, reach: int, background: int) -> States:
    """The cells, with what lies within `reach` of the grid's edges."""
    if grid.walled:
        return np.pad(cells, reach, constant_values=background * (grid.boundary == "background"))
    if grid.plain:
        return np.pad(cells, reach, "wrap")
    y, x = np.indices([side + 2 * reach for side in cells.shape]) - reach
    return cells[grid.joined(y, x)]


def next_generation(cells: States, rule: Transition, grid: Grid, anchor: Anchor) -> States:
    padded = surrounded(cells, grid, rule.reach, rule.background(anchor.generation))
    return rule.next_states(Surroundings(padded, rule.reach, anchor))


class ReferenceEngine(Engine):
    name = "reference"

    def __init__(self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor) -> None:
        super().__init__(rule, grid, limits, anchor)
        memory.require(BYTES_PER_CELL * self.box.volume, f"{grid}, on the reference engine,")
        self.cells = np.zeros(grid.shape, np.uint8)

    def read_inside(self, box: Box) -> States:
        return self.cells[box.within(self.box)].copy()

    def write(self, box: Box, states: States) -> None:
        self.cells[box.within(self.box)] = states

    def prepare(self, outlook: Outlook) -> int:
        # One generation may take seconds, so the work is done here, where Ctrl-C can end it.
        cells, counts, deadline = self.cells, list[int](), time.monotonic() + SECONDS_AT_A_TIME
        while len(counts) < outlook.burst and (not counts or time.monotonic() < deadline):
            anchor = self.anchor.at(self.generation + len(counts))
            cells = next_generation(cells, self.rule, self.grid, anchor)
            counts.append(int(np.count_nonzero(cells)))
        self._prepared = cells, counts
        return len(counts)

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        self.cells, populations = self._prepared
        self._generation += generations
        if counts is not None:
            counts[:] = populations
