"""RLE3, from Golly's 3D script: RLE in a cube that wraps, with `/` for the next layer."""

import re
from typing import BinaryIO

from cellwright.base.box import Box, Point, negate
from cellwright.base.errors import CellwrightError, errors_of
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.runs import Runs
from cellwright.cells.streaming import stream_runs
from cellwright.formats import rle_decoding, rle_encoding, rle_header
from cellwright.formats.base import Format, at_line, check_digits, integer
from cellwright.formats.source import Source
from cellwright.rules import parse_rule
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.notations import golly_3d
from cellwright.rules.transition import Transition

FIRST_LINE = re.compile(r"\s*+(3D)([ \t]++[a-z]++[ \t]*+=.*+)", re.IGNORECASE)
# What Golly assumes when a file leaves them out.
DEFAULT_SIDE, DEFAULT_RULE = 100, "3D5..7/6"


def recognises(source: Source) -> bool:
    return bool(FIRST_LINE.match(source.text))


def read(source: Source) -> Content:
    first = FIRST_LINE.match(source.text)
    assert first is not None
    side, position, generation = _first_line(first[2], source.line_at(first.start(1)))
    header, body, end = rle_header.split(source, first.end(), ndim=3)
    with errors_of(f"line {header.rule_line}"):
        rule = source.rule or parse_rule(header.rule or DEFAULT_RULE)[0]
        if rule.ndim != 3:
            raise CellwrightError(f"{rule} is a 2D rule, but the cells are 3D")
    grid = Grid((side,) * 3, "wrap")
    batches = rle_decoding.decode(body.without_capitals(), rule, grid, negate(position))
    cells = Runs.gather(3, batches)
    if source.text[end : end + 1] != "!":
        body.notice_if_short(source, "layers", cells.box.stop[0], header.shape[0])
    cells = cells.moved(position) if cells.bounds() else cells
    return Content(cells, grid, rule, generation, header.notes(), (0, 0, 0), has_position=True)


def _first_line(text: str, line: int) -> tuple[int, Point, int]:
    """The grid's side, the pattern's position and the generation."""
    values = {"version": "1", "size": str(DEFAULT_SIDE), "pos": "0,0,0", "gen": "0"}
    values |= rle_header.pairs(text)
    if (version := values["version"]) != "1":
        raise at_line(line, f"cellwright reads version 1 of RLE3, not {version[:40]!r}")
    if len(position := values["pos"].split(",")) != 3:
        raise at_line(line, f"pos must be x,y,z, not {values['pos'][:40]!r}")
    return (
        integer(values["size"], "size", line, least=1),
        tuple(integer(value, "pos", line) for value in reversed(position)),
        integer(values["gen"], "gen", line, least=0),
    )


def check(content: Content) -> int:
    grid = content.grid
    if grid.ndim != 3:
        raise CellwrightError("RLE3 cannot hold a 2D world; use .rle")
    _spelling(content.rule_or_default())
    if grid.boundary != "wrap" or len(set(grid.shape)) != 1:
        raise CellwrightError(
            f"RLE3 holds a cube that wraps, not {grid}; give such a size and boundary, or use .npz"
        )
    check_digits(content.generation, *grid.shape)
    return 0


def _spelling(rule: Transition) -> str:
    if not isinstance(rule, Totalistic) or rule.states > 2 or rule.fills_the_void:
        raise CellwrightError(
            f"RLE3 holds rules of two states without birth on 0 neighbours, not {rule}; use .npz"
        )
    letter = next(it for it, cells in golly_3d.NEIGHBORHOODS.items() if cells == rule.neighborhood)
    survival, birth = (",".join(map(str, sorted(it))) for it in (rule.survival, rule.birth))
    return f"3D{survival}/{birth}{letter}"


def write(content: Content, file: BinaryIO) -> None:
    box = content.cells.bounds() or Box.at_origin((0, 0, 0))
    (z, y, x), (depth, height, width) = box.start, box.shape
    lines = [
        f"3D version=1 size={content.grid.shape[0]} pos={x},{y},{z} gen={content.generation}",
        *rle_header.note_lines(content.notes),
        f"x={width} y={height} z={depth} rule={_spelling(content.rule_or_default())}\n",
    ]
    file.write("\n".join(lines).encode(errors="replace"))
    file.writelines(rle_encoding.encode(stream_runs(content.cells, box), 2))


FORMAT = Format("RLE3", recognises, read, (".rle3", ".rle3.gz"), check, write)
