"""`auto`: keep a world on whichever of several engines is likely to be the fastest.

Each engine says what it would cost, given a `Survey` of the pattern. Where that can be foreseen,
the world moves once the saving would repay the move. Where it cannot, as for HashLife, the engine
is given a trial. It starts with an allowance of time, and earns what the best of the others would
have spent on each generation that it does. If its credit runs out, the world moves back, and the
next trial waits until that loss is a small share of the run.
"""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cellwright.base.anchor import Anchor
from cellwright.base.box import Box
from cellwright.base.errors import OutOfRoom
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.engines.base import Builder, Counts, Limits, Outlook
from cellwright.engines.forwarding import Forwarding
from cellwright.engines.unbounded.survey import LARGEST, Cost, Survey, Surveyor
from cellwright.rules.transition import Transition

# Times are the calling thread's processor seconds, so a busy machine chooses as an idle one does.
FIRST_HORIZON = 200  # the generations that a world is assumed to be built for
FIRST_LOOK, WORK_PER_LOOK = 0.004, 25  # seconds; and how many times a look's cost lies between two
WORTHWHILE_SHARE = 0.7  # of the present cost, which another engine must be below
LEAST_TIMED = 5e-4  # a shorter burst says more about Python than about the engine
# A trial's allowance is so many seconds and this share of the run so far. Where the stake is small
# it is cut to the first share of that, and where it is large, raised to the second, up to a limit.
FIRST_ALLOWANCE, ALLOWANCE_SHARE = 0.1, 0.3
STAKE_SHARES, MOST_FOR_STAKE = (0.25, 0.04), 2.0
# A timing must be this many times the forecast, or less, before it is believed instead.
SURPRISE = 3
LEAST_ALLOWANCE = 0.01
# A pattern may turn hard, so credit beyond this, and beyond a few more jumps' earnings, is lost.
MOST_SAVINGS, JUMPS_SAVED = 10.0, 4
# A trial waits until so many times its cost is at stake, for a regular and a chaotic pattern.
STAKE_FACTORS = (1.5, 8)
PATIENCE = 4  # after a failed trial, the next waits for this many times the loss
LEAST_JUMP = 64  # shorter steps leave nothing to skip

# The engines, and the hashes of the rules, that this process has already loaded.
_compiled: set[tuple[str, int]] = set()


class Candidate(NamedTuple):
    """An engine that could run the world."""

    name: str
    build: Builder
    cost: Callable[[Transition, Survey], Cost]


