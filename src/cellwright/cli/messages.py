"""Exit statuses, and plain text on standard error."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from typing import Any, TextIO, cast

from cellwright.base.escaping import escaped
from cellwright.cli import printing

FAULT_FOUND = 1
BAD_INPUT = 2
# As a shell reports death by SIGINT and by SIGPIPE.
INTERRUPTED = 130
CLOSED_PIPE = 141


def tell(*lines: str) -> None:
    """Every message passes through here. A line break is escaped too, as a name may hold one."""
    if sys.stderr is not None:
        print(*map(escaped, lines), sep="\n", file=sys.stderr, flush=True)


def complain(text: str) -> None:
    tell(f"cellwright: {text}")


def explain(error: Exception) -> None:
    complain(str(error) or "out of memory")
    for note in getattr(error, "__notes__", []):
        tell(*note.split("\n"))


class _Forgiving:
    """A stream that drops what cannot be written."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        with suppress(OSError):
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def never_failing() -> Iterator[None]:
    """No message or progress bar, ours or a library's, may stop the work or change the status."""
    try:
        with redirect_stderr(sys.stderr and cast(TextIO, _Forgiving(sys.stderr))):
            yield
    finally:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            try:
                stream.flush()
            except OSError:
                printing.abandon(stream)


@contextmanager
def notices_as_lines() -> Iterator[None]:
    """Show each warning once, without Python's file name and line of code."""
    with warnings.catch_warnings():
        warnings.filterwarnings("default", category=UserWarning)
        warnings.showwarning = lambda message, *_, **__: complain(f"note: {message}")
        yield


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
