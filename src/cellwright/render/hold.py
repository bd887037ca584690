"""What the camera of a looping movie keeps to."""

import math
import operator
from fractions import Fraction
from typing import NamedTuple

from cellwright.base.box import Box


class Hold(NamedTuple):
    """A box at the first frame, which then glides on whatever the cells do."""

    box: Box
    velocity: tuple[Fraction, ...]  # in cells a generation

    def offset(self, generations: Fraction) -> tuple[Fraction, ...]:
        return tuple(speed * generations for speed in self.velocity)

    def taken_back(self, generations: int) -> Box:
        """The whole cells round where the box was, so many generations before."""
        offset = self.offset(Fraction(generations))
        start, stop = (map(operator.sub, at, offset) for at in (self.box.start, self.box.stop))
        return Box.between([*map(math.floor, start)], [*map(math.ceil, stop)])
