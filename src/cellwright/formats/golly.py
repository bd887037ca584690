"""Golly's conventions, which its formats share: centred grids, rules with a suffix, and B0."""

import re
from contextlib import suppress
from dataclasses import replace

from cellwright.base.box import Point, negate, size_text
from cellwright.base.errors import CellwrightError, errors_of
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells
from cellwright.cells.content import Content, Notes
from cellwright.cells.dense import Dense
from cellwright.cells.inverted import inverted
from cellwright.cells.lines import lifted_grid
from cellwright.formats.base import at_line
from cellwright.formats.source import Source
from cellwright.rules import fitted, parse_rule, read_rule_file, rule_file_text, split_suffix
from cellwright.rules.parsing import is_notation, without_files
from cellwright.rules.suffix import parted
from cellwright.rules.transition import Transition

RULE_SECTION = re.compile(r"^[ \t]*@RULE\b[ \t]*(\S*)", re.IGNORECASE | re.MULTILINE)
DEFINITION = re.compile(r"^[ \t]*@(TABLE|TREE|MODEL)\b", re.IGNORECASE | re.MULTILINE)
MOST_SUFFIX_DIGITS = 30  # in a side of the grid that a rule names


def centred_corner(shape: Point) -> Point:
    """What Golly calls the first cell of a grid or pattern of this shape. Unbounded axes give 0."""
    return tuple(-(side // 2) for side in shape)


def rule_and_grid(
    text: str | None, line: int, source: Source, appended: Transition | None = None
) -> tuple[Transition | None, Grid]:
    """What the rule on a 2D file's line means. If it is replaced, only its suffix has to parse.

    `appended` is the file's own definition of that rule.
    """
    rule, grid = source.rule or appended, None
    with errors_of(f"line {line}"):
        if text and rule is None and not is_notation(name := text.partition(":")[0].strip()):
            rule = source.packed_rule(name)
        if text and rule is None:
            rule, grid = parse_rule(text, source.folders, flat=True)
            grid = lifted_grid(grid) if grid and grid.ndim == 1 else grid
        elif text:
            grid = split_suffix(text)[1]
    if grid and grid.walled and rule and rule.background_period:
        grid = replace(grid, boundary="background")
    return rule, grid or Grid.infinite(2)


def find_rule_section(text: str, offset: int) -> re.Match[str] | None:
    # Finding one character is far quicker than trying a pattern on every line.
    return RULE_SECTION.search(text, offset) if text.find("@", offset) >= 0 else None


def appended_rule(source: Source, offset: int, text: str | None) -> Transition | None:
    """The table in a `@RULE` section at or after `offset`, if it has the name that `text` gives."""
    found = find_rule_section(source.text, offset)
    if source.rule or not found or not DEFINITION.search(source.text, found.end()):
        return None
    line = source.line_at(found.start())
    if found[1].lower() != (name := parted(text or "")[0]).lower():
        cause = f"the rule is {name[:40] or 'Life'}, so the section @RULE {found[1][:40]} is unused"
        source.notice(line, cause)
        return None
    return read_rule_file(source.text[found.start() :], first_line=line)


def rule_section(rule: Transition) -> str:
    """The text to append so that a file opens anywhere. It is empty if the rule's name will do."""
    if not rule.needs_file:
        return ""
    with suppress(CellwrightError):
        known = without_files(str(rule))
        if known == rule and known is not None and known.colors == rule.colors:
            return ""
    return f"\n{rule_file_text(rule)}"


def lie_inside(cells: Cells, grid: Grid) -> bool:
    """For cells at Golly's coordinates."""
    return grid.frame(cells.box).moved(centred_corner(grid.shape)).contains(cells.box)


def check_inside(cells: Cells, grid: Grid, line: int) -> None:
    if not lie_inside(cells, grid):
        raise at_line(line, f"a cell lies outside the {size_text(grid.shape)} grid")


def content_of(
    cells: Cells, grid: Grid, rule: Transition | None, notes: Notes, generation: int = 0
) -> Content:
    """The world that a file means by cells at Golly's coordinates, which lie within its grid."""
    corner = centred_corner(grid.shape)
    cells = cells.moved(negate(corner)) if cells.box.volume else Dense.empty(grid.ndim)
    content = Content(cells, grid, rule, generation, notes, corner if any(grid.shape) else None)
    return xor_background(content)


def xor_background(content: Content) -> Content:
    """A bounded world's true states as Golly's files hold them, or the reverse."""
    rule, grid = content.rule, content.grid
    if rule is None or not (grid.bounded and rule.background(content.generation)):
        return content
    return replace(content, cells=inverted(content.cells, grid.box))


def check_grid(content: Content) -> None:
    """Raise if Golly would take the grid's suffix to mean another grid."""
    rule, grid = content.rule_or_default(), content.grid
    if max(grid.shape) >= 10**MOST_SUFFIX_DIGITS:
        raise CellwrightError(
            f"a side of a grid has at most {MOST_SUFFIX_DIGITS} digits in Golly's formats; use .npz"
        )
    if (meant := fitted(grid, rule)).shape != grid.shape:
        raise CellwrightError(f"Golly's formats would make this {meant} under {rule}; use .npz")
    if meant != grid:
        raise CellwrightError(
            f"{rule} gives birth on 0 neighbours, and Golly's formats cannot give such a rule dead "
            "edges; use .npz"
        )
