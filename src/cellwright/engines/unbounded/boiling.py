"""Tell from a small patch whether a pattern is changing at random, which HashLife cannot use."""

import zlib

import numpy as np

from cellwright.base.box import Box
from cellwright.cells.base import Cells, States

PATCH_SIDE = 128
SECONDS_BETWEEN_LOOKS = 0.05
# The changes in a still or regular pattern compress to far less than this share of their size.
RANDOM_SHARE = 0.5


class Watcher:
    def __init__(self) -> None:
        self._patch: tuple[Box, States] | None = None
        self._next_look, self._boiling = 0.0, True  # until two looks have been compared

    def is_boiling(self, cells: Cells, seconds: float) -> bool:
        """`seconds` is how long the cells have been running."""
        if seconds >= self._next_look:
            if self._patch is not None:
                box, before = self._patch
                changes = np.packbits(cells.read(box) != before).tobytes()
                self._boiling = len(zlib.compress(changes, 1)) > RANDOM_SHARE * len(changes)
            sides = zip(cells.box.start, cells.box.shape, strict=True)
            corner = tuple(low + (side - PATCH_SIDE) // 2 for low, side in sides)
            box = Box(corner, (PATCH_SIDE, PATCH_SIDE))
            self._patch, self._next_look = (box, cells.read(box)), seconds + SECONDS_BETWEEN_LOOKS
        return self._boiling
