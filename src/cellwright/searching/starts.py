"""The seeded soups that each rule is run from, on a torus."""

import functools
from dataclasses import dataclass

from cellwright.base.box import Box, Point
from cellwright.base.grid import Grid
from cellwright.base.pickles import Stored
from cellwright.cells.base import States
from cellwright.cells.content import Content, Notes
from cellwright.cells.soup import Soup
from cellwright.searching.searchable import Searchable, birth_counts


@dataclass(frozen=True)
class Start(Stored):
    """A soup's recipe. Every rule of a search is run from the same few."""

    name: str
    soup_size: Point  # a centred box
    density: float
    seed: int

    def content(self, shape: Point, rule: Searchable | None = None) -> Content:
        """The same cells as a scene with these options has."""
        pairs = zip(shape, self.soup_size, strict=True)
        box = Box(tuple(side // 2 - extent // 2 for side, extent in pairs), self.soup_size)
        soup = Soup(box, self.density, self.seed)
        return Content(soup, Grid(shape, "wrap"), rule, notes=Notes(seed=self.seed))


def starts_for(rule: Searchable, shape: Point, seed: int) -> list[Start]:
    def small(sixteenths: int) -> Point:
        return tuple(side * sixteenths // 16 for side in shape)

    # A lone cell does nothing unless one neighbour gives birth, and then any soup explodes.
    first = Start("cell", (1,) * len(shape), 1.0, seed)
    return [
        first if 1 in birth_counts(rule) else Start("speck", small(2), 0.45, seed),
        Start("patch", small(4), 0.3, seed),
        Start("thin", shape, 0.2, seed),
        Start("thick", shape, 0.5, seed),
    ]


@functools.lru_cache(maxsize=5)
def cells_of(start: Start, shape: Point) -> States:
    """Every rule gets the same cells, so they are made once."""
    return start.content(shape).cells.read(Box.at_origin(shape))
