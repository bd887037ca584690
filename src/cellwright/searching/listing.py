"""Rules as text: a user's list, and the spelling that a spreadsheet leaves alone."""

import csv
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cellwright.base.errors import CellwrightError, errors_of
from cellwright.rules import Rule
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.families.totalistic import Totalistic
from cellwright.searching.searchable import Searchable, is_isotropic

MOST_BYTES = 2**28
# Spreadsheets save with semicolons where the decimal mark is a comma, and copy with tabs.
SEPARATORS = ",;\t"
# A first line that tells Excel the separator. Other spreadsheets save it again as a row.
SEPARATOR_HINT = re.compile(r'"?sep=([^\w\r\n"])[",;\t ]*+(?![^\r\n])', re.IGNORECASE)


def labelled(rule: Searchable) -> str:
    """It starts with a letter, so it is never a date, a number or a formula."""
    if rule.ndim == 3:
        return "S" + str(rule).replace("/", "/B", 1)
    if rule.states == 2:
        return str(rule)
    return "S{}/B{}/C{}".format(*str(rule).split("/"))


def searchable(value: Any) -> Searchable:
    rule = Rule(value)
    if rule._grid is not None:
        raise CellwrightError(
            f"{rule} names a grid, but a search has its own; leave out the suffix"
        )
    found = rule._transition
    if isinstance(found, Totalistic) or (isinstance(found, Lookup) and is_isotropic(found)):
        return found
    raise CellwrightError(
        "a search takes rules of birth and survival counts, such as B3/S23, or of Hensel's "
        f"letters, such as B2-a/S12, not {rule}"
    )


def listed(source: Any) -> tuple[Searchable, ...]:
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
    rules: list[Searchable] = []
    for place, value in places:
        with errors_of(place):
            rules.append(rule := searchable(value))
            if rule.ndim != rules[0].ndim:
                raise CellwrightError(f"{rule} is {rule.ndim}D, but the first rule is not")
    return tuple(dict.fromkeys(rules))


def _entries(name: str) -> list[tuple[int, str]]:
    """A rule a line, with comments after #; or a table's `rule` column."""
    text, separators = _text_of(name), SEPARATORS
    if hint := SEPARATOR_HINT.match(text):
        text, separators = text[hint.end() :], hint[1] + SEPARATORS
    lines = [
        (number, line)
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip() and not line.lstrip().lstrip('"').startswith("#")
    ]
    for separator in separators if lines else ():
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
