"""Axis-aligned boxes of cells. Axes are in NumPy's order, and coordinates may be any integer."""

import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cellwright.base.pickles import Stored

Point = tuple[int, ...]

# Big worlds move between stores in pieces of about this many cells, which fit in a cache.
PIECE_CELLS = 2**22


@dataclass(frozen=True, slots=True)
class Box(Stored):
    start: Point
    shape: Point

    @classmethod
    def at_origin(cls, shape: Sequence[int]) -> "Box":
        return cls((0,) * len(shape), tuple(shape))

    @classmethod
    def between(cls, start: Sequence[int], stop: Sequence[int]) -> "Box":
        sides = subtract(stop, start)
        return cls(tuple(start), sides if min(sides) >= 0 else tuple(max(0, it) for it in sides))

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def stop(self) -> Point:
        return add(self.start, self.shape)

    @property
    def volume(self) -> int:
        return math.prod(self.shape)

    def moved(self, offset: Sequence[int]) -> "Box":
        return Box(add(self.start, offset), self.shape)

    def overlap(self, other: "Box") -> "Box":
        """The cells in both boxes; its volume is 0 when there are none."""
        start = tuple(map(max, self.start, other.start))
        return Box.between(start, tuple(map(min, self.stop, other.stop)))

    def union(self, other: "Box | None") -> "Box":
        if other is None:
            return self
        start = tuple(map(min, self.start, other.start))
        return Box.between(start, tuple(map(max, self.stop, other.stop)))

    def contains(self, other: "Box") -> bool:
        return other.volume == 0 or self.overlap(other) == other

    def within(self, outer: "Box") -> tuple[slice, ...]:
        """Where this box lies in an array that holds `outer`."""
        corner = subtract(self.start, outer.start)
        return tuple(map(slice, corner, add(corner, self.shape)))

    def pieces(self, most: int = PIECE_CELLS) -> Iterator["Box"]:
        """Boxes of at most `most` cells that tile this one, in reading order."""
        if self.volume == 0:
            return
        sides: list[int] = []
        for side in reversed(self.shape):
            sides.insert(0, max(1, min(side, most)))
            most //= side
        for corner in _corners(list(map(range, self.start, self.stop, sides))):
            yield Box(corner, tuple(sides)).overlap(self)


@dataclass(frozen=True, slots=True)
class Lattice:
    """Every `step`th cell along each axis: a box at a scale."""

    start: Point
    shape: Point  # in samples
    step: int = 1

    @classmethod
    def within(cls, box: Box, step: int) -> "Lattice":
        """The cells of a box whose coordinates are multiples of `step`, so they hold still."""
        first, stop = ([-(-at // step) for at in corner] for corner in (box.start, box.stop))
        return cls(tuple(at * step for at in first), subtract(stop, first), step)

    @property
    def box(self) -> Box:
        """The smallest box round the samples."""
        return Box(self.start, tuple(max(0, (n - 1) * self.step + 1) for n in self.shape))

    def moved(self, offset: Sequence[int]) -> "Lattice":
        return Lattice(add(self.start, offset), self.shape, self.step)

    def lines_within(self, box: Box) -> "Lattice":
        """The part whose first coordinates are in a box's range."""
        ends = (-((self.start[0] - end) // self.step) for end in (box.start[0], box.stop[0]))
        first, stop = (min(self.shape[0], max(0, end)) for end in ends)
        start = (self.start[0] + first * self.step, *self.start[1:])
        return Lattice(start, (stop - first, *self.shape[1:]), self.step)

    def within_array(self, outer: Box) -> tuple[slice, ...]:
        """Where the samples lie in an array that holds `outer`."""
        return tuple(slice(part.start, part.stop, self.step) for part in self.box.within(outer))


def _corners(axes: list[range]) -> Iterator[Point]:
    """`itertools.product`, which would first list every range in full."""
    if not axes:
        yield ()
        return
    for first in axes[0]:
        yield from ((first, *rest) for rest in _corners(axes[1:]))


def add(left: Sequence[int], right: Sequence[int]) -> Point:
    assert len(left) == len(right)  # a strict `zip` would take three times as long
    return tuple(map(operator.add, left, right))


def subtract(left: Sequence[int], right: Sequence[int]) -> Point:
    assert len(left) == len(right)
    return tuple(map(operator.sub, left, right))


def negate(point: Sequence[int]) -> Point:
    return tuple(-value for value in point)


def size_text(shape: Sequence[int]) -> str:
    """A shape as the command line writes it: width first."""
    return "x".join(map(str, reversed(shape)))
