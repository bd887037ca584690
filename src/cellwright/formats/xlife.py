"""Xlife's lists: `#A` for absolute or `#R` for relative, and then each live cell's x and y."""

import re

from cellwright.cells.content import Content
from cellwright.cells.runs import Runs
from cellwright.formats import golly, labelled_notes, life, phases
from cellwright.formats.base import Reader, at_line
from cellwright.formats.rle_header import skip_comments
from cellwright.formats.source import Source

PAIR = re.compile(rf"({life.NUMBER})[ \t]++({life.NUMBER})")
# Numbers after `#R` are added to those of the cells. In Life 1.05, a rule follows it.
LIST_MARK = re.compile(
    rf"^[ \t]*+#(?:A|R(?:[ \t]++{PAIR.pattern})?)[ \t]*+$", re.IGNORECASE | re.MULTILINE
)
RULE = re.compile(r"#(?:U\s|R(?=.*/))(.*)", re.IGNORECASE)
COMPOSITE = re.compile(r"#[BIMP](?!\S)", re.IGNORECASE)
LABELS = {"#N": "Name:", "#O": "Author:", "#C": "", "#D": ""}


def recognises(source: Source) -> bool:
    text, start = source.text, skip_comments(source.text)
    marked = LIST_MARK.search(text, 0, start) and not life.MARK.search(text, 0, start)
    return bool(marked and PAIR.match(text, start))


def read(source: Source) -> Content:
    text = source.text.replace("\xa0", " ").replace("\u2212", "-")
    first_cell, line, offset = skip_comments(text), 1, 0
    corner, rule_text, rule_line, comments = (0, 0), None, 1, []
    for found in life.DIRECTIVE.finditer(text):
        line, offset = line + text.count("\n", offset, found.start()), found.start()
        directive = found[0].rstrip()
        if mark := LIST_MARK.match(directive):
            moved = int(mark[2] or 0), int(mark[1] or 0)
            if offset > first_cell and moved != corner:
                raise at_line(line, "lists that start at different places need a file each")
            corner = moved
        elif named := RULE.match(directive):
            rule_text, rule_line = named[1].strip(), line
        elif COMPOSITE.match(directive):
            raise at_line(line, f"{directive[:2]} adds another part, which only Xlife can do")
        elif directive[:2].upper() in LABELS and not directive[2:3].strip():
            comments.append(LABELS[directive[:2].upper()] + directive[2:])
        else:
            comments.append(directive[1:])
    rule, grid = golly.rule_and_grid(rule_text, rule_line, source)
    cells = Runs.union(2, life.listed(life.DIRECTIVE.sub("", text))).moved(corner)
    golly.check_inside(cells, grid, rule_line)
    content = golly.content_of(cells, grid, rule, labelled_notes.read(comments))
    return phases.as_read(content, cells.box.start, source)


FORMAT = Reader("Xlife", recognises, read)
