"""Guess an engine's period from the population.

What the population gains over an engine's period is the output's population, which has a period of
its own: the *beat*. So what it gains over a beat repeats with the engine's period.
"""

from typing import NamedTuple

import numpy as np

from cellwright.analysis.stencil import Numbers

# Multiples of most objects' periods. They show an engine long before a common multiple would.
BEATS = (60, 96, 168, 480)
# So many generations must agree, and this share of all, as a short stretch may agree by chance.
LEAST_AGREEING, AGREEING_SHARE = 8, 1 / 8


class Rhythm(NamedTuple):
    period: int
    beat: int


def rhythms_of(populations: Numbers) -> list[Rhythm]:
    """Those with which the latest populations grow steadily."""
    backwards = populations[::-1]
    periods = np.arange(1, len(backwards) // 2)
    if common := _steady(backwards, periods, periods):
        return [common]
    found = (_steady(backwards, periods, np.full_like(periods, beat)) for beat in BEATS)
    return [rhythm for rhythm in found if rhythm]


def _steady(backwards: Numbers, periods: Numbers, beats: Numbers) -> Rhythm | None:
    """The first pair with which the gains repeat, unless they add up to nothing."""
    least = max(LEAST_AGREEING, int(len(backwards) * AGREEING_SHARE))
    fits = periods + beats + np.maximum(periods, least) <= len(backwards)
    periods, beats = periods[fits], beats[fits]
    # Nearly all fail at one of a few generations.
    for at in np.linspace(0, least - 1, LEAST_AGREEING, dtype=np.int64):
        if len(periods):
            earlier = backwards[at + periods] - backwards[at + periods + beats]
            same = backwards[at] - backwards[at + beats] == earlier
            periods, beats = periods[same], beats[same]
    for period, beat in zip(periods.tolist(), beats.tolist(), strict=True):
        gains = (backwards[:-beat] - backwards[beat:])[: period + max(period, least)]
        if np.array_equal(gains[period:], gains[:-period]):
            return Rhythm(period, beat) if gains[:period].sum() > 0 else None
    return None
