"""Carry cells over to another rule, without expanding a sparse store."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cellwright.base.box import Box, Lattice
from cellwright.cells.base import Cells, Moved, States
from cellwright.cells.content import Content
from cellwright.cells.inverted import inverted
from cellwright.cells.lines import lowered
from cellwright.cells.mixed_soup import MixedSoup, soup_for
from cellwright.cells.quadtree import editing as tree_editing
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.runs import Batch, Runs
from cellwright.cells.soup import Soup
from cellwright.cells.tiled import editing as tiled_editing
from cellwright.cells.tiled.store import Tiled
from cellwright.rules.conversion import conversion, forced_conversion, marked_form
from cellwright.rules.transition import Transition


def carried(content: Content, rule: Transition, *, force: bool = False) -> Content:
    """The content with cells that suit `rule`, which the caller then gives it.

    A state that has no counterpart is refused, or with `force` dropped.
    """
    content = lowered(content, rule)
    cells = content.cells
    if force and isinstance(cells, MixedSoup):
        cells = cells.recipe
    if isinstance(cells, Soup):
        cells = soup_for(cells, rule)
    elif force:
        cells = converted(cells, forced_conversion(content.rule_or_default(), rule))
    elif (table := conversion(content.rule, rule)) is not None and cells.top_state() >= rule.states:
        cells = converted(cells, table)
    content = replace(content, cells=cells)
    content.check_rule(rule)
    return _against_background(content, rule)


def _against_background(content: Content, rule: Transition) -> Content:
    """Marks on a B0 rule show the difference from its background, even on a bounded grid."""
    old, grid = content.rule, content.grid
    pairs = (marked_form(old), rule), (marked_form(rule), old)
    if not grid.bounded or not any(
        marked and plain and marked.base.background_period == plain.background_period == 1
        for marked, plain in pairs
    ):
        return content
    if grid.walled:
        grid = replace(grid, boundary="background" if rule.background_period else "dead")
    return replace(content, cells=inverted(content.cells, grid.box), grid=grid, rule=rule)


def converted(cells: Cells, table: States) -> Cells:
    """Each state replaced by its entry in a table, which is no higher."""
    if (table == np.arange(len(table))).all():
        return cells
    if isinstance(cells, Moved):
        return converted(cells.source, table).moved(cells.offset)
    if isinstance(cells, Quadtree):
        return tree_editing.converted(cells, table)
    if isinstance(cells, Tiled):
        return tiled_editing.converted(cells, table)
    if isinstance(cells, Runs):
        corners, lengths, states = cells.batch(slice(None))
        kept = table[states] != 0
        runs = Batch(tuple(at[kept] for at in corners), lengths[kept], table[states[kept]])
        return Runs.gather(cells.box.ndim, [runs]).moved(cells.box.start)
    return Converted(cells, table)


class Converted(Cells):
    """Another store's cells, each replaced by its entry in a table."""

    def __init__(self, source: Cells, table: States) -> None:
        self.source, self.table, self.box = source, table, source.box

    def read_inside(self, box: Box) -> States:
        return self.table[self.source.read_inside(box)]

    def sample(self, lattice: Lattice) -> States:
        return self.table[self.source.sample(lattice)]

    def pieces(self) -> Iterator[tuple[Box, States]]:
        return ((box, self.table[states]) for box, states in self.source.pieces())
