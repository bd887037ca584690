"""A model's colours: at most 255, numbered from 1."""

import math
from dataclasses import dataclass

import numpy as np

from cellwright.base.box import Box
from cellwright.cells.base import Cells, States
from cellwright.cells.content import Content
from cellwright.render.look import Look
from cellwright.render.palettes import Colors, palette_for

MOST_COLORS = 255


@dataclass(frozen=True)
class Colored(Cells):
    """Each cell's colour number. By distance, a state has a run of shells, from the centre out."""

    source: Cells
    box: Box  # whose middle is the centre
    radius: float  # of the last shell
    shells: int
    colors: Colors  # by number; the first is unused

    @classmethod
    def of(
        cls, content: Content, look: Look, box: Box, radius: float, most_shells: int = MOST_COLORS
    ) -> "Colored":
        states = content.states
        palette = palette_for(look.palette, "voxels", look.color_by).suited_to(content.rule)
        table = palette.table(states).astype(float)
        shells = min(most_shells, MOST_COLORS // (states - 1)) if palette.by_distance else 1
        tints = table[256 + ((np.arange(shells) + 0.5) * 256 / shells).astype(int)]
        colors = (table[1:states, None] * tints / 255).reshape(-1, 3)
        colors = np.vstack([table[:1], colors]).round().astype(np.uint8)
        return cls(content.cells, box, radius, shells, colors)

    def read_inside(self, box: Box) -> States:
        numbers = self.source.read(box)
        if self.shells == 1:
            return numbers
        spans = zip(box.within(self.box), self.box.shape, strict=True)
        z, y, x = ((np.arange(it.start, it.stop) + 0.5 - side / 2) ** 2 for it, side in spans)
        across = y[:, None] + x
        for layer, depth in zip(numbers, z, strict=True):
            shell = np.minimum(np.sqrt(across + depth) / self.radius * self.shells, self.shells - 1)
            layer[:] = (layer != 0) * ((layer - 1) * self.shells + shell.astype(np.uint8) + 1)
        return numbers

    def bounds(self) -> Box | None:
        return self.source.bounds()


def half_diagonal(box: Box) -> float:
    return math.hypot(*box.shape) / 2
