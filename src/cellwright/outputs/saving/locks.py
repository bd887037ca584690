"""Lock files. The system frees a lock when its process ends, however that happens."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FLAGS = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0)


@contextmanager
def held(path: Path) -> Iterator[bool]:
    """Make and lock `path`, and delete it at the end. Raises BlockingIOError if it is taken.

    Gives False where the file system has no locks, as on some clusters.
    """
    while True:
        with os.fdopen(os.open(path, FLAGS, 0o666), "rb") as file:
            locked = _lock(file.fileno())
            if locked and not _is_named(file.fileno(), path):
                continue  # its last holder deleted it while we were opening it
            try:
                yield locked
            finally:
                if sys.platform == "win32":  # which deletes no file that anyone has open
                    file.close()
                with suppress(OSError):
                    path.unlink()
            return


def _lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if isinstance(error, PermissionError if sys.platform == "win32" else BlockingIOError):
            raise BlockingIOError from None
        return False
    return True


def _is_named(descriptor: int, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except FileNotFoundError:
        return False
