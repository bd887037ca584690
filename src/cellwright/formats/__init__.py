"""Files to and from `Content`. A new format is one module, and one line in `READERS`."""

import io
import os
import sys
import warnings
from pathlib import Path
from typing import BinaryIO

from cellwright.base.errors import CellwrightError, OutOfRoom, in_context, path_text
from cellwright.cells.content import Content
from cellwright.formats import life, macrocell, mcell, npy, npz, picture, plaintext, rle, rle3
from cellwright.formats.base import Format, Reader, at_line
from cellwright.formats.source import Source
from cellwright.rules import Rule
from cellwright.rules.files.folders import Folders
from cellwright.rules.transition import Transition

# Tried in order. Binary formats come first, so that they are never decoded as text.
READERS: tuple[Reader, ...] = (
    npy.FORMAT,
    npz.FORMAT,
    picture.FORMAT,
    macrocell.FORMAT,
    rle3.FORMAT,
    rle.FORMAT,
    life.FORMAT,
    mcell.FORMAT,
    plaintext.FORMAT,
)
FORMATS = tuple(entry for entry in READERS if isinstance(entry, Format))


def read(
    source: str | os.PathLike[str], rule: Rule | str | None = None, folders: Folders = ()
) -> Content:
    """A file's content, or standard input's for "-". `rule` replaces its rule, but not its grid.

    A table that it names is looked for beside it, and then in `folders`.
    """
    name = "standard input" if source == "-" else path_text(source)
    replacement = _transition(rule)
    if "\n" in name or "\0" in name or not name:
        raise CellwrightError(f"{name[:40]!r} is not a file name; cellwright.parse reads RLE text")
    try:
        if source == "-":
            return _read(Source(_standard_input(), replacement, folders), f"{name}: ")
        with Path(source).open("rb") as file:
            return _read(Source(file, replacement, (Path(source).parent, *folders)), f"{name}: ")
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


def _read(source: Source, label: str) -> Content:
    for candidate in READERS:
        if candidate.recognises(source):
            content = candidate.read(source)
            if content.rule is not None:
                content.check_rule(content.rule)
            for notice in source.notices:
                warnings.warn(f"{label}{notice}", stacklevel=3)
            return content
    raise _unrecognised(source.text)


def _unrecognised(text: str) -> CellwrightError:
    if not (rest := text.lstrip()):
        return CellwrightError("it is empty")
    known = f"a format that cellwright reads ({', '.join(entry.name for entry in READERS)})"
    if "\0" in rest[:4096]:
        return CellwrightError(f"it is not {known}; a text file must be UTF-8, not UTF-16")
    line = text.count("\n", 0, len(text) - len(rest)) + 1
    return at_line(line, f"{rest[:40].splitlines()[0]!r} does not begin {known}")
