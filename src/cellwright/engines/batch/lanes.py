"""Run worlds on the processor, one in each bit of a vector.

Worlds rest as words, and are in the lanes only during a call. Going in and out costs about as much
as a few generations. So a caller can drop the worlds that it is done with, and the lanes stay full.
"""

import numpy as np

from cellwright.base import memory
from cellwright.base.grid import Grid
from cellwright.compiler.circuits.decay import plane_count
from cellwright.compiler.native.targets import host_target
from cellwright.engines.batch.circuits import Design
from cellwright.engines.batch.kernel import Order, Report, kernel_for
from cellwright.engines.batch.layout import layout_for
from cellwright.engines.batch.sharing import in_parallel, spans
from cellwright.engines.batch.worlds import Numbers, Words, plane_words, widened

LEAST_LANES = 128
# One side of a group. Beyond this, narrower vectors are better, since they stay in the cache.
CACHED_BYTES = 2**18
# For costs: a gate on one vector, what else a vector takes in and out of the cache, and the
# generations that going in and out of the lanes is worth.
GATE_SECONDS, CACHED_SECONDS, UNCACHED_SECONDS, TRANSFER_GENERATIONS = 0.2e-9, 1e-9, 5e-9, 5
SECONDS_WORTH_A_THREAD = 3e-4
MOST_TASK_SECONDS = 0.05
TASKS_PER_THREAD = 4


class Lanes:
    """Its methods take any number of worlds' words, with their settings, and leave them alone."""

    name = "cpu"

    def __init__(self, design: Design, grid: Grid, count: int, threads: int) -> None:
        self._design, self._grid, self._threads = design, grid, threads
        self._target, self._planes = host_target(), plane_count(design.rule.states)
        self._vectors = self._planes * grid.box.volume
        self.lanes = self._target.vector_bits
        while self.lanes > LEAST_LANES and (
            count <= self.lanes // 2 or self._vectors * self.lanes // 8 > CACHED_BYTES
        ):
            self.lanes //= 2

    def seconds(self, count: int, generations: int) -> float:
        """Roughly how long a call will take."""
        rounds = -(-count // (self.lanes * self._threads))
        return rounds * self._group_seconds(generations)

    def _group_seconds(self, generations: int) -> float:
        cached = self._vectors * self.lanes // 8 <= CACHED_BYTES
        vector = self._design.gates * GATE_SECONDS
        vector += CACHED_SECONDS if cached else UNCACHED_SECONDS
        return self._vectors * vector * (min(generations, 2**64) + TRANSFER_GENERATIONS)

    def advance(self, words: Words, generations: int, counts: Numbers | None = None) -> Words:
        """`counts`, `[generation, world]`, receives the population after each generation."""
        if counts is None:
            later, _ = self._run(words, generations, Report.NOTHING, 0)
        else:
            later, counts[:] = self._run(words, generations, Report.POPULATIONS, generations)
        return later[:, : words.shape[1]]

    def filled(self, words: Words, chosen: Numbers) -> Words:
        """Some of the worlds, and then the same again until the lanes are full."""
        return words.take(np.resize(chosen, len(chosen) + -len(chosen) % self.lanes), axis=1)

    def watch(self, words: Words, generations: int, window: int) -> tuple[Words, Numbers, Numbers]:
        """Advance, and look for repeats, up to one generation further.

        With the words come two numbers for each world: the generation that equals the one two
        before it or, failing that, the one within the window that equals the first. Only a world's
        first repeat is noted, and the rest is 0. Such a world may end at any phase of its cycle.
        """
        later, (calm, back) = self._run(words, generations, Report.REPEATS, 2, window)
        return later[:, : words.shape[1]], calm, back

    def _run(
        self, words: Words, generations: int, kind: Report, rows: int, window: int = 0
    ) -> tuple[Words, Numbers]:
        height, count = words.shape
        cell_words = self._planes * plane_words(self._grid)
        layout = layout_for(self._grid, self._planes, height - cell_words, self.lanes // 8)
        kernel = kernel_for(self._design, kind, self.lanes, self._target)
        groups, each = -(-count // self.lanes), self._group_seconds(generations)
        threads = max(1, min(self._threads, groups, int(groups * each / SECONDS_WORTH_A_THREAD)))
        scratch = layout.side_bytes * (3 if kind is Report.REPEATS else 2)
        size = 8 * (height + rows) * groups * self.lanes + threads * scratch
        memory.require(size, f"running {count:,} worlds on {self._grid}")

        source = target = widened(words, self.lanes)
        if source is words:
            target = np.empty_like(source)
            target[cell_words:] = source[cell_words:]
        report = np.zeros((rows, source.shape[1]), np.int64)
        arrays = source, target, report
        first, second, third = (array.ctypes.data for array in arrays)
        order = Order(
            first, second, third, 8 * source.shape[1], cell_words, height, generations, window
        )
        table = np.array([*order, *layout.geometry], np.int64)

        # A second Ctrl-C may leave a helper running, so a task holds on to all that it uses.
        def run(span: slice, used: object = (arrays, layout)) -> None:
            sides = memory.aligned_zeros(scratch)
            kernel(table.ctypes.data, span.start, span.stop, sides.ctypes.data)

        tasks = 1 if threads == 1 else threads * TASKS_PER_THREAD
        length = max(1, min(-(-groups // tasks), int(MOST_TASK_SECONDS / each)))
        in_parallel(run, spans(count, length * self.lanes), threads)
        return target, report[:, :count]
