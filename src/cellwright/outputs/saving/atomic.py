"""Replace a file all at once, so that a failure changes nothing."""

import errno
import os
import shutil
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from cellwright.base import memory
from cellwright.base.errors import CellwrightError, OutOfRoom, in_context, path_text
from cellwright.outputs.saving import temporaries

PathName = str | os.PathLike[str]

# Virus scanners and indexers open every new file for a moment.
PAUSES_SECONDS = (0.02, 0.1, 0.4)
LONGEST_NAME = 255


class FileHeld(CellwrightError):
    """Windows cannot replace a file while a program has it open."""


def check_writable(path: PathName, size: int = 0) -> None:
    """Raise unless `atomic_file` can put a file of at least `size` bytes there."""
    with naming(path):
        target, existing = _target(path)
        if existing is not None and not stat.S_ISREG(existing.st_mode):
            return
        # Permissions, read-only disks and quotas are all answered by trying.
        with temporaries.beside(target) as temporary:
            temporary.touch(exist_ok=False)
        if size and size > shutil.disk_usage(target.parent).free:
            temporaries.remove_leftovers(target)
            if size > (free := shutil.disk_usage(target.parent).free):
                raise OutOfRoom(
                    "it",
                    f"would take {memory.size_text(size)}, and the disk has "
                    f"{memory.size_text(free)} free; a .npz file holds the same cells in less",
                )
        if existing is not None:
            with suppress(OSError):  # only a held file is of interest
                patiently(lambda: target.rename(target))


@contextmanager
def atomic_file(path: PathName) -> Iterator[BinaryIO]:
    """A file that replaces `path` when the block ends, or vanishes if the block raises."""
    # Our own errors in the block are about something else.
    with draft(path) as (file, publish), naming(path, (OSError,)):
        yield file
        publish()


@contextmanager
def draft(path: PathName) -> Iterator[tuple[BinaryIO, Callable[[], None]]]:
    """A hidden file, and a function that puts it at `path`. Failing that, it goes at the end."""

    def publish() -> None:
        with naming(path):
            file.flush()
            if temporary is not None:
                os.fsync(file.fileno())
            file.close()
            if temporary is not None:
                patiently(partial(temporary.replace, target))

    def discard() -> None:
        with suppress(OSError):  # a full disk was reported when it first refused
            file.close()

    with ExitStack() as stack:
        with naming(path):
            target, existing = _target(path)
            temporary: Path | None = None
            # A pipe or a device must not be replaced.
            if existing is None or stat.S_ISREG(existing.st_mode):
                temporaries.remove_leftovers(target)
                temporary = stack.enter_context(temporaries.beside(target))
            file = Path(path).open("wb") if temporary is None else temporary.open("xb")  # noqa: SIM115
            stack.callback(discard)
            if existing is not None and temporary is not None:
                with suppress(OSError):  # some file systems have no permissions
                    temporary.chmod(stat.S_IMODE(existing.st_mode))
        yield file, publish


def patiently(move: Callable[[], object]) -> None:
    """Move a file, and try again a few times if that is not permitted."""
    for pause in (0, *PAUSES_SECONDS):
        time.sleep(pause)
        with suppress(PermissionError):
            move()
            return
    raise FileHeld("another program has it open, or it may not be replaced")


def _target(path: PathName) -> tuple[Path, os.stat_result | None]:
    """The file at the end of any links, and its status if it exists."""
    name = os.fspath(path)
    if "\0" in name or not name:
        raise CellwrightError("it is not a file name")
    target = Path(os.path.realpath(name))
    if len(target.name) > LONGEST_NAME:  # Windows may only say that there is no such file
        raise CellwrightError("the name is too long")
    if target.is_dir() or name.endswith(("/", os.sep)):
        raise CellwrightError("it is a folder")
    if not target.parent.exists():
        raise CellwrightError(f"there is no folder {target.parent}")
    try:
        existing = Path(name).stat()
    except FileNotFoundError:
        return target, None
    if not os.access(name, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only")
    return target, existing


@contextmanager
def naming(
    path: PathName, kinds: tuple[type[Exception], ...] = (OSError, CellwrightError)
) -> Iterator[None]:
    """Turn errors of these kinds into messages that name `path`."""
    name = path_text(path)
    try:
        yield
    except kinds as error:
        cause = getattr(error, "strerror", None) or error
        ours = error if isinstance(error, CellwrightError) else CellwrightError(cause)
        raise in_context(f"cannot write {name}", ours) from None
