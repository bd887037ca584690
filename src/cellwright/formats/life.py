"""Life 1.05, which has blocks of rows, and Life 1.06, which lists each live cell's x and y."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

import numpy as np

from cellwright.base import memory
from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError, number_text
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.runs import Batch, Integers, Runs, integer_bytes, integer_type
from cellwright.cells.streaming import stream_runs
from cellwright.formats import golly, labelled_notes, phases, rle_decoding
from cellwright.formats.base import (
    MOST_DIGITS,
    Format,
    at_line,
    check_digits,
    check_life,
    integer,
    notice_lost_grid,
    refuse,
    written_box,
)
from cellwright.formats.rle_decoding import MOST_RUNS, Body
from cellwright.formats.rle_header import skip_comments
from cellwright.formats.source import Source

MARK = re.compile(r"^[ \t]*#(life *1|p\s)", re.IGNORECASE | re.MULTILINE)
ROW = re.compile(r"\.*+\*")
DIRECTIVE = re.compile(r"#(.?)(.*+)")
NUMBER = rf"[-+]?[0-9]{{1,{MOST_DIGITS}}}+"
NOT_A_PAIR = re.compile(rf"^(?![ \t]*+(?:{NUMBER}[ \t]++{NUMBER}[ \t]*+)?$).+", re.MULTILINE)
LONG_NUMBER = re.compile("[0-9]{18}")
CHUNK_CHARACTERS = 2**18
RUN_BYTES = 17
CELLS_AT_ONCE = 2**16


@dataclass
class Directives:
    """What a file's `#` lines say."""

    rule: str | None = None
    rule_line: int = 1
    comments: list[str] = field(default_factory=list)
    # For each block, the rows in the file before it, and its corner.
    blocks: list[tuple[int, int, int]] = field(default_factory=lambda: [(0, 0, 0)])

    @property
    def corner(self) -> Point:
        """The first row and column of the blocks that have rows."""
        pairs = itertools.pairwise(self.blocks)
        used = [*(block for block, after in pairs if after[0] > block[0]), self.blocks[-1]]
        return min(y for _, y, _ in used), min(x for _, _, x in used)


def recognises(source: Source) -> bool:
    """Without its first line, a file shows what it is by a `#P`, or by stars after a `#` line."""
    text, start = source.text, skip_comments(source.text)
    return bool(MARK.search(text, 0, start) or ("#" in text[:start] and ROW.match(text, start)))


def read(source: Source) -> Content:
    text = source.text.replace("\xa0", " ").replace("\u2212", "-")
    data = DIRECTIVE.sub("", text)
    directives = _directives(text)
    rule, grid = golly.rule_and_grid(directives.rule, directives.rule_line, source)
    lists_cells = len(directives.blocks) == 1 and re.match(r"\s*+[-+0-9]", data)
    cells = Runs.union(2, listed(data) if lists_cells else _blocks(data, directives))
    golly.check_inside(cells, grid, directives.rule_line)
    content = golly.content_of(cells, grid, rule, labelled_notes.read(directives.comments))
    return phases.as_read(content, cells.box.start if lists_cells else directives.corner, source)


def _directives(text: str) -> Directives:
    found, line, rows, offset = Directives(), 1, 0, 0
    for directive in DIRECTIVE.finditer(text):
        line += text.count("\n", offset, directive.start())
        rows += len(text[offset : directive.start()].split())
        offset = directive.end()
        kind, rest = directive[1].upper(), directive[2]
        # `#Pulsar` and `#Rabbits` are comments.
        alone = not (rest[:1].isalpha() and "/" not in rest)
        if kind == "P" and alone:
            if corner := rest.replace(",", " ").split():
                if len(corner) != 2:
                    raise at_line(line, f"#P takes x and y, not {rest.strip()[:40]!r}")
                x, y = (integer(value, "each part of #P", line) for value in corner)
                found.blocks.append((rows, y, x))
        elif kind == "R" and alone:
            found.rule, found.rule_line = rest.strip(), line
        elif kind == "I" and rest[:1].isspace():
            raise at_line(line, "#I includes another pattern, which only Xlife can do")
        elif kind == "N" and not rest.strip():
            found.rule = None
        elif kind in ("N", "O") and rest[:1].isspace():
            found.comments.append(f"{'Name' if kind == 'N' else 'Author'}:{rest}")
        elif not re.match(r"(?i)#life *1", directive[0]):
            plain = kind in ("C", "D") and not rest[:1].strip()
            found.comments.append(rest if plain else directive[0][1:])
    return found


