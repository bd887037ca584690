"""Our own file, which holds any world whole: a zip archive of a JSON description and arrays.

docs/formats.md gives the layout. A change that older releases would misread must raise `VERSION`.
"""

import json
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, get_args

from cellwright.base.box import Box, Point
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Boundary, Grid
from cellwright.cells.content import Content, Notes
from cellwright.formats import npz_cells
from cellwright.formats.base import Format, check_digits, written_box
from cellwright.formats.golly import MOST_SUFFIX_DIGITS
from cellwright.formats.npz_cells import ZIP_ERRORS, damaged
from cellwright.formats.source import MOST_BYTES, Source
from cellwright.rules import parse_rule, read_rule_file, rule_file_text, split_suffix
from cellwright.rules.families.margolus import Margolus
from cellwright.rules.files.rule_files import MOST_CHARACTERS
from cellwright.rules.suffix import suffix_text
from cellwright.rules.transition import Transition

VERSION = 1
DESCRIPTION, TABLE = "cellwright.json", "table.rule"
AXES = ("y", "x")

Value = TypeVar("Value")


def recognises(source: Source) -> bool:
    return source.starts_with(b"PK\x03\x04") or source.starts_with(b"PK\x05\x06")


def read(source: Source) -> Content:
    try:
        with zipfile.ZipFile(source.file) as archive:
            return _content(archive, _description(archive), source)
    except ZIP_ERRORS as error:
        raise damaged(str(error) or "it is cut short") from None


def run_of(path: Path) -> object:
    """The mark that `write` was given, for a file that `read` has accepted."""
    if not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as archive:
        return _description(archive).get("run")


