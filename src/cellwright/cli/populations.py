"""The population of every generation, as CSV."""

import contextlib
import itertools
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from cellwright.base import memory
from cellwright.base.errors import CellwrightError, printable
from cellwright.engines.base import Counts
from cellwright.outputs import saving

HEADER = b"generation,population\n"


@dataclass(frozen=True)
class KeptRows:
    """The file in which a run with checkpoints keeps its rows. Its first line names the start."""

    path: Path
    mark: str
    earlier: int  # the rows before the checkpoint's generation
    replay: Callable[[], list[int]]  # gives the first populations again

    @property
    def header(self) -> bytes:
        return HEADER.rstrip() + f",start={self.mark}\n".encode()


class PopulationLog:
    """Rows gather in a nameless file beside `path`: memory stays flat, and a run that is cut short
    leaves `path` as it was. A run with checkpoints keeps them in the file `kept` instead."""

    def __init__(
        self,
        path: Path,
        generation: int,
        population: int,
        generations: int,
        kept: KeptRows | None = None,
    ) -> None:
        self._path = path
        least = generations * len(f"{generation},0\n")
        with saving.naming(self._path, (OSError,)):
            if least > (free := shutil.disk_usage(path.parent).free):
                raise CellwrightError(
                    f"cannot write {path}: a row a generation takes at least "
                    f"{memory.size_text(least)}, and the disk has {memory.size_text(free)} free"
                )
            self._rows = kept.path.open("a+b") if kept else tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115
            self._rows.seek(0)
            row = _row(generation, population)
            if kept and kept.earlier:
                if fault := self._skip_earlier(kept, generation, row):
                    self.close()
                    raise CellwrightError(
                        f"cannot write {path}: the populations before the checkpoint {fault}; "
                        "resume without the .csv, or delete the checkpoint to start again"
                    )
            else:
                row = (kept.header if kept else HEADER) + row
            self._rows.truncate(self._rows.tell())
            self._rows.write(row)
        self._next_generation = generation + 1

    def _skip_earlier(self, kept: KeptRows, generation: int, row: bytes) -> str | None:
        """Move to the place for `row`, or say what is wrong with the rows before it."""
        foreign = f"were not kept: {kept.path} holds other rows"
        header, origin = self._rows.readline(), generation - kept.earlier
        if header and header not in (kept.header, HEADER):
            return foreign
        # Version 0.1.0 did not name the start, so only the rows can show whose they are.
        known = kept.replay()[: kept.earlier] if header == HEADER else []
        count, last = 0, b""
        for count, last in enumerate(itertools.islice(self._rows, kept.earlier), 1):
            if count <= len(known) and last != _row(origin + count - 1, known[count - 1]):
                return foreign
        if count < kept.earlier or not last.endswith(b"\n"):
            return "were not kept"
        place, stored = self._rows.tell(), self._rows.readline()
        self._rows.seek(place)
        # The checkpoint's own row is missing if the run last went on without its .csv.
        agrees = last.startswith(f"{generation - 1},".encode()) and row.startswith(stored)
        return None if agrees else foreign

    def extend(self, counts: Counts) -> None:
        rows = enumerate(counts.tolist(), self._next_generation)
        text = "".join([f"{generation},{population}\n" for generation, population in rows])
        self._next_generation += len(counts)
        with saving.naming(self._path, (OSError,)):
            self._rows.write(text.encode())

    def sync(self) -> None:
        with saving.naming(self._path, (OSError,)):
            self._rows.flush()
            os.fsync(self._rows.fileno())

    def write(self, file: BinaryIO) -> None:
        self._rows.seek(0)
        self._rows.readline()
        file.write(HEADER)
        shutil.copyfileobj(self._rows, file)

    def save(self, path: Path) -> None:
        with saving.atomic_file(path) as file:
            self.write(file)

    def close(self) -> None:
        with contextlib.suppress(OSError):  # a full disk was reported at the write
            self._rows.close()


def _row(generation: int, population: int) -> bytes:
    return f"{generation},{printable(population, 'the population')}\n".encode()
