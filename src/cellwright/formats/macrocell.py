"""Golly's macrocell format: a few header lines, and then a tree's nodes."""

import re
import warnings
from collections.abc import Iterator
from typing import BinaryIO

from cellwright.cells.content import Content, Notes
from cellwright.cells.quadtree.listing import flattened
from cellwright.formats import golly, macrocell_nodes
from cellwright.formats.base import MOST_DIGITS, Format, at_line, check_digits, check_flat
from cellwright.formats.source import Source
from cellwright.rules import rule_text

SIGNATURE = re.compile(r"\s*\[M2\]", re.IGNORECASE)
TAGGED = re.compile(r"#([A-Za-z]*)\s?(.*)")
GENERATION = re.compile(rf"[0-9]{{1,{MOST_DIGITS}}}")


def recognises(source: Source) -> bool:
    return bool(SIGNATURE.match(source.text))


def read(source: Source) -> Content:
    section = golly.find_rule_section(source.text, 0)
    end = section.start() if section else len(source.text)
    start = source.text.find("\n", source.text.index("["), end) + 1 or end
    tagged, comments = dict[str, tuple[int, str]](), []
    for number, found in _tagged_lines(source.text, start, end):
        line = found[0]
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
    rule, grid = golly.rule_and_grid(
        text, rule_line, source, golly.appended_rule(source, end, text)
    )
    cells = macrocell_nodes.read(source.text, start, end, rule.states if rule else 256)
    check_digits(*cells.box.start, *cells.box.stop)
    if any(grid.shape):
        if not golly.lie_inside(cells, grid):
            raise at_line(rule_line, f"the pattern has cells outside {grid}")
        cells = flattened(cells)
    return golly.content_of(
        cells, grid, rule, Notes(name, author, tuple(comments)), int(generation)
    )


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
    rule, grid, notes = content.rule_or_default(), content.grid, content.notes
    if golly.rule_section(rule):  # Golly would reject a macrocell file with one appended
        warnings.warn(
            f"macrocell holds the name of {rule} without its table; .rle and .npz keep it",
            stacklevel=1,
        )
    lines = ["[M2] (cellwright)", f"#R {rule_text(rule, grid)}", f"#G {content.generation}"]
    tagged = [(tag, note) for tag, note in (("N", notes.name), ("O", notes.author)) if note]
    for tag, note in tagged + [("C", comment) for comment in notes.comments]:
        lines += [f"#{tag} {line}".rstrip() for line in note.splitlines() or [""]]
    file.write("\n".join([*lines, ""]).encode(errors="replace"))
    cells = golly.xor_background(content).cells.moved(golly.centred_corner(grid.shape))
    file.writelines(macrocell_nodes.write(cells, rule.states))


FORMAT = Format("macrocell", recognises, read, (".mc", ".mc.gz"), check, write)
