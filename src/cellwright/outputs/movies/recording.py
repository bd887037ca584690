"""Draw each frame once, and hand it to every output that wants it."""

import functools
from collections.abc import Sequence
from contextlib import ExitStack

from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.outputs import saving
from cellwright.outputs.movies.timeline import Timeline
from cellwright.outputs.movies.writers import FrameWriter, Movie, NumberedFiles, is_movie
from cellwright.render import pictures, stills
from cellwright.render.director import Director
from cellwright.render.look import Look
from cellwright.render.shot import Shot
from cellwright.render.stills import Pixels

# Over nine hours at 30 frames a second. More is surely a long run that lacks its `every`.
MOST_FRAMES = 10**6


class Recording:
    """Once constructed, it has refused everything that can be foreseen.

    Whatever its writers have not published goes when `pending` closes.
    """

    def __init__(
        self,
        names: Sequence[str],
        start: Content,
        look: Look,
        timeline: Timeline,
        pending: ExitStack,
    ) -> None:
        self.timeline, self.frames_done = timeline, 0
        self.writers: list[FrameWriter] = []
        self._director: Director | None = None
        self._latest: tuple[int, Shot, Pixels] | None = None
        if timeline.frames > MOST_FRAMES:
            raise CellwrightError(
                f"cannot write {names[0]}: it would have more than {MOST_FRAMES:,} frames; "
                "lower -g, or raise --every, the generations a frame"
            )
        for name in names:
            if is_movie(name):
                shot = self._first_shot(name, start, look)
                self.writers.append(Movie(name, shot, timeline, pending))
                continue
            if extension := saving.picture_extension(name):
                size = self._first_shot(name, start, look).size
                with saving.naming(name):
                    stills.check_size(size, extension, stills.EXTENSIONS[extension])
            self.writers.append(NumberedFiles(name, start, look, timeline.frames, pending))

    def _first_shot(self, name: str, start: Content, look: Look) -> Shot:
        with saving.naming(name):
            if self._director is None:
                self._director = Director(look, start, moving=self.timeline.frames > 1)
                self._shot = self._director.shot(start)
                pictures.check(start, self._shot)
            if self.timeline.orbit and self._shot.view == "flat":
                raise CellwrightError("the flat view cannot orbit; use the cubes or sphere view")
        return self._shot

    def add(self, content: Content) -> None:
        """`content` is the generation that the timeline gives the next frame."""
        draw = functools.cache(lambda: self._draw(content))
        for writer in self.writers:
            writer.add(content, draw)
        self.frames_done += 1

    def _draw(self, content: Content) -> Pixels:
        assert self._director is not None
        if self.frames_done:
            self._shot = self._director.shot(content, turn=self.timeline.turn(self.frames_done))
        # Slow motion with a camera at rest shows the same picture again.
        if self._latest is None or self._latest[:2] != (content.generation, self._shot):
            self._latest = content.generation, self._shot, pictures.picture(content, self._shot)
        return self._latest[2]
