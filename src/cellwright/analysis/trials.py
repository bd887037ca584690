"""Run parts of a pattern alone, for `growth`, within an allowance of work.

Work is counted, and never timed, so that a busy machine gives the same answer as an idle one.
"""

import math
from dataclasses import replace

import numpy as np

from cellwright.analysis import points
from cellwright.analysis.groups import Groups, step_work
from cellwright.analysis.history import populations_of
from cellwright.analysis.places import packed
from cellwright.analysis.points import Points
from cellwright.analysis.separation import Objects, separate
from cellwright.analysis.stencil import Numbers, stencil_of
from cellwright.analysis.timetable import Courses, Reals
from cellwright.cells.content import Content
from cellwright.engines.simulation import Simulation

MOST_CELLS = 2**18
# Work is in cells advanced by a generation. The allowance is a few seconds at the default limit.
ALLOWANCE, MOST_ALLOWANCES, RESERVES = 2**30, 16, 2
WORK_PER_RUN, WORK_PER_GENERATION, WORK_PER_LISTED_CELL, WORK_PER_SIGHTING = 2**20, 2**8, 2**7, 2**5
FIRST_STRETCH = 64
# Grouping goes on for this much of `Groups`' work, so that an oscillator's parts find each other.
GROUPING_WORK, LEAST_GROUPING_STEPS, MOST_GROUPING_STEPS = 2**19, 6, 64
LEAST_STEPS, STEPS_PER_PERIOD = 128, 16
LOOKS_PER_PERIOD, LOOKS_PER_RUN = 32, 8
DISTRICT_SIDE = 256


class Exhausted(Exception):
    """The pattern is too large, or has had all the work that it is allowed."""


class TooLong(Exhausted):
    """A proof would take more work than is allowed. It may be shorter from a later generation."""


class Trials:
    """Parts start at `generation`, and count from the corner that the pattern had when grouped."""

    def __init__(self, start: Content, allowances: float) -> None:
        self.rule, self.generation = start.rule_or_default(), start.generation
        self._start, self._stencil = start, stencil_of(self.rule)
        self._left = ALLOWANCE * max(1, min(allowances, MOST_ALLOWANCES))
        self._reserve = RESERVES * self._left

    def provide(self, generations: int, population: int) -> None:
        """For a proof's last run. That seldom fails, so it has a larger allowance of its own."""
        work = generations * (population + WORK_PER_GENERATION)
        if population > MOST_CELLS or work > self._reserve:
            raise TooLong
        self._reserve -= work
        self._left += work

    def _spend(self, work: int, population: int = 0) -> None:
        self._left -= work
        if self._left < 0 or population > MOST_CELLS:
            raise Exhausted

    def simulation(self, start: Content) -> Simulation:
        population = start.cells.population()
        self._spend(WORK_PER_RUN + WORK_PER_LISTED_CELL * population, population)
        return Simulation(start, threads=1)

    def skip(self, simulation: Simulation, generations: int) -> None:
        """As the search for a cycle has gone this far, it costs nothing that was not asked for."""
        simulation.advance(generations)
        self._spend(0, simulation.cells.population())

    def count(self, simulation: Simulation, generations: int) -> Numbers:
        """Advance, and return the population after each step. An explosion is stopped early."""
        parts, done = [], 0
        while stretch := min(generations - done, max(FIRST_STRETCH, done)):
            parts.append(counts := populations_of(simulation, stretch))
            self._spend(int(counts.sum()) + WORK_PER_GENERATION * stretch, int(counts[-1]))
            done += stretch
        return np.concatenate(parts)

    def grouped(self, present: Content) -> tuple[Points, Numbers]:
        """A few generations on, with labels that join the cells that have just interacted."""
        cells, states = points.points_of(present)
        groups = Groups(self._stencil, present.grid, cells, present.generation, states)
        work = step_work(self._stencil, len(cells))
        for _ in range(max(LEAST_GROUPING_STEPS, min(GROUPING_WORK // work, MOST_GROUPING_STEPS))):
            self._spend(WORK_PER_SIGHTING * work)
            if groups.count:
                groups.step()
        self.generation = groups.generation
        return Points(groups.places, groups.states, self.rule.ndim), groups.labels

    def later(self, part: Points, generations: int) -> Points:
        self.count(simulation := self._alone(part), generations)
        return self._points(simulation)

    def later_if(self, part: Points, populations: Numbers) -> Points | None:
        """After as many steps as there are populations, if it had those."""
        simulation = self._alone(part)
        for expected in np.array_split(populations, min(len(populations), LOOKS_PER_RUN)):
            if not np.array_equal(self.count(simulation, len(expected)), expected):
                return None
        return self._points(simulation)

    def follow(self, engine: Points, period: int, shift: Numbers) -> tuple[Courses, Numbers]:
        """Boxes that together hold an engine, and its population in each generation of a period."""
        simulation, stride = self._alone(engine), -(-period // LOOKS_PER_PERIOD)
        counts, looks = [np.array([len(engine)])], list[Reals]()
        for age in range(0, period, stride):
            cells = self._points(simulation).cells - age * shift / period
            looks += _boxes(cells, cells)
            counts.append(self.count(simulation, min(stride, period - age)))
        lows, highs = _boxes(np.concatenate(looks[::2]), np.concatenate(looks[1::2]))
        # Between two looks, the cells may spread one way while the boxes glide the other.
        slack = 2 * stride * self.rule.reach
        motions = np.full(len(lows), period), np.tile(shift, (len(lows), 1))
        return Courses(*motions, lows - slack, highs + slack), np.concatenate(counts)[:period]

    def objects(self, part: Points, age: int, beat: int) -> Objects | None:
        """Of cells that are `age` generations after the start, if they are nothing but objects.

        Separating is slow, so first their population must repeat with a small multiple of `beat`.
        """
        lap = math.lcm(beat, 12)
        counts = self.count(self._alone(part, age), 2 * lap)
        periods = (it for it in range(1, lap + 1) if lap % it == 0)
        period = next((it for it in periods if np.array_equal(counts[it:], counts[:-it])), 0)
        if not period or counts[period - 1] != len(part):
            return None
        work = WORK_PER_SIGHTING * step_work(self._stencil, len(part))
        steps = min(max(LEAST_STEPS, STEPS_PER_PERIOD * period), int(self._left // work))
        start = self.generation + age
        groups = Groups(self._stencil, self._start.grid, part.cells, start, part.states)
        found = separate(groups, steps)
        self._spend(2 * work * (groups.generation - start))  # it goes through them twice
        return found

    def _alone(self, part: Points, age: int = 0) -> Simulation:
        start = replace(self._start, cells=part.stored(), generation=self.generation + age)
        return self.simulation(start)

    def _points(self, simulation: Simulation) -> Points:
        content, origin = simulation.view(), (0,) * self.rule.ndim
        if not points.packable(content, origin):
            raise Exhausted
        return Points.of(*points.points_of(content, origin))


def _boxes(lows: Reals, highs: Reals) -> tuple[Reals, Reals]:
    """Join the boxes that begin in the same district. One round all might be mostly empty."""
    districts = packed((lows // DISTRICT_SIDE).astype(np.int64))
    order = districts.argsort()
    firsts = np.unique(districts[order], return_index=True)[1]
    return np.minimum.reduceat(lows[order], firsts), np.maximum.reduceat(highs[order], firsts)
