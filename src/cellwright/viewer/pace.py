"""How many generations to run in a frame, so that the speed is met and input is still heard."""

import math
from collections import deque
from collections.abc import Callable
from decimal import Decimal

from cellwright.render.handling import LONGEST_GAP, STEADY_SPEEDS

Clock = Callable[[], float]
# Runs so many generations, or stops short after about so many seconds. Returns those that it ran.
Advance = Callable[[int, float], int]

FLAT_OUT = math.inf
SPEEDS = (*STEADY_SPEEDS, FLAT_OUT)
# An empty infinite world takes no time at all, and its generation would soon fill the panel.
MOST_BATCH = 2**20
RATE_SECONDS = 1.0
MOST_STEP_POWER = 128
LONGEST_PLAIN_STEP = 4096


def speed_text(speed: float) -> str:
    return "flat out" if speed == FLAT_OUT else f"{speed:,.0f}/s"


def step_text(step: int) -> str:
    return f"{step:,}" if step <= LONGEST_PLAIN_STEP else f"2^{step.bit_length() - 1}"


def figure_text(number: int) -> str:
    return f"{number:,}" if abs(number) < 10**15 else f"{Decimal(number):.6e}"


def rate_text(rate: float) -> str:
    return f"{rate:,.{int(rate < 10)}f}" if rate < 1e9 else f"{rate:.1e}"


class Pace:
    """Turns the time that passes into steps, and runs them in batches that fit a frame."""

    def __init__(self, speed: float, clock: Clock) -> None:
        self.speed, self._clock = speed, clock
        self.step = 1  # in generations: a power of two
        self.unfinished = 0  # the generations that remain of a step under way
        self._marks: deque[tuple[float, int]] = deque()  # times, and the generations run by then
        self.restart()

    def restart(self) -> None:
        """Forget the time that has passed, and what generations used to cost."""
        self._then, self._owed, self._batch = self._clock(), 0.0, 1
        self._marks.clear()

    def shift(self, notches: int) -> None:
        notch = SPEEDS.index(self.speed) + notches
        self.speed = SPEEDS[min(len(SPEEDS) - 1, max(0, notch))]
        self._owed = 0.0
        self._marks.clear()

    def shift_step(self, doublings: int) -> None:
        power = min(MOST_STEP_POWER, max(0, self.step.bit_length() - 1 + doublings))
        if self.step != 1 << power:
            self.step, self.unfinished = 1 << power, 0
            self.restart()

    def is_due(self) -> bool:
        return bool(self.unfinished) or self._owed_at(self._clock()) >= 1

    def finish(self, advance: Advance, seconds: float) -> int:
        """Go on with the step under way for about `seconds`, and return the generations run."""
        done = advance(self.unfinished, seconds) if self.unfinished else 0
        self.unfinished -= done
        return done

    def run(self, advance: Advance, seconds: float) -> None:
        """Advance by what is due, but stop after about `seconds`. Steps not begun are dropped."""
        began = self._clock()
        owed = self._owed_at(began)
        self._then, self._owed = began, 0.0 if owed == FLAT_OUT else owed % 1
        done, now = self.finish(advance, seconds), self._clock()
        while owed >= 1 and now - began < seconds and not self.unfinished:
            batch = int(min(self._batch, owed))
            reached = advance(batch * self.step, seconds)
            if reached < batch * self.step:
                self.unfinished = self.step - reached % self.step
            before, now, done, owed = now, self._clock(), done + reached, owed - batch
            fitting = reached // self.step * (seconds / 2) / max(now - before, 1e-9)
            # A short batch is mostly overhead, so its time counts only if it was too long.
            if fitting < batch or batch == self._batch:
                self._batch = int(max(1, min(fitting, 4 * batch, MOST_BATCH)))
        if done:
            self._marks.append((now, done + (self._marks[-1][1] if self._marks else 0)))
            while len(self._marks) > 2 and now - self._marks[1][0] > RATE_SECONDS:
                self._marks.popleft()

    @property
    def rate(self) -> float:
        """The generations a second that were reached lately."""
        if len(self._marks) < 2:
            return 0.0
        (began, first), (ended, last) = self._marks[0], self._marks[-1]
        return (last - first) / max(ended - began, 1e-9)

    def _owed_at(self, now: float) -> float:
        if self.speed == FLAT_OUT:
            return FLAT_OUT
        return self._owed + self.speed * min(now - self._then, LONGEST_GAP)
