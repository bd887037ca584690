"""Standard output, which may be closed, full, a terminal, or left by its reader."""

import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, TextIO, cast

from cellwright.base.errors import CellwrightError
from cellwright.base.escaping import escaped


def check() -> None:
    """Raise if printing is sure to fail."""
    # Writing nothing shows a full device or a read-only one.
    with suppress(BrokenPipeError), stream(), suppress(io.UnsupportedOperation):
        os.write(sys.stdout.fileno(), b"")


@contextmanager
def stream() -> Iterator[BinaryIO]:
    """Flushed at the end. A reader who leaves raises BrokenPipeError, which is not a fault."""
    if sys.stdout is None:
        raise CellwrightError("cannot write standard output: it is closed")
    try:
        yield cast(BinaryIO, _Terminal()) if sys.stdout.isatty() else sys.stdout.buffer
        sys.stdout.buffer.flush()
    except OSError as error:
        if _means_closed(error):
            raise BrokenPipeError from None
        abandon(sys.stdout)
        raise CellwrightError(f"cannot write standard output: {error.strerror or error}") from None


def show(text: str) -> None:
    with stream() as output:
        output.write(_escaped_lines(text))


def _escaped_lines(text: str) -> bytes:
    return "\n".join(map(escaped, text.split("\n"))).encode()


class _Terminal(io.RawIOBase):
    """A pattern's comments are escaped for the screen. A pipe or a file gets them as they are."""

    def write(self, data: Any) -> int:
        sys.stdout.buffer.write(_escaped_lines(bytes(data).decode(errors="backslashreplace")))
        return len(data)


def reader_left() -> bool:
    """Whether text is waiting for a reader who has gone. Click prints help without `stream`."""
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError as error:
        return _means_closed(error)
    return False


def _means_closed(error: OSError) -> bool:
    """Windows reports a closed pipe as an invalid argument, and a closed terminal gives EIO."""
    if error.errno == errno.EIO:
        with suppress(OSError):
            return stat.S_ISCHR(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL


def abandon(output: TextIO) -> None:
    """Drop what could not be printed. Python would complain again when it flushes at exit."""
    with suppress(io.UnsupportedOperation), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), output.fileno())
