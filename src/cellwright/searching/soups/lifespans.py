"""Exactly when a soup settles. A sifter looks only now and then."""

import math

import numpy as np

from cellwright.pattern import Pattern
from cellwright.searching.soups.kinds import kind_of
from cellwright.searching.soups.sifter import Sifter
from cellwright.world import World

# Well beyond the error of a sifter's estimate.
MARGIN = 256
MOST_COMMON_PERIOD = 2**16


def lifespan(soup: Pattern, estimate: int, sifter: Sifter) -> int:
    """The first generation from which the population is periodic, as Catagolue counts it."""
    codes = sifter.tally(soup.to_numpy()[None], 0).counts
    # Twice, since empty space may flash.
    period = math.lcm(2, *(kind_of(code).period for code in codes))
    if period > MOST_COMMON_PERIOD:
        return estimate
    populations = World(soup, threads=1).populations(estimate + MARGIN + period)
    unlike = np.flatnonzero(populations[:-period] != populations[period:])
    return int(unlike.max(initial=-1)) + 1
