"""Tiles may lie at any integers, and the native loop has 64 bits. So huge gaps are shortened.

No pattern can cross what is left of such a gap: that would take years of stepping.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.errors import OutOfRoom
from cellwright.cells.runs import Integers, offset_by

GAP = 2**46  # tiles
LARGEST = 2**62


class Axis(NamedTuple):
    """Stretches of true coordinates, each of which is moved by its own amount."""

    lows: tuple[int, ...] = (-GAP,)
    highs: tuple[int, ...] = (GAP,)
    shifts: tuple[int, ...] = (0,)

    @classmethod
    def holding(cls, places: Integers) -> "Axis":
        lows, highs, shifts, end = list[int](), list[int](), list[int](), 0
        for place in sorted(set(places.tolist())):
            if not lows or place - highs[-1] > 4 * GAP:
                end = highs[-1] + shifts[-1] + 4 * GAP if lows else 0
                lows.append(place - GAP)
                highs.append(place)
                shifts.append(end - place)
            highs[-1] = place + GAP
        if highs[-1] + shifts[-1] > LARGEST:
            raise OutOfRoom("the pattern", "has too many parts that lie very far apart for tiles")
        return cls(tuple(lows), tuple(highs), tuple(shifts))

    def native(self, places: Integers) -> NDArray[np.int64] | None:
        """None if any lies outside the stretches."""
        if self.lows[0] <= int(places.min()) and int(places.max()) <= self.highs[0]:
            return offset_by(places, self.shifts[0]).astype(np.int64)
        lows, highs, shifts = (np.array(it, object) for it in self)
        stretch = np.searchsorted(lows, places := places.astype(object), side="right") - 1
        if (stretch < 0).any() or (places > highs[stretch]).any():
            return None
        return np.asarray(places + shifts[stretch], np.int64)

    def true(self, places: NDArray[np.int64]) -> Integers:
        if len(self.shifts) == 1:
            return offset_by(places, -self.shifts[0]) if self.shifts[0] else places
        starts = [low + shift - GAP for low, shift in zip(self.lows, self.shifts, strict=True)]
        stretch = np.searchsorted(starts[1:], places, side="right")
        found: Integers = places.astype(object) - np.array(self.shifts, object)[stretch]
        return found
