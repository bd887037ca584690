"""Any generation of a run, worked out again from a few that are kept."""

import numpy as np

from cellwright.cells.content import Content
from cellwright.engines.base import Counts
from cellwright.engines.simulation import Simulation

MOST_KEPT = 3  # besides the start


class History:
    """Generations count from where `simulation` is now. Replays use the same kind of engine."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self.first = simulation, simulation.generation
        self._kept = [simulation.snapshot()]
        self._replay: Simulation | None = None

    @property
    def start(self) -> Content:
        return self._kept[0]

    def keep_present(self) -> Content:
        self._kept[1:] = [*self._kept[1:], self._simulation.snapshot()][-MOST_KEPT:]
        return self._kept[-1]

    def snapshot(self, generation: int) -> Content:
        return self._run_to(generation).snapshot()

    def view(self, generation: int) -> Content:
        """Valid until the next call. Asking in rising order runs each generation only once."""
        return self._run_to(generation).view()

    def later(self, content: Content, generations: int) -> Content:
        simulation = sibling(self._simulation, content)
        simulation.advance(generations)
        return simulation.snapshot()

    def _run_to(self, generation: int) -> Simulation:
        goal, replay = self.first + generation, self._replay
        base = next(kept for kept in reversed(self._kept) if kept.generation <= goal)
        if replay is None or not base.generation <= replay.generation <= goal:
            replay = self._replay = sibling(self._simulation, base)
        replay.advance(goal - replay.generation)
        return replay


def sibling(simulation: Simulation, start: Content) -> Simulation:
    """Another run, with the same engine, threads and memory."""
    return Simulation(start, simulation.requested_engine, simulation.threads, simulation.memory)


def populations_of(simulation: Simulation, generations: int) -> Counts:
    """Advance, and return the population after each step."""
    parts = [np.zeros(0, np.int64)]

    def keep(_: int, counts: Counts | None) -> None:
        assert counts is not None
        parts.append(counts)

    simulation.advance(generations, keep, count=True)
    return np.concatenate(parts)
