"""One run from start to end: check, advance, write, and keep the work if it is cut short."""

import functools
import math
import os
import signal
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import click

from cellwright import filming
from cellwright.base import escaping, interrupts
from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.cli import report
from cellwright.cli.checkpoint import Checkpoint
from cellwright.cli.messages import BAD_INPUT, INTERRUPTED, complain, counted, explain, tell
from cellwright.cli.outputs import Outputs
from cellwright.cli.populations import PopulationLog
from cellwright.engines.base import Counts
from cellwright.engines.simulation import Simulation
from cellwright.outputs import saving
from cellwright.outputs.movies import Recording
from cellwright.outputs.progress import ProgressBar
from cellwright.outputs.saving import rescue
from cellwright.outputs.saving.atomic import FileHeld
from cellwright.render.ages import Ages
from cellwright.scene import Scene, values

# An output can prove impossible only at the end: a pattern may outgrow any picture. A run shorter
# than this is easier to repeat than to resume.
WORTH_SAVING_SECONDS = 2.0


class Job:
    """One `cellwright run`: a scene's simulation, with its outputs and any checkpoint."""

    def __init__(
        self, scene: Scene, outputs: Outputs, checkpoint: Checkpoint | None = None
    ) -> None:
        self.scene, self.outputs, self.checkpoint = scene, outputs, checkpoint
        if checkpoint is None:
            origin = (start := scene.content()).generation
        else:
            outputs.refuse_beside(checkpoint.path)
            origin, start = checkpoint.open(scene)
            if checkpoint.resumed:
                tell(f"Resuming from {checkpoint.path}, at generation {start.generation:,}.")
        self.simulation = Simulation(start, scene.engine, scene.threads, scene.memory)
        self.first, self.last = start.generation, origin + scene.generations
        self.seconds = 0.0
        self._log: PopulationLog | None = None
        self._recording: Recording | None = None
        self._ages: Ages | None = None
        self._origin = origin
        # A film whose frames depend on their place in the whole is resumed from its first cells.
        look, paced = scene.look, scene.frames or scene.tween or scene.loop or scene.skip_frames
        as_a_whole = paced or look.moves or look.needs_past or look.samples
        self._film_start = self.simulation.snapshot() if outputs.sequences and as_a_whole else None

    def run(self) -> None:
        with ExitStack() as pending:
            self._prepare(pending)
            advanced = False
            try:
                self._advance()
                advanced = True
                writers = self._recording.writers if self._recording else []
                end, look = self.simulation.view(), self.scene.look
                self.outputs.write(end, look, self._ages, self._log, writers, self.facts)
            except KeyboardInterrupt:
                complain(f"interrupted at generation {self.simulation.generation}")
                self._keep_work()
                raise click.exceptions.Exit(INTERRUPTED) from None
            except (CellwrightError, MemoryError) as error:
                with interrupts.on_termination(signal.SIG_IGN):  # it is ending already
                    explain(error)
                    long = self.seconds > WORTH_SAVING_SECONDS
                    if long or not advanced or isinstance(error, FileHeld):
                        self._keep_work()
                raise click.exceptions.Exit(BAD_INPUT) from None

    def facts(self) -> dict[str, Any]:
        return report.facts(self.simulation, self.seconds)

    def summary(self) -> list[str]:
        lines = report.summary(self.simulation, self.seconds)
        if self._recording and (loop := (timeline := self._recording.timeline).loop):
            frames = f"{counted(timeline.frames, 'frame')}, {float(timeline.fps):g} a second"
            start = self.first + loop.lead
            lines.insert(0, f"a loop of period {loop.period:,} from generation {start:,}: {frames}")
        return lines

    def _prepare(self, pending: ExitStack) -> None:
        """Refuse everything that can be foreseen."""
        scene, outputs, simulation = self.scene, self.outputs, self.simulation
        # This comes first: framing a soup that no engine can hold would take for ever.
        # Converting a file needs no engine, which might not be able to hold it.
        if scene.generations or scene.engine != "auto" or scene.is_soup:
            with scene.named_in_errors():
                simulation.engine()
        outputs.check(simulation.view(), scene.look)
        if outputs.uses("color_by"):
            self._ages = Ages.wanted(scene.look, simulation.view())
        if self._ages and self._origin < self.first > self.last - self._ages.span:
            warnings.warn(
                f"ages and trails count from generation {self.first:,}, since a checkpoint "
                "holds none",
                stacklevel=1,
            )
        if outputs.sequences:
            look = scene.look
            timeline = filming.timeline_for(simulation, scene.generations, look, scene.pacing)
            self.last = self.first + timeline.lead + timeline.generations
            start = simulation.view()
            self._recording = Recording(
                outputs.sequences, start, look, self._ages, timeline, pending
            )
        if outputs.tables:
            table, population = Path(outputs.tables[0]), simulation.cells.population()
            kept = self.checkpoint.kept_rows() if self.checkpoint else None
            rows = self.last - self.first
            self._log = PopulationLog(table, self.first, population, rows, kept)
            pending.callback(self._log.close)

    def _advance(self) -> None:
        if self._recording is not None:
            self._recording.shoot(self.simulation, self._ages, self._advance_to)
            return
        with ProgressBar(self.last - self.first) as bar:
            while (checkpoint := self.checkpoint) and self.simulation.generation < self.last:
                stop, seconds = checkpoint.next_stop(self.last)
                self._advance_to(stop, bar, seconds)
                reached = self.simulation.generation
                if reached == self.last or checkpoint.is_due(reached):
                    self._save_on_the_way(checkpoint, last=reached == self.last)
            self._advance_to(self.last, bar)

    def _save_on_the_way(self, checkpoint: Checkpoint, last: bool) -> None:
        try:
            self._save_checkpoint(checkpoint, last)
        except FileHeld as error:
            if not last:
                warnings.warn(f"{error}; the run goes on, and will try again", stacklevel=1)
                return
            write = functools.partial(checkpoint.write, self.simulation.view())
            saved = rescue.save_apart(write, checkpoint.path.parent, checkpoint.path.stem, ".npz")
            complain(f"note: {error}; the last checkpoint is in {saved}")

    def _save_checkpoint(self, checkpoint: Checkpoint, last: bool) -> None:
        if self._log is not None:  # first, so that the rows are never behind the cells
            self._log.sync()
        elif not checkpoint.resumed:  # any rows are those of an earlier run by this name
            with suppress(OSError):
                checkpoint.populations.unlink()
        checkpoint.save(self.simulation.view(), last=last)

    def _advance_to(self, generation: int, bar: ProgressBar, seconds: float = math.inf) -> None:
        simulation, log = self.simulation, self._log

        def observe(burst: int, counts: Counts | None) -> None:
            if log is not None and counts is not None:
                log.extend(counts)
            bar.advance(burst)

        advance: Callable[..., None] = simulation.advance
        if self._ages is not None:
            unseen = 0 if self._recording else self.last - generation
            advance = functools.partial(self._ages.advance, simulation, unseen=unseen)
        began, generations = time.perf_counter(), generation - simulation.generation
        with self.scene.named_in_errors():
            advance(generations, observe, count=log is not None, seconds=seconds)
        self.seconds += time.perf_counter() - began

    def _keep_work(self) -> None:
        start = self._film_start if self._recording else None
        has_frames = start is not None and self._recording and self._recording.frames_done
        if self.simulation.generation == self.first and not has_frames:
            return
        if self.checkpoint is not None:
            try:
                tell(f"Saving to {self.checkpoint.path}; the same command resumes from there.")
                self._save_checkpoint(self.checkpoint, last=True)
                return
            except CellwrightError as error:  # then it is saved elsewhere
                explain(error)
        state, folder, name = self.simulation.view(), self.outputs.folder, self.scene.name

        def save(path: Path, content: Content = state) -> None:
            tell(f"Saving to {path}; Ctrl-C again to give up.")
            saving.save(content, path)

        try:
            saved = rescue.save_apart(save, folder, name, ".npz")
            source, first = saved, state.generation
            if start is not None and start.generation < first:
                save_start, first = functools.partial(save, content=start), start.generation
                source = rescue.save_apart(save_start, folder, f"{name}-start", ".npz")
            tell(f"The world is saved in {saved}. To resume:", f"  {self._resume_command(source)}")
            if self._log is not None:
                table = rescue.save_apart(self._log.save, folder, name, ".csv")
                rest = f"{self.outputs.tables[0]} will start at generation {first}"
                tell(f"The populations so far are in {table}; after resuming, {rest}.")
            for writer in self._recording.writers if self._recording else []:
                if writer.intact:
                    frames = rescue.save_apart(writer.keep, folder, name, writer.extension)
                    rest = f"after resuming, {writer.name} will hold the rest"
                    tell(f"The frames so far are in {frames}; {rest}.")
        except (CellwrightError, OSError) as error:
            complain(f"could not keep the work so far: {error}")

    def _length_options(self) -> list[str]:
        return ["-g", str(self.last - self.simulation.generation)]

    def _resume_command(self, saved: Path) -> str:
        simulation = self.simulation
        source = f".{os.sep}{saved}" if str(saved).startswith("-") else str(saved)
        options, length = self.scene.options(), self._length_options()
        if (recording := self._recording) and self._film_start is not None:
            length = ["-g", str(self.scene.generations)]
            options["skip_frames"] = min(recording.frames_done, recording.timeline.frames - 1)
        words = ["cellwright", "run", source, *length]
        if simulation.requested_engine != "auto":
            words += ["--engine", simulation.requested_engine]
        if simulation.threads is not None:
            words += ["--threads", str(simulation.threads)]
        if simulation.memory is not None:
            words += ["--memory", str(values.written("memory", simulation.memory))]
        words += self.outputs.as_options(options)
        return escaping.command_line(words)