def _description(archive: zipfile.ZipFile) -> dict[str, Any]:
    if DESCRIPTION not in (names := archive.namelist()):
        advice = "unzip it, and open a pattern from inside"
        if all(name.endswith(".npy") for name in names):
            advice = "numpy.save writes an array as a .npy, which cellwright reads"
        raise CellwrightError(
            f"it is a zip archive, but not a .npz that cellwright wrote; {advice}"
        )
    with npz_cells.open_member(archive, DESCRIPTION) as member:
        description = json.loads(member.read(MOST_BYTES // 16))
    if not isinstance(description, dict):
        raise damaged(f"{DESCRIPTION} is not an object")
    if (version := _field(description, "version", int)) > VERSION:
        raise CellwrightError(
            f"it is in version {version} of the .npz format, and this cellwright reads up to "
            f"version {VERSION}; upgrade cellwright"
        )
    return description


def _field(description: dict[str, Any], key: str, kind: type[Value]) -> Value:
    value = description.get(key)
    if type(value) is not kind:
        raise damaged(f"its {key} is missing or invalid")
    return value


def _optional(description: dict[str, Any], key: str, kind: type[Value]) -> Value | None:
    return None if description.get(key, 0) is None else _field(description, key, kind)


def _point(description: dict[str, Any], key: str, ndim: int) -> Point:
    values = _field(description, key, list)
    if len(values) != ndim or any(type(value) is not int for value in values):
        raise damaged(f"its {key} is invalid")
    check_digits(*values)
    return tuple(reversed(values))


def _grid(description: dict[str, Any]) -> Grid:
    ndim, boundary = len(_field(description, "grid", list)), description.get("boundary")
    if ndim not in (1, 2, 3) or boundary not in get_args(Boundary):
        raise damaged("its grid is invalid")
    grid = Grid(_point(description, "grid", ndim), description["boundary"])
    if "seam" in description:
        seam = _field(description, "seam", dict)
        if seam.get("axis") not in AXES:
            raise damaged("its seam is invalid")
        grid = replace(grid, seam_axis=AXES.index(seam["axis"]), shift=_field(seam, "shift", int))
    if not _possible(grid):
        raise damaged("its grid is invalid")
    return grid


def _possible(grid: Grid) -> bool:
    if grid == Grid.infinite(grid.ndim):
        return True
    if min(grid.shape) < 0 or grid.boundary == "infinite":
        return False
    if grid.bounded and grid in (Grid(grid.shape, "wrap"), Grid(grid.shape, "dead")):
        return True
    # Every other grid has a suffix, which cannot tell a background from dead edges.
    named = replace(grid, boundary="dead") if grid.walled else grid
    return split_suffix(suffix_text(grid))[1] == named


def _rule(archive: zipfile.ZipFile, description: dict[str, Any]) -> Transition | None:
    if (text := _optional(description, "rule", str)) is None:
        return None
    if TABLE not in archive.namelist():
        return parse_rule(text)[0]
    with npz_cells.open_member(archive, TABLE) as member:
        table = member.read(MOST_CHARACTERS + 1).decode(errors="replace")
    try:
        return read_rule_file(table)
    except CellwrightError as error:
        raise damaged(f"{TABLE}: {error}") from None


def _content(archive: zipfile.ZipFile, description: dict[str, Any], source: Source) -> Content:
    grid = _grid(description)
    box = Box(_point(description, "origin", grid.ndim), _point(description, "extent", grid.ndim))
    if min(box.shape) < 0 or not grid.frame(box).contains(box):
        raise damaged("its cells lie outside its grid")
    if (generation := _field(description, "generation", int)) < 0:
        raise damaged("its generation is negative")
    rule = source.rule or _rule(archive, description)
    if isinstance(rule, Margolus) and "block_shift" in description:
        rule = replace(rule, shift=tuple(by % 2 for by in _point(description, "block_shift", 2)))
    comments = _field(description, "comments", list)
    if not all(isinstance(comment, str) for comment in comments):
        raise damaged("its comments are invalid")
    name, author = _field(description, "name", str), _field(description, "author", str)
    notes = Notes(name, author, tuple(comments), _optional(description, "seed", int))
    if "chance_seed" in description:
        notes = replace(notes, chance_seed=_field(description, "chance_seed", int))
        if not 0 <= description["chance_seed"] < 2**64:
            raise damaged("its chance_seed is invalid")
    corner = None
    if _optional(description, "file_corner", list) is not None:
        corner = _point(description, "file_corner", grid.ndim)
    cells = npz_cells.read(archive, _field(description, "cells", dict), box)
    return Content(cells, grid, rule, generation, notes, corner, has_position=True)


def check(content: Content) -> int:
    _check_numbers(content, content.cells.box)
    return 0


def _check_numbers(content: Content, box: Box) -> None:
    grid = content.grid
    check_digits(content.generation, *grid.shape, *box.start, *box.shape)
    # A twisted, shifted or half-infinite grid is read back by way of its suffix.
    if not (grid.bounded and grid.plain) and max(grid.shape) >= 10**MOST_SUFFIX_DIGITS:
        raise CellwrightError(
            f"a side of such a grid has at most {MOST_SUFFIX_DIGITS} digits in a file"
        )


def write(content: Content, file: BinaryIO, run: str | None = None) -> None:
    """`run` marks a checkpoint with the start that it came from."""
    rule, grid, notes, corner = content.rule, content.grid, content.notes, content.file_corner
    box = written_box(content).overlap(content.cells.box)
    # A checkpoint comes here without `check`, and with numbers that have grown since the start.
    _check_numbers(content, box)
    with zipfile.ZipFile(file, "w") as archive:
        description = {
            "version": VERSION,
            "rule": None if rule is None else str(rule),
            "generation": content.generation,
            "grid": grid.shape[::-1],
            "boundary": grid.boundary,
            "file_corner": corner and corner[::-1],
            "origin": box.start[::-1],
            "extent": box.shape[::-1],
            "cells": npz_cells.write(archive, content.cells, box, content.states),
            "name": notes.name,
            "author": notes.author,
            "comments": notes.comments,
            "seed": notes.seed,
        }
        if notes.chance_seed is not None:
            description["chance_seed"] = notes.chance_seed
        if run is not None:
            description["run"] = run
        if grid.shift or grid.boundary == "klein":
            description["seam"] = {"axis": AXES[grid.seam_axis], "shift": grid.shift}
        if isinstance(rule, Margolus) and any(rule.shift):
            description["block_shift"] = rule.shift[::-1]
        if rule is not None and rule.needs_file:
            npz_cells.add_member(archive, TABLE, rule_file_text(rule).encode())
        npz_cells.add_member(archive, DESCRIPTION, json.dumps(description).encode())


FORMAT = Format(".npz", recognises, read, (".npz",), check, write)
