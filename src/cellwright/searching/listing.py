"""Rules as text: a user's list, and the spelling that a spreadsheet leaves alone."""

import csv
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cellwright.base.errors import CellwrightError, errors_of
from cellwright.rules import Rule
from cellwright.rules.families.totalistic import Totalistic

MOST_BYTES = 2**28
# Spreadsheets save with semicolons where the decimal mark is a comma, and copy with tabs.
SEPARATORS = ",;\t"


def labelled(rule: Totalistic) -> str:
    """It starts with a letter, so it is never a date, a number or a formula."""
    if rule.ndim == 3:
        return "S" + str(rule).replace("/", "/B", 1)
    if rule.states == 2:
        return str(rule)
    return "S{}/B{}/C{}".format(*str(rule).split("/"))


def searchable(value: Any) -> Totalistic:
    rule = Rule(value)
    if rule._grid is not None:
        raise CellwrightError(
            f"{rule} names a grid, but a search has its own; leave out the suffix"
        )
    if not isinstance(rule._transition, Totalistic):
        raise CellwrightError(
            f"a search takes rules of birth and survival counts, such as B3/S23, not {rule}"
        )
    return rule._transition


def listed(source: Any) -> tuple[Totalistic, ...]:
    """The distinct rules of a file or a sequence, in order."""
    if isinstance(source, str | os.PathLike):
        name = os.fsdecode(source)
        places = [(f"{name}: line {number}", text) for number, text in _entries(name)]
    elif isinstance(source, Iterable):
        name, places = "rules", [(f"rules[{at}]", rule) for at, rule in enumerate(source)]
    else:
        raise CellwrightError(f"rules is a file's name or a list of rules, not {source!r}")
    if not places:
        raise CellwrightError(f"{name}: it lists no rules")
    rules: list[Totalistic] = []
    for place, value in places:
        with errors_of(place):
            rules.append(rule := searchable(value))
            if rule.ndim != rules[0].ndim:
                raise CellwrightError(f"{rule} is {rule.ndim}D, but the first rule is not")
    return tuple(dict.fromkeys(rules))


def _entries(name: str) -> list[tuple[int, str]]:
    """A rule a line, with comments after #; or a table's `rule` column."""
    lines = [
        (number, line)
        for number, line in enumerate(_text_of(name).splitlines(), 1)
        if line.strip() and not line.lstrip().lstrip('"').startswith("#")
    ]
    for separator in SEPARATORS if lines else ():
        headings = [_bare(it).lower() for it in lines[0][1].split(separator)]
        if "rule" in headings and len(headings) > 1:
            return _column(name, lines[1:], separator, headings)
    # Commas are part of a rule here, and a spreadsheet saves such a line in quotes.
    entries = [(number, _bare(line.partition("#")[0])) for number, line in lines]
    return [(number, text) for number, text in entries if text.lower() not in ("", "rule")]


def _text_of(name: str) -> str:
    try:
        with Path(name).open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        raise CellwrightError(f"cannot read {name}: {getattr(error, 'strerror', error)}") from None
    if len(data) > MOST_BYTES:
        raise CellwrightError(f"{name}: it is too large to be a list of rules")
    if b"\0" in data:
        raise CellwrightError(f"cannot read {name}: save it as plain text or CSV, in UTF-8")
    return data.decode("utf-8-sig", errors="replace")  # a comment may be in any encoding


def _column(
    name: str, lines: list[tuple[int, str]], separator: str, headings: list[str]
) -> list[tuple[int, str]]:
    table = csv.reader((line for _, line in lines), delimiter=separator, skipinitialspace=True)
    column, entries = headings.index("rule"), []
    try:
        for row in table:
            # Cut at its comma, 4/4,6/5/M would pass for the 2D rule 4/4.
            if any(map(str.strip, row[len(headings) :])):
                raise csv.Error("it has more cells than the heading; put the rule in quotes")
            if column < len(row) and (text := row[column].strip()):
                entries.append((lines[table.line_num - 1][0], text))
    except csv.Error as error:
        raise CellwrightError(f"{name}: line {lines[table.line_num - 1][0]}: {error}") from None
    return entries


def _bare(text: str) -> str:
    return text.strip().strip('"').strip()
