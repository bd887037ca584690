"""Find when each world of a batch first repeats, with the same result as `cycles` has for one.

1. The worlds run in rounds, and those that have repeated leave the lanes after each. A period of 1
   or 2 shows at once, with its first generation. Any other shows when a round starts inside the
   cycle and lasts long enough.
2. A world that is still running at the limit may yet be in a cycle, with a long period or a shift.
   It runs as far again, and its cells are compared wherever its populations repeat.
3. On a torus, a spaceship is found when it has come right round. Its own period divides that time.
4. Where the cycle starts is found by bisection, from the last round that was surely before it.

Cells are compared exactly, and never by a hash.
"""

import math
from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.analysis.primes import primes_of
from cellwright.engines.batch.circuits import Design, with_settings
from cellwright.engines.batch.lanes import Lanes
from cellwright.engines.batch.shifts import shifts_between, slides
from cellwright.engines.batch.worlds import Numbers, Words, Worlds

Flags = NDArray[np.bool_]

# A round lasts this share of the time so far. Longer ones run more worlds that have finished.
LEAST_ROUND, ROUND_SHARE = 64, 1 / 4
# Looking for long periods slows a round, and the early rounds have the most worlds.
SHORT_WINDOW, LEAST_WATCHED_ROUND = 16, 128
MOST_ROUND_SECONDS = 0.5
ROUNDS_KEPT = 3
# How many populations in a row must repeat before cells are compared.
ECHO = 16
MOST_COUNTS, LONGEST_STRETCH = 2**21, 1024
# What the search for one world alone costs: to start, for each generation, and for each of those
# for each bit of the world.
ALONE_SECONDS = 0.01, 2e-6, 5e-11


class Round(NamedTuple):
    generation: int
    window: int  # the longest period that it would have seen
    worlds: Numbers  # those that were still running, in rising order
    words: Words


