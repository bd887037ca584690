"""Find when a world first repeats, looking at about √N of its N generations.

At a checkpoint c, the world has been sampled at least every √c generations. It is then sampled at
each of the next √c. If it has repeated by c, an old sample and a new one lie exactly one period
apart: these are the baby steps and giant steps of Shanks's algorithm. A sample is only an outline
at first. Cells are hashed where outlines agree, and compared where hashes do.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from cellwright.analysis.history import History
from cellwright.analysis.repeats import Likeness
from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.engines.simulation import Simulation

DEFAULT_GENERATIONS = 10_000
FIRST_CHECKPOINT = 16

# Called with the generations that have just been done, of those allowed.
Progress = Callable[[int], None]


@dataclass(frozen=True)
class Cycle:
    """From generation `settles_at` on, the world repeats, moved by `displacement` each period."""

    settles_at: int
    period: int
    displacement: Point
    dead: bool
    sample: Content  # one of its generations

    @property
    def shown_at(self) -> int:
        """The first generation that is empty, or repeats an earlier one."""
        return self.settles_at + (0 if self.dead else self.period)


class CycleSearch:
    """Advances `simulation`, possibly past the answer. Generations count from where it is now."""

    def __init__(
        self, simulation: Simulation, limit: int, progress: Progress | None = None
    ) -> None:
        if simulation.rule.has_chance:
            raise CellwrightError(f"{simulation.rule} has chance, so a repeat would prove no cycle")
        self.history = History(simulation)
        self._simulation, self._limit, self._progress = simulation, limit, progress
        self._likeness = Likeness(simulation.rule, simulation.grid)
        self._samples: defaultdict[Hashable, list[int]] = defaultdict(list)  # by outline
        self._digests: dict[int, Hashable] = {}  # by generation

    def run(self) -> Cycle | None:
        """The cycle, if and only if it has shown itself by the limit."""
        self._simulation.engine()  # it counts faster than the source does
        self._sample()
        passed = 0
        for checkpoint in _checkpoints(self._limit):
            stride = math.isqrt(checkpoint) + 2
            while self._now < checkpoint:
                self._advance(min(stride, checkpoint - self._now))
                self._sample()
            target = self.history.keep_present()
            if found := self._period(target, stride):
                period, displacement = found
                settles_at = self._cycle_start(period, max(0, passed - period), checkpoint)
                revives = target.grid.bounded and self._simulation.rule.fills_the_void
                dead = not revives and target.cells.population() == 0
                cycle = Cycle(settles_at, period, displacement, dead, target)
                return cycle if cycle.shown_at <= self._limit else None
            passed = checkpoint
        return None

    @property
    def _now(self) -> int:
        return self._simulation.generation - self.history.first

    def _advance(self, generations: int) -> None:
        self._simulation.advance(generations)
        if self._progress is not None and self._now <= self._limit:
            self._progress(generations)

    def _sample(self) -> Hashable:
        outline = self._likeness.outline(self._simulation.view())
        self._samples[outline].append(self._now)
        return outline

    def _period(self, target: Content, stride: int) -> tuple[int, Point] | None:
        """The least period and its shift, if `target`, the present generation, is in a cycle."""
        likeness, checkpoint = self._likeness, self._now
        own_outline = likeness.outline(target)
        recent: defaultdict[Hashable, list[int]] = defaultdict(list)
        recent[own_outline].append(checkpoint)
        for period in range(1, stride + 1):
            self._advance(1)
            if self._samples[outline := self._sample()][0] > checkpoint:
                continue
            recent[outline].append(self._now)
            present = self._simulation.view()
            digest = self._digests[self._now] = likeness.digest(present.cells)
            # A short period is the usual case, and needs no replay.
            alike = outline == own_outline and digest == self._digest(checkpoint)
            if alike and (shift := likeness.shift(target, present)) is not None:
                return period, shift
        for period in self._long_candidates(recent, checkpoint, stride):
            shift = likeness.shift(target, self.history.view(checkpoint + period))
            if shift is not None:
                return period, shift
        return None

    def _long_candidates(
        self, recent: dict[Hashable, list[int]], checkpoint: int, stride: int
    ) -> list[int]:
        """The distances from old samples to recent ones with the same outline and digest."""
        old = {at: key for key in recent for at in self._samples[key] if at < checkpoint}
        alike = defaultdict(list)
        for at in sorted(old):
            alike[old[at], self._digest(at)].append(at)
        distances = {
            late - early
            for outline in set(old.values())
            for late in recent[outline]
            for early in alike[outline, self._digest(late)]
        }
        return sorted(distance for distance in distances if distance > stride)

    def _digest(self, generation: int) -> Hashable:
        if generation not in self._digests:
            self._digests[generation] = self._likeness.digest(self.history.view(generation).cells)
        return self._digests[generation]

    def _cycle_start(self, period: int, low: int, high: int) -> int:
        """The first generation of the cycle, by bisection. It is from `low` to `high`."""
        pair = [self.history.snapshot(generation) for generation in (low, low + period)]
        if self._likeness.shift(*pair) is not None:
            return low
        while (half := (high - low) // 2) > 0:
            ahead = [self.history.later(content, half) for content in pair]
            if self._likeness.shift(*ahead) is None:
                low, pair = low + half, ahead
            else:
                high = low + half
        return high


def _checkpoints(limit: int) -> Iterator[int]:
    checkpoint = FIRST_CHECKPOINT
    while checkpoint + checkpoint // 2 < limit:  # leaves room for its baby steps
        yield checkpoint
        checkpoint *= 2
    yield limit
