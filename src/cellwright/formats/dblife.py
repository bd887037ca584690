"""The text of David Bell's dblife: plaintext with counts, after a line that moves the cursor."""

import re

from cellwright.base.box import Point
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.runs import Runs
from cellwright.formats import golly, labelled_notes, phases, rle_decoding
from cellwright.formats.base import Reader, refuse
from cellwright.formats.plaintext import COMMENT
from cellwright.formats.rle_decoding import Body
from cellwright.formats.source import Source

# The keys are those of vi. `@` makes the cursor's column the one that rows start in.
STEPS = {"h": (0, -1), "j": (1, 0), "k": (-1, 0), "l": (0, 1)}
MOVE = re.compile(r"([0-9]{0,30})([hjkl])")
COMMAND = re.compile(rf"^[ \t]*+((?:{MOVE.pattern})*+)@[ \t]*+(?:!.*+)?$", re.MULTILINE)
COUNTED_ROW = re.compile(r"^[ \t]*+[.Oo*]*+[0-9]++[.Oo*]", re.MULTILINE)
LEADING_COMMENTS = re.compile(r"(?:\s++|!.*+)*+")
AS_RLE = str.maketrans({"O": "o", "*": "o", "\n": "$\n"})


def recognises(source: Source) -> bool:
    text = source.text
    if re.match(r"\s*+!", text):
        return bool(COMMAND.search(text) or COUNTED_ROW.search(text))
    return bool(COMMAND.match(text))


def read(source: Source) -> Content:
    text = source.text
    corner: Point = (0, 0)
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    comments = LEADING_COMMENTS.match(text)
    if (command := COMMAND.search(text)) and comments and command.start() <= comments.end():
        start, corner = command.end() + 1, _reached(command[1])
    first_line = source.line_at(start)
    # A comment's mark stays for now, since an empty line is a row and a comment is not.
    rows = "\n".join(map(str.strip, COMMENT.sub("!", text[start:]).split("\n")))
    refuse(COMMAND.search(rows), first_line, "the cursor can move only before the first row")
    refuse(
        re.search(r"[^0-9.Oo*!\n]|!(?<=[^\n]!)", rows),
        first_line,
        "{!r} is not a count or a cell; a cell is '.' or 'O'",
    )
    refuse(re.search(r"[0-9](?![0-9.Oo*])", rows), first_line, "a row ends inside a count")
    if not re.search("[Oo*]", rows):  # as in a picture drawn with ones
        refuse(re.search("[0-9]", rows), first_line, "{!r} is a count here; a live cell is 'O'")
    body = Body.of(f"{rows}\n".translate(AS_RLE).replace("!$", ""), first_line)
    grid = Grid.infinite(2)
    cells = Runs.gather(2, rle_decoding.decode(body, source.rule, grid, (0, 0)))
    notes = labelled_notes.read(COMMENT.findall(text))
    content = golly.content_of(cells.moved(corner), grid, source.rule, notes)
    return phases.as_read(content, corner, source)


def _reached(moves: str) -> Point:
    steps = [(int(count or 1), STEPS[key]) for count, key in MOVE.findall(moves)]
    return tuple(sum(count * step[axis] for count, step in steps) for axis in (0, 1))


FORMAT = Reader("dblife", recognises, read)
