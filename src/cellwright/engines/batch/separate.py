"""A `Simulation` for each world. That runs every rule, and is the best for a few large worlds."""

import time
from dataclasses import replace

import numpy as np

from cellwright.base import memory
from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.compiler import has_circuit, refusal
from cellwright.compiler.circuits.adjustable import Adjustable
from cellwright.engines.batch.base import BatchEngine
from cellwright.engines.batch.sharing import in_parallel, spans
from cellwright.engines.batch.worlds import Numbers, Worlds, blank, pack, planes_for
from cellwright.engines.recording import populations
from cellwright.engines.simulation import BURST_SECONDS, MOST_BURST_GROWTH, Simulation
from cellwright.rules.families.totalistic import Totalistic

# What a world takes besides its cells, on the processor.
BYTES_PER_WORLD = 2**15
# With more rules than this, compiling each would cost more than the adjustable circuit does.
MOST_RULES_COMPILED = 8
# Threads take turns at Python, so a call must spend about this long in its kernel.
UPDATES_WORTH_A_THREAD = {"circuit": 2**23, "bytes": 2**17}
# A world that is run for fewer generations at a time spends much of it on coming into the cache.
LEAST_BURST, MOST_BURST_SECONDS = 256, 1.0


class SeparateEngine(BatchEngine):
    """The generation rises first, a burst at a time. Worlds left behind catch up when read."""

    def __init__(self, worlds: Worlds, engine: str, threads: int) -> None:
        count, cells = len(worlds), worlds.grid.box.volume
        circuits = all(map(has_circuit, worlds.rules))
        each = cells * (planes_for(worlds.rules) + 1) // 8 if circuits else 2 * cells
        each = 2 * cells if engine == "reference" else each + BYTES_PER_WORLD
        memory.require(count * each, f"running {count:,} worlds on {worlds.grid}")
        self._start, self._generation, self._burst = worlds, worlds.generation, 1
        # Many worlds share the threads among them, and each of a few uses them all.
        self._threads = threads if engine == "cpu" and count >= 2 * threads else 1
        self._engine, self._threads_each = engine, threads // self._threads
        self._least_updates = UPDATES_WORTH_A_THREAD["circuit" if circuits else "bytes"]
        self._simulations: list[Simulation | None] = [None] * count

    @property
    def name(self) -> str:
        return self._engine

    @property
    def generation(self) -> int:
        return self._generation

    def suited_to(self, generations: int) -> BatchEngine:
        return self

    def _world(self, index: int) -> Simulation:
        if (simulation := self._simulations[index]) is None:
            content = self._start.content(index)
            rule, engine = content.rule_or_default(), self._engine
            many = len(self._start.rules) > MOST_RULES_COMPILED
            if many and engine != "reference" and isinstance(rule, Totalistic):
                content = replace(content, rule=Adjustable.of(rule))
            engine = "reference" if refusal(rule, engine) else engine
            simulation = self._simulations[index] = Simulation(content, engine, self._threads_each)
        if behind := self._generation - simulation.generation:
            simulation.advance(behind)
        return simulation

    def advance(self, generations: int, counts: Numbers | None = None) -> None:
        done = 0
        while burst := min(self._burst, generations - done):
            began = time.perf_counter()
            self._run(burst, None if counts is None else counts[done : done + burst])
            rate = burst / (time.perf_counter() - began + 1e-9)
            fitting = max(rate * BURST_SECONDS, min(LEAST_BURST, rate * MOST_BURST_SECONDS), 1)
            self._burst = int(min(fitting, MOST_BURST_GROWTH * self._burst))
            done += burst

    def _run(self, generations: int, counts: Numbers | None) -> None:
        goal, count = self._generation + generations, len(self._simulations)

        def run(span: slice) -> None:
            for index in range(span.start, span.stop):
                if counts is None:
                    self._world(index)
                else:
                    counts[:, index] = populations(starts[index], generations)[1:]

        starts = [] if counts is None else list(map(self._world, range(count)))
        worth = generations * self._start.grid.box.volume >= self._least_updates
        threads = self._threads if worth else 1
        self._generation = goal
        in_parallel(run, spans(count, count if threads == 1 else count // (16 * threads)), threads)

    def populations(self) -> Numbers:
        worlds = map(self._world, range(len(self._simulations)))
        return np.array([world.cells.population() for world in worlds], np.int64)

    def read_into(self, states: States) -> None:
        box = self._start.grid.box
        for index, own in enumerate(states):
            self._world(index).cells.read_into(box, own)

    def content(self, index: int) -> Content:
        rule = self._start.rules[self._start.choices[index]]
        return replace(self._world(index).snapshot(), rule=rule)

    def snapshot(self) -> Worlds:
        start = self._start
        if self._generation == start.generation:
            return start
        words = blank(start.grid, planes_for(start.rules), len(start))
        for index in range(len(start)):
            pack(self._world(index).cells.read(start.grid.box)[None], words[:, index : index + 1])
        return replace(start, words=words, generation=self._generation)
