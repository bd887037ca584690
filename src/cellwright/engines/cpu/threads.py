"""Helper threads that all worlds share."""

import ctypes
import functools
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from cellwright.base import forks
from cellwright.compiler.native.program import function_address

MOST_THREADS = 256


@functools.cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MOST_THREADS, "cellwright")  # it starts threads only as needed


forks.in_each_child(_pool.cache_clear)  # a child inherits no threads


def start_helpers(work: Callable[[], object], count: int) -> None:
    """Call `work` on other threads. They may start late, or never."""
    with suppress(RuntimeError):  # no thread can start, or Python is exiting: work alone
        for _ in range(min(count, MOST_THREADS - 1)):
            _pool().submit(work)


def share(work: Callable[[], object], threads: int) -> None:
    """Call `work` here and on other threads. It must return only when all the work is done."""
    start_helpers(work, threads - 1)
    work()


@functools.cache
def give_way_address() -> int:
    """The system call with which a waiting kernel lets another thread have its core."""
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    return function_address(function)
