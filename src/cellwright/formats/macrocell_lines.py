"""A macrocell file's node lines as arrays. There may be millions, so NumPy reads them in parts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.cells.base import States
from cellwright.formats.base import at_line

CHARACTERS_AT_ONCE = 2**18
LONGEST_NUMBER = 10
# Larger numbers are cut down to this. It is beyond any level, state or node, so is refused as well.
TOO_LARGE = 2**31 - 1
SIDE = 8  # of a leaf that is drawn
DRAWN_LEVEL = -1  # stands for such a leaf in the column of levels, which are never negative

DRAWING, DIGITS, BLANKS = b".*$", b"0123456789", b" \t\n"
IN_DRAWING, IN_NUMBER, IN_NEITHER = 1, 2, 4
KINDS = bytes(
    IN_DRAWING if it in DRAWING else IN_NUMBER if it in DIGITS else IN_NEITHER * (it not in BLANKS)
    for it in range(256)
)

Offsets = NDArray[np.intp]


class NodeLines(NamedTuple):
    line_numbers: NDArray[np.int32]
    fields: NDArray[np.int32]  # for each node, its level and four children
    drawings: States  # for each leaf that is drawn, a byte a row, with the first cell highest


def parse(text: str, start: int, stop: int) -> NodeLines:
    """The nodes in a stretch of whole lines, after an empty node and leaf to be number 0."""
    empty = NodeLines(
        np.zeros(1, np.int32), np.zeros((1, 5), np.int32), np.zeros((1, SIDE), np.uint8)
    )
    return NodeLines(*map(np.concatenate, zip(empty, *_parts(text, start, stop), strict=True)))


def _parts(text: str, start: int, stop: int) -> Iterator[NodeLines]:
    line = text.count("\n", 0, start) + 1
    while start < stop:
        end = text.find("\n", start + CHARACTERS_AT_ONCE, stop) + 1 or stop
        part = text[start:end]
        yield _part(part, line)
        start, line = end, line + part.count("\n")


def _part(text: str, first_line: int) -> NodeLines:
    if not text.isascii() or IN_NEITHER in text.encode().translate(KINDS):
        stripped = map(str.strip, text.split("\n"))
        text = "\n".join("" if line.startswith("#") else line for line in stripped)
    # With a newline at each end, every word has a blank on both sides.
    encoded = f"\n{text}\n".encode("ascii", "replace")
    data, kinds = (np.frombuffer(it, np.uint8) for it in (encoded, encoded.translate(KINDS)))
    newlines = np.flatnonzero(data == ord("\n"))
    starts, stops = (np.flatnonzero(np.diff(kinds != 0)) + 1).reshape(-1, 2).T
    words = np.diff(np.searchsorted(starts, newlines))
    kind = np.bitwise_or.reduceat(kinds, newlines[:-1])
    drawn, numbered = (kind == IN_DRAWING) & (words == 1), (kind == IN_NUMBER) & (words == 5)
    is_drawing, is_number = drawn.repeat(words), numbered.repeat(words)

    wrong = (words > 0) & ~drawn & ~numbered
    too_long = is_number & (stops - starts > LONGEST_NUMBER)
    wrong[np.searchsorted(newlines, starts[too_long]) - 1] = True
    drawings, oversized = _drawings(data, starts[is_drawing], stops[is_drawing])
    wrong[np.flatnonzero(drawn)[oversized]] = True
    if wrong.any():
        index = int(wrong.argmax())
        line = text[newlines[index] : newlines[index + 1] - 1].strip()
        cause = f"{line[:40]!r} is neither a leaf nor a level with four children"
        raise at_line(
            first_line + index, "a leaf has at most 8 rows of 8 cells" if drawn[index] else cause
        )

    lines = np.flatnonzero(words)
    fields = np.zeros((len(lines), 5), np.int32)
    fields[drawn[lines], 0] = DRAWN_LEVEL
    fields[numbered[lines]] = _numbers(data, starts[is_number], stops[is_number]).reshape(-1, 5)
    return NodeLines((first_line + lines).astype(np.int32), fields, drawings)


def _numbers(data: States, starts: Offsets, stops: Offsets) -> NDArray[np.int64]:
    values = np.zeros(len(starts), np.int64)
    for back in range((stops - starts).max(initial=0), 0, -1):
        at = stops - back
        values = 10 * values + (data.take(at, mode="clip") - ord("0")) * (at >= starts)
    return values.clip(max=TOO_LARGE)


def _drawings(data: States, starts: Offsets, stops: Offsets) -> tuple[States, NDArray[np.bool_]]:
    """The rows of the leaves in these stretches, and whether each leaf has too many cells."""
    row_ends = np.append(np.flatnonzero(data == ord("$")), len(data))
    # Each row is cut from the two bytes of stars that hold its first cell.
    stars = np.append(np.packbits(data == ord("*")), 0).astype(np.uint16)
    pairs = stars[:-1] << 8 | stars[1:]
    rows, oversized = np.empty((len(starts), SIDE), np.uint8), np.zeros(len(starts), bool)
    first_end = np.searchsorted(row_ends, starts)
    for row in range(SIDE):
        ends = np.minimum(row_ends.take(first_end + row, mode="clip"), stops)
        oversized |= ends - starts > SIDE
        rows[:, row] = pairs[starts >> 3] >> 8 - (starts & 7) & 0xFF00 >> ends - starts & 0xFF
        starts = np.minimum(ends + 1, stops)
    return rows, oversized | (starts < stops)
