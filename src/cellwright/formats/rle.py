"""Golly's run-length encoding: comments, a header line, then the runs."""

import re
from dataclasses import replace
from typing import BinaryIO

from cellwright.base.box import Box, Point, add, subtract
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.lines import lifted
from cellwright.cells.quadtree.listing import check_runs
from cellwright.cells.runs import Runs
from cellwright.cells.streaming import stream_runs
from cellwright.formats import golly, phases, rle_decoding, rle_encoding, rle_header
from cellwright.formats.base import Format, check_digits, check_flat
from cellwright.formats.source import Source
from cellwright.rules import parse_rule, rule_text
from cellwright.rules.transition import Transition

# Other formats begin with a `#` too.
OTHER_FORMAT = re.compile(r"^[ \t]*#(life *1|mcell|p\s)", re.IGNORECASE | re.MULTILINE)
# Without a header, a body must show something that rows of plain text lack.
HEADERLESS = re.compile(r"[\sbo-zA-X.]*?([0-9$b]|[o-zA-X.][ \t]*!)|!\s*\Z")


def recognises(source: Source) -> bool:
    text = source.text
    start = rle_header.skip_comments(text)
    if rle_header.HEADER_LINE.match(text, start):
        return True
    return not OTHER_FORMAT.search(text, 0, start) and bool(HEADERLESS.match(text, start))


def read(source: Source) -> Content:
    header, body, end = rle_header.split(source)
    appended = golly.appended_rule(source, end, header.rule)
    rule, grid = golly.rule_and_grid(header.rule, header.rule_line, source, appended)
    start = header.position or _default_position(header.shape, grid)
    if _two_states(header.rule, rule, source):
        body = body.without_capitals()
    corner = subtract(golly.centred_corner(grid.shape), start)
    cells = Runs.gather(2, rle_decoding.decode(body, rule, grid, corner))
    if source.text[end : end + 1] != "!":
        body.notice_if_short(source, "rows", cells.box.stop[0], header.shape[0])
    content = golly.content_of(cells.moved(start), grid, rule, header.notes(), header.generation)
    content = phases.as_read(content, start, source)
    return replace(content, has_position=header.position is not None)


def _default_position(shape: Point, grid: Grid) -> Point:
    """Golly centres the header's size on a bounded grid if it fits, and else uses the corner."""
    pairs = zip(shape, grid.shape, strict=True)
    fits = all(0 < extent <= (side or extent) for extent, side in pairs)
    return golly.centred_corner(shape if fits and any(grid.shape) else grid.shape)


def _two_states(text: str | None, rule: Transition | None, source: Source) -> bool:
    """Whether the file was written for two states, whatever rule it is now given."""
    if not text or source.rule is None:
        return rule is None or rule.states == 2
    try:
        return parse_rule(text, source.folders, flat=True)[0].states == 2
    except CellwrightError:
        return False


def check(content: Content) -> int:
    check_flat(content := lifted(content), "RLE")
    golly.check_grid(content)
    check_runs(content.cells)
    box = content.cells.box
    check_digits(content.generation, *content.grid.shape, *box.start, *box.shape)
    return 0


def write(content: Content, file: BinaryIO) -> None:
    content = lifted(content)
    rule, grid = phases.spelt_rule(content), content.grid
    content = golly.xor_background(content)
    frame = phases.written_frame(content)
    placed = Box(add(frame.start, golly.centred_corner(grid.shape)), frame.shape)
    check_digits(*placed.start, *placed.shape)  # `check` saw only the looser box of the store
    header = rle_header.text(placed, rule_text(rule, grid), content.generation, content.notes)
    file.write(header.encode(errors="replace"))
    file.writelines(rle_encoding.encode(stream_runs(content.cells, frame), rule.states))
    file.write(golly.rule_section(rule).encode())


FORMAT = Format("RLE", recognises, read, (".rle", ".rle.gz"), check, write)
