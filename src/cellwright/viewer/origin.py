"""What a world restarts from, and how cells are carried over to another rule."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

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
from cellwright.scene import sources
from cellwright.scene.scene import SOUP_SHAPES, Scene

# A soup's box where the grid does not suggest one, and its density.
LOOSE_SOUP_SHAPES = {1: (128,), 2: (128, 128), 3: (24, 24, 24)}
DENSITIES = {1: 0.5, 2: 0.5, 3: 0.3}


@dataclass(frozen=True)
class Origin:
    """The world that a restart returns to, and the recipe for a new soup."""

    content: Content
    name: str
    soup_box: Box  # where a new soup goes
    density: float
    scene: Scene | None = None  # what it was opened from

    @classmethod
    def of(cls, content: Content, name: str, scene: Scene | None = None) -> "Origin":
        """If the content is a soup, new soups are like it."""
        grid = content.grid
        if soup := recipe_of(content.cells):
            return cls(content, name, soup.box, soup.density or DENSITIES[grid.ndim], scene)
        shape = LOOSE_SOUP_SHAPES[grid.ndim]
        box = grid.box if grid.bounded else Box(tuple(-side // 2 for side in shape), shape)
        return cls(content, name, box, DENSITIES[grid.ndim], scene)

    @classmethod
    def soup_for(cls, rule: Rule) -> "Origin":
        grid = rule._grid or Grid(SOUP_SHAPES[rule.ndim], "wrap")
        empty = cls.of(Content(Dense.empty(rule.ndim), grid, rule._transition), "soup")
        return empty.new_soup(rule._transition, empty.density)

    @property
    def title(self) -> str:
        return self.content.notes.name or self.name

    @property
    def author(self) -> str:
        return (self.scene and self.scene.credit) or self.content.notes.author

    @property
    def description(self) -> str:
        return self.scene.description if self.scene else ""

    @property
    def file(self) -> Path | None:
        """The one that it was read from. A preset is a file too."""
        if self.scene is None or (source := self.scene.origin) in (None, sources.STANDARD_INPUT):
            return None
        if os.path.isfile(source):  # noqa: PTH113 - never raises
            return Path(source).absolute()
        return preset_file(source) if source in sources.preset_names() else None

    def new_soup(self, rule: Transition, density: float) -> "Origin":
        soup = Soup.checked(Box.at_origin(self.soup_box.shape), density, None)
        # On a grid, a soup that keeps its own coordinates can be named by its seed in a scene.
        in_place = min(self.soup_box.start) >= 0
        cells = soup_for(replace(soup, box=self.soup_box) if in_place else soup, rule)
        cells = cells if in_place else cells.moved(self.soup_box.start)
        content = Content(cells, self.content.grid, rule, notes=Notes(seed=soup.seed))
        return replace(self, content=content, name="soup", density=density, scene=None)

    def blank(self, rule: Transition) -> "Origin":
        grid = self.content.grid
        content = Content(Dense.empty(grid.ndim), grid, rule)
        return replace(self, content=content, name="untitled", scene=None)


def preset_file(name: str) -> Path:
    return sources.PRESETS / f"{name}{sources.EXTENSION}"


def under_rule(content: Content, rule: Rule) -> Content:
    """The same cells under another rule. Those in states that it has no place for are dropped."""
    return place(carried(content, rule._transition, force=True), rule)
