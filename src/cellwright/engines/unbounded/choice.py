"""`auto`: keep a world on whichever of several engines is likely to be the fastest.

Each engine says what it would cost, given a `Survey` of the pattern. Where that can be foreseen,
the world moves once the saving would repay the move. Where it cannot, as for HashLife, the engine
is given a trial. It starts with an allowance of time, and earns what the best of the others would
have spent on each generation that it does. If its credit runs out, the world moves back, and the
next trial waits until that loss is a small share of the run.
"""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cellwright.base.anchor import Anchor
from cellwright.base.box import Box
from cellwright.base.errors import OutOfRoom
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells
from cellwright.engines.base import Builder, Counts, Limits, Outlook
from cellwright.engines.forwarding import Forwarding
from cellwright.engines.unbounded.survey import LARGEST, Cost, Survey, Surveyor
from cellwright.rules.transition import Transition

# Times are the calling thread's processor seconds, so a busy machine chooses as an idle one does.
FIRST_HORIZON = 200  # the generations that a world is assumed to be built for
FIRST_LOOK, WORK_PER_LOOK = 0.01, 30  # seconds; and how many times a look's cost lies between two
WORTHWHILE_SHARE = 0.75  # of the present cost, which another engine must be below
LEAST_ALLOWANCE, ALLOWANCE_SHARE = 0.1, 0.3  # seconds; and of the run's time so far
# A pattern may turn hard, so credit beyond this, and beyond a few more jumps' earnings, is lost.
MOST_SAVINGS, JUMPS_SAVED = 10.0, 4
CHAOS_FACTOR = 4  # a chaotic pattern's trial waits until this many times its cost is at stake
PATIENCE = 3  # after a failed trial, the next waits for this many times the loss
LEAST_JUMP = 64  # shorter steps leave nothing to skip


class Candidate(NamedTuple):
    build: Builder
    cost: Callable[[Transition, Limits, Survey], Cost]


