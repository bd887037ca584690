"""Bases for engines that pass questions on, so that none can forget a shortcut."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

from cellwright.base.anchor import Anchor
from cellwright.base.box import Box, Lattice
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.engines.base import Counts, Engine, Limits, Outlook
from cellwright.rules.transition import Transition


class Showing(Engine):
    """An engine whose cells are those of another store."""

    @property
    @abstractmethod
    def shown(self) -> Cells: ...

    @property
    def box(self) -> Box:  # type: ignore[override]
        return self.shown.box

    def read(self, box: Box) -> States:
        return self.shown.read(box)

    def read_into(self, box: Box, states: States) -> None:
        self.shown.read_into(box, states)

    def read_inside(self, box: Box) -> States:
        return self.shown.read_inside(box)

    def sample(self, lattice: Lattice) -> States:
        return self.shown.sample(lattice)

    def sample_on_device(self, lattice: Lattice, buffer: Any) -> bool:
        return self.shown.sample_on_device(lattice, buffer)

    def pieces(self) -> Iterator[tuple[Box, States]]:
        return self.shown.pieces()

    def population(self) -> int:
        return self.shown.population()

    def state_counts(self, states: int) -> list[int]:
        return self.shown.state_counts(states)

    def top_state(self) -> int:
        return self.shown.top_state()

    def bounds(self) -> Box | None:
        return self.shown.bounds()


class Forwarding(Showing):
    """An engine that wraps another, and by default shows that one's cells."""

    inner: Engine

    def __init__(self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor) -> None:
        self.rule, self.grid, self.limits, self.anchor = rule, grid, limits, anchor

    @property
    def shown(self) -> Cells:
        return self.inner

    @property
    def name(self) -> str:
        return self.inner.name

    @property
    def generation(self) -> int:
        return self.inner.generation

    def busy_cells(self) -> int | None:
        return self.inner.busy_cells()

    def write(self, box: Box, states: States) -> None:
        self.inner.write(box, states)

    def prepare(self, outlook: Outlook) -> int:
        return self.inner.prepare(outlook)

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        self.inner.advance(generations, counts)

    def advance_atomically(self, generations: int) -> int:
        return self.inner.advance_atomically(generations)
