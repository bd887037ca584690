"""Local worker processes that start from nothing but this package.

Python's own pools either fork, which a process with threads or a GPU cannot safely do, or import
the main script again, which a notebook lacks and an unguarded script does not survive. A worker
here reads calls from a pipe, so it also ends when its parent is killed.
"""

import os
import pickle
import queue
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from cellwright.base.errors import CellwrightError

Submit = Callable[..., Future[Any]]
Worker = subprocess.Popen[bytes]


@contextmanager
def started(count: int) -> Iterator[Submit]:
    """A function like an executor's `submit`. Work left unfinished at the end is dropped."""
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()

    def call(*order: Any) -> Any:
        worker = idle.get()
        try:
            return _ask(worker, order)
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        workers: list[Worker] = []
        stack.callback(_reap, workers)
        threads = ThreadPoolExecutor(max(1, count), "cellwright-search")
        stack.callback(threads.shutdown, cancel_futures=True)
        for _ in range(count):
            workers.append(worker := _start())
            stack.callback(worker.kill)
            idle.put(worker)
        yield lambda *order: threads.submit(call, *order)


def _start() -> Worker:
    path = os.pathsep.join(filter(None, map(str, sys.path)))
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as workers; workers.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C is for the parent, so each worker has a group of its own.
            process_group=0 if os.name == "posix" else None,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as error:
        raise CellwrightError(f"cannot start a worker: {error}; use fewer threads") from None


def _ask(worker: Worker, order: tuple[Any, ...]) -> Any:
    assert worker.stdin and worker.stdout
    try:
        pickle.dump(order, worker.stdin)
        worker.stdin.flush()
        answer = pickle.load(worker.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        raise CellwrightError(
            f"a worker ended with status {worker.wait()}; it may have run out of memory"
        ) from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def _reap(workers: list[Worker]) -> None:
    for worker in workers:
        with suppress(OSError), worker:  # which closes its pipes, and waits
            pass


def serve() -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            function, *arguments = pickle.load(sys.stdin.buffer)
            try:
                answer = function(*arguments)
            except (CellwrightError, MemoryError) as error:
                answer = error
            try:
                pickle.dump(answer, sys.stdout.buffer)
                sys.stdout.buffer.flush()
            except OSError:  # the parent has gone, which on Windows is no BrokenPipeError
                break
    os._exit(0)  # a usual exit would try the broken pipe again, and complain
