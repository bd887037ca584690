"""Golly's .rule files: a name, a table or a tree, and colours."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.lifted import Lifted
from cellwright.rules.families.model import Model
from cellwright.rules.families.table import Table
from cellwright.rules.files import (
    colors_section,
    model_section,
    sections,
    table_section,
    tree_section,
)
from cellwright.rules.files.sections import Section
from cellwright.rules.transition import Transition

# Room for the largest tree.
MOST_CHARACTERS = 2**27
READERS: dict[str, Callable[[Section, str], Table | Model]] = {
    "TABLE": table_section.read,
    "TREE": tree_section.read,
    "MODEL": model_section.read,
}
# What can stand after `rule =` in a pattern file.
NAME = re.compile(r"(?:model:)?[^\s:]{1,200}")


@dataclass(frozen=True)
class RuleFile:
    name: str
    # None if the file only adds colours or icons to a rule defined elsewhere.
    table: Table | Model | None
    colors: Section


# The text itself is the key, so a file that has changed is always read again.
@functools.lru_cache(maxsize=4)
def read(text: str, default_name: str | None = None, first_line: int = 1) -> RuleFile:
    check_length(len(text))
    first: dict[str, Section] = {}  # only the first of each kind counts
    name = default_name
    for section in sections.split(text, first_line):
        kind, *words = section.heading.split() or [""]
        kind = kind.upper()
        if kind == "RULE" and kind not in first and words:
            name = words[0]
        if kind == "RULE" or not words or words[0].startswith("#"):
            first.setdefault(kind, section)
    if name is None or not first:
        raise CellwrightError(f"line {first_line}: a rule file starts with @RULE and a name")
    if not (NAME.fullmatch(name) and name.isprintable()):
        raise CellwrightError(
            f"a rule's name has up to 200 characters, and no space or colon, unlike {name[:40]!r}"
        )
    colors = first.get("COLORS", Section("COLORS", first_line))
    for kind, section in first.items():
        if kind in READERS:
            table = colors_section.colored(READERS[kind](section, name), colors)
            return RuleFile(name, table, colors)
    return RuleFile(name, None, colors)


def rule_file_text(table: Transition) -> str:
    """What `read_rule_file` turns back into an equal rule. Golly reads a table's too."""
    table = table.line if isinstance(table, Lifted) else table
    assert isinstance(table, Table | Model)
    if isinstance(table, Model):
        lines = [f"@RULE {table.name}", "", "@MODEL", "", *model_section.lines(table)]
    elif table.rows:
        lines = [f"@RULE {table.name}", "", "@TABLE", "", table.rows]
    else:
        lines = [f"@RULE {table.name}", "", "@TREE", "", *tree_section.lines(table)]
    if table.colors:
        lines += ["", "@COLORS", "", *colors_section.lines(table)]
    return "\n".join(lines) + "\n"


def check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise CellwrightError(f"a rule file holds at most {MOST_CHARACTERS >> 20} MiB")
