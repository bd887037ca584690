"""The errors that input can cause, and the checks that several modules share."""

import difflib
import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

# Python refuses to print an integer much longer than 4000 digits.
MOST_BITS = 13288


class CellwrightError(Exception):
    """Input that cellwright cannot use. The message names the cause."""

    __module__ = "cellwright"  # what tracebacks and pickles call it

    def __reduce__(self) -> tuple[Any, ...]:
        return CellwrightError, (str(self),)


class OutOfRoom(CellwrightError):
    """A job too large for the memory that is free. A caller may find it a better `subject`."""

    def __init__(self, subject: str, problem: str) -> None:
        super().__init__(f"{subject} {problem}")
        self.subject, self.problem = subject, problem


def in_context(context: str, error: CellwrightError) -> CellwrightError:
    """The same kind of error, with what was being done put before its message."""
    if isinstance(error, OutOfRoom):
        return OutOfRoom(f"{context}: {error.subject}", error.problem)
    return type(error)(f"{context}: {error}")


@contextmanager
def errors_of(context: object) -> Iterator[None]:
    """Errors in the block get a file's name, a line's number or the like before their message."""
    try:
        yield
    except CellwrightError as error:
        raise in_context(str(context), error) from None


def path_text(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise CellwrightError(f"expected the name of a file, not {type(path).__name__}")
    return os.fspath(path)


def whole_number(value: Any, what: str, least: int | None = None) -> int:
    """`value` as a Python int. Floats such as 1e6 pass when they are whole."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    try:
        number = operator.index(value)
    except TypeError:
        raise CellwrightError(f"{what} must be a whole number, not {value!r}") from None
    if number.bit_length() > MOST_BITS:
        raise CellwrightError(f"{what} has more than 4000 digits")
    if least is not None and number < least:
        raise CellwrightError(f"{what} must be at least {least}, not {number}")
    return number


def whole_numbers(values: Any, what: str, least: int | None = None) -> tuple[int, ...]:
    """A shape or a position, with an entry for each axis."""
    listed = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(listed, str) or not isinstance(listed, Sequence) or len(listed) not in (1, 2, 3):
        raise CellwrightError(f"{what} must be one, two or three whole numbers, not {values!r}")
    return tuple(whole_number(value, f"each entry of {what}", least) for value in values)


def number_text(number: int, grouping: str = "") -> str:
    """For a message: in full, or rounded if it would fill the screen."""
    return format(number, grouping) if abs(number) < 10**100 else f"about {Decimal(number):.3e}"


def printable(number: int, what: str) -> int:
    """A number that is wanted in full. Python prints a few more digits than input may have."""
    try:
        str(number)
    except ValueError:
        raise CellwrightError(f"{what}, {number_text(number)}, has more than 4000 digits") from None
    return number


def near_names(wanted: str, names: Iterable[str]) -> str:
    """The end of a message that suggests what was meant, or nothing."""
    return suggesting(difflib.get_close_matches(wanted.lower(), list(names)))


def suggesting(near: Sequence[str]) -> str:
    return f"; did you mean {' or '.join(near)}?" if near else ""
