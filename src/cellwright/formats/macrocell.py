"""Golly's macrocell format: a few header lines, and then a tree's nodes."""

import re
import warnings
from collections.abc import Iterator
from typing import BinaryIO

from cellwright.base.box import add
from cellwright.cells.content import Content, Notes
from cellwright.cells.phases import depends_on_place, first_cell
from cellwright.cells.quadtree.listing import flattened
from cellwright.formats import golly, macrocell_nodes, phases
from cellwright.formats.base import MOST_DIGITS, Format, at_line, check_digits, check_flat
from cellwright.formats.source import Source
from cellwright.rules import read_rule_file, rule_text
from cellwright.rules.transition import Transition

SIGNATURE = re.compile(r"\s*\[M2\]", re.IGNORECASE)
TAGGED = re.compile(r"#([A-Za-z]*)\s?(.*)")
GENERATION = re.compile(rf"[0-9]{{1,{MOST_DIGITS}}}")

# Two tags of our own, which Golly skips. It would reject a rule file appended to the nodes.
TABLE = "TABLE"
# A root cannot be padded to keep the cells' phase, so this names a cell that may be the first.
ANCHOR = re.compile(r"#ANCHOR (-?[0-9]{1,40}),(-?[0-9]{1,40})")
ROOT_PARITY = (1, 0)  # of every root's first cell


def recognises(source: Source) -> bool:
    return bool(SIGNATURE.match(source.text))


def read(source: Source) -> Content:
    section = golly.find_rule_section(source.text, 0)
    end = section.start() if section else len(source.text)
    start = source.text.find("\n", source.text.index("["), end) + 1 or end
    tagged, comments = dict[str, tuple[int, str]](), []
    first, table = ROOT_PARITY, list[tuple[int, str]]()
    for number, found in _tagged_lines(source.text, start, end):
        line = found[0]
        if anchor := ANCHOR.fullmatch(line):
            first = int(anchor[2]), int(anchor[1])
            continue
        if found[1] == TABLE and (table or found[2].startswith("@RULE ")):
            table.append((number, found[2]))
            continue
        if (tag := found[1].upper()).startswith("FRAME"):
            raise at_line(number, "this is a timeline of several patterns; save one frame of it")
        if tag in ("R", "G") and tag in tagged:
            raise at_line(number, f"#{tag} is given twice")
        if tag in ("R", "G", "N", "O") and tag not in tagged:
            tagged[tag] = number, found[2].strip()
        elif re.fullmatch(r"R[BS]|[RG]", tag) or (
            tag[:1] == "R" and "/" in line and " " not in line
        ):
            raise at_line(number, "a space must follow #R")
        else:
            comments.append(found[2] if len(tag) <= 1 else line[1:])
    (rule_line, text), (line_of_generation, generation), (_, name), (_, author) = (
        tagged.get(tag, (1, default))
        for tag, default in zip("RGNO", ("", "0", "", ""), strict=True)
    )
    if not GENERATION.fullmatch(generation := generation.replace(",", "")):
        raise at_line(line_of_generation, f"#G takes a generation, not {generation[:40]!r}")
    own = golly.appended_rule(source, end, text) or _held_rule(table, text, source)
    rule, grid = golly.rule_and_grid(text, rule_line, source, own)
    cells = macrocell_nodes.read(source.text, start, end, rule.states if rule else 256)
    check_digits(*cells.box.start, *cells.box.stop)
    if any(grid.shape):
        if not golly.lie_inside(cells, grid):
            raise at_line(rule_line, f"the pattern has cells outside {grid}")
        cells = flattened(cells)
    notes = Notes(name, author, tuple(comments))
    return phases.as_read(
        golly.content_of(cells, grid, rule, notes, int(generation)), first, source
    )


def _held_rule(table: list[tuple[int, str]], text: str, source: Source) -> Transition | None:
    """The rule in the `#TABLE` lines, unless `#R` has been changed to name another."""
    if source.rule or not table or table[0][1].split()[1] != text.partition(":")[0].strip():
        return None
    return read_rule_file("\n".join(line for _, line in table), first_line=table[0][0])


def _tagged_lines(text: str, start: int, stop: int) -> Iterator[tuple[int, re.Match[str]]]:
    """The lines that begin with `#`, and their numbers. The many others are never split apart."""
    number, counted = 1, 0
    while (mark := text.find("#", start, stop)) >= 0:
        first, start = text.rfind("\n", 0, mark) + 1, text.find("\n", mark, stop) + 1 or stop
        number, counted = number + text.count("\n", counted, first), first
        if found := TAGGED.fullmatch(text[first:start].strip()):
            yield number, found


def check(content: Content) -> int:
    check_flat(content, "a macrocell file")
    golly.check_grid(content)
    check_digits(content.generation, *content.cells.box.start, *content.cells.box.stop)
    return 0


def write(content: Content, file: BinaryIO) -> None:
    rule, grid, notes = phases.spelt_rule(content), content.grid, content.notes
    if table := golly.rule_section(rule).strip():
        warnings.warn(
            f"in a macrocell file, Golly finds the name of {rule} without its table; "
            ".rle gives it both",
            stacklevel=1,
        )
    lines = ["[M2] (cellwright)", f"#R {rule_text(rule, grid)}", f"#G {content.generation}"]
    if depends_on_place(rule):
        y, x = add(first_cell(rule, content.generation, (0, 0)), golly.centred_corner(grid.shape))
        lines.append(f"#ANCHOR {x},{y}")
    tagged = [(tag, note) for tag, note in (("N", notes.name), ("O", notes.author)) if note]
    for tag, note in tagged + [("C", comment) for comment in notes.comments]:
        lines += [f"#{tag} {line}".rstrip() for line in note.splitlines() or [""]]
    lines += [f"#{TABLE} {line}".rstrip() for line in table.splitlines()]
    file.write("\n".join([*lines, ""]).encode(errors="replace"))
    cells = golly.xor_background(content).cells.moved(golly.centred_corner(grid.shape))
    file.writelines(macrocell_nodes.write(cells, rule.states))


FORMAT = Format("macrocell", recognises, read, (".mc", ".mc.gz"), check, write)
