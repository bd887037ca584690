"""The movie options, as a user gives them, and the timeline that they make."""

import math
import warnings
from dataclasses import dataclass, replace
from fractions import Fraction

from cellwright.base.errors import CellwrightError
from cellwright.outputs.movies.timeline import USUAL_FPS, Loop, Timeline
from cellwright.render.look import VIEWS, Look

WHOLE_TURN = 360.0
# A loop's generations a second, for periods up to each length. A GIF holds each rate exactly.
LOOP_RATES = ((3, 4), (8, 5), (20, 10), (100, 20), (250, 25), (math.inf, 50))
MOST_SLOW_PERIODS = 8
MOST_LOOP_FRAMES = 1500  # unless the options ask for more
LEAST_TURN_SECONDS = 6


@dataclass(frozen=True)
class Pacing:
    """`None` is an option that was left out."""

    fps: Fraction | None = None
    every: Fraction | None = None
    frames: int | None = None
    orbit: float | None = None
    tween: bool | None = None
    loop: bool | None = None
    skip_frames: int | None = None

    def __post_init__(self) -> None:
        if self.frames and self.every:
            raise CellwrightError("--frames and --every both set the movie's length; choose one")
        if self.loop and (self.orbit or 0) % WHOLE_TURN:
            raise CellwrightError(
                f"an orbit of {self.orbit:g} degrees would jump as the movie loops; use 360"
            )

    def timeline(self, generations: int, look: Look, ndim: int) -> Timeline:
        orbit = self.orbit or 0.0
        if generations == 0 and self.frames is None and (orbit or look.moves):
            warnings.warn(
                "with no generations the movie has one frame, so the camera cannot move; give "
                "its length, as in --frames 120",
                stacklevel=1,
            )
        can_turn = (look.view or VIEWS[ndim][0]) != "flat" and not look.moves
        if generations == 0 and self.frames and self.orbit is None and can_turn:
            orbit = WHOLE_TURN
        every = Fraction(generations, max(1, self.frames - 1)) if self.frames else self.every
        every = Fraction(1) if every is None else every
        return self._finished(
            Timeline(generations, every, self.fps or USUAL_FPS, orbit, self.frames)
        )

    def looping(self, loop: Loop, look: Look) -> Timeline:
        """Whole periods, in frames of equal length."""
        period, turns = loop.period, abs(self.orbit or 0) / WHOLE_TURN
        rate = next(rate for longest, rate in LOOP_RATES if period <= longest)
        glides = self.tween or turns or look.moves
        if self.frames:
            generations, frames = period, self.frames
        elif self.every:
            share = period / self.every
            if self.every < 1:  # or 0.333 would need 333 periods to come out even
                share = share.limit_denominator(MOST_SLOW_PERIODS)
            frames, generations = share.numerator, period * share.denominator
        elif glides:
            seconds = LEAST_TURN_SECONDS * max(turns, look.moves)
            generations = period * max(1, math.ceil(seconds * rate / period))
            frames = round(generations * (self.fps or USUAL_FPS) / rate)
            frames = max(1, min(MOST_LOOP_FRAMES, frames))
        else:
            generations, frames = period, min(MOST_LOOP_FRAMES, period)
        fps = self.fps or (USUAL_FPS if glides or frames > generations else Fraction(rate))
        every = Fraction(generations, frames)
        return self._finished(Timeline(generations, every, fps, self.orbit or 0.0, frames, loop))

    def _finished(self, timeline: Timeline) -> Timeline:
        if (skipped := self.skip_frames or 0) >= timeline.frames:
            raise CellwrightError(
                f"skipping {skipped:,} frames leaves none; the movie has {timeline.frames:,}"
            )
        if self.tween and timeline.generations and timeline.every.denominator == 1:
            warnings.warn(
                "no frame lies between two generations, so --tween changes nothing; add "
                "--every 1/4",
                stacklevel=1,
            )
        return replace(timeline, tween=bool(self.tween), skipped=skipped)
