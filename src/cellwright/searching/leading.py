"""Work that one process leads, alone or with the other ranks as its helpers."""

from collections.abc import Callable
from typing import TypeVar

from cellwright.base import ranks
from cellwright.base.errors import CellwrightError
from cellwright.searching.workers import Submit

Result = TypeVar("Result")


def led(work: str, lead: Callable[[Submit | None], Result]) -> Result:
    """Only the leader calls `lead`, with the other ranks if there are any. All get its result."""
    if not ranks.launched():
        return lead(None)
    outcome: Result | CellwrightError = CellwrightError(f"the {work} stopped on rank 0")
    ranks.communicator()  # without MPI, each rank can only raise for itself
    try:
        with ranks.executor() as pool:
            if pool is not None:
                outcome = lead(pool.submit)
    except CellwrightError as error:
        outcome = error
    finally:
        if not ranks.is_leading():  # every rank runs the script, and must not be left waiting
            outcome = ranks.communicator().bcast(outcome)
    if isinstance(outcome, CellwrightError):
        raise outcome
    return outcome
