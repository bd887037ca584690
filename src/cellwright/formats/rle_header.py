"""All of an RLE file but its runs: the `#CXRLE` line, the comments and the header."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cellwright.base.box import Box, Point
from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Notes
from cellwright.formats import labelled_notes
from cellwright.formats.base import at_line, integer
from cellwright.formats.golly import RULE_SECTION
from cellwright.formats.rle_decoding import Body
from cellwright.formats.source import Source
from cellwright.rules import parse_rule
from cellwright.rules.parsing import is_later_name

COMMENTS = re.compile(r"(?:\s++|#.*+)*+")
LINE = re.compile(r"\s*+(.*+)")
HEADER_LINE = re.compile(r"(x|y|z|rule)\s*=", re.IGNORECASE)
# A rule may hold commas and spaces, and a MAP rule may end in `==`.
KEY = re.compile(r"(?:^|(?<=[,;\s]))([a-z_]++)\s*+=(?!=)", re.IGNORECASE)
# Mail and chat programs join lines, so the runs may follow the header on its line.
JOINED_BODY = re.compile(r"(?<=\s)[^\s$!]*+[$!]")
NUMBER = re.compile(r"[-+.0-9]*")
MOST_KEYS_TRIED = 20
GROUPED_DIGITS = re.compile(r"[0-9]+(,[0-9]{3})*")


@dataclass
class Header:
    shape: Point
    rule: str | None = None
    rule_line: int = 1
    position: Point | None = None
    generation: int = 0
    late_line: int = 0  # of a `#CXRLE` that does not count
    other_keys: list[tuple[int, str, str]] = field(default_factory=list)  # line, key and value
    names: list[str] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    def notes(self) -> Notes:
        name, *more_names = self.names or [""]
        author, *more_authors = self.authors or [""]
        return Notes(name, author, (*more_names, *more_authors, *self.comments))


def skip_comments(text: str) -> int:
    found = COMMENTS.match(text)
    return found.end() if found else 0


def split(source: Source, offset: int = 0, ndim: int = 2) -> tuple[Header, Body, int]:
    """The header, the runs, and where they end in the text."""
    text, header, keys = source.text, Header((0,) * ndim), set[str]()
    number, leading = source.line_at(offset), not offset
    while (found := LINE.match(text, offset)) and (line := found[1]):
        if line[0] != "#" and not HEADER_LINE.match(line):
            break
        number += text.count("\n", offset, found.start(1))
        offset = found.end()
        # As in Golly, `#CXRLE` counts only before every other line.
        leading = leading and line[:6].upper() == "#CXRLE"
        if leading:
            _read_extension(header, line[6:], number)
        elif line[0] == "#":
            _read_comment(header, line, number)
        elif joined := JOINED_BODY.search(line.partition("#")[0]):
            _read_header_line(header, line[: joined.start()], number, keys)
            offset = found.start(1) + joined.start()
            break
        else:
            _read_header_line(header, line.partition(" #")[0], number, keys)
    runs, end = _runs_text(header, text, offset, number)
    if header.late_line:
        cause = "#CXRLE counts only before every other line, so its Pos and Gen are ignored"
        source.notice(header.late_line, cause)
    if header.rule is None and source.rule is None:
        _refuse_misspelt_rule(header, source)
    return header, Body.of(runs, number, layered=ndim == 3), end


def _refuse_misspelt_rule(header: Header, source: Source) -> None:
    for number, key, value in header.other_keys[:MOST_KEYS_TRIED]:
        if is_later_name(value):  # `name = Butterfly` is about the pattern
            continue
        try:
            parse_rule(value, source.folders)
        except CellwrightError:
            continue
        raise at_line(number, f"the header gives a rule as {key[:40]!r}; write rule = {value[:60]}")


def _runs_text(header: Header, text: str, offset: int, number: int) -> tuple[str, int]:
    """The text from `offset` up to the `!`, and where that is. Comments go to the header."""
    section = RULE_SECTION.search(text, offset) if "@" in text else None
    parts, end, last = [], -1, section.start() if section else len(text)
    while True:
        if end < offset:
            end = last if (found := text.find("!", offset, last)) < 0 else found
        if (comment := text.find("#", offset, end)) < 0:
            break
        parts.append(text[offset:comment])
        number += parts[-1].count("\n")
        offset = len(text) if (found := text.find("\n", comment)) < 0 else found
        _read_comment(header, text[comment:offset], number)
    for line in text[end + 1 : last].split("\n"):
        if (line := line.strip()).startswith("#"):
            _read_note(header, line)
        elif line:
            header.comments.append(line)
    return "".join([*parts, text[offset:end]]), end


def _read_comment(header: Header, line: str, number: int) -> None:
    kind, rest = line[1:2], line[2:].strip()
    spaced = line[2:3].isspace()
    # `#R` more often gives a position, which Golly ignores.
    if (kind == "r" and spaced) or (kind in ("r", "R") and re.fullmatch(r"\w*/\S*", rest)):
        if header.rule is None:
            header.rule, header.rule_line = rest, number
    elif line[:6].upper() == "#CXRLE":
        header.late_line = header.late_line or number
    else:
        _read_note(header, line)


def _read_note(header: Header, line: str) -> None:
    kind = line[1:2].upper() if not line[2:3].strip() else ""
    if kind in ("N", "O"):
        if value := line[2:].strip():
            (header.names if kind == "N" else header.authors).append(value)
    elif kind in ("C", "D"):
        header.comments.append(line[3:].rstrip())
    elif line[:6].upper() != "#CXRLE":
        header.comments.append(line[1:].strip())


def pairs(line: str) -> list[tuple[str, str]]:
    _, *words = KEY.split(line)
    found = zip(words[::2], words[1::2], strict=True)
    return [(key.lower(), value.strip().rstrip(",;").rstrip()) for key, value in found]


def _read_extension(header: Header, line: str, number: int) -> None:
    if line.strip() and not KEY.match(line.strip()):
        raise at_line(number, f"#CXRLE takes Pos=x,y and Gen=n, not {line.strip()[:40]!r}")
    for key, value in pairs(line):
        if key == "pos":
            if value.count(",") != 1:
                raise at_line(number, f"Pos must be x,y, not {value[:40]!r}")
            header.position = tuple(integer(x, "Pos", number) for x in value.split(",")[::-1])
        elif key == "gen":
            digits = value.replace(",", "") if GROUPED_DIGITS.fullmatch(value) else value
            header.generation = integer(digits, "Gen", number, least=0)


def _read_header_line(header: Header, line: str, number: int, seen: set[str]) -> None:
    if not KEY.match(line):
        raise at_line(number, f"a header is like 'x = 3, y = 3, rule = B3/S23', not {line[:40]!r}")
    for key, value in pairs(line):
        if key in seen:
            raise at_line(number, f"the header gives {key} twice")
        seen.add(key)
        if key in (axes := ("z", "y", "x")[-len(header.shape) :]):
            sides = zip(axes, header.shape, strict=True)
            header.shape = tuple(integer(value, key, number) if a == key else n for a, n in sides)
        elif key == "rule":
            header.rule, header.rule_line = value or header.rule, number
        elif key.startswith("rul") or len(value.split()) > 1:
            # Skipping this could lose the rule, or the first runs.
            raise at_line(number, f"the header's {f'{key} = {value}'[:40]!r} makes no sense")
        elif not NUMBER.fullmatch(value):  # such as fps = 4555, which would pass for a 3D rule
            header.other_keys.append((number, key, value))


def text(box: Box, rule: str, generation: int, notes: Notes) -> str:
    """The lines before the runs. `box` is in Golly's coordinates."""
    (top, left), (height, width) = box.start, box.shape
    lines = [f"#CXRLE Pos={left},{top} Gen={generation}"]
    lines += [*note_lines(notes), f"x = {width}, y = {height}, rule = {rule}", ""]
    return "\n".join(lines)


def note_lines(notes: Notes) -> Iterator[str]:
    marked = [pair for pair in (("#N ", notes.name), ("#O ", notes.author)) if pair[1]]
    return labelled_notes.lines(marked + [("#C ", comment) for comment in notes.comments])
