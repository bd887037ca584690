"""A camera or a target that moves during a movie: by keyframes, or by a user's function.

Either is called with the share of the movie that has passed, from 0 to 1.
"""

import bisect
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from numbers import Real
from typing import Any

from cellwright.base.errors import CellwrightError, errors_of

Value = tuple[Any, ...]  # floats, or fractions where they must be exact
Reader = Callable[[Any], Value]

KEYFRAME = re.compile(r"\s*([0-9]{1,9}\.?[0-9]{0,20}|\.[0-9]{1,20})\s*%\s*:(.*)", re.DOTALL)


@dataclass(frozen=True)
class Keyframes:
    """It starts and ends at rest, and glides through those between without overshooting any."""

    times: tuple[Fraction, ...]  # rising
    values: tuple[Value, ...]
    # Whether the last number is a distance. A zoom looks steady if that changes by a steady ratio.
    zooms: bool = False

    def __call__(self, time: Fraction) -> Value:
        time = min(self.times[-1], max(self.times[0], time))
        if time in self.times:
            return self.values[self.times.index(time)]
        *tracks, last = zip(*self.values, strict=True)
        found = [self._eased(track, time) for track in tracks]
        if self.zooms and len(set(last)) > 1:
            return *found, math.exp(self._eased([math.log(it) for it in last], time))
        return *found, self._eased(last, time)

    def _eased(self, track: Sequence[Any], time: Fraction) -> Any:
        """A cubic Hermite spline, with the slopes of Fritsch and Butland."""
        chords = [
            (after - before) / (end - start)
            for (start, before), (end, after) in pairwise(zip(self.times, track, strict=True))
        ]
        slopes = [0, *(2 * a * b / (a + b) if a * b > 0 else 0 for a, b in pairwise(chords)), 0]
        at = bisect.bisect(self.times, time) - 1
        length = self.times[at + 1] - self.times[at]
        done = (time - self.times[at]) / length
        bend = done * (1 - done) * ((1 - done) * slopes[at] - done * slopes[at + 1])
        return track[at] + length * (chords[at] * done**2 * (3 - 2 * done) + bend)


@dataclass(frozen=True)
class Computed:
    function: Callable[[float], Any]
    read: Reader

    def __call__(self, time: Fraction) -> Value:
        value = self.function(float(time))
        with errors_of(f"at t = {float(time):g}"):
            return self.read(value)


Moving = Keyframes | Computed


def value_at(option: Value | Moving | None, time: Fraction) -> Value | None:
    return option(time) if callable(option) else option


def fixed_or_moving(read: Reader, given: Any, *, zooms: bool = False) -> Value | Moving:
    """One value; texts such as `50%:VALUE`; a mapping from times to values; or a function."""
    if isinstance(given, Moving):
        return given
    if callable(given):
        return Computed(given, read)
    texts = [given] if isinstance(given, str) else given
    if isinstance(given, Mapping):
        pairs = [(_time(time), value) for time, value in given.items()]
    elif isinstance(texts, list | tuple) and any(map(is_keyframe, texts)):
        pairs = [_keyframe(text) for text in texts]
    else:
        return read(given)
    pairs.sort(key=lambda pair: pair[0])
    times, values = tuple(time for time, _ in pairs), tuple(read(value) for _, value in pairs)
    for earlier, later in pairwise(times):
        if earlier == later:
            raise CellwrightError(f"two keyframes are at {float(100 * later):g}%")
    if not values:
        raise CellwrightError("there are no keyframes")
    if len(set(map(len, values))) > 1:
        raise CellwrightError("some keyframes are 2D, and some 3D")
    return Keyframes(times, values, zooms)


def is_keyframe(text: Any) -> bool:
    """Whether it is meant as one."""
    return isinstance(text, str) and ("%" in text or ":" in text)


def _keyframe(text: Any) -> tuple[Fraction, str]:
    found = KEYFRAME.fullmatch(text) if isinstance(text, str) else None
    if not found or (time := Fraction(found[1]) / 100) > 1:
        raise CellwrightError(
            f"each keyframe begins with a time from 0%: to 100%:, as in 50%:30,20,2, not {text!r}"
        )
    return time, found[2]


def _time(time: Any) -> Fraction:
    if not isinstance(time, Real) or not 0 <= float(time) <= 1:
        raise CellwrightError(f"a keyframe's time is a number from 0 to 1, not {time!r}")
    return Fraction(float(time)).limit_denominator(10**9)
