"""What the sections of a .rule file share: numbered lines, settings and numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cellwright.base.errors import CellwrightError

# An indented heading counts only if nothing else is on its line, since descriptions are free text.
HEADING = re.compile(r"@.*|\s+@(?:[A-Z]+|RULE\s+\S+)\s*", re.IGNORECASE)
SETTING = re.compile(r"([A-Z_]+)\s*[:=]\s*(.*)", re.IGNORECASE)


@dataclass
class Section:
    heading: str  # without the @
    line: int
    lines: list[tuple[int, str]] = field(default_factory=list)  # stripped, and none is empty

    def statements(self) -> Iterator[tuple[int, str]]:
        """The lines, without comments."""
        for number, line in self.lines:
            if statement := line.partition("#")[0].rstrip():
                yield number, statement


def split(text: str, first_line: int) -> list[Section]:
    found: list[Section] = []
    # Not `splitlines`, which would also break a comment at a form feed or a Unicode separator.
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, first_line):
        if "@" in line and HEADING.fullmatch(line):
            found.append(Section(line.strip()[1:], number))
        elif found and (line := line.strip()):
            found[-1].lines.append((number, line))
    return found


def whole_number(text: str, what: str, least: int, most: int) -> int:
    if not (re.fullmatch("[0-9]{1,12}", text) and least <= int(text) <= most):
        raise CellwrightError(f"{what} is a number from {least} to {most}, not {text[:20]!r}")
    return int(text)
