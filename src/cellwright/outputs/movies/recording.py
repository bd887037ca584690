"""Draw each frame once, and hand it to every output that wants it."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace

from cellwright.base.errors import CellwrightError
from cellwright.cells import lines
from cellwright.cells.content import Content
from cellwright.engines.simulation import Simulation
from cellwright.outputs import saving
from cellwright.outputs.movies.timeline import Timeline
from cellwright.outputs.movies.writers import FrameWriter, Movie, NumberedFiles, is_movie
from cellwright.outputs.progress import ProgressBar
from cellwright.render import pictures, stills
from cellwright.render.ages import Ages, shown
from cellwright.render.director import Director
from cellwright.render.look import Look
from cellwright.render.shot import Shot, Tween
from cellwright.render.stills import Pixels

# Over nine hours at 30 frames a second. More is surely a long run that lacks its `every`.
MOST_FRAMES = 10**6
MOST_DIAGRAM_ROWS = 720  # of a 1D world, which then scrolls


class Recording:
    """Once constructed, it has refused everything that can be foreseen.

    Whatever its writers have not published goes when `pending` closes.
    """

    def __init__(
        self,
        names: Sequence[str],
        start: Content,
        look: Look,
        ages: Ages | None,
        timeline: Timeline,
        pending: ExitStack,
    ) -> None:
        self.timeline, self.frames_done = timeline, timeline.skipped
        self.writers: list[FrameWriter] = []
        self._director: Director | None = None
        self._latest: tuple[int, Shot, Pixels] | None = None
        if timeline.frames > MOST_FRAMES:
            raise CellwrightError(
                f"cannot write {names[0]}: it would have more than {MOST_FRAMES:,} frames; "
                "lower -g, or raise --every, the generations a frame"
            )
        self._rows = min(timeline.generations + 1, MOST_DIAGRAM_ROWS)
        drawn = self._shown(start, ages)
        for name in names:
            if is_movie(name):
                shot = self._first_shot(name, drawn, look)
                self.writers.append(Movie(name, shot, timeline, pending))
                continue
            if extension := saving.picture_extension(name):
                size = self._first_shot(name, drawn, look).size
                with saving.naming(name):
                    stills.check_size(size, extension, stills.EXTENSIONS[extension])
                    stills.check_alpha(bool(look.transparent), extension)
            frames = range(timeline.skipped, timeline.frames)
            self.writers.append(NumberedFiles(name, start, look, frames, pending))

    def _shown(self, content: Content, ages: Ages | None) -> Content:
        return shown(lines.drawn(content, self._rows), ages)

    def _first_shot(self, name: str, start: Content, look: Look) -> Shot:
        with saving.naming(name):
            if self._director is None:
                hold = self.timeline.loop.hold if self.timeline.loop else None
                self._director = Director(
                    look,
                    start,
                    moving=self.timeline.frames > 1,
                    hold=hold,
                    smooth=self.timeline.tween,
                )
                self._shot = self._director.shot(start)
                pictures.check(start, self._shot)
            if self.timeline.orbit and self._shot.view == "flat":
                raise CellwrightError("the flat view cannot orbit; use the cubes or sphere view")
        return self._shot

    def shoot(
        self,
        simulation: Simulation,
        ages: Ages | None,
        advance_to: Callable[[int, ProgressBar], None],
    ) -> None:
        """Run to the end. `advance_to` takes the simulation, and any ages, to a generation."""
        timeline, first = self.timeline, simulation.generation + self.timeline.lead
        length = timeline.lead + timeline.generations
        by_frames = timeline.frames > timeline.generations + 1  # whichever shows more progress
        with (
            ProgressBar(length, wanted=not by_frames) as generations,
            ProgressBar(timeline.frames, "frames", wanted=by_frames) as frames,
        ):
            for _ in self._frames(simulation, ages, lambda goal: advance_to(goal, generations)):
                frames.advance()
            advance_to(first + timeline.generations, generations)

    def _frames(
        self, simulation: Simulation, ages: Ages | None, advance_to: Callable[[int], None]
    ) -> Iterator[None]:
        timeline, first = self.timeline, simulation.generation + self.timeline.lead
        for frame in range(timeline.frames):
            generation, tween = first + timeline.steps_to(frame), None
            # After a tweened frame, the world is a generation ahead, and the copy still serves.
            if simulation.generation <= generation:
                advance_to(generation)
                content = simulation.snapshot() if timeline.fraction(frame) else simulation.view()
                drawn = self._shown(content, ages)
            if fraction := timeline.fraction(frame):
                advance_to(generation + 1)
                tween = Tween(drawn.cells, float(fraction))
            later = self._shown(simulation.view(), ages) if tween else drawn
            self._add(frame, content, drawn, later, tween)
            yield

    def _add(
        self, frame: int, content: Content, colored: Content, drawn: Content, tween: Tween | None
    ) -> None:
        """Files of cells get `content`, models get `colored`, and pictures show `drawn`."""
        timeline = self.timeline
        # A skipped frame needs its shot too, since the camera follows from one to the next.
        if self._director is not None and frame:
            self._shot = self._director.shot(
                drawn,
                turn=timeline.turn(frame),
                progress=timeline.progress(frame),
                elapsed=timeline.elapsed(frame),
                tween=tween,
            )
        if frame >= timeline.skipped:
            draw = functools.cache(lambda: self._draw(drawn, frame))
            for writer in self.writers:
                writer.add(colored if saving.is_colored_model(writer.name) else content, draw)
            self.frames_done = frame + 1

    def _draw(self, content: Content, frame: int) -> Pixels:
        shot = replace(self._shot, noise_seed=frame if self._shot.paths else 0)
        # Slow motion with a camera at rest shows the same picture again.
        if self._latest is None or self._latest[:2] != (content.generation, shot):
            self._latest = content.generation, shot, pictures.picture(content, shot)
        return self._latest[2]
