"""What a world restarts from, and how cells are carried over to another rule."""

from dataclasses import dataclass, replace

from cellwright.base.box import Box
from cellwright.base.grid import Grid
from cellwright.cells.content import Content, Notes
from cellwright.cells.converting import carried
from cellwright.cells.dense import Dense
from cellwright.cells.mixed_soup import recipe_of, soup_for
from cellwright.cells.placement import place
from cellwright.cells.soup import Soup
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
        grid = content.grid
        if soup := recipe_of(content.cells):
            return cls(content, name, soup.box, soup.density or DENSITIES[grid.ndim])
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
        cells = soup_for(replace(soup, box=self.soup_box) if in_place else soup, rule)
        cells = cells if in_place else cells.moved(self.soup_box.start)
        content = Content(cells, self.content.grid, rule, notes=Notes(seed=soup.seed))
        return replace(self, content=content, name="soup", density=density)

    def blank(self, rule: Transition) -> "Origin":
        grid = self.content.grid
        return replace(self, content=Content(Dense.empty(grid.ndim), grid, rule), name="untitled")


def under_rule(content: Content, rule: Rule) -> Content:
    """The same cells under another rule. Those in states that it has no place for are dropped."""
    return place(carried(content, rule._transition, force=True), rule)
