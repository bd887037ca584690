"""`auto` on the infinite plane: whichever of a dense engine and HashLife is doing better.

A dense engine's cost follows the pattern's box, and can be foreseen. HashLife's cannot, so it is
given a trial when the dense engine has long enough to go. It starts with an allowance of time, and
earns what the dense engine would have spent on each generation that it does. If its credit runs
out, the world moves back, and the next trial waits until that loss is a small share of the run.
"""

import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from cellwright import compiler
from cellwright.base.box import Box, Lattice
from cellwright.base.errors import OutOfRoom
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.soup import Soup
from cellwright.engines.base import Counts, Engine, Outlook
from cellwright.engines.unbounded.boiling import Watcher
from cellwright.rules.transition import Transition

# Rough costs, which only have to be within a small factor. All times are the calling thread's
# processor seconds, so that a busy machine makes the same choices as an idle one.
LOADING_HASHLIFE = (0.25, 1.5)  # at least, and at most
COPYING_A_CELL = 2e-9
STEPPING_A_CELL = {"circuit": 6e-12, "table": 4e-10}
LEAST_DENSE_CELLS = 2**16  # a dense box is never smaller
LEAST_ALLOWANCE = 0.1
ALLOWANCE_SHARE = 0.3  # of the dense engine's time so far
# Credit beyond this, and beyond what a few more jumps would earn, is lost: a pattern may turn hard.
MOST_SAVINGS, JUMPS_SAVED = 10.0, 4
BOILING_FACTOR = 4  # a boiling pattern's trial waits until this many times its cost is at stake
PATIENCE = 3  # after a failed trial, the dense engine runs for this many times the loss
# A box of more cells than this goes to HashLife at once, if under one cell in the second is alive.
LARGE_BOX, SPARSE_SHARE = 2**27, 200
# No dense engine is built for a box of more cells than this, if under that share is alive.
HUGE_BOX = 2**33


