"""Starts that are made from a source's shape: extruded into 3D, or filled with a soup."""

from dataclasses import replace

import numpy as np

from cellwright.base import memory
from cellwright.base.box import Box, size_text
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.cells.mixed_soup import soup_for
from cellwright.cells.soup import Soup
from cellwright.rules.transition import Transition


def extruded(content: Content, depth: int) -> Content:
    """A 2D source in each of `depth` layers, facing the camera, on the infinite grid.

    On a grid only that deep, it would stay the same in every layer for ever.
    """
    if (ndim := content.grid.ndim) != 2:
        raise CellwrightError(f"only 2D cells can be extruded, and these are {ndim}D")
    box = content.cells.box
    shape = (depth, *box.shape)
    memory.require((depth + 1) * box.volume, f"extruding to {size_text(shape)} cells")
    cells = Dense(np.broadcast_to(content.cells.read(box), shape).copy())
    return Content(cells.moved((0, *box.start)), Grid.infinite(3), notes=content.notes)


def filled(content: Content, density: float, seed: int | None, rule: Transition | None) -> Content:
    """A soup wherever the source has a cell. It is that of a grid as large as the source's box."""
    box = content.cells.box
    memory.require(box.volume, f"filling {size_text(box.shape)} cells")
    recipe = Soup.checked(Box.at_origin(box.shape), density, seed)
    soup, states = recipe if rule is None else soup_for(recipe, rule), content.cells.read(box)
    for piece in recipe.box.pieces():
        part = states[piece.within(recipe.box)]
        part[:] = soup.read_inside(piece) * (part != 0)
    notes = replace(content.notes, seed=recipe.seed)
    return replace(content, cells=Dense(states).moved(box.start), notes=notes)
