"""`cellwright.rule`: a rule from a few lines of ordinary Python."""

from collections.abc import Callable
from typing import Any, overload

from cellwright.rules.decisions.models import traced
from cellwright.rules.rule import Rule

CellFunction = Callable[[Any], Any]


@overload
def rule(
    function: CellFunction,
    *,
    states: int = ...,
    neighborhood: str = ...,
    radius: int = ...,
    ndim: int = ...,
    name: str | None = ...,
) -> Rule: ...


@overload
def rule(
    *,
    states: int = ...,
    neighborhood: str = ...,
    radius: int = ...,
    ndim: int = ...,
    name: str | None = ...,
) -> Callable[[CellFunction], Rule]: ...


def rule(
    function: CellFunction | None = None,
    *,
    states: int = 2,
    neighborhood: str = "moore",
    radius: int = 1,
    ndim: int = 2,
    name: str | None = None,
) -> Rule | Callable[[CellFunction], Rule]:
    """A decorator that makes a `Rule` of a function from a cell to its next state.

    The function may ask for `cell.state`, `cell.count(states)`, `cell.at(dy, dx)`, `cell.chance(p)`
    and `cell.parity`. It is called here, with every answer that it could get, and never again.
    `neighborhood` is `moore`, `von-neumann` or, in 2D, `hexagonal`.
    """

    def decorate(function: CellFunction) -> Rule:
        return Rule._of(traced(function, states, neighborhood, radius, ndim, name))

    return decorate if function is None else decorate(function)
