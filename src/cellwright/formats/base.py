"""What a file format provides, and the checks that formats share."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

from cellwright.base.box import Box
from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.formats.source import Source
from cellwright.rules.families.totalistic import LIFE

# Python refuses to convert numbers much longer than this to or from text.
MOST_DIGITS = 4000
TOO_LONG = f"a number has more than {MOST_DIGITS} digits"
INTEGER = re.compile(r"[-+]?[0-9]+")


@dataclass(frozen=True)
class Reader:
    """A reader's errors need not name the file: the caller adds that."""

    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Content]


@dataclass(frozen=True)
class Format(Reader):
    """A format that is written too."""

    extensions: tuple[str, ...]  # in lower case. One that ends in .gz is gzipped by the caller.
    # Raises if the format cannot hold the world. Returns the fewest bytes that the file can take.
    check: Callable[[Content], int]
    write: Callable[[Content, BinaryIO], None]


def at_line(line: int, cause: object) -> CellwrightError:
    return CellwrightError(f"line {line}: {cause}")


def refuse(found: re.Match[str] | None, first_line: int, cause: str) -> None:
    """Raise if a search found a fault. `{}` in the cause stands for what it found."""
    if found:
        line = first_line + found.string.count("\n", 0, found.start())
        raise at_line(line, cause.format(found[0].strip(" ")[:40]))


def integer(value: str, what: str, line: int, least: int | None = None) -> int:
    if not INTEGER.fullmatch(value := value.strip()):
        raise at_line(line, f"{what} must be a whole number, not {value[:40]!r}")
    if len(value.lstrip("+-")) > MOST_DIGITS:
        raise at_line(line, TOO_LONG)
    if least is not None and int(value) < least:
        raise at_line(line, f"{what} must be at least {least}, not {value[:40]}")
    return int(value)


def written_box(content: Content) -> Box:
    """The grid, or along unbounded axes the extent of the non-zero cells."""
    if content.grid.bounded:
        return content.grid.box
    return content.grid.frame(content.cells.bounds() or Box.at_origin((0,) * content.grid.ndim))


def check_digits(*numbers: int) -> None:
    if max(map(abs, numbers)) >= 10**MOST_DIGITS:
        raise CellwrightError(f"{TOO_LONG}, which is more than a file can hold")


def check_flat(content: Content, name: str) -> None:
    if (ndim := content.grid.ndim) != 2:
        able = ".rle, .npz or .npy" if ndim == 1 else ".npz or .npy"
        raise CellwrightError(f"{name} cannot hold a {ndim}D world; use {able}")


def check_life(content: Content, name: str) -> None:
    """For a format that has no rule, and so would be read back as Life."""
    check_flat(content, name)
    if (rule := content.rule_or_default()) != LIFE:
        lost = "rule" if rule.states == 2 else "states"
        advice = ", or give the rule Life to keep the cells alone" if rule.states == 2 else ""
        raise CellwrightError(f"{name} cannot hold the {lost} of a {rule} world; use .rle{advice}")


def notice_lost_grid(content: Content, name: str) -> None:
    if any(content.grid.shape):
        warnings.warn(f"{name} holds the cells without their grid; .rle keeps it", stacklevel=1)
