"""One rank's slab of lines, on an ordinary engine, between two halos of its neighbours' lines.

A halo n generations deep lets the slab run n generations alone: the errors that come in from the
halo's far side do not reach it sooner. Every method is called on all ranks together.
"""

import socket
from dataclasses import replace
from typing import Any

import numpy as np

from cellwright.base import ranks
from cellwright.base.anchor import Anchor
from cellwright.base.box import Box, Lattice, negate
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.dense import Dense
from cellwright.cells.soup import Soup
from cellwright.engines.base import Builder, Counts, Engine, Limits, Outlook, usable_cores
from cellwright.rules.transition import Transition

MOST_DEPTH = 64
# A slab has at least this many times the lines of each halo, which are computed twice.
LINES_PER_HALO_LINE = 32
UP, DOWN = 1, 2  # message tags


class Slab:
    def __init__(
        self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor, build: Builder
    ) -> None:
        self._world, self._reach = ranks.communicator(), rule.reach
        rank, lines = self._world.rank, grid.shape[0]
        # A slab must be able to fill its neighbours' halos, so a thin world leaves ranks idle.
        active = max(1, min(self._world.size, lines // rule.reach))
        self._depth = max(1, min(MOST_DEPTH, lines // active // LINES_PER_HALO_LINE // rule.reach))
        period, wraps = rule.tiling.period, grid.boundary == "wrap"
        # Lines from across the seam would draw by the wrong place, or their triangles be flipped.
        if wraps and (rule.has_chance or lines % period):
            self._depth = 1
        first, stop = (lines * min(number, active) // active for number in (rank, rank + 1))
        self.own = Box((first, *grid.box.start[1:]), (stop - first, *grid.shape[1:]))
        # The ranks above and below, where there are any.
        linked = active > 1 and rank < active
        self._above = (rank - 1) % active if linked and (wraps or rank > 0) else None
        self._below = (rank + 1) % active if linked and (wraps or rank < active - 1) else None
        self._top, bottom = (
            self._depth * rule.reach * (it is not None) for it in (self._above, self._below)
        )
        # Spare lines at the top make the inner grid start where the tiling does.
        self._top += (first - self._top) % period
        self._end = self._top + stop - first  # of the slab's own lines, in the inner engine
        self._offset = (first - self._top, *grid.box.start[1:])
        self._halos_are_empty = True

        sharing = self._world.allgather(place := (socket.gethostname(), usable_cores()))
        threads = limits.given_threads or max(1, len(place[1]) // sharing.count(place))
        inner = replace(grid, shape=(self._end + bottom, *grid.shape[1:]))
        self._inner: Engine | None = ranks.agreed(
            lambda: (
                build(rule, inner, Limits(threads), anchor.moved(self._offset))
                if rank < active
                else None
            )
        )
        forms = self._world.allgather(
            getattr(self._inner, "line_form", "states") if rank < active else None
        )
        # Ranks with different processors keep their lines differently, and trade plain states.
        self._native = len(set(forms) - {None}) == 1 and "states" not in forms

    def sow(self, soup: Soup) -> None:
        part = replace(soup, box=soup.box.overlap(self.own)).moved(negate(self._offset))
        inner = self._inner if part.box.volume else None
        ranks.agreed(lambda: None if inner is None else inner.load(part))

    def write(self, box: Box, states: States) -> None:
        if self._inner and (inside := box.overlap(self.own)).volume:
            self._inner.write(inside.moved(negate(self._offset)), states[inside.within(box)])

    def sample(self, lattice: Lattice, to_all: bool) -> States | None:
        part = None
        if self._inner and (mine := lattice.lines_within(self.own)).shape[0]:
            part = self._inner.sample(mine.moved(negate(self._offset)))
        parts = self._world.allgather(part) if to_all else self._world.gather(part)
        return parts and np.concatenate([it for it in parts if it is not None])

    def population(self) -> int:
        return int(self._world.allreduce(self._without_halos().population()))

    def bounds(self) -> Box | None:
        found = None
        for box in self._world.allgather(self._without_halos().moved(self._offset).bounds()):
            found = found if box is None else box.union(found)
        return found

    def prepare(self, generations: int) -> int:
        """Each rank paces itself by its own clock, so they take the least."""
        least: int = min(self._world.allgather(generations))
        return least - least % self._depth if least > self._depth else least

    def advance(self, generations: int, counting: bool) -> Counts | None:
        counts = []
        while generations and self._inner:
            generations -= (left := 1 if counting else min(generations, self._depth))
            self._exchange_halos(left * self._reach)
            try:
                while left:
                    self._inner.advance(burst := self._inner.prepare(Outlook(left, left)))
                    left -= burst
            except CellwrightError as error:  # this rank's alone, so the others must be ended
                raise RuntimeError(str(error)) from None
            if counting:
                counts.append(self._without_halos().population())
        if not counting:
            self._world.Barrier()  # so that every rank's clock sees the whole burst
            return None
        return np.asarray(self._world.allreduce(np.array(counts or [0] * generations, np.int64)))

    def _get(self, first: int, count: int) -> Any:
        inner: Any = self._inner
        box = Box((first, *inner.box.start[1:]), (count, *inner.box.shape[1:]))
        return inner.lines(first, count) if self._native else inner.read_inside(box)

    def _put(self, first: int, lines: Any) -> None:
        inner: Any = self._inner
        if self._native:
            inner.set_lines(first, lines)
        else:
            inner.write(Box((first, *inner.box.start[1:]), lines.shape), lines)

    def _exchange_halos(self, count: int) -> None:
        sends, receipts = [], []
        for rank, edge, halo, outgoing, incoming in (
            (self._above, self._top, self._top - count, UP, DOWN),
            (self._below, self._end - count, self._end, DOWN, UP),
        ):
            if rank is not None:
                lines = self._get(edge, count)
                sends.append(self._world.Isend(lines, rank, outgoing))
                receipts.append((np.empty_like(lines), rank, incoming, halo))
        for lines, rank, tag, halo in receipts:
            self._world.Recv(lines, rank, tag)
            self._put(halo, lines)
        for request in sends:
            request.Wait()
        self._halos_are_empty = False

    def _without_halos(self) -> Cells:
        """The inner engine with its halos emptied, so that it answers for this slab only."""
        if self._inner is None:
            return Dense.empty(self.own.ndim)
        if not self._halos_are_empty:
            for first, stop in ((0, self._top), (self._end, self._inner.grid.shape[0])):
                if first < stop:
                    self._put(first, np.zeros_like(self._get(first, stop - first)))
            self._halos_are_empty = True
        return self._inner
