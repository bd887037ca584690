"""The rules in plain NumPy, to be checked by eye. It shares nothing with the compiler."""

import time

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.box import Box, Point
from cellwright.base.grid import Grid
from cellwright.cells.base import States
from cellwright.engines.base import Counts, Engine
from cellwright.rules.families.lookup import ARRANGEMENTS, WEIGHTS, Lookup
from cellwright.rules.families.ranged import Ranged, Spans
from cellwright.rules.families.table import Tree
from cellwright.rules.families.totalistic import Totalistic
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


def at(padded: NDArray[np.uint8], offset: Point, reach: int = 1) -> States:
    """For every cell, its neighbour at an offset."""
    sides = zip(offset, padded.shape, strict=True)
    return padded[tuple(slice(reach + by, side - reach + by) for by, side in sides)]


def within(count: NDArray[np.integer], spans: Spans) -> NDArray[np.bool_]:
    found = np.zeros(count.shape, bool)
    for low, high in spans:
        found |= (low <= count) & (count <= high)
    return found


def fates(cells: States, padded: States, rule: Transition) -> NDArray[np.bool_]:
    """Where a dead cell would be born, or a live one survive."""
    alive = (padded == 1).view(np.uint8)
    if isinstance(rule, Totalistic):
        count = np.asarray(sum(at(alive, offset) for offset in rule.neighborhood.offsets))
        return np.where(cells, np.isin(count, [*rule.survival]), np.isin(count, [*rule.birth]))
    if isinstance(rule, Lookup):
        weights = np.ndenumerate(np.array(WEIGHTS, np.uint16))
        parts = (weight * at(alive, (y - 1, x - 1)) for (y, x), weight in weights)
        return np.isin(sum(parts), [n for n in range(ARRANGEMENTS) if rule.fates >> n & 1])
    assert isinstance(rule, Ranged)
    values, reach = np.array(rule.values, np.uint8)[padded], rule.reach
    odd = np.indices(cells.shape).sum(axis=0) % 2 == 1
    total = np.zeros(cells.shape, np.int64)
    for (row, column), weight in np.ndenumerate(rule.weights):
        upside_down = rule.weights[-1 - row, column]
        factor = np.where(odd, upside_down, weight) if rule.triangular else np.array(weight)
        if factor.any():
            total += factor * at(values, (row - reach, column - reach), reach)
    return np.where(cells, within(total, rule.survival), within(total, rule.birth))


def next_generation(cells: States, rule: Transition, grid: Grid, generation: int) -> States:
    padded = surrounded(cells, grid, rule.reach, rule.background(generation))
    if isinstance(rule, Tree):
        node = np.full(cells.shape, len(rule.nodes) - 1)
        for offset in rule.offsets:
            node = rule.nodes[node, at(padded, offset)]
        return node.astype(np.uint8)
    lives = (cells <= 1) & fates(cells, padded, rule)
    ages = (cells > 0) & (cells < rule.states - 1)
    return np.where(lives, 1, np.where(ages, cells + 1, 0)).astype(np.uint8)


class ReferenceEngine(Engine):
    name = "reference"

    def __init__(self, rule: Transition, grid: Grid, threads: int, parity: int) -> None:
        super().__init__(rule, grid, threads, parity)
        memory.require(BYTES_PER_CELL * self.box.volume, f"{grid}, on the reference engine,")
        self.cells = np.zeros(grid.shape, np.uint8)

    def read_inside(self, box: Box) -> States:
        return self.cells[box.within(self.box)].copy()

    def write(self, box: Box, states: States) -> None:
        self.cells[box.within(self.box)] = states

    def prepare(self, generations: int) -> int:
        # One generation may take seconds, so the work is done here, where Ctrl-C can end it.
        cells, counts, deadline = self.cells, list[int](), time.monotonic() + SECONDS_AT_A_TIME
        while len(counts) < generations and (not counts or time.monotonic() < deadline):
            cells = next_generation(cells, self.rule, self.grid, self.parity + len(counts))
            counts.append(int(np.count_nonzero(cells)))
        self._prepared = cells, counts
        return len(counts)

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        self.cells, populations = self._prepared
        self.parity ^= generations & 1
        if counts is not None:
            counts[:] = populations
