"""Cyclic rules: a cell moves on to the next state when enough of its neighbours are in that."""

import itertools
from dataclasses import dataclass

import numpy as np

from cellwright.rules.families.formulated import Formulated
from cellwright.rules.formula import Formula, cell
from cellwright.rules.transition import Color

# Warm on the way up to the lightest, and cool on the way down.
COLOR_LOOP = "0b0b1e 5b2a86 e8505b ffe3a0 3fc1b0 1f4e9c 0b0b1e"


@dataclass(frozen=True)
class Cyclic(Formulated):
    """The last state is followed by 0."""

    family = "cyclic rules"

    range: int
    threshold: int
    states: int
    diamond: bool = False  # or a square
    excitable: bool = False  # Greenberg and Hastings' model: only state 0 waits for its neighbours

    def formula(self) -> Formula:
        state, rows = cell(), range(-self.range, self.range + 1)
        following = state.equals(self.states - 1).choose(0, state + 1)
        offsets = itertools.product(rows, rows)
        count = following.matches(
            it for it in offsets if not self.diamond or sum(map(abs, it)) <= self.range
        )
        count = count.narrowed() if len(rows) ** 2 < 256 else count
        waits = count.below(self.threshold)
        return (waits & state.equals(0) if self.excitable else waits).choose(state, following)

    @property
    def reach(self) -> int:
        return self.range

    @property
    def fills_the_void(self) -> bool:
        return self.threshold == 0

    @property
    def colors(self) -> tuple[Color | None, ...]:
        """State 0 is the background. A wave fades out of it and back, so no state is a seam."""
        stops = np.frombuffer(bytes.fromhex(COLOR_LOOP), np.uint8).reshape(-1, 3)
        places = np.arange(1, self.states) * (len(stops) - 1) / self.states
        channels = (np.interp(places, np.arange(len(stops)), it).round() for it in stops.T)
        return None, *((int(r), int(g), int(b)) for r, g, b in zip(*channels, strict=True))

    def __str__(self) -> str:
        shape = "NN" if self.diamond else "NM"
        return f"R{self.range}/T{self.threshold}/C{self.states}/{shape}" + "/GH" * self.excitable
