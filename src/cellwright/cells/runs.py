"""Sparse cells as runs along x. The cost follows the number of runs, never the box."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.box import PIECE_CELLS, Box, Lattice, Point, subtract
from cellwright.cells.base import Cells, States

# int64 where every value is safely small. Otherwise Python's own integers, in an object array.
Integers = NDArray[Any]
# Cells are sparse when fewer than one in this many of their box are not zero.
SPARSE_SHARE = 256
# Cells are a crowd if they are not sparse, and a line across the box meets this many runs.
LEAST_RUNS_ACROSS_CROWD = 4
RUNS_SAMPLED_AT_ONCE = 2**16


def integer_type(limit: int) -> type[Any]:
    """The array type for values up to `limit`, with room to add two of them."""
    return np.int64 if limit < 2**62 else object


def integer_bytes(limit: int) -> int:
    """What each entry of such an array costs."""
    return 8 if integer_type(limit) is np.int64 else 48 + limit.bit_length() // 7


def shifted(values: Integers, offset: int, limit: int) -> Integers:
    """`values + offset`, whose results lie from 0 to `limit`."""
    if integer_type(max(limit, abs(offset))) is object:
        values = values.astype(object, copy=False)
    return (values + offset).astype(integer_type(limit), copy=False)


def offset_by(values: Integers, offset: int, also: int = 0) -> Integers:
    """`values + offset`, of any sign and size, in a type that holds `also` too."""
    largest = max(-int(values.min(initial=0)), int(values.max(initial=0)))
    found: Integers = (
        values.astype(integer_type(max(also, largest + abs(offset))), copy=False) + offset
    )
    return found


def distinct_points(axes: Sequence[Integers]) -> tuple[list[Integers], NDArray[np.intp]]:
    """Each point once, in reading order; and for every given point, which of those it is."""
    if not len(axes[0]):
        return list(axes), np.zeros(0, np.intp)
    box = Box.between([int(at.min()) for at in axes], [int(at.max()) + 1 for at in axes])
    keys, owners = np.unique(ravel(axes, box), return_inverse=True)
    places = zip(unravel(keys, box.shape), box.start, strict=True)
    return [offset_by(*it) for it in places], owners


def unravel(indices: Integers, shape: Point) -> tuple[Integers, ...]:
    """`np.unravel_index` for integers of any size."""
    coordinates: list[Integers] = []
    for side in shape[:0:-1]:
        outer = indices // side
        coordinates.insert(0, indices - outer * side)
        indices = outer
    return (indices, *coordinates)


def ravel(coordinates: Sequence[Integers], box: Box) -> Integers:
    """Where each point comes in the box's reading order."""
    indices = shifted(coordinates[0], -box.start[0], box.volume)
    for values, low, side in zip(coordinates[1:], box.start[1:], box.shape[1:], strict=True):
        indices *= side
        indices += shifted(values, -low, box.volume)
    return indices


def counting_up(firsts: Integers, lengths: Integers) -> Integers:
    """The ranges `first, first + 1, ...` of the given lengths, end to end."""
    lengths = lengths.astype(np.int64, copy=False)
    ends = np.cumsum(lengths)
    counted: Integers = np.repeat(firsts - (ends - lengths), lengths) + np.arange(lengths.sum())
    return counted


def preceded(first: int, values: Integers) -> Integers:
    return np.concatenate([np.array([first], values.dtype), values])


class Batch(NamedTuple):
    """Some non-zero runs in reading order. None crosses the end of a row."""

    corners: tuple[Integers, ...]  # of each run's first cell: an array for each axis
    lengths: Integers
    states: States

    def bounds(self) -> Box:
        *rows, columns = self.corners
        stop = [int(values.max()) + 1 for values in rows] + [int((columns + self.lengths).max())]
        return Box.between([int(values.min()) for values in self.corners], stop)

    def sliced(self, part: slice) -> "Batch":
        corners = tuple(values[part] for values in self.corners)
        return Batch(corners, self.lengths[part], self.states[part])


