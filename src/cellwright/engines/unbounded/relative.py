"""A B0 world as its difference from the background, which is all that an infinite one can show."""

from typing import Any

import numpy as np

from cellwright.base.box import Box, Lattice
from cellwright.cells.base import Cells, States
from cellwright.engines.base import Counts, Engine


class RelativeEngine(Engine):
    """Wraps an engine that holds the true states."""

    def __init__(self, inner: Engine) -> None:
        super().__init__(inner.rule, inner.grid, inner.threads, inner.parity)
        self._inner = inner

    @property
    def name(self) -> str:
        return self._inner.name

    @property
    def _background(self) -> np.uint8:
        return np.uint8(self.rule.background(self.parity))

    def load(self, cells: Cells) -> None:
        for piece in self.box.pieces():
            self.write(piece, cells.read(piece))

    def read_inside(self, box: Box) -> States:
        return self._inner.read_inside(box) ^ self._background

    def sample(self, lattice: Lattice) -> States:
        return self._inner.sample(lattice) ^ self._background

    def sample_on_device(self, lattice: Lattice, buffer: Any) -> bool:
        return not self._background and self._inner.sample_on_device(lattice, buffer)

    def write(self, box: Box, states: States) -> None:
        self._inner.write(box, states ^ self._background)

    def population(self) -> int:
        alive = self._inner.population()
        return self.box.volume - alive if self._background else alive

    def bounds(self) -> Box | None:
        return super().bounds() if self._background else self._inner.bounds()

    def prepare(self, generations: int) -> int:
        return self._inner.prepare(generations)

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        self._inner.advance(generations, counts)
        for first in (0, 1):
            if counts is not None and self.rule.background(self.parity + 1 + first):
                counts[first::2] = self.box.volume - counts[first::2]
        self.parity ^= generations & 1
