"""Samples of a sparse 2D store, in which crowds shade by density and lone things stay in sight.

A crowd is sampled as an array is, at the lattice's points, so it looks the same on every engine.
A glider or a thin line would slip between the points. So where too few of them are lit, others that
have a cell nearby make up the number. Which ones depends only on their place, so nothing flickers.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Box, Lattice, Point, subtract
from cellwright.cells.base import States
from cellwright.cells.runs import offset_by

Numbers = NDArray[np.intp]
Mask = NDArray[np.bool_]

BLOCK = 32  # samples a side. Each block is judged together with the eight round it.
# This is enough for two whole lines across those nine, and is less than Life's ash lights.
LEAST_LIT = 2 * 3 * BLOCK
# A crowded block lights no more, but takes a share as if it could, or its fringe would glow.
CROWD_WEIGHT = 4
SHADES = 2**16
# Multiples of these are spread evenly along any line: the plastic number's inverse, and its square.
DITHER_STRIDES = 49471, 37345


class Squares(NamedTuple):
    """A value for each square, 2^level cells a side, of a grid that starts at `corner`."""

    values: NDArray[Any]
    corner: Point
    level: int

    def at(self, lattice: Lattice) -> NDArray[Any]:
        """The value at each of a lattice's points, which is 0 beyond the grid."""
        values = np.pad(self.values, 1)
        for axis in (0, 1):
            values = values.take(self.lines(lattice, axis) + 1, axis)
        return values

    def lines(self, lattice: Lattice, axis: int) -> Numbers:
        """The row or column of each point, from -1 to one beyond the last."""
        places = coordinates(lattice, axis, self.corner[axis], 1 << self.level) >> self.level
        return np.asarray(places.clip(-1, self.values.shape[axis]), np.intp)


def coordinates(lattice: Lattice, axis: int, origin: int, also: int = 0) -> NDArray[Any]:
    """Of the points along an axis, from an origin, in a type that holds `also` too."""
    count, step = lattice.shape[axis], lattice.step
    offsets = offset_by(np.arange(count), 0, count * step) * step
    return offset_by(offsets, lattice.start[axis] - origin, also)


def level_for(step: int) -> int:
    """Of the smallest squares that cannot lie between a lattice's points."""
    return (step - 1).bit_length()


def dither(lattice: Lattice) -> NDArray[np.uint16]:
    """A threshold below `SHADES` for each point, which is the same in any lattice of that step."""
    y, x = (
        ((np.arange(count) + start // lattice.step % SHADES) * stride).astype(np.uint16)
        for start, count, stride in zip(lattice.start, lattice.shape, DITHER_STRIDES, strict=True)
    )
    return y[:, None] + x


def shaded(
    lattice: Lattice,
    box: Box,
    probe: Callable[[Lattice], States],
    nearby: Callable[[Lattice, Mask], States],
) -> States:
    """The samples of a store whose cells lie in `box`.

    Both functions take a lattice that may overhang the store. `probe` gives the states at its
    points. `nearby` gives a state from a square round each, at least in the blocks of a mask.
    """
    wide, inner = _in_whole_blocks(lattice)
    states = probe(wide)
    lit = _by_block(states != 0)
    thin = 9 * lit < LEAST_LIT
    extra = nearby(wide, thin)
    extra *= (states == 0) & _by_sample(thin)
    wanted = LEAST_LIT - _with_neighbours(lit)
    offered = _with_neighbours(np.where(thin, _by_block(extra != 0), CROWD_WEIGHT * lit))
    limits = ((SHADES - 1) * wanted // offered.clip(1)).clip(0, SHADES - 1).astype(np.uint16)
    # From the other end, since a probe may have used the same thresholds.
    extra *= (~dither(wide)).clip(0, SHADES - 2) < _by_sample(limits)
    _fold_edges(extra, inner, lattice, box)
    found: States = states[inner] + extra[inner] * (states[inner] == 0)
    return found


def _in_whole_blocks(lattice: Lattice) -> tuple[Lattice, tuple[slice, ...]]:
    """With a ring of blocks more, so that the parts of a picture agree; and where it lies there."""
    step, before = lattice.step, tuple(BLOCK + at // lattice.step % BLOCK for at in lattice.start)
    inner = Box(before, lattice.shape)
    shape = tuple(stop + -stop % BLOCK + BLOCK for stop in inner.stop)
    wide = Lattice(subtract(lattice.start, [count * step for count in before]), shape, step)
    return wide, inner.within(Box.at_origin(shape))


def _by_block(marks: Mask) -> NDArray[np.int64]:
    rows = marks.view(np.uint8).reshape(-1, BLOCK, marks.shape[1]).sum(axis=1, dtype=np.uint8)
    counts: NDArray[np.int64] = rows.reshape(len(rows), -1, BLOCK).sum(axis=2, dtype=np.int64)
    return counts


def _by_sample(blocks: NDArray[Any]) -> NDArray[Any]:
    return blocks.repeat(BLOCK, axis=1).repeat(BLOCK, axis=0)


def _with_neighbours(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    padded = np.pad(counts, 1)
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return np.asarray(rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:])


def _fold_edges(extra: States, inner: tuple[slice, ...], lattice: Lattice, box: Box) -> None:
    """A picture has no samples beyond the box, so what those would show moves to its edge."""
    for axis, part in enumerate(inner):
        lines, span = np.moveaxis(extra, axis, 0), lattice.box
        if span.start[axis] - lattice.step < box.start[axis]:
            lines[part.start] = lines[part.start - 2 : part.start + 1].max(axis=0)
        if span.stop[axis] + lattice.step > box.stop[axis]:
            lines[part.stop - 1] = lines[part.stop - 1 : part.stop + 2].max(axis=0)
