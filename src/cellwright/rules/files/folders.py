"""Find and open .rule files."""

import os
import re
from dataclasses import replace
from pathlib import Path

from cellwright.base.errors import CellwrightError
from cellwright.rules.files import rule_files
from cellwright.rules.files.rule_files import RuleFile
from cellwright.rules.transition import Transition

Folders = tuple[Path, ...]
EXTENSION = ".rule"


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


def files_in(folder: Path) -> list[Path]:
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() == EXTENSION]
        return sorted(filter(Path.is_file, paths))
    except OSError:
        return []  # a pattern can be readable in a folder that cannot be listed


def find(name: str, folders: Folders) -> Transition | None:
    """The first file of that name, in any letter case, that has a table or a tree."""
    # Golly writes slashes as underscores. Only listed files are opened, so no name leads outside.
    stem = re.sub(r"[/\\]", "_", name)
    for folder in folders:
        alike = (path for path in files_in(folder) if path.stem.lower() == stem.lower())
        for path in sorted(alike, key=lambda path: path.stem != stem):
            if (table := opened(path).table) is not None:
                # Under its file's name, a saved pattern will find it again.
                return replace(table, name=path.stem) if rule_files.NAME.fullmatch(stem) else table
    return None


def opened(path: Path) -> RuleFile:
    try:
        if path.exists() and not path.is_file():
            raise CellwrightError("it is not a file")
        rule_files.check_length(path.stat().st_size)
        return rule_files.read(path.read_bytes().decode("utf-8-sig", errors="replace"), path.stem)
    except OSError as error:
        raise CellwrightError(f"{path}: {error.strerror}") from None
    except (CellwrightError, ValueError) as error:  # a path with a null character gives the latter
        raise CellwrightError(f"{path}: {error}") from None
