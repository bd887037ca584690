"""A .rule file's @TREE: a line for each node, with its height and then its branches."""

import re
from collections.abc import Iterator

import numpy as np

from cellwright.base.errors import CellwrightError, errors_of
from cellwright.rules.families.table import Table
from cellwright.rules.files import levels, sections
from cellwright.rules.files.sections import Section
from cellwright.rules.notations import counts

LIMITS = {
    "num_states": (2, counts.MOST_STATES),
    "num_neighbors": (4, 8),
    "num_nodes": (1, 10**12 - 1),
}
# Golly's trees have no hexagonal form, so a comment says how to draw the cells.
ON_HEXAGONS = "# The cells are hexagons."
NUMBERS = re.compile(r"[0-9]{1,9}(?:[ \t]++[0-9]{1,9})*+")


def read(section: Section, name: str) -> Table:
    settings: dict[str, int] = {}
    heights: list[int] = []
    nodes: list[list[int]] = []
    for number, statement in section.statements():
        with errors_of(f"line {number}"):
            if not nodes and (setting := sections.SETTING.fullmatch(statement)):
                _set(settings, setting[1].lower(), setting[2])
            else:
                height, *branches = _node(statement, settings, heights)
                heights.append(height)
                nodes.append(branches)
    with errors_of(f"line {section.line}"):
        _check_settings(settings)
        if len(nodes) != settings["num_nodes"]:
            raise CellwrightError(f"the tree has {len(nodes)} of its {settings['num_nodes']} nodes")
        if heights[-1] != (depth := settings["num_neighbors"] + 1):
            raise CellwrightError(f"the last node is the root, so it must start with {depth}")
        found = levels.under(np.array(nodes, np.uint32), len(nodes) - 1, depth)
        on_hexagons = any(line == ON_HEXAGONS for _, line in section.lines)
        return levels.tree(name, levels.ORDER[-depth:], found, on_hexagons)


def lines(table: Table) -> Iterator[str]:
    found = levels.in_full(table)
    if table.hexagonal:
        yield ON_HEXAGONS
    yield f"num_states={table.states}"
    yield f"num_neighbors={len(found) - 1}"
    yield f"num_nodes={sum(map(len, found))}"
    first_below = written = 0
    for height, level in enumerate(reversed(found), 1):
        for branches in (level + first_below).tolist():
            yield " ".join(map(str, (height, *branches)))
        first_below, written = written, written + len(level)


def _set(settings: dict[str, int], key: str, value: str) -> None:
    if key not in LIMITS:
        raise CellwrightError(f"a tree sets {', '.join(LIMITS)}, not {key[:20]!r}")
    if key == "num_neighbors" and value not in ("4", "8"):
        raise CellwrightError(f"num_neighbors is 4 or 8, not {value[:20]!r}")
    settings[key] = sections.whole_number(value, key, *LIMITS[key])
    levels.check_size(settings.get("num_nodes", 1), settings.get("num_states", 2))


def _check_settings(settings: dict[str, int]) -> None:
    if missing := [key for key in LIMITS if key not in settings]:
        raise CellwrightError(f"the tree must first set {' and '.join(missing)}")


def _node(statement: str, settings: dict[str, int], heights: list[int]) -> list[int]:
    _check_settings(settings)
    states, words = settings["num_states"], statement.split(maxsplit=counts.MOST_STATES + 1)
    if len(words) != states + 1 or not NUMBERS.fullmatch(statement):
        raise CellwrightError(f"a node is {states + 1} whole numbers, with spaces between them")
    if len(heights) == settings["num_nodes"]:
        raise CellwrightError(f"the tree has more than its {len(heights)} nodes")
    height, *branches = numbers = list(map(int, words))
    most = settings["num_neighbors"] + 1
    if not 1 <= height <= most:
        raise CellwrightError(f"a node starts with its level, from 1 to {most}, not {height}")
    if height == 1:
        if max(branches) >= states:
            raise CellwrightError(f"a state is from 0 to {states - 1}, not {max(branches)}")
        return numbers
    for branch in set(branches):
        if branch >= len(heights) or heights[branch] != height - 1:
            raise CellwrightError(f"{branch} is not an earlier node of level {height - 1}")
    return numbers
