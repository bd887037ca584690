"""`run --until-stable`: find the generation to stop at, and then be an ordinary run to it."""

import time
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from cellwright.analysis.cycles import DEFAULT_GENERATIONS, Cycle, CycleSearch
from cellwright.analysis.history import sibling
from cellwright.cli import findings
from cellwright.cli.job import Job
from cellwright.cli.outputs import Outputs
from cellwright.outputs.progress import ProgressBar
from cellwright.scene import Scene


class JobUntilStable(Job):
    def __init__(self, scene: Scene, outputs: Outputs, limit_given: bool) -> None:
        if not (limit_given or scene.generations):
            scene = replace(scene, generations=DEFAULT_GENERATIONS)
        super().__init__(scene, outputs)
        self._limit = scene.generations
        self._cycle: Cycle | None = None
        self._searching = True

    def facts(self) -> dict[str, Any]:
        return super().facts() | findings.stop_facts(self._cycle)

    def summary(self) -> list[str]:
        return [findings.stop_text(self._cycle, self.first, self.last), *super().summary()]

    def _prepare(self, pending: ExitStack) -> None:
        """Movies and tables must know their length, so for now they are only tried."""
        self._pending = pending
        scene = self.scene
        with ExitStack() as trial:
            self.scene = replace(scene, skip_frames=None, tween=None)
            self._prepare_for(min(1, self._limit), trial)
        self.scene = scene
        self._log = self._recording = None
        self.last = self.first + self._limit

    def _prepare_for(self, generations: int, pending: ExitStack) -> None:
        self.scene = replace(self.scene, generations=generations)
        self.last = self.first + generations
        super()._prepare(pending)

    def _advance(self) -> None:
        # Frames, rows and ages need a second run. Else the search is the run that Ctrl-C saves.
        simulation = self.simulation
        again = bool(self.outputs.sequences or self.outputs.tables or self._ages)
        runner = sibling(simulation, simulation.snapshot()) if again else simulation
        began = time.perf_counter()
        with self.scene.named_in_errors(), ProgressBar(self._limit) as bar:
            search = CycleSearch(runner, self._limit, bar.advance)
            self._cycle = search.run()
            generations = self._limit if self._cycle is None else self._cycle.shown_at
            if not again:
                simulation.restore(search.history.snapshot(generations))
        self.last, self._searching = self.first + generations, False
        self.seconds += time.perf_counter() - began
        if again:
            del search, runner  # their engines may be most of the memory
            self._prepare_for(generations, self._pending)
            super()._advance()

    def _length_options(self) -> list[str]:
        if not self._searching:
            return super()._length_options()
        # The search looks a little way past its limit.
        return ["-g", str(max(0, self.last - self.simulation.generation)), "--until-stable"]
