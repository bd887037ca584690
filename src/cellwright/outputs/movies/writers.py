"""Outputs that take a frame at a time. Each gathers out of sight, and appears whole at the end."""

import functools
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cellwright.base.interrupts import Uninterrupted
from cellwright.cells.content import Content
from cellwright.formats import vox
from cellwright.outputs import saving
from cellwright.outputs.meshes.voxels import Series
from cellwright.outputs.movies.encoder import Encoder
from cellwright.outputs.movies.gif import Gif
from cellwright.outputs.movies.timeline import Timeline
from cellwright.outputs.movies.video import Mp4, WebM
from cellwright.outputs.movies.webp import WebP
from cellwright.outputs.saving import atomic, temporaries
from cellwright.render import stills
from cellwright.render.look import Look
from cellwright.render.shot import Shot
from cellwright.render.stills import Pixels

ENCODERS: dict[str, type[Encoder]] = {".gif": Gif, ".webp": WebP, ".mp4": Mp4, ".webm": WebM}
EXTENSIONS = tuple(ENCODERS)
NUMBER = re.compile(r"#{2,}")


def is_numbered(name: str) -> bool:
    return bool(NUMBER.search(Path(name).name))


def is_movie(name: str) -> bool:
    return name.lower().endswith(EXTENSIONS) and not is_numbered(name)


class FrameWriter(ABC):
    """Whatever it has not published goes when `pending` closes."""

    name: str
    extension: str  # of the file that `keep` writes; empty for a folder
    intact = True  # whether there is anything to keep

    @abstractmethod
    def add(self, content: Content, draw: Callable[[], Pixels]) -> None: ...

    @abstractmethod
    def check(self) -> None:
        """Raise if publishing is sure to fail."""

    def finish(self) -> None:  # noqa: B027 - optional
        """Do all that can fail, short of publishing."""

    @abstractmethod
    def publish(self) -> None: ...

    @abstractmethod
    def keep(self, path: Path) -> None:
        """Put the frames so far in this file or folder, which exists and is empty."""


class Movie(FrameWriter):
    def __init__(self, name: str, shot: Shot, timeline: Timeline, pending: ExitStack) -> None:
        self.name, self.extension = name, name[name.rindex(".") :].lower()
        kind = ENCODERS[self.extension]
        self._finished = False
        with saving.naming(name):
            stills.check_size(shot.size, self.extension, kind.longest_side)
            stills.check_alpha(shot.transparent, self.extension)
        self.check()
        self._file, self._publish = pending.enter_context(atomic.draft(name))
        with saving.naming(name):
            crisp = shot.view == "flat"
            self._encoder = kind(self._file, shot.size, timeline, crisp, shot.transparent)
        pending.callback(self._encoder.abandon)

    def check(self) -> None:
        saving.check_writable(self.name)

    def add(self, content: Content, draw: Callable[[], Pixels]) -> None:
        pixels = draw()
        with self._writing():
            self._encoder.add(pixels)

    def finish(self) -> None:
        with self._writing():
            if not self._finished:
                self._finished = True
                self._encoder.finish()
                self._file.flush()

    def publish(self) -> None:
        self._publish()
        self.intact = False

    def keep(self, path: Path) -> None:
        self.finish()
        shutil.copyfile(self._file.name, path)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with saving.naming(self.name), Uninterrupted():  # half a frame would spoil the movie
            self.intact = False
            yield
            self.intact = True


class NumberedFiles(FrameWriter):
    extension = ""

    def __init__(
        self, name: str, start: Content, look: Look, frames: range, pending: ExitStack
    ) -> None:
        self.name, self._look, self._count = name, look, 0
        self._folder, self._frames, self._models = Path(name).parent, frames, Series()
        first = self._folder / self._numbered(frames[0])
        # A picture's size is the recording's to check.
        size = 0 if saving.picture_extension(name) else saving.check(start, first, look)
        saving.check_writable(first, size * len(frames))
        self.check()
        with saving.naming(name):
            target = self._folder.resolve() / first.name
            temporaries.remove_leftovers(target)
            self._hidden = pending.enter_context(temporaries.beside(target))
            self._hidden.mkdir()

    def check(self) -> None:
        for frame in self._frames:
            if (target := self._folder / self._numbered(frame)).exists():
                saving.check_writable(target)

    def _numbered(self, frame: int) -> str:
        return NUMBER.sub(lambda marks: str(frame).zfill(len(marks[0])), Path(self.name).name)

    def add(self, content: Content, draw: Callable[[], Pixels]) -> None:
        numbered = self._numbered(self._frames[self._count])
        if not saving.picture_extension(numbered) and not content.grid.bounded:
            saving.check(content, self._folder / numbered, self._look)  # it may outgrow the format
            if numbered.lower().endswith(vox.EXTENSION):
                with saving.naming(self.name):
                    self._models.add(self._hidden / numbered, content)
        with saving.naming(self.name, (OSError,)), (self._hidden / numbered).open("wb") as file:
            saving.write(content, file, self._folder / numbered, self._look, draw)
        self._count += 1

    def finish(self) -> None:
        with saving.naming(self.name):
            self._models.align(self._count)

    def publish(self) -> None:
        with saving.naming(self.name):
            self.keep(self._folder)
        self.intact = False

    def keep(self, path: Path) -> None:
        self.finish()
        for name in map(self._numbered, self._frames[: self._count]):
            if (frame := self._hidden / name).exists():  # publishing may have stopped midway
                atomic.patiently(functools.partial(shutil.move, frame, (path / name).resolve()))
