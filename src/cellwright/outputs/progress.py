"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections import deque
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Self

from cellwright.base.escaping import escaped

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 0.5
REDRAW_SECONDS, LOG_SECONDS = 0.1, 10.0
# The rate is that of the latest redraws, since a growing pattern slows down.
REDRAWS_PER_RATE = 50
# HashLife's generations come all at once, at the end of a jump whose time cannot be foreseen.
JUMP_SECONDS = 1.0
YEAR_SECONDS = 365 * 24 * 3600


class ProgressBar:
    """Counts `unit`s, of which `done` were finished before it began.

    Work with a `title` is expected to be long, so it is shown at once, and in logs too. Other work
    is shown only on a terminal, and only once it has proved to be long.
    """

    def __init__(
        self,
        total: int,
        unit: str = "generations",
        *,
        title: str = "",
        done: int = 0,
        wanted: bool = True,
    ) -> None:
        self._total, self._unit, self._title, self._done = total, unit, title, done
        self._on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._wanted = wanted and done < total and (self._on_terminal or bool(title))
        began = time.perf_counter()
        self._history = deque([(began, done)], REDRAWS_PER_RATE)
        self._next_redraw = began if title else began + QUIET_SECONDS
        self._display: Progress | None = None

    def __enter__(self) -> Self:
        self.advance(0)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._display is not None:
            self._display.stop()

    def advance(self, count: int = 1) -> None:
        self._done += count
        if not self._wanted or (now := time.perf_counter()) < self._next_redraw:
            return
        self._next_redraw = now + (REDRAW_SECONDS if self._on_terminal else LOG_SECONDS)
        text = self._text(now)
        if not self._on_terminal:
            self.notice(text)
            return
        self._display = self._display or _start_display()
        (task,) = self._display.task_ids
        self._display.update(task, completed=self._done / self._total, pace=text, refresh=True)

    def notice(self, line: str) -> None:
        """Print a line that stays. While there is a bar, Rich puts it above that."""
        if self._wanted and sys.stderr is not None:
            with suppress(OSError):  # a full log is no reason to stop
                print(escaped(line), file=sys.stderr)

    def _text(self, now: float) -> str:
        done, (then, done_then) = self._done, self._history[0]
        if done > self._history[-1][1]:
            self._history.append((now, done))
        parts = [f"{self._title}: {done:,} of {self._total:,}"] if self._title else []
        if done > done_then and now - self._history[-1][0] <= JUMP_SECONDS:
            parts.append(pace_text(done - done_then, now - then, self._total - done, self._unit))
        waited = now - self._history[-1][0]
        stalled = f"{_count_text(done)} {self._unit} done, {waited:.0f} s into the next jump"
        return ", ".join(parts) or stalled


def pace_text(count: int, seconds: float, remaining: int, unit: str = "generations") -> str:
    # In integers, since a count of generations may be beyond what a float can hold.
    microseconds = max(1, int(seconds * 1e6))
    tenths = count * 10**7 // microseconds
    rate = _count_text(tenths // 10) if tenths >= 1000 else f"{tenths / 10}"
    left = remaining * microseconds // (count * 10**6)
    time_left = "over a year" if left > YEAR_SECONDS else timedelta(seconds=left)
    return f"{rate} {unit}/s, {time_left} left"


def _count_text(count: int) -> str:
    return f"{count:,}" if count < 10**15 else f"{Decimal(count):.2e}"


def _start_display() -> "Progress":
    # Importing Rich takes longer than a small run does.
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    display = Progress(
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TextColumn("{task.fields[pace]}", markup=False),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    display.add_task("", total=1, pace="")
    display.start()
    return display
