"""The files of Mirek's Cellebration: a `#` and a keyword on every line, and runs after `#L`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from cellwright.base.box import Point, add
from cellwright.base.errors import errors_of
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells
from cellwright.cells.content import Content
from cellwright.cells.runs import Batch, Runs
from cellwright.formats import golly, labelled_notes, mcell_games, phases, rle_decoding
from cellwright.formats.base import Reader, at_line, refuse
from cellwright.formats.rle_decoding import PREFIXES, Body
from cellwright.formats.source import Source
from cellwright.rules import split_suffix
from cellwright.rules.families.margolus import Margolus
from cellwright.rules.families.totalistic import LIFE
from cellwright.rules.transition import Transition

START = re.compile(r"\s*+#mcell", re.IGNORECASE)
RUNS_MARK = re.compile(r"^[ \t]*+#L(?![a-z])", re.IGNORECASE | re.MULTILINE)
OTHER_LINE = re.compile(r"^[ \t]*+#(?!L(?![a-z]))([a-z]*+)(.*+)", re.IGNORECASE | re.MULTILINE)
BROKEN_COMMENT = re.compile(r"^(#D .*+\n)(?=[^#\s].*?[k-z])", re.MULTILINE)
BOARD = re.compile(r"([0-9]{1,30}) *[x×] *([0-9]{1,30})", re.IGNORECASE)
AS_RLE = str.maketrans("abcdefghij", PREFIXES.decode())
INJECTING = re.compile(r"#SYSTEM *, *act *= *1", re.IGNORECASE)


@dataclass
class Settings:
    values: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)


def recognises(source: Source) -> bool:
    return bool(START.match(source.text))


def read(source: Source) -> Content:
    settings = _settings(_text(source))
    game = mcell_games.named(settings.values.get("GAME", "Life"))
    if INJECTING.search(settings.values.get("DIV", "")):
        source.notice(
            settings.lines["DIV"], "#DIV adds cells while MCell runs; none are added here"
        )
    if "GOLLY" in settings.values or source.rule is not None or game in mcell_games.GOLLYS:
        return _as_golly(settings, game, source)
    with errors_of(f"line {settings.lines['GAME']}"):
        mcell_games.check(game)
    return _translated(settings, game, source)


def _as_golly(settings: Settings, game: str, source: Source) -> Content:
    key = "GOLLY" if "GOLLY" in settings.values else "RULE"
    text, suffix = settings.values.get(key) or str(LIFE), _suffix(settings)
    line = settings.lines.get(key, 1)
    rule, grid = golly.rule_and_grid(
        text.partition(":")[0] + suffix if suffix else text, line, source
    )
    assert rule is not None
    batches = _within_states(_runs(source), rule.states, source, line)
    cells, first = _placed(Runs.gather(2, batches), grid, settings, game, rule)
    content = golly.content_of(cells, grid, rule, labelled_notes.read(settings.comments))
    return phases.as_read(content, first, source)


def _translated(settings: Settings, game: str, source: Source) -> Content:
    batches, line = list(_runs(source)), settings.lines.get("RULE", settings.lines["GAME"])
    top = max((int(batch.states.max()) for batch in batches), default=1)
    suffix = _suffix(settings)
    with errors_of(f"line {line}"):
        rule = mcell_games.rule_of(game, settings.values.get("RULE", ""), top + 1)
    with errors_of(f"line {settings.lines.get('BOARD')}"):
        grid = split_suffix(suffix, rule)[1] or Grid.infinite(2)
    # With two states the higher ones only show a cell's age. Otherwise MCell's act as the last.
    if (last := rule.states - 1) < top and last > 1:
        source.notice(line, f"the rule has no state {top}; such cells become state {last}")
    runs = Runs.gather(2, (it._replace(states=it.states.clip(max=last)) for it in batches))
    cells, first = _placed(runs, grid, settings, game, rule)
    content = golly.content_of(cells, grid, None, labelled_notes.read(settings.comments))
    # The rule comes last, because these cells are true states whatever the background.
    return phases.as_read(replace(content, rule=rule), first, source)


def _text(source: Source) -> str:
    """Mail programs break long comments, and leave the rest of the line without its mark."""
    return BROKEN_COMMENT.sub(r"\1#D ", source.text)


def _runs(source: Source) -> Iterator[Batch]:
    return rle_decoding.decode(_body(_text(source)), None, Grid.infinite(2), (0, 0))


def _placed(
    cells: Cells, grid: Grid, settings: Settings, game: str, rule: Transition
) -> tuple[Cells, Point]:
    """The cells at Golly's coordinates, and the cell that counts as the file's first."""
    first: Point = (0, 0)
    if "BOARD" in settings.values and game == "Margolus" and isinstance(rule, Margolus):
        # One cell makes a difference here, so this is MCell's own centring.
        first, pairs = (
            golly.centred_corner(grid.shape),
            zip(grid.shape, cells.box.stop, strict=True),
        )
        cells = cells.moved(add(first, [(side - extent) // 2 for side, extent in pairs]))
    elif (
        "BOARD" in settings.values
    ):  # as in Golly, blank rows and columns at the start count on top
        pairs = zip(grid.shape, cells.box.shape, strict=True)
        first = tuple((side + 1 - extent) // 2 - side // 2 for side, extent in pairs)
        cells = cells.moved(first)
    lines = settings.lines
    golly.check_inside(
        cells, grid, lines.get("BOARD") or lines.get("GOLLY") or lines.get("RULE", 1)
    )
    return cells, first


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
