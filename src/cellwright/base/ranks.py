"""Several processes under MPI.

From Python, every rank runs the same script, and makes the same calls. The command works another
way: only the leader runs it, so only the leader prints, and the others `follow` its orders.
`together` and `executor` serve both ways.
"""

import contextlib
import functools
import os
import signal
import sys
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, TypeVar

from cellwright.base.errors import CellwrightError
from cellwright.base.escaping import escaped
from cellwright.base.interrupts import STOPPING, Uninterrupted

Result = TypeVar("Result")

# Where MPICH, Intel MPI and Slurm; Open MPI; and Slurm with PMIx give the number of ranks.
SIZE_VARIABLES = ("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS")
RANK_VARIABLES = ("PMI_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID")
FAILED = 1

_leading = _alone = False


def _first_number(variables: tuple[str, ...], default: int) -> int:
    return next((int(os.environ[name]) for name in variables if name in os.environ), default)


def launched() -> bool:
    """Whether this is one of several ranks. Asking does not load MPI."""
    return _first_number(SIZE_VARIABLES, 1) > 1


def is_leader() -> bool:
    return not launched() or _first_number(RANK_VARIABLES, 0) == 0


def is_leading() -> bool:
    """Whether the other ranks are following this one's orders."""
    return _leading


def work_alone() -> None:
    """This rank is one of several independent tasks, so it may not call on the others."""
    global _alone
    _alone = True


@functools.cache
def communicator() -> Any:
    if _alone:
        raise CellwrightError("under an MPI launcher, give --engine mpi on the command line too")
    try:
        from mpi4py import MPI
    except (ImportError, RuntimeError):  # the second, if mpi4py finds no MPI library
        advice = 'pip install "cellwright[mpi]"'
        if sys.platform == "win32":
            advice += " brings only mpi4py on Windows, so install Microsoft MPI or Intel MPI too"
        raise CellwrightError(f"MPI is not installed; {advice}") from None
    if launched() and MPI.COMM_WORLD.size == 1:
        raise CellwrightError("the launcher belongs to another MPI than mpi4py uses")
    if launched():
        sys.excepthook = functools.partial(_end_all_ranks, sys.excepthook)
    return MPI.COMM_WORLD


def _end_all_ranks(report: Callable[..., object], *exception: Any) -> None:
    """A script that fails on one rank would leave the others waiting for it."""
    try:
        report(*exception)
        sys.stderr.flush()
    finally:
        communicator().Abort(FAILED)


def leaders(value: Result) -> Result:
    """The leader's value, where every rank of a script has made its own."""
    return communicator().bcast(value) if launched() and not _leading else value


def together(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function on every rank. It may raise a CellwrightError only on all of them at once."""
    with Uninterrupted():
        if not _leading:
            return function(*arguments)
        communicator().bcast((function, arguments))
        try:
            return function(*arguments)
        except CellwrightError:
            raise
        except Exception as error:
            _abort(error)


def agreed(work: Callable[[], Result]) -> Result:
    """Do this rank's part. If any rank's is refused, every rank raises the first refusal."""
    refusal = None
    try:
        result = work()
    except (CellwrightError, MemoryError) as error:
        refusal = str(error) or "out of memory"
    refusals = communicator().allgather(refusal)
    for rank, cause in enumerate(refusals):
        if cause is not None:
            raise CellwrightError(cause if all(refusals) else f"on rank {rank}: {cause}")
    return result


@contextlib.contextmanager
def executor() -> Iterator[Any]:
    """On the leader, an executor whose workers are the other ranks. On those, None, at the end."""
    world = communicator()
    from mpi4py.futures import MPICommExecutor

    if _leading:
        world.bcast((_work_for_the_leader, ()))
    with MPICommExecutor(world) as pool:
        yield pool


def _work_for_the_leader() -> None:
    with executor():
        pass


@contextlib.contextmanager
def leading() -> Iterator[None]:
    """The other ranks must be in `follow`, which returns when this ends."""
    global _leading
    try:
        with Uninterrupted():  # once MPI has started, the others must be told when to end
            world, _leading = communicator(), True
        yield
    finally:
        if _leading:
            _leading = False
            world.bcast(None)


def follow() -> None:
    # The launcher passes these on to every rank, and the leader decides what they mean.
    for number in STOPPING:
        signal.signal(number, signal.SIG_IGN)
    while (order := communicator().bcast(None)) is not None:
        function, arguments = order
        try:
            function(*arguments)
        except CellwrightError:  # the leader has it too, and reports it
            continue
        except Exception as error:
            _abort(error)


def _abort(error: Exception) -> NoReturn:
    """The others may be waiting for this rank, and only MPI can end them."""
    world = communicator()
    cause = f"{type(error).__name__}: {escaped(str(error))}"
    with contextlib.suppress(OSError):
        print(f"cellwright: rank {world.rank} failed: {cause}", file=sys.stderr, flush=True)
    world.Abort(FAILED)
    raise SystemExit(FAILED)
