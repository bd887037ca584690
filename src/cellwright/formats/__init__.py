"""Files to and from `Content`. A new format is one module, and one line in a list below."""

import io
import os
import sys
import warnings
from contextlib import suppress
from dataclasses import replace
from typing import BinaryIO

from cellwright.base.errors import CellwrightError, OutOfRoom, in_context, path_text
from cellwright.cells.content import Content
from cellwright.cells.converting import carried
from cellwright.cells.lines import lowered
from cellwright.formats import (
    binary,
    dblife,
    life,
    macrocell,
    mcell,
    mesh,
    npy,
    npz,
    picture,
    plaintext,
    rle,
    rle3,
    vox,
    xlife,
    zips,
)
from cellwright.formats.base import Format, Reader, at_line
from cellwright.formats.source import Source
from cellwright.rules import Rule
from cellwright.rules.conversion import marked_form
from cellwright.rules.files.folders import Folders
from cellwright.rules.transition import Transition

# Tried in order. Binary formats come first, so that they are never decoded as text.
BINARY_READERS: tuple[Reader, ...] = (
    npy.FORMAT,
    npz.FORMAT,
    picture.FORMAT,
    vox.FORMAT,
    mesh.FORMAT,
)
TEXT_READERS: tuple[Reader, ...] = (
    macrocell.FORMAT,
    rle3.FORMAT,
    xlife.FORMAT,
    dblife.FORMAT,
    rle.FORMAT,
    life.FORMAT,
    mcell.FORMAT,
    plaintext.FORMAT,
)
READERS = BINARY_READERS + TEXT_READERS
FORMATS = tuple(entry for entry in READERS if isinstance(entry, Format))


def read(
    source: str | os.PathLike[str],
    rule: Rule | str | None = None,
    folders: Folders = (),
    voxels: int | None = None,
) -> Content:
    """A file's content, or standard input's for "-". `rule` replaces its rule, but not its grid.

    A table that it names is looked for beside it, and then in `folders`. The path may lead into
    a zip archive. `voxels` is the number of cells along a mesh's longest side.
    """
    name = "standard input" if source == "-" else path_text(source)
    replacement = _transition(rule)
    if "\n" in name or "\0" in name or not name:
        raise CellwrightError(f"{name[:40]!r} is not a file name; cellwright.parse reads RLE text")
    try:
        if source == "-":
            return _read(Source(_standard_input(), replacement, folders, voxels), f"{name}: ")
        path, member = zips.split(source)
        with path.open("rb") as file:
            opened = Source(file, replacement, (path.parent, *folders), voxels)
            return _read(opened, f"{name}: ", member)
    except OSError as error:
        raise CellwrightError(f"cannot read {name}: {error.strerror or error}") from None
    except MemoryError:  # another program may take what was free a moment ago
        raise OutOfRoom(f"{name}:", "there is not enough memory to read it") from None
    except CellwrightError as error:
        raise in_context(name, error) from None


def read_text(text: str, rule: Rule | str | None = None, folders: Folders = ()) -> Content:
    """Like `read`, for a pattern file's text."""
    if not isinstance(text, str):
        raise CellwrightError(f"expected a pattern's text, not {type(text).__name__}")
    return _read(Source(io.BytesIO(text.encode(errors="replace")), _transition(rule), folders), "")


def _transition(rule: Rule | str | None) -> Transition | None:
    return None if rule is None else Rule(rule)._transition


def _standard_input() -> BinaryIO:
    stream: BinaryIO | None = getattr(sys.stdin, "buffer", None)
    if stream is None:
        raise CellwrightError("it is closed, or is not a stream of bytes")
    return stream


def _read(source: Source, label: str, member: str | None = None) -> Content:
    """`member` picks one of a zip archive's files."""
    if member is not None or zips.recognises(source):
        with zips.pattern_in(source, member) as (name, inner):
            return _read(inner, label if member else f"{label}{name}: ")
    if source.voxels and not mesh.recognises(source):
        raise CellwrightError(mesh.NOT_A_MESH)
    try:
        content = _content(source)
        if (rule := content.rule) is not None:
            content = lowered(content, rule)
            content.check_rule(rule)
    except CellwrightError:
        if (converted := _converted(source)) is None:
            raise
        content = converted
    for notice in source.notices:
        warnings.warn(f"{label}{notice}", stacklevel=3)
    return content


def _converted(source: Source) -> Content | None:
    """If the caller's rule lacks the file's states, those may be marks that can be converted."""
    if (rule := source.rule) is None or not (rule.states == 2 or marked_form(rule)):
        return None
    source.rule, source.notices = None, []
    source.file.seek(0)
    with suppress(CellwrightError):
        if marked_form((content := _content(source)).rule):
            return replace(carried(content, rule), rule=rule)
    return None


def _content(source: Source) -> Content:
    for candidate in BINARY_READERS:
        if candidate.recognises(source):
            return candidate.read(source)
    try:
        for candidate in TEXT_READERS:
            if candidate.recognises(source):
                return candidate.read(source)
        raise _unrecognised(source.text)
    except CellwrightError:
        # Only now, since the comments of a good file may hold any bytes.
        if cause := binary.description(source.head(binary.HEAD_BYTES)):
            raise CellwrightError(cause) from None
        raise


def _unrecognised(text: str) -> CellwrightError:
    if not (rest := text.lstrip()):
        return CellwrightError("it is empty")
    known = f"a format that cellwright reads ({', '.join(entry.name for entry in READERS)}, zip)"
    line = text.count("\n", 0, len(text) - len(rest)) + 1
    return at_line(line, f"{rest[:40].splitlines()[0]!r} does not begin {known}")