class SwitchingEngine(Engine):
    def __init__(
        self,
        rule: Transition,
        grid: Grid,
        parity: int,
        dense: Callable[[int], Engine],
        hashlife: Callable[[int], Engine],
    ) -> None:
        """The builders take the generation's parity."""
        self.rule, self.grid, self.parity = rule, grid, parity
        self._builders = {False: dense, True: hashlife}
        self._per_cell = STEPPING_A_CELL["circuit" if compiler.suits(rule) else "table"]
        self._outlook, self._watcher = Outlook(0, counting=False), Watcher()
        self._dense_seconds = self._next_trial = self._credit = self._allowance = self._saving = 0.0

    def load(self, cells: Cells) -> None:
        huge_tree = isinstance(cells, Quadtree) and cells.box.volume > LARGE_BOX
        began = time.thread_time()
        self._move(cells, hashing=huge_tree or _is_sparse(cells, cells.box, LARGE_BOX))
        # Numba takes about twice as long to load as a first kernel does.
        least, most = LOADING_HASHLIFE
        self._loading = min(most, max(least, 2 * (time.thread_time() - began)))

    def _move(self, cells: Cells, hashing: bool) -> None:
        inner = self._builders[hashing](self.parity)
        inner.load(cells)
        self._inner = inner
        self._credit = self._allowance = LEAST_ALLOWANCE + ALLOWANCE_SHARE * self._dense_seconds

    @property
    def _hashing(self) -> bool:
        return self._inner.name == "hashlife"

    @property
    def name(self) -> str:
        return self._inner.name

    @property
    def box(self) -> Box:  # type: ignore[override]
        return self._inner.box

    def as_stored(self) -> Cells:
        return self._inner.as_stored()

    def read_inside(self, box: Box) -> States:
        return self._inner.read_inside(box)

    def sample(self, lattice: Lattice) -> States:
        return self._inner.sample(lattice)

    def sample_on_device(self, lattice: Lattice, buffer: Any) -> bool:
        return self._inner.sample_on_device(lattice, buffer)

    def pieces(self) -> Iterator[tuple[Box, States]]:
        return self._inner.pieces()

    def population(self) -> int:
        return self._inner.population()

    def top_state(self) -> int:
        return self._inner.top_state()

    def bounds(self) -> Box | None:
        return self._inner.bounds()

    def snapshot(self) -> Cells:
        return self._inner.snapshot()

    def make_room(self, box: Box) -> None:
        grows = not self._hashing and not self.box.contains(box)
        if grows and _is_sparse(self._inner, box.union(self.bounds()), LARGE_BOX):
            self._move(self._inner, hashing=True)
        self._inner.make_room(box)
        self._credit = min(self._credit, self._allowance + MOST_SAVINGS)  # new cells may boil

    def paste_whole(self, cells: Cells, blank: Box | None) -> bool:
        return self._inner.paste_whole(cells, blank)

    def write(self, box: Box, states: States) -> None:
        self._inner.write(box, states)

    def expect(self, outlook: Outlook) -> None:
        self._outlook = outlook

    def prepare(self, generations: int) -> int:
        if self._hashing and self._credit < 0:
            self._review_hashlife()
        elif not self._hashing and self._deserves_a_trial():
            self._try_hashlife()
        self._inner.expect(self._outlook)
        began = time.thread_time()
        try:
            prepared = self._inner.prepare(generations)
        except OutOfRoom:
            if self._hashing:
                raise
            self._move(self._inner, hashing=True)
            return 0
        self._charge(time.thread_time() - began)
        return prepared

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        began = time.thread_time()
        self._inner.advance(generations, counts)
        self.parity ^= generations & 1
        self._charge(time.thread_time() - began)
        if self._hashing:
            earned = min(generations, 2**60) * self._saving
            most = self._allowance + MOST_SAVINGS + JUMPS_SAVED * earned
            self._credit = min(most, self._credit + earned)

    def _charge(self, seconds: float) -> None:
        if self._hashing:
            self._credit -= seconds
        else:
            self._dense_seconds += seconds

    def _dense_cost(self, box: Box | None) -> float:
        """Of one generation."""
        return self._per_cell * min(2**200, max(LEAST_DENSE_CELLS, box.volume if box else 0))

    def _deserves_a_trial(self) -> bool:
        if self._dense_seconds < self._next_trial:
            return False
        loaded = f"{__package__}.hashlife.engine" in sys.modules
        trial = LEAST_ALLOWANCE + self._loading * (not loaded) + COPYING_A_CELL * self.box.volume
        ahead = min(self._outlook.generations, 2**60) * self._dense_cost(self.box)
        # A loop of short steps shows no future, but will probably go on for as long as it has.
        stake = ahead + self._dense_seconds - self._next_trial
        if stake > BOILING_FACTOR * trial:
            return True
        return stake > trial and not self._watcher.is_boiling(self._inner, self._dense_seconds)

    def _try_hashlife(self) -> None:
        self._saving = self._dense_cost(self.box)
        try:
            self._move(self._inner, hashing=True)
        except OutOfRoom:
            self._next_trial = 2 * self._dense_seconds + 1

    def _review_hashlife(self) -> None:
        """Its credit has run out. The pattern may have grown, so that it deserved more."""
        bounds, before = self.bounds(), self._saving
        self._saving = self._dense_cost(bounds)
        if (
            bounds is None
            or self._saving > 1.5 * before
            or _is_sparse(self._inner, bounds, HUGE_BOX)
        ):
            self._credit = self._allowance = 1.5 * self._allowance
            return
        round_trip = 2 * COPYING_A_CELL * min(2**200, bounds.volume)
        if self._allowance < round_trip:  # leaving would cost more than has been lost so far
            self._credit = self._allowance = round_trip
            return
        loss = self._allowance + round_trip
        try:
            self._move(self._inner.snapshot(), hashing=False)
        except OutOfRoom:
            self._credit = self._allowance = 4 * self._allowance
        self._next_trial = self._dense_seconds + PATIENCE * loss


def _is_sparse(cells: Cells, box: Box, least_volume: int) -> bool:
    if box.volume <= least_volume or isinstance(getattr(cells, "source", cells), Soup):
        return False  # counting a huge soup would take longer than refusing it
    return cells.population() * SPARSE_SHARE < box.volume
