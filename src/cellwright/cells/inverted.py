"""Two-state cells with dead and alive swapped, which is how Golly shows a live background."""

import math

import numpy as np

from cellwright.base.box import Box, Lattice, Point, negate
from cellwright.cells.base import Cells, States
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.runs import Integers, Runs, integer_type, preceded, ravel
from cellwright.cells.streaming import stream_runs


def inverted(cells: Cells, box: Box) -> Cells:
    """The opposite of each cell in `box`, which holds all that are not zero. Nothing is copied."""
    if isinstance(cells, Inverted) and cells.box == box:
        return cells.source
    return Inverted(cells, box)


class Inverted(Cells):
    def __init__(self, source: Cells, box: Box) -> None:
        self.source, self.box = source, box

    def read_inside(self, box: Box) -> States:
        states = self.source.read(box)
        states ^= 1
        return states

    def sample(self, lattice: Lattice) -> States:
        states = np.ones(lattice.shape, np.uint8)
        shared = lattice.box.overlap(self.source.box).moved(negate(lattice.start))
        if all((part := Lattice.within(shared, lattice.step)).shape):
            place = Box(tuple(at // lattice.step for at in part.start), part.shape)
            holes = self.source.sample(part.moved(lattice.start))
            states[place.within(Box.at_origin(lattice.shape))] ^= holes
        return states

    def population(self) -> int:
        return self.box.volume - self.source.population()

    def top_state(self) -> int:
        return int(self.population() > 0)

    def bounds(self) -> Box | None:
        holes = self.source.bounds()
        # Holes that span no axis leave a live cell in every row and column.
        if holes is None or all(a < b for a, b in zip(holes.shape, self.box.shape, strict=True)):
            return self.box
        if holes == self.box and not isinstance(self.source, Runs | Quadtree):
            return super().bounds()  # the source is as large as the box, and quicker to scan
        # The live cells are the gaps between the source's runs, in the box's reading order.
        found, reached, whole = None, 0, Box.at_origin(self.box.shape)
        for runs in stream_runs(self.source, self.box):
            starts = ravel(runs.corners, whole)
            stops = starts + runs.lengths
            found = _with_gaps(found, preceded(reached, stops[:-1]), starts, whole.shape)
            reached = int(stops[-1])
        last = np.array([[reached], [whole.volume]], integer_type(whole.volume))
        found = _with_gaps(found, last[0], last[1], whole.shape)
        return found and found.moved(self.box.start)


def _with_gaps(box: Box | None, starts: Integers, stops: Integers, shape: Point) -> Box | None:
    """The box, grown to hold stretches of an array's reading order, which may be empty."""
    if not (used := starts < stops).any():
        return box
    lows, highs = [], []
    for axis, side in enumerate(shape):
        firsts, lasts = (it[used] // math.prod(shape[axis + 1 :]) for it in (starts, stops - 1))
        wraps = (firsts // side != lasts // side).any()
        lows.append(0 if wraps else int((firsts % side).min()))
        highs.append(side if wraps else int((lasts % side).max()) + 1)
    return Box.between(lows, highs).union(box)
