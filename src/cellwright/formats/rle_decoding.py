"""The text of an RLE file's runs, as batches of runs.

A token is an optional count and a symbol. The text is cut between tokens into chunks that fit in
the cache, and each chunk is decoded by whole-array operations.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.box import Point, size_text
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.runs import Batch, Integers, integer_bytes, integer_type, preceded
from cellwright.formats.base import MOST_DIGITS, TOO_LONG, at_line, refuse
from cellwright.formats.source import Source
from cellwright.rules.transition import Transition

MOST_RUNS = 2**28
MOST_CELLS = 2**36
CHUNK_BYTES = 2**16
# A chunk's worth of counts of this many digits cannot overflow 64 bits when summed.
SHORT_DIGITS = 12

# Web pages add the last two: a no-break space and a zero-width one.
BLANKS = " \t\f\v\xa0\u200b"
DIGITS, CAPITALS, PREFIXES = b"0123456789", b"ABCDEFGHIJKLMNOPQRSTUVWX", b"pqrstuvwxy"
LIVE_SYMBOLS = b"o" + CAPITALS + PREFIXES
ALPHABET = DIGITS + LIVE_SYMBOLS + b"b.$"
TOKEN_END = re.compile(rb"[^0-9p-y]|[p-y](?![A-X])")
COUNT = re.compile(rb"[0-9]+")

ROW_END, LAYER_END = -1, -2
STATE_OF = np.zeros(256, np.int16)
STATE_OF[list(b"o" + PREFIXES)] = 1
STATE_OF[list(CAPITALS)] = range(1, len(CAPITALS) + 1)
STATE_OF[list(b"$/")] = ROW_END, LAYER_END

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Body:
    """The runs' text without comments or blanks. Line ends may fall anywhere, even in a count."""

    symbols: bytes
    lines: bytes  # the same with its line ends, to find a fault's line
    first_line: int

    @classmethod
    def of(cls, text: str, first_line: int, *, layered: bool = False) -> "Body":
        for blank in BLANKS[1:]:
            text = text.replace(blank, " ")
        refuse(re.search(r" (?<=[0-9] ) *+[0-9]", text), first_line, "a count has a space in it")
        text = text.replace(" ", "")
        # Old collections mark some live cells as x, y and z. The first two are prefixes anyway.
        lines = text.encode("ascii", errors="replace").replace(b"z", b"o")
        if junk := lines.translate(None, ALPHABET + b"\n" + b"/" * layered):
            index = lines.index(junk[:1])
            line = first_line + lines.count(b"\n", 0, index)
            raise at_line(line, f"{text[index]!r} has no meaning in RLE")
        body = cls(lines.replace(b"\n", b""), lines, first_line)
        if body.symbols[-1:].isdigit():
            raise body.fault(len(body.symbols) - 1, "the pattern ends inside a count")
        return body

    def without_capitals(self) -> "Body":
        """For two states, `B` and `O` can only be `b` and `o`, unless other states are about."""
        if b"O" in self.symbols and not self.symbols.translate(None, DIGITS + b"BObo$/"):
            return replace(self, symbols=self.symbols.lower())
        return self

    def notice_if_short(self, source: Source, unit: str, found: int, promised: int) -> None:
        """For runs that end without a `!`."""
        if found < promised:
            source.notice(
                self.first_line + self.lines.rstrip().count(b"\n"),
                f"the file looks cut short: it has no '!', and {found} of its {promised} {unit}",
            )

    def fault(self, index: int, cause: str) -> CellwrightError:
        ends = np.flatnonzero(np.frombuffer(self.lines, np.uint8) == ord("\n"))
        passed = np.searchsorted(ends - np.arange(len(ends)), index, side="right")
        return at_line(self.first_line + int(passed), cause)


class Chunk(NamedTuple):
    """Some whole tokens of a body, from its symbol number `start` on."""

    body: Body
    start: int
    text: bytes

    def refuse(self, wrong: NDArray[np.bool_], places: Indices, cause: str) -> None:
        """Raise at the first token that is wrong. `places` says where the tokens are."""
        if wrong.any():
            raise self.body.fault(self.start + int(places[wrong.argmax()]), cause)


def decode(body: Body, rule: Transition | None, grid: Grid, corner: Point) -> Iterator[Batch]:
    """The non-zero runs, counted from the first row and column, as the grid's `corner` is."""
    _check_room(body)
    cursor, population = (0,) * grid.ndim, 0
    for chunk in _chunks(body):
        places, states = _symbols(chunk)
        if rule is not None and states.max() >= rule.states:
            wrong = states >= rule.states
            cause = f"state {states[wrong.argmax()]} is not one of {rule}'s states"
            chunk.refuse(wrong, places, f"{cause}, 0 to {rule.states - 1}")
        live = np.flatnonzero(states > 0)
        batch, cursor = _placed(_counts(chunk, places), states, live, cursor)
        if not live.size:
            continue
        if (total := population + int(batch.lengths.sum())) > MOST_CELLS:
            cause = f"the pattern has more than the limit of {MOST_CELLS:,} live cells"
            chunk.refuse(np.cumsum(batch.lengths) > MOST_CELLS - population, places[live], cause)
        population = total
        if any(grid.shape):
            cause = f"a cell lies outside the {size_text(grid.shape)} grid"
            chunk.refuse(_outside(batch, grid, corner), places[live], cause)
        if batch.lengths.dtype == object:  # its integers may be far larger than was allowed for
            size = 3 * live.size * integer_bytes(max(2**62, batch.bounds().volume, *cursor))
            memory.require(size + memory.ALWAYS_GRANTED, "reading more runs")
        yield batch