class Lifetimes:
    """Arrays with an entry for each world. A period of 0 means that no cycle was found.

    The worlds marked `undecided` were too few to be worth the lanes, and are left to the caller.
    """

    def __init__(self, worlds: Worlds, design: Design, limit: int, threads: int) -> None:
        count, self._grid, self._height = len(worlds), worlds.grid, len(worlds.words)
        self._lanes, self._threads = Lanes(design, worlds.grid, count, threads), threads
        self._start, self._limit = with_settings(worlds, design), limit
        self.period, self.settles_at = np.zeros((2, count), np.int64)
        self.displacement = np.zeros((count, worlds.grid.ndim), np.int64)
        self.undecided, self.empty = np.zeros((2, count), np.bool_)
        self._cycling: list[tuple[Numbers, Words]] = []  # worlds, at some generation of their cycle
        # A cycle starts from `settles_at` to `_latest`. These are the words at `settles_at`.
        self._latest, self._early = (
            np.zeros(count, np.int64),
            np.zeros(self._start.shape, np.uint64),
        )
        self._rounds: deque[Round] = deque(maxlen=ROUNDS_KEPT)

        self._look_further(*self._run_rounds())
        if self._cycling:
            found, words = (np.concatenate(it, axis=-1) for it in zip(*self._cycling, strict=True))
            self.empty[found] = np.bitwise_or.reduce(words[: self._height]) == 0
            self._shorten_periods(found, words)
        self._find_starts()

    def _run_rounds(self) -> tuple[Numbers, Words]:
        """Returns the worlds that are still running at the limit."""
        running, generation = np.arange(len(self.period)), 0
        words = self._lanes.filled(self._start, running)
        longest = int(MOST_ROUND_SECONDS * LEAST_ROUND / self._lanes.seconds(1, LEAST_ROUND))
        while len(running) and generation < self._limit:
            length = min(int(generation * ROUND_SHARE), max(longest, LEAST_WATCHED_ROUND))
            length = max(LEAST_ROUND, length)
            length = min(length, self._limit - generation)
            if self._given_up(running, generation + length):
                return running[:0], words[:, :0]
            window = length if length >= LEAST_WATCHED_ROUND else min(length, SHORT_WINDOW)
            later, calm, back = self._lanes.watch(words, length, window)
            calm, back = calm[: len(running)], back[: len(running)]
            settled, returned = np.flatnonzero(calm), np.flatnonzero((back > 0) & (calm == 0))
            found = running[settled]
            self.period[found] = 2
            self._cycling.append((found, later.take(settled, axis=1)))
            self.settles_at[found] = self._latest[found] = generation + calm[settled] - 2
            self._found(running[returned], words[:, returned], back[returned], generation)
            self._rounds.append(Round(generation, window, running, words))
            going = np.flatnonzero(calm + back == 0)
            running, words = running[going], self._lanes.filled(later, going)
            generation += length
        return running, words[:, : len(running)]

    def _given_up(self, running: Numbers, generation: int) -> bool:
        start, each, each_bit = ALONE_SECONDS
        alone = start + generation * (each + each_bit * 64 * self._height)
        if few := self._lanes.seconds(len(running), generation) > len(running) * alone:
            self.undecided[running] = True
        return few

    def _found(self, worlds: Numbers, words: Words, periods: Numbers, generation: int) -> None:
        """Note worlds that are in a cycle at this generation, and may have been for long."""
        self.period[worlds] = periods
        self._cycling.append((worlds, words))
        self._latest[worlds], self._early[:, worlds] = generation, self._start[:, worlds]
        exact = ~self.displacement[worlds].any(axis=1)  # no round would have seen the others
        for earlier in self._rounds:
            missed = worlds[exact & (periods <= earlier.window)]
            self.settles_at[missed] = earlier.generation
            self._early[:, missed] = earlier.words[:, np.searchsorted(earlier.worlds, missed)]

    def _look_further(self, running: Numbers, start: Words) -> None:
        """Compare the generation at the limit with as many that follow it."""
        longest = max(1, self._limit)
        if not len(running) or self._given_up(running, longest):
            return
        words, echo, passed = start, self._populations(start, ECHO)[1], 0
        while len(running) and passed < longest:
            length = max(LEAST_ROUND, min(MOST_COUNTS // len(running), LONGEST_STRETCH))
            length = min(length, longest - passed)
            later, counts = self._populations(words, length)
            counts = np.concatenate([counts, self._populations(later, ECHO)[1]])
            steps, suspects = np.nonzero(counts[1 : length + 1] == echo[0])
            for offset in range(1, ECHO):
                same = counts[steps + 1 + offset, suspects] == echo[offset, suspects]
                steps, suspects = steps[same], suspects[same]
            self._compare(running, start, words, passed, steps + 1, suspects)
            going = np.flatnonzero(self.period[running] == 0)
            start, words, echo = start[:, going], later.take(going, axis=1), echo[:, going]
            running, passed = running[going], passed + length

    def _populations(self, words: Words, generations: int) -> tuple[Words, Numbers]:
        counts = np.empty((generations, words.shape[1]), np.int64)
        return self._lanes.advance(words, generations, counts), counts

    def _compare(
        self,
        running: Numbers,
        start: Words,
        words: Words,
        passed: int,
        steps: Numbers,
        suspects: Numbers,
    ) -> None:
        """Compare each suspect with its start, so many steps after `words`. The steps rise."""
        chosen, suspects = np.unique(suspects, return_inverse=True)
        running, start, words, done = running[chosen], start[:, chosen], words[:, chosen], 0
        distinct, firsts = np.unique(steps, return_index=True)
        for step, due in zip(distinct.tolist(), np.split(suspects, firsts[1:]), strict=False):
            if not len(due := due[self.period[running[due]] == 0]):
                continue
            words, done = self._lanes.advance(words, step - done), step
            alike, shifts = self._shifts(start[:, due], words[:, due])
            if len(due := due[alike]):
                self.displacement[running[due]] = shifts[alike]
                periods = np.full(len(due), passed + step)
                self._found(running[due], start[:, due], periods, self._limit)

    def _shifts(self, before: Words, after: Words) -> tuple[Flags, Numbers]:
        height = self._height
        return shifts_between(before[:height], after[:height], self._grid, self._threads)

    def _shorten_periods(self, found: Numbers, cycling: Words) -> None:
        """The periods that a shift takes to come right round divide the product of the sides."""
        sides = self._grid.shape if slides(self._grid) else ()
        for prime in primes_of(2 * math.prod(sides)):  # a period of 1 may have been noted as 2
            worlds, words = found, cycling
            while len(due := np.flatnonzero(self.period[worlds] % prime == 0)):
                worlds, words = worlds[due], words.take(due, axis=1)
                later = self._advanced(words, shorter := self.period[worlds] // prime)
                if prime == 2 and sides and not self.displacement[worlds].any():
                    # The shift would swap the two, and so also the few cells in which they differ.
                    kept = np.flatnonzero(self._shifts(words & ~later, later & ~words)[0])
                    words, later = words.take(kept, axis=1), later.take(kept, axis=1)
                    worlds, shorter = worlds[kept], shorter[kept]
                alike, shifts = self._shifts(words, later)
                worlds, words = worlds[alike], words[:, alike]
                self.period[worlds], self.displacement[worlds] = shorter[alike], shifts[alike]

    def _advanced(self, words: Words, generations: Numbers) -> Words:
        """Each world by its own number of generations, a binary digit at a time."""
        words = words.copy()
        for digit in range(int(generations.max()).bit_length()):
            if len(due := np.flatnonzero(generations >> digit & 1)):
                words[:, due] = self._lanes.advance(words.take(due, axis=1), 1 << digit)
        return words

    def _find_starts(self) -> None:
        if not len(worlds := np.flatnonzero(self.settles_at < self._latest)):
            return
        low, high = self.settles_at[worlds], self._latest[worlds]
        moves: Flags = np.count_nonzero(self.displacement[worlds], axis=1) > 0
        early = self._early.take(worlds, axis=1)
        # `[word, 2, world]`: the generation `low`, and a period after it.
        pairs = np.stack([early, self._advanced(early, self.period[worlds])], axis=1)
        high = np.where(self._repeating(pairs, moves), low, high)
        for digit in reversed(range(int((high - low).max()).bit_length())):
            if len(due := np.flatnonzero(low + (step := 1 << digit) < high)):
                both = pairs.take(due, axis=2).reshape(len(pairs), -1)
                ahead = self._lanes.advance(both, step).reshape(len(pairs), 2, -1)
                inside = self._repeating(ahead, moves[due])
                high[due[inside]] = low[due[inside]] + step
                low[due[~inside]] += step
                pairs[:, :, due[~inside]] = ahead[:, :, ~inside]
        self.settles_at[worlds] = high

    def _repeating(self, pairs: Words, moves: Flags) -> Flags:
        alike: Flags = (pairs[:, 0] == pairs[:, 1]).all(axis=0)
        if moves.any():
            alike[moves] = self._shifts(pairs[:, 0, moves], pairs[:, 1, moves])[0]
        return alike
