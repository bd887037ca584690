"""A .rule file's @COLORS: `state red green blue`, or two colours for a gradient."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from cellwright.rules.families.model import Model
from cellwright.rules.families.table import Color, Table
from cellwright.rules.files.sections import Section

NUMBERS = re.compile(r"[0-9]{1,9}(?:[\s,]+[0-9]{1,9}){3,5}")

Colored = TypeVar("Colored", bound=Table | Model)


def colored(table: Colored, section: Section) -> Colored:
    """As in Golly, a line that makes no sense is skipped: colours never stop a rule running."""
    colors: list[Color | None] = list(table.colors) or [None] * table.states
    for _, line in section.statements():
        if not (found := NUMBERS.match(line)):
            continue
        numbers = [int(number) for number in re.findall("[0-9]+", found[0])]
        if len(numbers) == 6:
            steps = max(table.states - 2, 1)
            for state in range(1, table.states):
                colors[state] = _between(numbers[:3], numbers[3:], (state - 1) / steps)
        elif numbers[0] < table.states:
            colors[numbers[0]] = _color(numbers[1:4])
    return replace(table, colors=tuple(colors)) if any(colors) else table


def lines(table: Table | Model) -> Iterator[str]:
    for state, color in enumerate(table.colors):
        if color is not None:
            yield " ".join(map(str, (state, *color)))


def _between(first: list[int], last: list[int], share: float) -> Color:
    return _color([int(a + share * (b - a) + 0.5) for a, b in zip(first, last, strict=True)])


def _color(numbers: list[int]) -> Color:
    red, green, blue = (min(number, 255) for number in numbers)
    return red, green, blue
