"""Where a run's results go: cells, pictures, movies, tables of populations, and standard output."""

import contextlib
import functools
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from cellwright.base.errors import CellwrightError, errors_of
from cellwright.cells.content import Content
from cellwright.cli import printing
from cellwright.cli.populations import PopulationLog
from cellwright.formats import rle
from cellwright.outputs import movies, saving
from cellwright.outputs.movies.writers import FrameWriter
from cellwright.render import stills
from cellwright.render.ages import Ages
from cellwright.render.look import MESH_OPTIONS, Look
from cellwright.scene import values

STANDARD_OUTPUT = "-"
TABLE = ".csv"


class Outputs:
    def __init__(self, names: Sequence[str], *, as_json: bool = False) -> None:
        self.names = list(dict.fromkeys(names))
        self.prints = STANDARD_OUTPUT in self.names
        self.as_json = as_json
        if as_json and self.prints:
            raise CellwrightError("-o - and --json both print on standard output; choose one")
        files = [name for name in self.names if name != STANDARD_OUTPUT]
        for name in files:
            _check_extension(name)
        self.sequences = [
            name for name in files if movies.is_movie(name) or movies.is_numbered(name)
        ]
        self.tables = [name for name in files if name.lower().endswith(TABLE)]
        self.states = [name for name in files if name not in self.tables + self.sequences]
        self.folder = Path(files[0]).parent if files else Path()
        self._drawn = [
            name for name in files if movies.is_movie(name) or saving.picture_extension(name)
        ]

    def uses(self, option: str) -> bool:
        """Whether a picture or movie option has an effect on any of the files."""
        if option in ("every", "frames", "loop", "skip_frames"):
            return bool(self.sequences)
        if option in values.MOVIE_OPTIONS:
            return any(name in self.sequences for name in self._drawn)
        shown = any(saving.shows(name, option) for name in self.names)
        return shown or (bool(self._drawn) and option not in MESH_OPTIONS)

    def refuse_unused(self, options: Iterable[str]) -> None:
        for option in options:
            flag = values.flag(option)
            if option in MESH_OPTIONS and not self.uses(option):
                raise CellwrightError(f"{flag} is for meshes; add one, as in -o world.stl")
            if option in values.PICTURE_OPTIONS and not self.uses(option):
                raise CellwrightError(f"{flag} is for pictures; add one, as in -o world.png")
            if option in values.MOVIE_OPTIONS and not self.uses(option):
                raise CellwrightError(f"{flag} is for movies; add one, as in -o world.gif")

    def refuse_beside(self, checkpoint: Path) -> None:
        if self.sequences:
            raise CellwrightError(
                f"{self.sequences[0]} cannot be resumed, so it takes no --checkpoint"
            )
        if any(Path(name).resolve() == checkpoint.resolve() for name in self.states):
            raise CellwrightError(f"{checkpoint} is both an output and the checkpoint")

    def check(self, content: Content, look: Look) -> None:
        """Raise if writing `content` as the last generation is sure to fail."""
        for name in self.states:
            saving.check(content, name, look)
        for name in self.tables:
            saving.check_writable(name)
        if self.prints or self.as_json:
            printing.check()
        if self.prints:
            with errors_of("-o - prints RLE"):
                rle.check(content)

    def write(
        self,
        content: Content,
        look: Look,
        ages: Ages | None,
        log: PopulationLog | None,
        writers: Sequence[FrameWriter],
        facts: Callable[[], object],
    ) -> None:
        """No file is replaced until all of them, and standard output, are written."""
        self.check(content, look)
        draw = functools.cache(lambda: stills.draw(content, look, ages))
        for writer in writers:
            writer.finish()
            writer.check()
        with contextlib.ExitStack() as pending:
            for name in self.states + self.tables:
                file = pending.enter_context(saving.atomic_file(name))
                if log is not None and name in self.tables:
                    log.write(file)
                else:
                    saving.write(saving.held_by(name, content, ages), file, name, look, draw)
                file.flush()  # a full disk must show before the first file is replaced
            was_read = self._print(content, facts)
            for writer in writers:
                writer.publish()
        if not was_read:  # only now, so that a reader who leaves early costs no file
            raise BrokenPipeError

    def _print(self, content: Content, facts: Callable[[], object]) -> bool:
        """False if the reader has left."""
        if not (self.prints or self.as_json):
            return True
        try:
            with printing.stream() as output:
                if self.prints:
                    saving.write_rle(content, output)
                else:
                    output.write(f"{json.dumps(facts())}\n".encode())
        except BrokenPipeError:
            return False
        return True

    def as_options(self, options: values.Options) -> list[str]:
        """The words that ask for these outputs again, with those of `options` that shape them."""
        words = [word for name in self.names for word in ("-o", name)]
        for name in (*values.PICTURE_OPTIONS, *values.MOVIE_OPTIONS):
            if name in options and self.uses(name):
                words += values.as_words(name, options[name])
        return words


def _check_extension(name: str) -> None:
    known, subject = set(saving.EXTENSIONS), "a numbered name"
    if not movies.is_numbered(name):
        known, subject = {*known, *movies.EXTENSIONS, TABLE}, "the name"
    if not name.lower().endswith(tuple(known)):
        raise CellwrightError(f"cannot write {name}: {subject} must end in {saving.one_of(known)}")
