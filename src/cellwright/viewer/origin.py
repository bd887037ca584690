"""What a world restarts from, and how cells are carried over to another rule."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cellwright.base.box import Box
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.content import Content, Notes
from cellwright.cells.dense import Dense
from cellwright.cells.placement import place
from cellwright.cells.quadtree.editing import converted
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.soup import Soup
from cellwright.cells.tiled import editing as tiled_editing
from cellwright.cells.tiled.store import Tiled
from cellwright.rules import Rule
from cellwright.rules.transition import Transition
from cellwright.scene.scene import SOUP_SHAPES

# A soup's box where the grid does not suggest one, and its density.
LOOSE_SOUP_SHAPES = {2: (128, 128), 3: (24, 24, 24)}
DENSITIES = {2: 0.5, 3: 0.3}


@dataclass(frozen=True)
class Origin:
    """The world that a restart returns to, and the recipe for a new soup."""

    content: Content
    name: str
    soup_box: Box  # where a new soup goes
    density: float

    @classmethod
    def of(cls, content: Content, name: str) -> "Origin":
        """If the content is a soup, new soups are like it."""
        cells, grid = content.cells, content.grid
        if isinstance(cells, Soup):
            return cls(content, name, cells.box, cells.density or DENSITIES[grid.ndim])
        shape = LOOSE_SOUP_SHAPES[grid.ndim]
        box = grid.box if grid.bounded else Box(tuple(-side // 2 for side in shape), shape)
        return cls(content, name, box, DENSITIES[grid.ndim])

    @classmethod
    def soup_for(cls, rule: Rule) -> "Origin":
        grid = rule._grid or Grid(SOUP_SHAPES[rule.ndim], "wrap")
        empty = cls.of(Content(Dense.empty(rule.ndim), grid, rule._transition), "soup")
        return empty.new_soup(rule._transition, empty.density)

    def new_soup(self, rule: Transition, density: float) -> "Origin":
        soup = Soup.checked(Box.at_origin(self.soup_box.shape), density, None)
        # On a grid, a soup that keeps its own coordinates can be named by its seed in a scene.
        in_place = min(self.soup_box.start) >= 0
        cells = replace(soup, box=self.soup_box) if in_place else soup.moved(self.soup_box.start)
        content = Content(cells, self.content.grid, rule, notes=Notes(seed=soup.seed))
        return replace(self, content=content, name="soup", density=density)

    def blank(self, rule: Transition) -> "Origin":
        grid = self.content.grid
        return replace(self, content=Content(Dense.empty(grid.ndim), grid, rule), name="untitled")


class Converted(Cells):
    """Another store's cells, each replaced by its entry in a table."""

    def __init__(self, source: Cells, table: States) -> None:
        self.source, self.table, self.box = source, table, source.box

    def read_inside(self, box: Box) -> States:
        return self.table[self.source.read_inside(box)]

    def pieces(self) -> Iterator[tuple[Box, States]]:
        return ((box, self.table[states]) for box, states in self.source.pieces())


def conversion(old: Transition, new: Transition) -> States:
    """For each state of one rule, its state under another. Live cells stay alive, and no others."""
    states = np.arange(old.states, dtype=np.uint8)
    kept = states.astype(int) < new.states
    if old.odd_states_live:
        return np.where(kept & new.odd_states_live, states, states & 1)
    if old.decays and new.odd_states_live:
        kept = states < 2
    return np.where(kept, states, 0)


def under_rule(content: Content, rule: Rule) -> Content:
    """The same cells under another rule."""
    cells, table = content.cells, conversion(content.rule_or_default(), rule._transition)
    if (table != np.arange(len(table))).any():
        if isinstance(cells, Quadtree):
            cells = converted(cells, table)
        elif isinstance(cells, Tiled):
            cells = tiled_editing.converted(cells, table)
        else:
            cells = Converted(cells, table)
    return place(replace(content, cells=cells), rule)
