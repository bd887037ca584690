"""The commands that open a census's objects and soups, from any folder and in any shell."""

import re
from dataclasses import dataclass
from pathlib import Path

from cellwright.base.escaping import CONTROLS, command_line
from cellwright.cells.hashsoups import HashSoups
from cellwright.outputs import saving
from cellwright.rules.families.table import Table
from cellwright.rules.files.rule_files import rule_file_text
from cellwright.rules.transition import Transition

RULE_FILE = "census.rule"
PLAIN = re.compile(r"[\w/+][\w./+-]*", re.ASCII)
# Between double quotes, sh, cmd.exe or PowerShell still makes something of these.
SPECIAL_IN_QUOTES = re.compile(rf'["$`%!“”„{CONTROLS}]|\\\\|\\$')


@dataclass(frozen=True)
class Commands:
    soups: HashSoups
    rule: str  # as --rule takes it

    @classmethod
    def for_folder(cls, rule: Transition, soups: HashSoups, folder: Path) -> "Commands":
        """A table is written to the folder, since its name alone would not find it."""
        if not isinstance(rule, Table):
            return cls(soups, str(rule))
        with saving.atomic_file(folder / RULE_FILE) as file:
            file.write(rule_file_text(rule).encode())
        return cls(soups, str((folder / RULE_FILE).resolve()))

    def view(self, source: str) -> str:
        return f"cellwright view {_quoted(source)} --rule {_quoted(self.rule)}"

    def soup(self, number: int | str) -> str:
        return self.view(self.soups.source(number))


def _quoted(word: str) -> str:
    if PLAIN.fullmatch(word):
        return word
    # No quoting suits every shell then, so it is this system's.
    return command_line([word]) if SPECIAL_IN_QUOTES.search(word) else f'"{word}"'