class Runs(Cells):
    """Run i covers the cells from `starts[i]` up to `stops[i]`, in the box's reading order.

    The box is tight and each run is as long as it can be, so equal cells have equal arrays.
    """

    def __init__(self, box: Box, starts: Integers, stops: Integers, states: States) -> None:
        self.box, self.starts, self.stops, self.states = box, starts, stops, states

    @classmethod
    def gather(cls, ndim: int, batches: Iterable[Batch]) -> "Runs":
        """The store of batches that follow one another in reading order."""
        waiting = [batch for batch in batches if len(batch.states)][::-1]
        box = waiting[0].bounds() if waiting else Box.at_origin((0,) * ndim)
        for batch in waiting[1:]:
            box = box.union(batch.bounds())
        count = sum(len(batch.states) for batch in waiting)
        memory.require(count * (2 * integer_bytes(box.volume) + 1), f"a list of {count:,} runs")
        starts, stops = (np.empty(count, integer_type(box.volume)) for _ in range(2))
        states = np.empty(count, np.uint8)
        done = 0
        while waiting:
            batch = waiting.pop()  # so that it is freed as soon as it is copied
            part = slice(done, done := done + len(batch.states))
            starts[part] = ravel(batch.corners, box)
            stops[part] = starts[part] + batch.lengths
            states[part] = batch.states
        return cls(box, starts, stops, states)._joined()

    @classmethod
    def union(cls, ndim: int, batches: Iterable[Batch]) -> "Runs":
        """The store of runs of state 1 that come in any order, and may overlap."""
        loose = cls.gather(ndim, batches)
        if not (count := len(loose.states)):
            return loose
        memory.require(48 * count, f"sorting {count:,} runs")
        order = np.argsort(loose.starts, kind="stable")
        starts, reached = loose.starts[order], np.maximum.accumulate(loose.stops[order])
        apart = np.flatnonzero(starts[1:] >= reached[:-1])
        starts, stops = starts[preceded(0, apart + 1)], reached[np.append(apart, -1)]
        return cls(loose.box, starts, stops, loose.states[: len(starts)])._joined()

    def _joined(self) -> "Runs":
        touching = self.starts[1:] == self.stops[:-1]
        seams = np.flatnonzero(touching & (self.states[1:] == self.states[:-1]))
        seams = seams[self.stops[seams] % self.box.shape[-1] != 0]
        if not seams.size:
            return self
        starts, states = np.delete(self.starts, seams + 1), np.delete(self.states, seams + 1)
        return Runs(self.box, starts, np.delete(self.stops, seams), states)

    def batch(self, part: slice) -> Batch:
        """Some of the runs, counted from the box's corner."""
        starts = self.starts[part]
        return Batch(unravel(starts, self.box.shape), self.stops[part] - starts, self.states[part])

    def read_inside(self, box: Box) -> States:
        lows, span = self._stretches(box)
        firsts = np.searchsorted(self.stops, lows, side="right")
        counts = np.searchsorted(self.starts, lows + span) - firsts
        chosen = slice(firsts[0], firsts[0] + counts[0])
        which = chosen if len(lows) == 1 else counting_up(firsts, counts)
        low, place = np.repeat(lows, counts), np.repeat(np.arange(len(lows)) * span, counts)
        starts = np.maximum(self.starts[which] - low, 0).astype(np.intp, copy=False) + place
        stops = np.minimum(self.stops[which] - low, span).astype(np.intp, copy=False) + place
        return _filled(box.volume, starts, stops, self.states[which]).reshape(box.shape)

    def sample(self, lattice: Lattice) -> States:
        """Lines and lone cells would slip between the samples, so each shows in the one before it.

        A crowd would then look solid, so it is sampled as an array is.
        """
        cells_a_run = min(SPARSE_SHARE, min(self.box.shape) // LEAST_RUNS_ACROSS_CROWD)
        if lattice.step == 1 or len(self.states) * cells_a_run > self.box.volume:
            return super().sample(lattice)
        samples, step = np.zeros(lattice.shape, np.uint8), lattice.step
        corner, stride = subtract(lattice.start, self.box.start), math.prod(self.box.shape[1:])
        lines = corner[0] - step, corner[0] + lattice.shape[0] * step
        ends = [stride * min(self.box.shape[0], max(0, line)) for line in lines]
        first, stop = np.searchsorted(self.starts, np.array(ends, self.starts.dtype))
        for at in range(first, stop, RUNS_SAMPLED_AT_ONCE):
            runs = self.batch(slice(at, min(stop, at + RUNS_SAMPLED_AT_ONCE)))
            places = []
            for values, low in zip(
                (*runs.corners, runs.corners[-1] + runs.lengths - 1),
                (*corner, corner[-1]),
                strict=True,
            ):
                place = (values.astype(integer_type(max(self.box.volume, step))) - low) // step
                # The store's first cells may have no sample before them, so they take the next.
                places.append(place.clip(-(low >= step), samples.size).astype(np.intp))
            _paint(samples, places, runs.states)
        return samples

    def _stretches(self, box: Box) -> tuple[Integers, int]:
        """The first indices of the unbroken stretches that make up `box`, and their length."""
        corner = subtract(box.start, self.box.start)
        narrower = (axis for axis in range(box.ndim) if box.shape[axis] != self.box.shape[axis])
        split = max(narrower, default=0)
        kind = integer_type(self.box.volume)
        lows = np.zeros(1, kind)
        for axis, side in enumerate(self.box.shape):
            steps = np.arange(box.shape[axis] if axis < split else 1).astype(kind) + corner[axis]
            lows = np.add.outer(lows * side, steps).reshape(-1)
        return lows, math.prod(box.shape[split:])

    def pieces(self) -> Iterator[tuple[Box, States]]:
        # A piece is whole slabs, whole rows or part of a row: whichever is the largest to fit.
        shape = self.box.shape
        strides = [math.prod(shape[axis:]) for axis in range(self.box.ndim + 1)]
        axis = next(axis for axis, stride in enumerate(strides[1:]) if stride <= PIECE_CELLS)
        outer, inner = strides[axis : axis + 2]
        end = 0
        while (first := int(np.searchsorted(self.stops, end, side="right"))) < len(self.states):
            begin = max(end, int(self.starts[first])) // inner * inner
            end = min(begin + PIECE_CELLS // inner * inner, (begin // outer + 1) * outer)
            part = slice(first, int(np.searchsorted(self.starts, end)))
            starts, stops = np.maximum(self.starts[part], begin), np.minimum(self.stops[part], end)
            inside = Batch(unravel(starts, shape), stops - starts, self.states[part])
            piece = inside.bounds().moved(self.box.start)
            yield piece, self.read_inside(piece)

    def population(self) -> int:
        return int((self.stops - self.starts).sum())

    def top_state(self) -> int:
        return int(self.states.max(initial=0))

    def bounds(self) -> Box | None:
        return self.box if len(self.states) else None

    def moved(self, offset: Point) -> "Runs":
        return Runs(self.box.moved(offset), self.starts, self.stops, self.states)


def _paint(samples: States, places: Sequence[Integers], states: States) -> None:
    """Draw runs that may overlap or overhang. `places` is their corners, then last columns."""
    *rows, firsts, lasts = places
    seen = (lasts >= 0) & (firsts < samples.shape[-1])
    for values, side in zip(rows, samples.shape, strict=False):
        seen &= (values >= 0) & (values < side)
    if not seen.any():
        return
    starts, stops = (
        np.ravel_multi_index([it[seen] for it in (*rows, columns)], samples.shape, mode="clip")
        for columns in (firsts, lasts)
    )
    # Cut from each run what earlier ones cover, so that no sample is drawn twice.
    order = np.argsort(starts, kind="stable")
    stops = np.maximum.accumulate(stops[order] + 1)
    starts = np.maximum(starts[order], preceded(0, stops[:-1]))
    kept, low = starts < stops, starts[0]
    drawn = _filled(
        stops[-1] - low, starts[kept] - low, stops[kept] - low, states[seen][order][kept]
    )
    part = samples.reshape(-1)[low : stops[-1]]
    np.maximum(part, drawn, out=part)


def _filled(size: int, starts: Integers, stops: Integers, states: States) -> States:
    """A row of cells with runs that do not overlap."""
    # Mark each change of state. A running sum modulo 256 then fills in the runs.
    changes = np.zeros(size + 1, np.uint8)
    changes[starts] = states
    changes[stops] -= states
    return np.cumsum(changes[:-1], dtype=np.uint8)