def _check_room(body: Body) -> None:
    # A prefix belongs to the capital after it, unless the file has no capitals.
    runs = len(body.symbols.translate(None, DIGITS + PREFIXES + b"b.$/"))
    runs = runs or len(body.symbols.translate(None, DIGITS + b"b.$/"))
    if runs > MOST_RUNS:
        raise CellwrightError(f"it has {runs:,} runs, and the limit is {MOST_RUNS:,}")
    # Each run is held twice while the batches are gathered.
    memory.require(42 * runs, f"reading {runs:,} runs")


def _chunks(body: Body) -> Iterator[Chunk]:
    start = 0
    while start < len(body.symbols):
        found = TOKEN_END.search(body.symbols, start + CHUNK_BYTES)
        stop = found.end() if found else len(body.symbols)
        if stop - start > CHUNK_BYTES + MOST_DIGITS + 2:
            raise body.fault(start + CHUNK_BYTES, TOO_LONG)
        yield Chunk(body, start, body.symbols[start:stop])
        start = stop


def _symbols(chunk: Chunk) -> tuple[Indices, NDArray[np.int16]]:
    """Where each token's symbol begins, and its state, `ROW_END` or `LAYER_END`."""
    codes = np.frombuffer(chunk.text, np.uint8)
    begins = codes - np.uint8(ord("0")) > 9
    states = STATE_OF.take(codes)
    prefixes = np.flatnonzero(codes[:-1] >= PREFIXES[0])
    pairs = prefixes[codes[prefixes + 1] - np.uint8(CAPITALS[0]) < len(CAPITALS)]
    if pairs.size:
        pages = codes[pairs].astype(np.int16) - (PREFIXES[0] - 1)
        states[pairs] = pages * len(CAPITALS) + states[pairs + 1]
        begins[pairs + 1] = False
        chunk.refuse(states[pairs] > 255, pairs, "the last state is yO, which is 255")
    places = np.flatnonzero(begins)
    return places, states[places]


def _counts(chunk: Chunk, places: Indices) -> Integers:
    """Each token's count, read from its last digit backwards."""
    # The `$` stops the first token's search. Anything but a digit comes out as more than 9.
    digits = np.frombuffer(b"$" + chunk.text, np.uint8) - np.uint8(ord("0"))
    last = digits[places]
    counts: Integers = np.where(last > 9, 1, last).astype(np.int64)
    longer = np.flatnonzero((last <= 9) & (digits[places - 1] <= 9))
    for power in range(1, SHORT_DIGITS):
        if not longer.size:
            break
        counts[longer] += digits[places[longer] - power].astype(np.int64) * 10**power
        longer = longer[digits[places[longer] - power - 1] <= 9]
    if longer.size:
        counts = counts.astype(object)
        for found in COUNT.finditer(chunk.text):
            if len(found[0]) > MOST_DIGITS:
                raise chunk.body.fault(chunk.start + found.start(), TOO_LONG)
            if len(found[0]) > SHORT_DIGITS:
                counts[np.searchsorted(places, found.end())] = int(found[0])
    # Golly reads a count of 0 as 1, which cannot be what its writer meant.
    chunk.refuse(counts == 0, places, "a count is 0")
    return counts


def _placed(
    counts: Integers, states: NDArray[np.int16], live: Indices, cursor: Point
) -> tuple[Batch, Point]:
    """The live tokens as runs, and the place that the chunk ends at."""
    counts = counts.astype(integer_type(max(cursor) + int(counts.sum())), copy=False)
    ends = np.flatnonzero(states < 0)
    # A `$` is summed like the rest, since each row is measured from the sum at its start.
    reached = np.cumsum(counts)
    row_starts = preceded(-cursor[-1], reached[ends])
    lines = _lines(counts[ends], states[ends] == LAYER_END, cursor)
    runs_in_row = np.diff(np.searchsorted(live, ends), prepend=0, append=len(live))
    lengths = counts[live]
    columns = reached[live] - lengths - np.repeat(row_starts, runs_in_row)
    corners = (*(np.repeat(values, runs_in_row) for values in lines), columns)
    cursor = (*(int(values[-1]) for values in lines), int(reached[-1] - row_starts[-1]))
    return Batch(corners, lengths, states[live].astype(np.uint8)), cursor


def _lines(skips: Integers, new_layer: NDArray[np.bool_], cursor: Point) -> list[Integers]:
    """The y, or the z and y, of the cursor's row and of the row that each skip leads to."""
    rows = np.cumsum(preceded(cursor[-2], skips))
    if len(cursor) == 2:
        return [rows]
    layer_starts = np.maximum.accumulate(preceded(0, rows[1:] * new_layer))
    return [np.cumsum(preceded(cursor[0], skips * new_layer)), rows - layer_starts]


def _outside(batch: Batch, grid: Grid, corner: Point) -> NDArray[np.bool_]:
    *rows, columns = batch.corners
    outside = np.zeros(len(columns), np.bool_)
    spans = [*((values, values + 1) for values in rows), (columns, columns + batch.lengths)]
    for (starts, stops), low, side in zip(spans, corner, grid.shape, strict=True):
        if side:
            outside |= (starts < low) | (stops > low + side)
    return outside
