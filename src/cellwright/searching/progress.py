"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

SECONDS_PER_LINE = 10.0


@contextmanager
def shown(work: str, done: int, total: int, *, wanted: bool) -> Iterator[Callable[[], None]]:
    """A function to call after each item."""
    if not wanted or sys.stderr is None or done == total:
        yield lambda: None
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(work, total=total, completed=done)
            yield lambda: bar.advance(task)
    else:
        yield _Lines(work, done, total).advance


class _Lines:
    def __init__(self, work: str, done: int, total: int) -> None:
        self._work, self._total = work, total
        self._done = self._done_before = done
        self._began = self._last_line = time.monotonic()
        self._say("")

    def advance(self) -> None:
        self._done += 1
        if (now := time.monotonic()) >= self._last_line + SECONDS_PER_LINE:
            self._last_line = now
            each = (now - self._began) / (self._done - self._done_before)
            self._say(f", {timedelta(seconds=round(each * (self._total - self._done)))} left")

    def _say(self, ending: str) -> None:
        with suppress(OSError):  # a full log is no reason to stop
            print(f"{self._work}: {self._done:,} of {self._total:,}{ending}", file=sys.stderr)
