"""Share soups between this process and its helpers, which are local workers or other ranks.

Batches are sized by the clock, but their tallies come out in the soups' order. So what has been
added up is always the census of the first n soups, whoever ran them.
"""

import functools
import math
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from typing import Any

from cellwright.base import ranks
from cellwright.base.box import Point
from cellwright.cells.hashsoups import HashSoups
from cellwright.rules.transition import Transition
from cellwright.searching import workers
from cellwright.searching.soups.sifter import Sifter, Tally
from cellwright.searching.workers import Submit

BATCH_SECONDS = 0.25
FIRST_BATCH, MOST_CELLS_A_BATCH = 16, 2**22
# One to work on and one waiting, since the leader hands out more only between its own batches.
BATCHES_PER_HELPER = 2
# A worker takes about this long to start and compile.
SECONDS_WORTH_A_WORKER = 1.5
# What is assumed until some soups have been timed.
SECONDS_A_SOUP = 5e-5


class Crew(ExitStack):
    """Starts helpers as the work proves to be worth them, and never waits for one to be ready."""

    def __init__(
        self, rule: Transition, soups: HashSoups, threads: int, other_ranks: Submit | None
    ) -> None:
        super().__init__()
        self._rule, self._soups, self._threads = rule, soups, 1 if other_ranks else threads
        self._helpers = 0
        self._free: list[Submit] = []  # an entry for each batch that a helper has room for
        # What each helper is on: a batch's soups, or None while it gets ready.
        self._running: dict[Future[Any], tuple[Submit, range | None]] = {}
        self._timed_soups, self._timed_seconds = 0, 0.0
        self.callback(self._cancel)
        if other_ranks is not None:
            self._enlist(other_ranks, ranks.communicator().size - 1)

    def expect(self, soups: int) -> None:
        """Start the workers that so many more soups are worth."""
        timed = self._timed_seconds > BATCH_SECONDS / 2  # the first soups' objects are all new
        seconds = soups * (self._timed_seconds / self._timed_soups if timed else SECONDS_A_SOUP)
        worth = min(self._threads - 1, int(seconds / SECONDS_WORTH_A_WORKER))
        if (more := worth - self._helpers) > 0:
            self._enlist(self.enter_context(workers.started(more)), more)

    def tallies(self, sifter: Sifter, first: int, stop: int) -> Iterator[tuple[Tally, int]]:
        """Each batch's tally and length, in order."""
        left, finished = range(first, stop), dict[int, tuple[Tally, int]]()
        while first < stop:
            self.expect(len(left))
            while left and self._free:
                size, submit = self._size(len(left), BATCH_SECONDS), self._free.pop()
                batch, left = left[:size], left[size:]
                self._running[submit(_tally, self._rule, self._soups, batch)] = submit, batch
            if left:
                # Naming a batch's new objects has a fixed cost, but helpers must be kept supplied.
                size = self._size(len(left), BATCH_SECONDS * (0.5 if self._helpers else 3))
                batch, left = left[:size], left[size:]
                finished[batch.start] = self._own_tally(sifter, batch), len(batch)
            patience = 0 if left or first in finished else BATCH_SECONDS
            for future in wait(self._running, patience, FIRST_COMPLETED).done:
                (submit, theirs), tally = self._running.pop(future), future.result()
                self._free += [submit] * (1 if theirs else BATCHES_PER_HELPER)
                if theirs:
                    finished[theirs.start] = tally, len(theirs)
            while first in finished:
                yield (entry := finished.pop(first))
                first += entry[1]

    def _enlist(self, submit: Submit, helpers: int) -> None:
        self._helpers += helpers
        for _ in range(helpers):
            self._running[submit(_get_ready, self._rule, self._soups.shape)] = submit, None

    def _own_tally(self, sifter: Sifter, batch: range) -> Tally:
        began = time.thread_time()  # a busy machine is no reason for small, wasteful batches
        tally = sifter.tally(self._soups.cells(batch.start, len(batch)), batch.start)
        self._timed_seconds += time.thread_time() - began
        self._timed_soups += len(batch)
        return tally

    def _size(self, left: int, seconds: float) -> int:
        if not self._timed_seconds:
            return FIRST_BATCH
        size = min(
            int(self._timed_soups * min(4, seconds / self._timed_seconds)),
            MOST_CELLS_A_BATCH // math.prod(self._soups.shape),
        )
        # Batches shrink towards the end, so that all finish together.
        share = left // (1 + 2 * BATCHES_PER_HELPER * self._helpers)
        return max(1, min(size, max(share, size // 16)))

    def _cancel(self) -> None:
        for future in self._running:
            future.cancel()


@functools.lru_cache(1)  # a helper has one thread, and its sifter remembers the objects it has seen
def _sifter(rule: Transition, shape: Point) -> Sifter:
    return Sifter(rule, shape)


def _get_ready(rule: Transition, shape: Point) -> None:
    _sifter(rule, shape)


def _tally(rule: Transition, soups: HashSoups, batch: range) -> Tally:
    return _sifter(rule, soups.shape).tally(soups.cells(batch.start, len(batch)), batch.start)
