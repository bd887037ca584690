"""Which generation each frame shows, from where, and for how long. All of it is exact."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from cellwright.render.hold import Hold

USUAL_FPS = Fraction(30)


class Loop(NamedTuple):
    """After `lead` generations, all that a camera on `hold` sees comes back every `period`."""

    lead: int
    period: int
    hold: Hold


@dataclass(frozen=True)
class Timeline:
    """Generations count from the first frame."""

    generations: int
    every: Fraction = Fraction(1)  # generations a frame
    fps: Fraction = USUAL_FPS
    orbit: float = 0.0
    count: int | None = None  # of frames, if `every` does not say it
    loop: Loop | None = None  # then the end is the first frame again, and is left out
    tween: bool = False
    skipped: int = 0  # the frames at the start that are not written

    @property
    def lead(self) -> int:
        """The generations before the first frame."""
        return self.loop.lead if self.loop else 0

    @property
    def frames(self) -> int:
        """The last frame is the first to show the end or, if none does, the last before it."""
        if self.count is not None:
            return self.count
        last = math.ceil(self.generations / self.every)
        return last + (self.steps_to(last) == self.generations)

    def steps_to(self, frame: int) -> int:
        return math.floor(frame * self.every)

    def elapsed(self, frame: int) -> Fraction:
        return min(frame * self.every, Fraction(self.generations))

    def fraction(self, frame: int) -> Fraction:
        """How far the frame's cells are on their way to the next generation."""
        return self.elapsed(frame) % 1 if self.tween else Fraction(0)

    def progress(self, frame: int) -> Fraction:
        return Fraction(frame, self.frames if self.loop else max(1, self.frames - 1))

    def turn(self, frame: int) -> float:
        """A turntable's whole turn stops a frame short, where its first frame follows."""
        closes = self.loop is not None or (self.generations == 0 and self.orbit % 360 == 0)
        return self.orbit * frame / (self.frames if closes else max(1, self.frames - 1))


class Clock:
    """Durations in whole ticks, whose roundings never add up: at 30 fps, a GIF's are 3, 4, 3.

    Browsers stretch any frame shorter than `least` ticks to a tenth of a second, so a faster movie
    keeps its length by leaving frames out.
    """

    def __init__(self, timeline: Timeline, ticks_a_second: int, least: int) -> None:
        self._ticks_a_frame = ticks_a_second / timeline.fps
        self._total, self._least = timeline.frames - timeline.skipped, least
        self._frames = self._ticks = 0

    def next_duration(self) -> int:
        """0 for a frame to leave out, which the first and the last never are."""
        self._frames += 1
        duration = round(self._frames * self._ticks_a_frame) - self._ticks
        if self._frames in (1, self._total):
            duration = max(duration, self._least)
        elif duration < self._least:
            return 0
        self._ticks += duration
        return duration
