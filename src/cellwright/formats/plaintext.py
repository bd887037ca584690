"""Plaintext `.cells`: comments after `!`, and a line of `.` and `O` for each row."""

import re
import warnings
from typing import BinaryIO

import numpy as np

from cellwright.base import memory
from cellwright.base.box import size_text
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.runs import Runs
from cellwright.formats import golly, labelled_notes, rle_decoding
from cellwright.formats.base import Format, check_life, notice_lost_grid, refuse, written_box
from cellwright.formats.rle_decoding import Body
from cellwright.formats.source import MOST_BYTES, Source

NAME = "plaintext"
LIVE = "Oo*Xx"
FIRST_LINE = re.compile(rf"\s*+(?:!|[.{LIVE}][.{LIVE} \t]*+$)", re.MULTILINE)
COMMENT = re.compile(r"^[ \t]*+!(.*+)", re.MULTILINE)
STRANGER = re.compile(rf"[^.{LIVE} !\n]")
AS_RLE = str.maketrans(dict.fromkeys(LIVE, "o") | {" ": "."})
# Golly takes the rest of a longer line for another row.
GOLLY_LONGEST_LINE = 20_000


def recognises(source: Source) -> bool:
    return bool(FIRST_LINE.match(source.text))


def read(source: Source) -> Content:
    text = source.text
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    first_line = source.line_at(start)
    # A comment's mark stays for now, since an empty line is a row and a comment is not.
    rows = "\n".join(map(str.rstrip, COMMENT.sub("!", text[start:]).split("\n")))
    if "." in rows:
        rows = re.sub(r"(?m)^[^\S\n]++", "", rows)
        refuse(re.search(" ", rows), first_line, "a row has both dots and spaces between its cells")
    else:  # spaces are the dead cells, apart from those that every row has
        indent = min(map(len, re.findall(r"(?m)^ *+(?=[^!\n])", rows)), default=0)
        rows = re.sub(rf"(?m)^ {{{indent}}}", "", rows)
    refuse(re.search(r"!(?<=[^\n]!)", rows), first_line, "a comment needs a line of its own")
    refuse(STRANGER.search(rows), first_line, "{!r} is not a cell; a cell is '.' or 'O'")
    runs = f"{rows}\n".translate(AS_RLE).replace("\n", "$\n").replace("!$", "")
    body = Body.of(runs, first_line)
    grid = Grid.infinite(2)
    cells = Runs.gather(2, rle_decoding.decode(body, source.rule, grid, (0, 0)))
    return golly.content_of(cells, grid, source.rule, labelled_notes.read(COMMENT.findall(text)))


def check(content: Content) -> int:
    check_life(content, NAME)
    height, width = written_box(content).shape
    if (size := height * (width + 1)) > MOST_BYTES:
        raise CellwrightError(
            f"{size_text((height, width))} cells as plaintext would pass the limit of "
            f"{memory.size_text(MOST_BYTES)}; use .rle or .mc"
        )
    return size


def write(content: Content, file: BinaryIO) -> None:
    notice_lost_grid(content, NAME)
    frame = written_box(content)
    if frame.shape[1] > GOLLY_LONGEST_LINE:
        warnings.warn(
            f"Golly misreads plaintext that is over {GOLLY_LONGEST_LINE:,} cells wide", stacklevel=1
        )
    # An empty file would not be recognised.
    file.write(labelled_notes.text("!", content.notes) or b"!\n" * (frame.volume == 0))
    for piece in frame.pieces():
        ends_rows = piece.stop[1] == frame.stop[1]
        lines = np.full((piece.shape[0], piece.shape[1] + ends_rows), ord("\n"), np.uint8)
        lines[:, : piece.shape[1]] = np.frombuffer(b".O", np.uint8)[content.cells.read(piece)]
        file.write(lines.data)


FORMAT = Format(NAME, recognises, read, (".cells", ".cells.gz"), check, write)