def ranked(costs: Mapping[Candidate, Cost]) -> list[Candidate]:
    """The best to start a world on comes first."""

    def total(candidate: Candidate) -> float:
        generation, moving, loading, _ = costs[candidate]
        if generation is None:  # a world starts with a trial only if it is in that engine's form
            return math.inf if moving else loading + FIRST_ALLOWANCE
        return moving + loading + FIRST_HORIZON * generation

    return sorted(costs, key=total)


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
        self._candidates, self._surveyor, self._moves = candidates, Surveyor(), 0
        self._seconds = 0.0  # spent outside trials
        self._next_look, self._next_trial = FIRST_LOOK, 0.0  # by that clock
        self._untimed = 0  # generations that have yet to be added to it
        self._credit = self._allowance = 0.0
        self._slowness = 1.0  # of this machine and pattern, against what the engine foresaw
        self._surprises: dict[Candidate, float] = {}  # how far each forecast has proved to be out
        self._cells_read, self._reading = 0, 0.0  # since the last look; and in each generation
        self._growth = 0.0  # in the seconds of a generation, for each generation

    def load(self, cells: Cells) -> None:
        self._weigh(Survey.of(cells, self.grid, cells.box), self.anchor.generation)
        self._move(ranked(self._costs)[0], cells, self.anchor.generation)

    def read(self, box: Box) -> States:
        self._note_read(box)
        return self.inner.read(box)

    def read_into(self, box: Box, states: States) -> None:
        self._note_read(box)
        self.inner.read_into(box, states)

    def _note_read(self, box: Box) -> None:
        self._cells_read += (cells := min(box.volume, self._survey.box_cells))
        self._seconds += cells * self._costs[self._present].reading

    def as_stored(self) -> Cells:
        return self.inner.as_stored()

    def snapshot(self) -> Cells:
        return self.inner.snapshot()

    def paste_whole(self, cells: Cells, blank: Box | None) -> bool:
        self._note_edit()
        if isinstance(cells, Quadtree) and not self._on_trial:  # it may be far too large to expand
            survey = Survey.of(cells, self.grid, cells.box)
            best = ranked({it: it.cost(self.rule, survey) for it in self._candidates})[0]
            if self._costs[best].generation is None:
                self._try(best)
        return self.inner.paste_whole(cells, blank)

    def _note_edit(self) -> None:
        """What is pasted may be unlike the rest, and chaotic however regular that has been."""
        self._next_look = min(self._next_look, self._seconds + FIRST_LOOK)
        self._credit = min(self._credit, self._allowance + MOST_SAVINGS)

    def make_room(self, box: Box) -> None:
        # An engine that counts its busy cells does not pay for empty room.
        if not (self._on_trial or self.busy_cells() is not None or self.box.contains(box)):
            self._weigh(Survey.of(self.inner, self.grid, box.union(self.bounds())), self.generation)
            if (best := ranked(self._costs)[0]) != self._present:
                self._try(best)
        self.inner.make_room(box)

    def prepare(self, outlook: Outlook) -> int:
        if self._on_trial:
            self._judge_trial(outlook)
        else:
            self._seconds += self._untimed * self._rate(self._present)
            self._untimed = 0
            if self._seconds >= self._next_look and not self._review(outlook):
                outlook = outlook._replace(burst=1)
            self._consider_trials(outlook)
        if not self._on_trial:  # stop in time for the next look
            ahead = max(FIRST_LOOK, self._next_look - self._seconds) / self._best_rate
            outlook = outlook._replace(burst=min(outlook.burst, max(LEAST_JUMP, int(2 * ahead))))
        began = time.thread_time()
        try:
            prepared = self.inner.prepare(outlook)
        except OutOfRoom:
            self._weigh(self._surveyor.look(self.inner), self.generation)
            others = (it for it in ranked(self._costs) if it != self._present)
            if self._on_trial or not any(map(self._try, others)):
                raise
            return 0
        self._charge(time.thread_time() - began)
        return prepared

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        began, clock, start = time.thread_time(), time.perf_counter(), self.generation
        self.inner.advance(generations, counts)
        self._charge(seconds := time.thread_time() - began)
        waited, done = time.perf_counter() - clock, min(LARGEST, self.generation - start)
        if self._on_trial:
            earned = done * self._best_rate
            most = self._allowance + MOST_SAVINGS + JUMPS_SAVED * earned
            self._credit = min(most, self._credit + earned)
        elif waited > LEAST_TIMED and done:
            # A GPU's time is not the calling thread's, so there it is the wait that counts.
            self._timed = (waited if self.name == "gpu" else seconds) / done
            self._seconds += (waited - seconds) * (self.name == "gpu")

    def advance_atomically(self, generations: int) -> int:
        # Reading the clock would cost more than these generations do.
        untimed = min(LARGEST, self._untimed + generations) * self._rate(self._present)
        if untimed > self._next_look - self._seconds:
            return 0
        self._untimed += (done := self.inner.advance_atomically(generations))
        return done

    def _weigh(self, survey: Survey, generation: int) -> None:
        self._survey, self._weighed_at = survey, generation
        self._costs = {it: it.cost(self.rule, survey) for it in self._candidates}
        self._best_rate = self._slowness * min(map(self._rate, self._candidates))

    def _rate(self, candidate: Candidate) -> float:
        """The seconds of a generation, at worst."""
        cost = self._costs[candidate]
        stepping = (cost.generation or math.inf) * self._surprises.get(candidate, 1)
        return stepping + cost.reading * self._reading

    def _entry(self, candidate: Candidate) -> float:
        """The seconds that it takes to move there."""
        loaded = (candidate.name, hash(self.rule)) in _compiled
        moving = max(self._costs[it].moving for it in (candidate, self._present))
        return moving + self._costs[candidate].loading * (not loaded)

    @property
    def _on_trial(self) -> bool:
        return self._costs[self._present].generation is None

    def _move(self, candidate: Candidate, cells: Cells, generation: int) -> None:
        inner = candidate.build(self.rule, self.grid, self.limits, self.anchor.at(generation))
        inner.load(cells)
        self.inner, self._present, self._moved_at = inner, candidate, generation
        self._moves += 1
        _compiled.add((candidate.name, hash(self.rule)))
        self._credit = self._allowance = FIRST_ALLOWANCE + ALLOWANCE_SHARE * self._seconds
        self._timed = 0.0  # the seconds of a generation, once there has been a burst to time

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
        began, since, before = time.thread_time(), self._weighed_at, self._rate(self._present)
        elapsed = min(LARGEST, max(1, self.generation - since))
        self._cells_read, self._reading = 0, self._cells_read / elapsed
        self._weigh(self._surveyor.look(self.inner), self.generation)
        wait = WORK_PER_LOOK * (time.thread_time() - began)
        self._next_look = self._seconds + max(FIRST_LOOK, min(wait, self._seconds + wait / 8))
        present = self._rate(self._present)
        self._growth = max(0, present - before) / elapsed
        if self._timed:
            error = self._timed / (self._costs[self._present].generation or math.inf)
            surprise = max(error / SURPRISE, min(1, error * self.limits.threads * SURPRISE))
            self._surprises[self._present] = surprise
            self._slowness, present = error / surprise, self._rate(self._present)
        best = min(self._candidates, key=self._rate)
        self._best_rate = self._slowness * self._rate(best)
        # A loop of short steps shows no future, but will probably go on for as long as it has.
        horizon = min(LARGEST, outlook.generations + self.generation - self._moved_at)
        saving = (WORTHWHILE_SHARE * present - self._rate(best)) * horizon
        # Each move must promise more than the last, so that wrong forecasts cannot cause many.
        if saving > self._entry(best) * self._moves**2:
            self._try(best)
        return True

    def _consider_trials(self, outlook: Outlook) -> None:
        if outlook.counting or outlook.generations < LEAST_JUMP or self._seconds < self._next_trial:
            return
        if self.busy_cells() == 0:  # nothing can beat a world that is asleep
            return
        left = min(outlook.generations, LARGEST)
        # Growth may stop at any time, so it cannot raise the stake far beyond the time so far.
        growing = min(self._growth * left * left / 2, 20 * self._seconds)
        stake = left * self._best_rate + growing + self._seconds - self._next_trial
        for candidate, cost in self._costs.items():
            price = (LEAST_ALLOWANCE + self._entry(candidate)) * STAKE_FACTORS[self._survey.chaotic]
            if cost.generation is None and stake > price and self._try(candidate):
                most, least = (share * stake for share in STAKE_SHARES)
                self._allowance = min(most, max(self._allowance, min(least, MOST_FOR_STAKE)))
                self._credit = self._allowance
                return

    def _judge_trial(self, outlook: Outlook) -> None:
        if outlook.counting or outlook.generations < LEAST_JUMP:
            self._credit = min(self._credit, self._allowance)  # long jumps are no guide to these
        if self._credit >= 0:
            return
        # The pattern may have grown, so that the trial deserved to earn more.
        before, old = self._best_rate, self._survey
        new = Survey.of(self.inner, self.grid, self.bounds())
        busy = old.busy_cells * (new.population + 1) / (old.population + 1)
        self._weigh(new._replace(busy_cells=min(busy, new.box_cells)), self.generation)
        best = next(it for it in ranked(self._costs) if self._costs[it].generation)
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
