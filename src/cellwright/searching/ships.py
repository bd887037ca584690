"""Find moving objects among sparse cells, and prove each by running it alone."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cellwright.analysis.speed import speed_text
from cellwright.base.box import Point
from cellwright.base.pickles import Stored
from cellwright.cells.base import States
from cellwright.searching.searchable import Searchable
from cellwright.searching.stepping import following

Indices = NDArray[np.intp]
Shape = tuple[Point, bytes]  # an object's sides and states, wherever it lies

# Cells this close share a neighbour, so they belong to one object.
REACH = 2
WIDEST = 10
LONGEST_PERIOD = 32
# Each look follows this many of the cells that are somewhere new, and tries so many objects.
CELLS_FOLLOWED = 24
OBJECTS_TRIED = 6


@dataclass(frozen=True, order=True)
class Ship(Stored):
    """A moving object. Every `period` generations it is itself again, `displacement` further on.

    These rules have no favoured direction, so the distances are positive, and the longest is first.
    """

    period: int
    displacement: Point
    _hexagonal: bool = field(repr=False)

    @property
    def speed(self) -> float:
        """In cells a generation, along the axis on which it is fastest."""
        return self.displacement[0] / self.period

    def __str__(self) -> str:
        speed = speed_text(self.displacement, self.period, self._hexagonal)
        return f"period {self.period} at {speed}"


def ships_in(rule: Searchable, earlier: States, cells: States) -> set[Ship]:
    """Tries the commonest and smallest objects that have cells where `earlier` has none."""
    fresh = np.flatnonzero((cells == 1) & (earlier == 0))
    if rule.fills_the_void or not len(fresh):
        return set()
    followed = fresh[:: -(-len(fresh) // CELLS_FOLLOWED)]
    shapes = Counter(_objects_at(cells, followed))
    ranked = sorted(shapes, key=lambda shape: (-shapes[shape], len(shape[1]), shape))
    found = (_run_alone(rule, shape) for shape in ranked[:OBJECTS_TRIED])
    return {ship for ship in found if ship is not None}


def _objects_at(cells: States, places: Indices) -> list[Shape]:
    """Those that are small and stand alone."""
    padded = np.pad(cells, WIDEST, mode="wrap")
    found: dict[tuple[Point, Point], Shape] = {}
    for place in np.transpose(np.unravel_index(places, cells.shape)).tolist():
        low, high = [WIDEST + at for at in place], [WIDEST + at + 1 for at in place]
        # The box takes in whatever is within reach, until nothing is or it is too wide.
        while max(stop - start for start, stop in zip(low, high, strict=True)) <= WIDEST - REACH:
            corner = [start - REACH for start in low]
            near = padded[tuple(map(slice, corner, (stop + REACH for stop in high)))]
            part, offset = _trimmed(near)
            if part.shape == tuple(stop - start for start, stop in zip(low, high, strict=True)):
                found[tuple(low), part.shape] = part.shape, part.tobytes()
                break
            low = [start + step for start, step in zip(corner, offset, strict=True)]
            high = [start + side for start, side in zip(low, part.shape, strict=True)]
    return list(found.values())


def _trimmed(cells: States) -> tuple[States, list[int]]:
    """Without its empty margins, and the corner of what is left. There must be a cell."""
    places = [axis.tolist() for axis in cells.nonzero()]  # so few that lists are quicker
    low = list(map(min, places))
    return cells[tuple(map(slice, low, [max(axis) + 1 for axis in places]))], low


def _run_alone(rule: Searchable, shape: Shape) -> Ship | None:
    cells = np.frombuffer(shape[1], np.uint8).reshape(shape[0])
    position = np.zeros(cells.ndim, int)
    history = {shape: (0, position)}
    for generation in range(1, LONGEST_PERIOD + 1):
        cells = following(rule, cells)
        if not cells.any():
            return None
        cells, corner = _trimmed(cells)
        if max(cells.shape) > WIDEST:
            return None
        position, shape = position + corner - 1, (cells.shape, cells.tobytes())
        if shape in history:
            then, was = history[shape]
            return _ship(rule, generation - then, (position - was).tolist())
        history[shape] = generation, position
    return None


def _ship(rule: Searchable, period: int, moved: list[int]) -> Ship | None:
    steps = sorted(map(abs, moved), reverse=True)
    if rule.hexagonal:  # steps along two neighbouring directions of the six
        steps = sorted([*steps, abs(moved[0] - moved[1])], reverse=True)[1:]
        steps = [sum(steps), steps[1]]
    return Ship(period, tuple(steps), rule.hexagonal) if steps[0] else None
