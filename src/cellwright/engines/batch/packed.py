"""Worlds that rest as words, and visit the lanes of a processor or a GPU to be advanced."""

from dataclasses import replace
from typing import Protocol

from cellwright.base import forks
from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.engines.batch.base import BatchEngine
from cellwright.engines.batch.circuits import Design, with_settings
from cellwright.engines.batch.separate import MOST_RULES_COMPILED, SeparateEngine
from cellwright.engines.batch.worlds import Numbers, Words, Worlds, populations_of, unpack
from cellwright.engines.simulation import BURST_SECONDS
from cellwright.rules.families.totalistic import Totalistic

# Going in and out of the lanes would be much of a shorter burst.
LEAST_BURST = 64
MOST_COUNTS_PER_BURST = 2**21
# A world on a cpu engine of its own: starting it, a call, a generation, and a bit under Life.
START_SECONDS, CALL_SECONDS, GENERATION_SECONDS, CELL_SECONDS = 3e-4, 3e-6, 3e-8, 8e-12
LOAD_SECONDS, COMPILE_SECONDS = 3e-10, 0.1  # for a cell, and for a rule
# Separate worlds cost more to read and to keep, so they must be clearly faster.
MARGIN = 1.5


class Stepper(Protocol):
    name: str

    def seconds(self, count: int, generations: int) -> float: ...

    def advance(self, words: Words, generations: int, counts: Numbers | None = None) -> Words: ...


class PackedEngine(BatchEngine):
    """A burst makes new words, which replace the old with their generation in one assignment."""

    def __init__(self, worlds: Worlds, design: Design, engine: str, threads: int) -> None:
        self._worlds, self._design, self._engine, self._threads = worlds, design, engine, threads
        self._with_settings: tuple[int, Words] | None = None  # and their generation
        self._regret = 0.0  # the seconds that separate worlds would have saved so far

    @property
    def name(self) -> str:
        return self._engine

    @property
    def generation(self) -> int:
        return self._worlds.generation

    @forks.cached_property
    def _stepper(self) -> Stepper:
        worlds = self._worlds
        with forks.delayed:
            if self._engine == "gpu":
                from cellwright.engines.batch.gpu import GpuLanes

                return GpuLanes(self._design, worlds.grid)
            from cellwright.engines.batch.lanes import Lanes

            return Lanes(self._design, worlds.grid, len(worlds), self._threads)

    def suited_to(self, generations: int) -> BatchEngine:
        """Leave the lanes once their emptiness has cost as much as leaving does."""
        worlds, count = self._worlds, len(self._worlds)
        if self._engine == "gpu":
            return self
        bits = 64 * len(worlds.words)
        each = GENERATION_SECONDS + CELL_SECONDS * bits * (worlds.grid.ndim - 1) ** 2
        apart = CALL_SECONDS + each * min(generations, 2**64) / min(self._threads, count)
        excess = self._stepper.seconds(count, generations) - MARGIN * count * apart
        self._regret = max(0, self._regret + excess)
        compiled = len(worlds.rules) - 1
        if isinstance(self._design.rule, Totalistic):
            compiled = min(compiled, MOST_RULES_COMPILED)
        leaving = count * (START_SECONDS + LOAD_SECONDS * bits) + compiled * COMPILE_SECONDS
        if self._regret > leaving:
            return SeparateEngine(worlds, self._engine, self._threads)
        return self

    def advance(self, generations: int, counts: Numbers | None = None) -> None:
        stepper, count, height = self._stepper, len(self._worlds), len(self._worlds.words)
        each = stepper.seconds(count, LEAST_BURST) / LEAST_BURST
        longest = max(LEAST_BURST, int(BURST_SECONDS / each))
        if counts is not None:
            longest = min(longest, max(LEAST_BURST // 4, MOST_COUNTS_PER_BURST // count))
        for done in range(0, generations, longest):
            burst = min(longest, generations - done)
            part = None if counts is None else counts[done : done + burst]
            words, generation = stepper.advance(self._words(), burst, part), self.generation + burst
            self._with_settings = generation, words
            self._worlds = replace(self._worlds, words=words[:height], generation=generation)

    def _words(self) -> Words:
        if self._with_settings is not None and self._with_settings[0] == self.generation:
            return self._with_settings[1]
        return with_settings(self._worlds, self._design)

    def populations(self) -> Numbers:
        return populations_of(self._worlds.words, self._worlds.grid)

    def read_into(self, states: States) -> None:
        unpack(self._worlds.words, states, self._threads)

    def content(self, index: int) -> Content:
        return self._worlds.content(index)

    def snapshot(self) -> Worlds:
        return self._worlds
