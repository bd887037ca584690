"""A B0 world as its difference from the background, which is all that an infinite one can show."""

import numpy as np

from cellwright.base.box import Box
from cellwright.cells.base import Cells, States
from cellwright.cells.inverted import Inverted
from cellwright.engines.base import Counts, Engine
from cellwright.engines.forwarding import Forwarding


class RelativeEngine(Forwarding):
    """Wraps an engine that holds the true states."""

    def __init__(self, inner: Engine) -> None:
        super().__init__(inner.rule, inner.grid, inner.limits, inner.anchor)
        self.inner, self._inverted = inner, Inverted(inner, inner.box)

    @property
    def shown(self) -> Cells:
        return self._inverted if self.rule.background(self.generation) else self.inner

    def load(self, cells: Cells) -> None:
        for piece in self.box.pieces():
            self.write(piece, cells.read(piece))

    def write(self, box: Box, states: States) -> None:
        self.inner.write(box, states ^ np.uint8(self.rule.background(self.generation)))

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        start = self.generation
        self.inner.advance(generations, counts)
        for first in (0, 1):
            if counts is not None and self.rule.background(start + 1 + first):
                counts[first::2] = self.box.volume - counts[first::2]
