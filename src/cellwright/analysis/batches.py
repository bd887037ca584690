"""The cycle of each world in a batch: from the lanes where it can be, and else one by one."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cellwright.analysis.cycles import Cycle, CycleSearch, _checkpoints
from cellwright.base import forks, memory
from cellwright.base.box import Point
from cellwright.engines.base import Limits
from cellwright.engines.batch import lane_design
from cellwright.engines.batch.sharing import spans
from cellwright.engines.batch.worlds import Worlds
from cellwright.engines.simulation import Simulation

# The search keeps about a dozen copies of the worlds that it is working on.
WORDS_AT_A_TIME, COPIES = 2**21, 12
LEAST_WORLDS_AT_A_TIME = 512
BYTES_PER_RESULT = 600

# When a world settles, its period, its displacement, and whether it is dead.
Outline = tuple[int, int, Point, bool]


class BatchSearch:
    def __init__(self, worlds: Worlds, limit: int, engine: str, threads: int | None) -> None:
        self._worlds, self._limit, self._threads = worlds, limit, threads
        # A GPU would spend its time on waiting for the decisions between rounds.
        self._engine = "auto" if engine == "gpu" else engine

    def outlines(self) -> Iterator[Outline | Cycle | None]:
        """For each world. One that was searched alone has its whole cycle, and None is unknown."""
        worlds = self._worlds
        memory.require(BYTES_PER_RESULT * len(worlds), f"identifying {len(worlds):,} worlds")
        if self._engine == "reference" or (design := lane_design(worlds)) is None:
            yield from map(self._alone, range(len(worlds)))
            return
        with forks.delayed:  # it loads LLVM
            from cellwright.analysis.lifetimes import Lifetimes

        revives = np.array([rule.fills_the_void for rule in worlds.rules])
        length = max(LEAST_WORLDS_AT_A_TIME, WORDS_AT_A_TIME // len(worlds.words))
        for span in spans(len(worlds), length):
            part = replace(worlds, words=worlds.words[:, span], choices=worlds.choices[span])
            memory.require(COPIES * part.words.nbytes, f"identifying worlds on {worlds.grid}")
            found = Lifetimes(part, design, self._limit, Limits(self._threads).threads)
            dead = found.empty & ~revives[part.choices]
            shown_at = found.settles_at + found.period * ~dead
            known = (found.period > 0) & (shown_at <= min(self._limit, 2**62))
            # Most worlds share a displacement. Fewer new objects mean fewer garbage collections.
            shifts = [(0,) * worlds.grid.ndim] * len(part)
            for index in np.flatnonzero(found.displacement.any(axis=1)).tolist():
                shifts[index] = tuple(found.displacement[index].tolist())
            columns = found.settles_at.tolist(), found.period.tolist(), shifts, dead.tolist()
            outlines, done = zip(*columns, strict=True), 0
            for index in np.flatnonzero(~known).tolist():
                yield from itertools.islice(outlines, index - done)
                yield self._alone(span.start + index) if found.undecided[index] else None
                _, done = next(outlines), index + 1
            yield from outlines

    def cycle(self, index: int, settles_at: int, period: int, shift: Point) -> Cycle | None:
        """With the sample that a search of that world alone would have stopped at.

        Which generation that is matters: objects on a torus may part differently in each phase.
        """
        checkpoint = next(it for it in _checkpoints(self._limit) if it >= settles_at)
        if period > math.isqrt(checkpoint):  # it may take another checkpoint to show
            return self._alone(index)
        simulation = self._simulation(index)
        simulation.advance(checkpoint)
        return Cycle(settles_at, period, shift, False, simulation.snapshot())

    def _alone(self, index: int) -> Cycle | None:
        return CycleSearch(self._simulation(index), self._limit).run()

    def _simulation(self, index: int) -> Simulation:
        return Simulation(self._worlds.content(index), self._engine, self._threads)