def _blocks(data: str, directives: Directives) -> list[Batch]:
    """All rows are decoded as one pattern, and then moved to their blocks."""
    refuse(re.search(r"[^.*Oo\s]", data), 1, "{!r} is not a cell; a cell is '.' or '*'")
    refuse(re.search(r"\S[^\S\n]++\S", data), 1, "a row has a space in it")
    rows = re.sub(r"(?<=\S)[^\S\n]*+\n", "$\n", data).replace("*", "o").replace("O", "o")
    body = Body.of(re.sub(r"[^\S\n]++", "", rows), 1)
    largest = max(abs(value) for block in directives.blocks for value in block) + len(data)
    firsts, tops, lefts = np.array(directives.blocks, integer_type(largest)).T
    batches = []
    for batch in rle_decoding.decode(body, None, Grid.infinite(2), (0, 0)):
        memory.require(2 * integer_bytes(largest) * len(batch.states), "placing more runs")
        row, column = batch.corners
        block = np.searchsorted(firsts, row, side="right") - 1
        corners = (row - firsts[block] + tops[block], column + lefts[block])
        batches.append(batch._replace(corners=corners))
    return batches


def listed(data: str) -> list[Batch]:
    refuse(NOT_A_PAIR.search(data), 1, "a line is a cell's x and y, as in '3 -4', not {!r}")
    batches, start, count = [], 0, 0
    while start < len(data):
        stop = data.find("\n", start + CHUNK_CHARACTERS) + 1 or len(data)
        chunk, start = data[start:stop], stop
        kind = object if LONG_NUMBER.search(chunk) else np.int64
        x, y = np.array(list(map(int, chunk.split())), kind).reshape(-1, 2).T
        if (count := count + len(x)) > MOST_RUNS:
            raise CellwrightError(f"it lists more than the limit of {MOST_RUNS:,} cells")
        memory.require(2 * RUN_BYTES * count, f"reading {count:,} cells")
        batches.append(Batch((y, x), np.ones(len(x), np.int64), np.ones(len(x), np.uint8)))
    return batches


def check(content: Content) -> int:
    check_life(content, "Life 1.06")
    check_digits(*content.cells.box.start, *content.cells.box.stop, *content.grid.shape)
    if (population := content.cells.population()) > MOST_RUNS:
        raise CellwrightError(
            f"it would list {number_text(population, ',')} cells, and the limit is {MOST_RUNS:,}; "
            "use .mc"
        )
    return len("0 0\n") * population


def write(content: Content, file: BinaryIO) -> None:
    notice_lost_grid(content, "Life 1.06")
    frame = written_box(content)
    top, left = frame.moved(golly.centred_corner(content.grid.shape)).start
    file.write(b"#Life 1.06\n" + labelled_notes.text("#D ", content.notes))
    for batch in stream_runs(content.cells, frame):
        for rows, columns in _cells_of(batch):
            pairs = zip(columns.tolist(), rows.tolist(), strict=True)
            file.write("".join([f"{x + left} {y + top}\n" for x, y in pairs]).encode())


def _cells_of(batch: Batch) -> Iterator[tuple[Integers, Integers]]:
    """The rows and columns of a few cells at a time, however long the runs are."""
    (rows, columns), lengths = batch.corners, batch.lengths.astype(np.int64)
    ends = np.cumsum(lengths)
    for first in range(0, ends[-1], CELLS_AT_ONCE):
        numbers = np.arange(first, min(first + CELLS_AT_ONCE, ends[-1]))
        run = np.searchsorted(ends, numbers, side="right")
        yield rows[run], columns[run] + (numbers - ends[run] + lengths[run])


EXTENSIONS = (".lif", ".life", ".lif.gz", ".life.gz")
FORMAT = Format("Life 1.05 and 1.06", recognises, read, EXTENSIONS, check, write)
