"""Find and open .rule files, and the .table and .tree files that came before them."""

import os
import re
from collections.abc import Container
from dataclasses import replace
from pathlib import Path, PurePath

from cellwright.base.errors import CellwrightError
from cellwright.rules.files import rule_files
from cellwright.rules.files.rule_files import RuleFile
from cellwright.rules.transition import Transition

Folders = tuple[Path, ...]
EXTENSION = ".rule"
# In the order that Golly tries them. Each holds the bare contents of that section.
OLDER = {".table": "@TABLE", ".tree": "@TREE"}
HEADING = re.compile(r"^[ \t]*@(?:RULE|TABLE|TREE)\b", re.IGNORECASE | re.MULTILINE)


def rule_folders(rule_dir: str | os.PathLike[str] | None) -> Folders:
    """What a user gave as `rule_dir`, checked, in the form that `parse_rule` takes."""
    if rule_dir is None:
        return ()
    if not isinstance(rule_dir, str | os.PathLike):
        raise CellwrightError(f"rule_dir is a folder's path, not {type(rule_dir).__name__}")
    folder = os.path.expanduser(rule_dir)  # noqa: PTH111 (Path's raises for an unknown user)
    if not os.path.isdir(folder):  # noqa: PTH112 (Path's raises for an overlong name)
        raise CellwrightError(f"there is no folder {folder} to look for .rule files in")
    return (Path(folder),)


def files_in(folder: Path, extensions: Container[str] = (EXTENSION, *OLDER)) -> list[Path]:
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() in extensions]
        return sorted(filter(Path.is_file, paths))
    except OSError:
        return []  # a pattern can be readable in a folder that cannot be listed


def find(name: str, folders: Folders, extension: str = EXTENSION) -> Transition | None:
    """The first file of that name, in any letter case, that has a table or a tree."""
    # Golly writes slashes as underscores. Only listed files are opened, so no name leads outside.
    stem = re.sub(r"[/\\]", "_", name)
    for folder in folders:
        alike = (
            path for path in files_in(folder, [extension]) if path.stem.lower() == stem.lower()
        )
        for path in sorted(alike, key=lambda path: path.stem != stem):
            if (table := opened(path).table) is not None:
                # Under its file's name, a saved pattern will find it again.
                return replace(table, name=path.stem) if rule_files.NAME.fullmatch(stem) else table
    return None


def find_older(name: str, folders: Folders) -> Transition | None:
    found = (find(name, (folder,), extension) for folder in folders for extension in OLDER)
    return next(filter(None, found), None)


def decoded(data: bytes, path: PurePath) -> RuleFile:
    text = data.decode("utf-8-sig", errors="replace")
    if (heading := OLDER.get(path.suffix.lower())) and not HEADING.search(text):
        return rule_files.read(f"{heading}\n{text}", path.stem, first_line=0)
    return rule_files.read(text, path.stem)


def opened(path: Path) -> RuleFile:
    try:
        if path.exists() and not path.is_file():
            raise CellwrightError("it is not a file")
        rule_files.check_length(path.stat().st_size)
        return decoded(path.read_bytes(), path)
    except OSError as error:
        raise CellwrightError(f"{path}: {error.strerror}") from None
    except (CellwrightError, ValueError) as error:  # a path with a null character gives the latter
        raise CellwrightError(f"{path}: {error}") from None
