"""A 1D world on a 2D engine, as its only row."""

from cellwright.base.anchor import Anchor
from cellwright.base.box import Box
from cellwright.base.grid import Grid
from cellwright.cells import lines
from cellwright.cells.base import Cells, States
from cellwright.engines.base import Builder, Limits
from cellwright.engines.forwarding import Forwarding
from cellwright.rules.transition import Transition


class OneRowEngine(Forwarding):
    def __init__(
        self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor, build: Builder
    ) -> None:
        super().__init__(rule, grid, limits, anchor)
        anchor = anchor._replace(origin=(0, *anchor.origin))
        self.inner = build(lines.lifted_rule(rule), lines.lifted_grid(grid), limits, anchor)

    @property
    def shown(self) -> Cells:
        return lines.Line(self.inner)

    def load(self, cells: Cells) -> None:
        self.inner.load(lines.Row(cells))

    def make_room(self, box: Box) -> None:
        self.inner.make_room(lines.row_of(box))

    def write(self, box: Box, states: States) -> None:
        self.inner.write(lines.row_of(box), states[None])

    def snapshot(self) -> Cells:
        return lines.Line(self.inner.snapshot())
