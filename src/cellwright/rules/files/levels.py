"""Give each `Table` one form, so that tables, trees and functions that act alike are equal.

A tree is handled here as levels, from the root down: arrays with a row for each node and a column
for each state. An entry is a row of the next level or, in the last level, the next state.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError
from cellwright.rules.families.table import Table
from cellwright.rules.tilings import HEXAGONS, SQUARES

Level = NDArray[np.integer[Any]]

# The order in which Golly's trees ask about cells. Those with four neighbours skip the corners.
ORDER: tuple[Point, ...] = (
    *((-1, -1), (-1, 1), (1, -1), (1, 1)),
    *((-1, 0), (0, -1), (0, 1), (1, 0), (0, 0)),
)
CORNERS = 4
MOST_BRANCHES = 2**23


class TooIntricate(CellwrightError):
    """A tree that is too large, or takes too long to make."""


def in_order(neighbors: Iterable[Point]) -> tuple[Point, ...]:
    """The neighbours and the cell itself, in the order that a tree asks about them."""
    return tuple(sorted((*neighbors, (0, 0)), key=ORDER.index))


def check_size(nodes: int, states: int) -> None:
    if nodes * states > MOST_BRANCHES:
        raise TooIntricate(
            f"a tree has at most {MOST_BRANCHES:,} branches (nodes times states), "
            f"and this needs {nodes * states:,}"
        )


def under(nodes: Level, root: int, depth: int) -> list[Level]:
    """The levels that can be reached from one node of an array of them all."""
    levels = [nodes[[root]]]
    for _ in range(depth - 1):
        children, renumbered = np.unique(levels[-1], return_inverse=True)
        levels[-1] = renumbered.reshape(levels[-1].shape)
        levels.append(nodes[children])
    return levels


def tree(name: str, offsets: Sequence[Point], levels: Sequence[Level], on_hexagons: bool) -> Table:
    """Merge equal nodes, sort each level, and leave out the neighbours that never matter."""
    states = levels[0].shape[1]
    numbers = np.arange(states)  # what the rows of the level below have become
    kept: list[Point] = []
    blocks: list[Level] = []
    for offset, level in zip(reversed(offsets), reversed(levels), strict=True):
        rows = numbers[level]
        if blocks and (rows == rows[:, :1]).all():
            numbers = rows[:, 0]
            continue
        # Rows sort far faster as strings of bytes than with `axis=0`.
        strings = np.ascontiguousarray(rows, ">u4").view(f"V{4 * states}").ravel()
        _, firsts, renumbered = np.unique(strings, return_index=True, return_inverse=True)
        numbers = renumbered + sum(map(len, blocks))
        blocks.append(rows[firsts])
        kept.insert(0, offset)
    branches = np.concatenate(blocks).astype("<u4").tobytes()
    rule = Table(name, states, tuple(kept), branches, tiling=HEXAGONS if on_hexagons else SQUARES)
    check_size(sum(map(len, in_full(rule))), states)  # so that it can be saved and read again
    return rule


def in_full(rule: Table) -> list[Level]:
    """A level for each of the 5 or 9 cells that Golly asks about."""
    order = ORDER[CORNERS:] if set(rule.offsets) <= set(ORDER[CORNERS:]) else ORDER
    levels = under(rule.nodes, len(rule.nodes) - 1, len(rule.offsets))
    for place, offset in enumerate(order):
        if offset not in rule.offsets:
            levels.insert(place, np.arange(len(levels[place]))[:, None].repeat(rule.states, 1))
    return levels
