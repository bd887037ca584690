"""The files of Mirek's Cellebration: a `#` and a keyword on every line, and runs after `#L`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.runs import Batch, Runs
from cellwright.formats import golly, labelled_notes, rle_decoding
from cellwright.formats.base import Reader, at_line, refuse
from cellwright.formats.rle_decoding import PREFIXES, Body
from cellwright.formats.source import Source
from cellwright.rules.families.totalistic import LIFE

START = re.compile(r"\s*+#mcell", re.IGNORECASE)
RUNS_MARK = re.compile(r"^[ \t]*+#L(?![a-z])", re.IGNORECASE | re.MULTILINE)
OTHER_LINE = re.compile(r"^[ \t]*+#(?!L(?![a-z]))([a-z]*+)(.*+)", re.IGNORECASE | re.MULTILINE)
BOARD = re.compile(r"([0-9]{1,30}) *[x×] *([0-9]{1,30})", re.IGNORECASE)
AS_RLE = str.maketrans("abcdefghij", PREFIXES.decode())
# The games whose rules are spelt as ours are. Any other would be misread.
GAMES = ("life", "generations", "larger than life")


@dataclass
class Settings:
    values: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)


def recognises(source: Source) -> bool:
    return bool(START.match(source.text))


def read(source: Source) -> Content:
    settings = _settings(source.text)
    key = "GOLLY" if "GOLLY" in settings.values else "RULE"
    game = settings.values.get("GAME", "Life")
    if key == "RULE" and source.rule is None and " ".join(game.lower().split()) not in GAMES:
        cause = f"the game must be Life, Generations or Larger than Life, not {game[:40]!r}"
        raise at_line(settings.lines["GAME"], cause)
    text, suffix = settings.values.get(key) or str(LIFE), _suffix(settings)
    line = settings.lines.get(key, 1)
    rule, grid = golly.rule_and_grid(
        text.partition(":")[0] + suffix if suffix else text, line, source
    )
    assert rule is not None

    batches = rle_decoding.decode(_body(source.text), None, Grid.infinite(2), (0, 0))
    cells = Runs.gather(2, _within_states(batches, rule.states, source, line))
    if suffix:  # as in Golly, blank rows and columns at the start count on top
        pairs = zip(grid.shape, cells.box.shape, strict=True)
        cells = cells.moved(tuple((side + 1 - extent) // 2 - side // 2 for side, extent in pairs))
    golly.check_inside(cells, grid, settings.lines.get("BOARD", line))
    return golly.content_of(cells, grid, rule, labelled_notes.read(settings.comments))


def _settings(text: str) -> Settings:
    settings, line, offset = Settings(), 1, 0
    parts: dict[str, list[str]] = {}
    for found in OTHER_LINE.finditer(text):
        line, offset = line + text.count("\n", offset, found.start()), found.start()
        key = found[1].upper()
        if key == "D":
            settings.comments.append(found[2])
        elif key in parts and key in ("GAME", "GOLLY", "BOARD", "WRAP"):
            raise at_line(line, f"#{key} is given twice")
        else:
            parts.setdefault(key, []).append(found[2].strip())  # a long rule takes several lines
            settings.lines.setdefault(key, line)
    settings.values = {key: "".join(values) for key, values in parts.items()}
    return settings


def _suffix(settings: Settings) -> str:
    if (board := settings.values.get("BOARD")) is None:
        return ""
    if not (found := BOARD.fullmatch(board)) or not (int(found[1]) and int(found[2])):
        raise at_line(settings.lines["BOARD"], f"#BOARD is like 60x40, not {board[:40]!r}")
    if (wrap := settings.values.get("WRAP", "0")) not in ("0", "1"):
        raise at_line(settings.lines["WRAP"], f"#WRAP is 0 or 1, not {wrap[:40]!r}")
    return f":{'T' if wrap == '1' else 'P'}{found[1]},{found[2]}"


def _body(text: str) -> Body:
    marked = OTHER_LINE.sub("", text)
    refuse(
        re.search(r"(?m)^[ \t]*+[^#\s].*", marked), 1, "{!r} does not start with # and a keyword"
    )
    runs = RUNS_MARK.sub("", marked)
    refuse(
        re.search(r"[^0-9A-Xa-j.$\s]|[a-j](?!\s*+[A-X])", runs), 1, "{!r} is not a state in MCell"
    )
    return Body.of(runs.translate(AS_RLE), 1)


def _within_states(
    batches: Iterator[Batch], states: int, source: Source, line: int
) -> Iterator[Batch]:
    """MCell colours live cells by their age, and saves the colours as states."""
    top = 0
    for batch in batches:
        top = max(top, int(batch.states.max()))
        yield batch._replace(states=np.where(batch.states >= states, 1, batch.states))
    if top >= states:
        source.notice(line, f"the rule has no state {top}; as in Golly, such cells become state 1")


FORMAT = Reader("MCell", recognises, read)