class ChoosingEngine(Forwarding):
    def __init__(
        self,
        rule: Transition,
        grid: Grid,
        limits: Limits,
        anchor: Anchor,
        candidates: Sequence[Candidate],
    ) -> None:
        """At least one candidate can foresee its cost."""
        super().__init__(rule, grid, limits, anchor)
        self._candidates, self._loaded, self._surveyor = candidates, set[Candidate](), Surveyor()
        self._seconds = self._next_trial = self._credit = self._allowance = 0.0
        self._next_look, self._unclocked = FIRST_LOOK, 0

    def load(self, cells: Cells) -> None:
        self._weigh(Survey.of(cells, self.grid.frame(cells.box)))
        self._move(self._best_start(), cells, self.anchor.generation)

    def as_stored(self) -> Cells:
        return self.inner.as_stored()

    def snapshot(self) -> Cells:
        return self.inner.snapshot()

    def paste_whole(self, cells: Cells, blank: Box | None) -> bool:
        return self.inner.paste_whole(cells, blank)

    def make_room(self, box: Box) -> None:
        if not self._on_trial and not self.box.contains(box):
            self._weigh(Survey.of(self.inner, box.union(self.bounds())))
            if (best := self._best_start()) != self._present and self._repays(best, FIRST_HORIZON):
                self._try(best)
        self.inner.make_room(box)
        # What is pasted may be chaotic, however regular the rest has been.
        self._credit = min(self._credit, self._allowance + MOST_SAVINGS)

    def prepare(self, outlook: Outlook) -> int:
        if self._on_trial:
            self._judge_trial(outlook)
        else:
            self._seconds += self._unclocked * self._rate(self._present)
            self._unclocked = 0
            if self._seconds >= self._next_look and not self._review(outlook):
                outlook = outlook._replace(burst=1)
            self._consider_trials(outlook)
        began = time.thread_time()
        try:
            prepared = self.inner.prepare(outlook)
        except OutOfRoom:
            self._weigh(self._surveyor.look(self.inner))
            others = (it for it in self._ranked() if it != self._present)
            if self._on_trial or not any(map(self._try, others)):
                raise
            return 0
        self._charge(time.thread_time() - began)
        return prepared

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        began = time.thread_time()
        self.inner.advance(generations, counts)
        self._charge(time.thread_time() - began)
        if self._on_trial:
            earned = min(generations, 2**60) * self._best_rate
            most = self._allowance + MOST_SAVINGS + JUMPS_SAVED * earned
            self._credit = min(most, self._credit + earned)

    def advance_atomically(self, generations: int) -> int:
        # Reading the clock would cost more than these generations do.
        unclocked = min(LARGEST, self._unclocked + generations) * self._rate(self._present)
        if unclocked > self._next_look - self._seconds:
            return 0
        self._unclocked += (done := self.inner.advance_atomically(generations))
        return done

    def _weigh(self, survey: Survey) -> None:
        self._survey = survey
        self._costs = {it: it.cost(self.rule, self.limits, survey) for it in self._candidates}
        self._best_rate = min(map(self._rate, self._candidates))

    def _rate(self, candidate: Candidate) -> float:
        """The seconds of a generation, at worst."""
        return self._costs[candidate].generation or math.inf

    @property
    def _on_trial(self) -> bool:
        return self._costs[self._present].generation is None

    def _entry(self, candidate: Candidate) -> float:
        """The cost of getting the world onto an engine."""
        cost = self._costs[candidate]
        return cost.moving + cost.loading * (candidate not in self._loaded)

    def _ranked(self) -> list[Candidate]:
        def total(candidate: Candidate) -> float:
            rate = self._costs[candidate].generation
            return self._entry(candidate) + (FIRST_HORIZON * rate if rate else LEAST_ALLOWANCE)

        return sorted(self._candidates, key=total)

    def _best_start(self) -> Candidate:
        return self._ranked()[0]

    def _repays(self, candidate: Candidate, generations: int) -> bool:
        present, rate = self._rate(self._present), self._costs[candidate].generation or 0
        saving = (WORTHWHILE_SHARE * present - rate) * min(generations, LARGEST)
        return saving > self._entry(candidate)

    def _move(self, candidate: Candidate, cells: Cells, generation: int) -> None:
        inner = candidate.build(self.rule, self.grid, self.limits, self.anchor.at(generation))
        inner.load(cells)
        self.inner, self._present, self._moved_at = inner, candidate, generation
        self._loaded.add(candidate)
        self._credit = self._allowance = LEAST_ALLOWANCE + ALLOWANCE_SHARE * self._seconds

    def _try(self, candidate: Candidate) -> bool:
        try:
            self._move(candidate, self.inner.as_stored(), self.generation)
        except OutOfRoom:
            self._next_look = self._next_trial = 2 * self._seconds + 1
            return False
        return True

    def _charge(self, seconds: float) -> None:
        if self._on_trial:
            self._credit -= seconds
        else:
            self._seconds += seconds

    def _review(self, outlook: Outlook) -> bool:
        """Look at the pattern and move if that pays. False if that must wait a generation."""
        if not self._surveyor.can_compare(self.generation):
            return False
        began = time.thread_time()
        self._weigh(self._surveyor.look(self.inner))
        wait = max(FIRST_LOOK, WORK_PER_LOOK * (time.thread_time() - began))
        self._next_look = self._seconds + wait
        # A loop of short steps shows no future, but will probably go on for as long as it has.
        horizon = outlook.generations + self.generation - self._moved_at
        best = min(self._candidates, key=self._rate)
        if best != self._present and self._repays(best, horizon):
            self._try(best)
        return True

    def _consider_trials(self, outlook: Outlook) -> None:
        if outlook.counting or outlook.generations < LEAST_JUMP or self._seconds < self._next_trial:
            return
        ahead = min(outlook.generations, LARGEST) * self._best_rate
        stake = ahead + self._seconds - self._next_trial
        for candidate, cost in self._costs.items():
            price = (LEAST_ALLOWANCE + self._entry(candidate)) * CHAOS_FACTOR**self._survey.chaotic
            if cost.generation is None and stake > price and self._try(candidate):
                return

    def _judge_trial(self, outlook: Outlook) -> None:
        if outlook.counting:  # what long jumps have earned is no guide to single generations
            self._credit = min(self._credit, self._allowance)
        if self._credit >= 0:
            return
        # The pattern may have grown, so that the trial deserved to earn more.
        before, old = self._best_rate, self._survey
        new = Survey.of(self.inner, self.bounds() or self.grid.box)
        busy = old.busy_cells * (new.population + 1) / (old.population + 1)
        self._weigh(new._replace(busy_cells=min(busy, new.box_cells), chaotic=old.chaotic))
        best = next(it for it in self._ranked() if self._costs[it].generation)
        round_trip = 2 * self._costs[best].moving
        if self._best_rate > 1.5 * before:
            self._credit = self._allowance = 1.5 * self._allowance
        elif self._allowance < round_trip:  # leaving would cost more than has been lost so far
            self._credit = self._allowance = round_trip
        else:
            loss = self._allowance + round_trip
            if not self._try(best):
                self._credit = self._allowance = 4 * self._allowance
            self._next_trial = max(self._next_trial, self._seconds + PATIENCE * loss)
