"""Rules written as Python functions, which are called once for every neighbourhood."""

import itertools
import re
import reprlib
import warnings
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError, whole_number
from cellwright.rules import generators
from cellwright.rules.files import levels
from cellwright.rules.neighborhoods import HEXAGONAL, MOORE, VON_NEUMANN
from cellwright.rules.notations import counts, maps
from cellwright.rules.parsing import is_notation
from cellwright.rules.transition import Transition

Cells = NDArray[np.uint8]
Function = Callable[[Cells], Any]

NEIGHBORHOODS = {"moore": MOORE, "vonneumann": VON_NEUMANN, "hexagonal": HEXAGONAL}
MOST_CALLS = 2**21
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,99}")


def tabulated(function: Function, states: int, neighborhood: str, name: str | None) -> Transition:
    if not callable(function):
        raise CellwrightError(f"expected a function, not {type(function).__name__}")
    states = counts.checked_states(whole_number(states, "states"))
    if (around := NEIGHBORHOODS.get(re.sub(r"[\s_-]", "", str(neighborhood)).lower())) is None:
        raise CellwrightError(
            f"the neighborhood is moore, von-neumann or hexagonal, not {neighborhood!r}"
        )
    name = checked_name(name)
    offsets = levels.in_order(around.offsets)
    if states ** len(offsets) > MOST_CALLS:
        most = next(n for n in itertools.count(1) if (n + 1) ** len(offsets) > MOST_CALLS)
        raise CellwrightError(
            f"a function's table has at most {MOST_CALLS:,} entries, which allows {most} states "
            f"with the {neighborhood} neighborhood, not {states}"
        )
    has_drawn = generators.watch(function)
    table = [_next_state(function, cells, states) for cells in _every(offsets, states)]
    if has_drawn():
        warnings.warn(
            "the function draws random numbers, but it is called only once for each arrangement "
            "of cells, so the result is one fixed rule in which nothing is left to chance",
            stacklevel=3,
        )
    if states == 2:
        return maps.rule(around, offsets, table)
    questions = [np.arange(states**depth).reshape(-1, states) for depth in range(1, len(offsets))]
    answers = np.array(table, np.uint8).reshape(-1, states)
    tree = levels.tree("", offsets, [*questions, answers], on_hexagons=around == HEXAGONAL)
    return replace(tree, name=name or _default_name(function, tree.branches))


def checked_name(name: str | None) -> str | None:
    if name is not None and (
        not (isinstance(name, str) and NAME.fullmatch(name)) or is_notation(name)
    ):
        raise CellwrightError(
            "a rule's name is a letter and then letters, digits, - or _, and does not spell "
            f"another rule, unlike {name!r}"
        )
    return name


def _every(offsets: Sequence[Point], states: int) -> Cells:
    """All the 3×3 neighbourhoods, with the last offset changing fastest."""
    cells = np.zeros((states ** len(offsets), 3, 3), np.uint8)
    digits = np.indices((states,) * len(offsets), np.uint8)
    for (y, x), digit in zip(offsets, digits, strict=True):
        cells[:, y + 1, x + 1] = digit.ravel()
    return cells


def _next_state(function: Function, cells: Cells, states: int) -> int:
    try:
        result = function(cells.copy())
    except Exception as error:
        raise CellwrightError(
            f"for the cells {cells.tolist()}, the function raised {type(error).__name__}: {error}"
        ) from error
    value = (
        result.item() if isinstance(result, np.generic | np.ndarray) and not result.ndim else result
    )
    if isinstance(value, int | float) and 0 <= value < states and value == int(value):
        return int(value)
    raise CellwrightError(
        f"for the cells {cells.tolist()}, the function returned {reprlib.repr(value)}, "
        f"which is not a state from 0 to {states - 1}"
    )


def _default_name(function: Function, branches: bytes) -> str:
    """The checksum keeps it apart from other rules, since Golly knows a table by its name alone."""
    own = str(getattr(function, "__name__", ""))
    return f"{own if NAME.fullmatch(own) else 'Function'}-{zlib.crc32(branches):08x}"
