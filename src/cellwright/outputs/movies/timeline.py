"""Which generation each frame shows, from where, and for how long. All of it is exact."""

import math
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Timeline:
    generations: int
    every: Fraction = Fraction(1)  # generations a frame
    fps: Fraction = Fraction(30)
    orbit: float = 0.0

    @property
    def frames(self) -> int:
        """The last frame is the first to show the end or, if none does, the last before it."""
        last = math.ceil(self.generations / self.every)
        return last + (self.steps_to(last) == self.generations)

    def steps_to(self, frame: int) -> int:
        return math.floor(frame * self.every)

    def turn(self, frame: int) -> float:
        return self.orbit * frame / max(1, self.frames - 1)


class Clock:
    """Durations in whole ticks, whose roundings never add up: at 30 fps, a GIF's are 3, 4, 3.

    Browsers stretch any frame shorter than `least` ticks to a tenth of a second, so a faster movie
    keeps its length by leaving frames out.
    """

    def __init__(self, timeline: Timeline, ticks_a_second: int, least: int) -> None:
        self._ticks_a_frame = ticks_a_second / timeline.fps
        self._total, self._least = timeline.frames, least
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
