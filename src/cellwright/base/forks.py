"""Keep `fork` safe beside other threads. A child inherits their locks, but not the threads."""

# Hooks run in the reverse of the order in which they were registered. These modules' hooks take
# locks that a thread inside `delayed` may need, so they must be registered before ours.
import concurrent.futures.thread  # noqa: F401
import functools
import logging  # noqa: F401
import os
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, NoReturn, TypeVar

from cellwright.base.errors import CellwrightError

Value = TypeVar("Value")

# A fork waits while a thread holds this. Hold it to compile or to load a library: llvmlite and
# Python's imports both take locks of their own.
delayed = threading.RLock()


def in_each_child(action: Callable[[], object]) -> None:
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=action)


def cached_property(function: Callable[[Any], Value]) -> functools.cached_property[Value]:
    """Python 3.11's has one lock for all instances, which a child could inherit taken."""
    made = functools.cached_property(function)
    vars(made)["lock"] = nullcontext()
    return made


class Turns:
    """A world's lock. In a child forked during another thread's turn, taking it raises."""

    def __init__(self) -> None:
        self.lock: Any = threading.RLock()
        _all_turns.add(self)


class _Abandoned:
    """Stands in for a lock whose holder did not survive the fork."""

    def acquire(self, timeout: float = -1) -> NoReturn:
        raise CellwrightError(
            "another thread was using this world when the process forked, so its cells may be "
            "half updated; give the child a snapshot instead"
        )

    __enter__ = acquire

    def __exit__(self, *exception: object) -> None:
        pass


_all_turns: weakref.WeakSet[Turns] = weakref.WeakSet()


def _abandon_turns_in_progress() -> None:
    for turns in _all_turns:
        if not isinstance(turns.lock, _Abandoned) and turns.lock.acquire(blocking=False):
            turns.lock.release()
        else:
            turns.lock = _Abandoned()


in_each_child(_abandon_turns_in_progress)
if sys.platform != "win32":
    os.register_at_fork(
        before=delayed.acquire, after_in_parent=delayed.release, after_in_child=delayed.release
    )
