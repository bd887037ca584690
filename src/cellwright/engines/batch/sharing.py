"""Share worlds among threads. They are independent, so the threads meet only at the end."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

from cellwright.base import forks

Task = TypeVar("Task")


def spans(count: int, length: int) -> list[slice]:
    length = max(1, length)
    return [slice(first, min(first + length, count)) for first in range(0, count, length)]


def in_parallel(work: Callable[[Task], object], tasks: Sequence[Task], threads: int) -> None:
    """After an error or Ctrl-C, the tasks that are under way end, and no others start."""
    if min(threads, len(tasks)) < 2:
        for task in tasks:
            work(task)
        return
    with forks.delayed:  # its package loads LLVM
        from cellwright.engines.cpu.threads import start_helpers

    waiting, errors = deque(tasks), list[BaseException]()
    busy: list[threading.Lock] = []  # a helper may start late, or never, so each says that it has

    def take_tasks() -> None:
        while not errors:
            try:
                task = waiting.popleft()
            except IndexError:
                return
            work(task)

    def help_out() -> None:
        with (lock := threading.Lock()):
            busy.append(lock)
            try:
                take_tasks()
            except BaseException as error:
                errors.append(error)

    try:
        start_helpers(help_out, min(threads, len(tasks)) - 1)
        take_tasks()
    finally:
        waiting.clear()
        for lock in busy:
            with lock:
                pass
    if errors:
        raise errors[0]
