"""A user's arrays or patterns, with their rules, as `Worlds`."""

import os
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.errors import CellwrightError, errors_of
from cellwright.base.grid import Grid
from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense, checked_copy
from cellwright.cells.placement import place
from cellwright.engines.batch.sharing import in_parallel, spans
from cellwright.engines.batch.worlds import (
    CELLS_AT_A_TIME,
    CELLS_WORTH_A_THREAD,
    CELLS_WORTH_COMPILING,
    Numbers,
    Worlds,
    blank,
    pack,
    planes_for,
)
from cellwright.rules import Rule
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.transition import Transition


def from_array(array: NDArray[Any], rule: Any, boundary: Any, threads: int) -> Worlds:
    if array.ndim not in (2, 3, 4):
        raise CellwrightError(
            f"a batch is an array [n, x], [n, y, x] or [n, z, y, x], "
            f"and this one has shape {array.shape}"
        )
    if array.size == 0:
        raise CellwrightError(f"an array of shape {array.shape} has no cells")
    count, shape, cells = len(array), array.shape[1:], array[0].size
    # Each world takes a word or more, and two numbers while it is given its rule.
    memory.require(array.size // 8 + 24 * count, f"a batch of {count:,} worlds")
    given, choices = _rules_of(rule, count)
    empty = Content(Dense.empty(len(shape)), Grid(shape, "wrap"))
    for each in given:
        if each is not None and each.ndim != len(shape):
            axes = f"[n, {', '.join('zyx'[-each.ndim :])}]"
            raise CellwrightError(
                f"{each} is a {each.ndim}D rule, so a batch is an array {axes}, "
                f"and this one has shape {array.shape}"
            )
    placed = [_bounded(place(empty, each, None, boundary)) for each in given]
    if any(content.grid.shape != shape for content in placed):  # a suffix names another size
        contents = [replace(empty, cells=_checked(array, index)) for index in range(count)]
        return from_contents(contents, [given[choice] for choice in choices], boundary)
    rules, numbers = _distinct([content.rule_or_default() for content in placed])
    grid, choices = _common_grid(placed), numbers[choices]
    words = blank(grid, planes_for(rules), count)
    allowed = np.array([each.states for each in rules])

    def convert(span: slice) -> None:
        states, limits = _states(array, span), allowed[choices[span]]
        if pack(states, words[:, span], array.size >= CELLS_WORTH_COMPILING) >= limits.min():
            for offset in np.flatnonzero(states.reshape(len(states), -1).max(axis=1) >= limits):
                with errors_of(f"world {span.start + offset}"):
                    content = replace(empty, cells=Dense(states[offset]))
                    content.check_rule(rules[choices[span.start + offset]])

    threads = min(threads, array.size // CELLS_WORTH_A_THREAD)
    in_parallel(convert, spans(count, CELLS_AT_A_TIME // cells), threads)
    return Worlds(words, grid, rules, choices, 0)


def from_contents(contents: Sequence[Content], rule: Any, boundary: Any) -> Worlds:
    given, choices = _rules_of(rule, len(contents))
    placed = []
    for index, (content, choice) in enumerate(zip(contents, choices, strict=True)):
        with errors_of(f"world {index}"):
            if (own := given[choice]) is None or own._grid is None:
                _bounded(content)  # or `place` would ask for a size, which a batch does not take
            placed.append(_bounded(place(content, own, None, boundary)))
    grid, generations = _common_grid(placed), {content.generation for content in placed}
    rules, choices = _distinct([content.rule_or_default() for content in placed])
    timed = grid.boundary == "background" or any(each.phases > 1 for each in rules)
    if timed and len(generations) > 1:
        raise CellwrightError(
            "under a rule that depends on the generation, a batch's patterns must share theirs, "
            f"but they are from {min(generations)} to {max(generations)}"
        )
    words = blank(grid, planes_for(rules), len(placed))
    for span in spans(len(placed), CELLS_AT_A_TIME // grid.box.volume):
        pack(np.stack([content.cells.read(grid.box) for content in placed[span]]), words[:, span])
    return Worlds(words, grid, rules, choices, generations.pop() if len(generations) == 1 else 0)


def _states(array: NDArray[Any], span: slice) -> States:
    part = array[span]
    if part.dtype == np.uint8:
        return part
    if part.dtype.kind in "biuf":
        with np.errstate(invalid="ignore"):
            states = part.astype(np.uint8)
        if part.dtype == np.bool_ or np.array_equal(states, part):
            return states
    return np.stack([_checked(array, index).states for index in range(span.start, span.stop)])


def _checked(array: NDArray[Any], index: int) -> Dense:
    with errors_of(f"world {index}"):
        return checked_copy(array[index])


def _rules_of(rule: Any, count: int) -> tuple[list[Rule | None], Numbers]:
    """Some rules, and which of them each world has. Each spelling is parsed only once."""
    single = isinstance(rule, str | bytes | os.PathLike | Set | Mapping) or not np.iterable(rule)
    if single:
        return [None if rule is None else Rule(rule)], np.zeros(count, np.int64)
    listed = list(rule)
    if len(listed) != count:
        raise CellwrightError(f"each world needs a rule, but there are {len(listed)} for {count}")
    rules: list[Rule | None] = []
    numbers: dict[object, int] = {}
    choices = np.empty(count, np.int64)
    for index, each in enumerate(listed):
        if (key := each if isinstance(each, str) else id(each)) not in numbers:
            numbers[key] = len(rules)
            with errors_of(f"world {index}"):
                rules.append(None if each is None else Rule(each))
        choices[index] = numbers[key]
    return rules, choices


def _distinct(rules: Iterable[Transition]) -> tuple[tuple[Transition, ...], Numbers]:
    numbers: dict[Transition, int] = {}
    choices = np.array([numbers.setdefault(rule, len(numbers)) for rule in rules], np.int64)
    # Only a totalistic rule says which neighbours it looks at.
    tilings = {rule.tiling: rule for rule in numbers}
    counted = {rule.neighborhood: rule for rule in numbers if isinstance(rule, Totalistic)}
    for kinds in (list(tilings.values()), list(counted.values())):
        if len(kinds) > 1:
            raise CellwrightError(
                "the rules of a batch share one neighbourhood, "
                f"but {kinds[0]} and {kinds[1]} do not"
            )
    return tuple(numbers), choices


def _bounded(content: Content) -> Content:
    if not content.grid.bounded:
        raise CellwrightError(
            f"a batch needs a bounded grid, not {content.grid}; "
            "World(pattern, shape=...).snapshot() puts a pattern on one"
        )
    return content


def _common_grid(contents: Sequence[Content]) -> Grid:
    first = contents[0].grid
    for content in contents:
        if content.grid != first:
            raise CellwrightError(
                f"the worlds of a batch share one grid, but one is on {first} "
                f"and another on {content.grid}"
            )
        content.rule_or_default().check_grid(first)
    return first
