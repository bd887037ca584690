"""A start from which a 3D rule films well.

A search judges rules on a crowded torus, where a camera would see only a cube of noise. A film
starts from a ball with a cube's symmetries, which the rule keeps, so that it grows as a figure.
Its grid is larger, and it ends before the pattern reaches the walls.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cellwright.base.box import subtract
from cellwright.base.grid import Grid
from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.compiler import as_data
from cellwright.engines.simulation import Simulation
from cellwright.searching.findings import Finding, transition_of
from cellwright.searching.searchable import birth_counts
from cellwright.searching.starts import Start, cells_of

LEAST_SIDE, LARGEST_SIDE = 48, 144
LONGEST_FILM = 248  # generations
# The radii and densities of small balls, in the order in which they are tried.
SMALL_BALLS = ((3, 0.5), (5, 0.35), (5, 0.6), (7, 0.25), (7, 0.45))
# A small ball is worth watching if it grows so many times over, to at least so many cells.
GROWTH, ENOUGH_CELLS = 4, 400
# A large ball has lost its look of noise after this many generations.
CLEARING = 6


class Staged(NamedTuple):
    start: Content  # under the rule as data, which needs no compiling
    generations: int
    end: States


def staged(finding: Finding) -> Staged:
    """A small ball that grows, or else a large one as dense as the best soup."""
    rule, best = transition_of(finding), finding._best.start
    side = min(LARGEST_SIDE, max(LEAST_SIDE, round(1.5 * math.cbrt(math.prod(finding._shape)))))
    grid = Grid((side,) * 3, "dead")

    def ball(radius: int, density: float, seed: int) -> Content:
        margins = side // 2 - radius, side - side // 2 - radius - 1
        return Content(Dense(np.pad(_ball(radius, density, seed), margins)), grid, as_data(rule))

    lone_cell = [(0, 1.0)] if 1 in birth_counts(rule) else []
    for radius, density in (*lone_cell, *SMALL_BALLS):
        film = _rehearsed(ball(radius, density, best.seed))
        if np.count_nonzero(film.end) >= max(ENOUGH_CELLS, GROWTH * film.start.cells.population()):
            return film
    large = ball(side // 3, min(best.density, 0.5), best.seed)
    simulation = Simulation(large, "cpu", threads=1)
    # A rule that soon dies or stops must have something left to show.
    simulation.advance(min(CLEARING, _rehearsed(large).generations // 4))
    return _rehearsed(replace(large, cells=Dense(simulation.cells.read(grid.box))))


def _ball(radius: int, density: float, seed: int) -> States:
    shape = (2 * radius + 1,) * 3
    # Cells that a turn or a mirror exchanges have the same distances along the axes, once sorted.
    distances = np.sort(np.abs(np.indices(shape) - radius), axis=0)
    soup = cells_of(Start("ball", shape, density, seed), shape)
    return np.asarray(soup[tuple(distances)] * ((distances**2).sum(axis=0) <= radius**2 + radius))


def _rehearsed(start: Content) -> Staged:
    """Up to the last generation that has cells, is clear of the walls, and has a new population."""
    simulation, counts = Simulation(start, "cpu", threads=1), [start.cells.population()]
    while len(counts) <= LONGEST_FILM and (bounds := simulation.cells.bounds()):
        # A pattern spreads by a cell a generation at most.
        if (room := min(*bounds.start, *subtract(start.grid.shape, bounds.stop)) - 1) < 1:
            break
        for _ in range(min(room, LONGEST_FILM + 1 - len(counts))):
            simulation.advance(1)
            counts.append(simulation.cells.population())
    while len(counts) > 2 and counts[-1] in (0, counts[-2]):
        counts.pop()
    return Staged(start, max(1, len(counts) - 1), simulation.cells.read(start.grid.box))
