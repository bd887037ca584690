"""Signals that stop a run, and holding them back while cells and their generation change."""

import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

# A scheduler or a shutdown, a closed terminal, and Ctrl-Break on Windows.
TERMINATING = [
    getattr(signal, it) for it in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, it)
]
STOPPING = [signal.SIGINT, *TERMINATING]
# Those whose handlers commonly raise. The last is a time limit.
HELD = [*STOPPING, *([signal.SIGALRM] if hasattr(signal, "SIGALRM") else [])]
# Wrappers such as `timeout` make one Ctrl-C arrive twice. A second press comes later than this.
ECHO_SECONDS = 0.25

Handler = Callable[[int, Any], None] | signal.Handlers


class _StopHandler:
    """A handler that raises once. While that is dealt with, only a deliberate Ctrl-C counts."""

    _began = -math.inf

    def __call__(self, number: int, frame: object) -> None:
        if not _is_stopping():
            self._began = time.monotonic()
            raise KeyboardInterrupt
        if number == signal.SIGINT and time.monotonic() - self._began > ECHO_SECONDS:
            raise KeyboardInterrupt


def stopping_once() -> AbstractContextManager[None]:
    """Make every stopping signal act as Ctrl-C."""
    # nohup, or a program that calls ours, may have decided what a signal means.
    usual = (signal.SIG_DFL, signal.default_int_handler)
    return _handling([it for it in STOPPING if signal.getsignal(it) in usual], _StopHandler())


def _is_stopping() -> bool:
    error = sys.exception()
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def on_termination(handler: Handler) -> AbstractContextManager[None]:
    """Give `handler` the terminating signals that `stopping_once` has taken."""
    return _handling(
        [it for it in TERMINATING if isinstance(signal.getsignal(it), _StopHandler)], handler
    )


@contextmanager
def _handling(numbers: list[signal.Signals], handler: Handler) -> Iterator[None]:
    in_main = threading.current_thread() is threading.main_thread()  # no other may set one
    before = {number: signal.signal(number, handler) for number in numbers if in_main}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


class Uninterrupted:
    """A context that delivers those signals at its end. What it guards must be brief."""

    __slots__ = ("_arrived", "_handlers")

    def __enter__(self) -> None:
        self._arrived: list[int] = []
        self._handlers: dict[int, Any] = {}
        if threading.current_thread() is threading.main_thread():  # no other is interrupted
            for number in HELD:
                if callable(signal.getsignal(number)):
                    self._handlers[number] = signal.signal(number, self._note)

    def _note(self, number: int, frame: object) -> None:
        self._arrived.append(number)

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        for number in self._arrived:
            self._handlers[number](number, None)
