"""Whether two generations of a world are alike, up to a shift that its grid and rule allow."""

import zlib
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.box import Box, Point, add, subtract
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.content import Content
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.symmetry import same_cells
from cellwright.rules.transition import Transition

# Of a polynomial hash. The base is odd, so it has negative powers too.
BASE, MODULUS = 0x9E3779B97F4A7C15, 2**64


class Likeness:
    """Three tests, from cheap to exact. Generations that are alike pass all of them."""

    def __init__(self, rule: Transition, grid: Grid) -> None:
        self.grid, self._tiling = grid, rule.tiling
        # The seam of an odd side joins triangles that point the same way, so it cannot move.
        self._wrapping_axes = [
            axis
            for axis, side in enumerate(grid.shape)
            if side and grid.plain and not grid.walled and self._tiling.allows((side,))
        ]
        # A flashing background is part of the state wherever the cells themselves do not show it.
        hidden = not grid.bounded or grid.boundary == "background"
        self._phases = 2 if hidden and rule.background_period == 2 else rule.phases

    def outline(self, content: Content) -> Hashable:
        """What an engine can tell without unpacking its cells."""
        extent = () if self.grid.bounded else self._frame(content.cells).shape
        return content.generation % self._phases, content.cells.population(), extent

    def digest(self, cells: Cells) -> Hashable:
        """A hash of the cells' sums along each axis (their shadows), the same in any store."""
        corner = self._frame(cells).start
        if isinstance(cells, Quadtree) and not self._wrapping_axes:
            tree = cells.moved(subtract((1, 1), corner))
            return tuple(tree.polynomial(bases, MODULUS) for bases in ((BASE, 1), (1, BASE)))
        rings = {axis: np.zeros(self.grid.shape[axis], np.uint8) for axis in self._wrapping_axes}
        hashes = [0] * self.grid.ndim
        for piece, states in cells.pieces():
            inside = piece.overlap(self.grid.frame(piece))  # an empty margin may overhang
            for axis, start in enumerate(subtract(inside.start, corner)):
                if axis in rings:
                    shadow = _shadow(states[inside.within(piece)], axis)
                    rings[axis][start : start + len(shadow)] += shadow
                else:
                    shadow = _shadow(states[inside.within(piece)], axis, np.uint32)
                    powers = np.cumprod(np.full(len(shadow), BASE, np.uint64))
                    hashes[axis] += int(powers @ shadow) * pow(BASE, start, MODULUS)
        return *(total % MODULUS for total in hashes), *map(_hash_of_ring, rings.values())

    def shift(self, before: Content, after: Content) -> Point | None:
        """The shortest shift that takes one generation's cells to the other's, if any does."""
        if self.outline(before) != self.outline(after):
            return None
        old, new = self._frame(before.cells), self._frame(after.cells)
        moved = subtract(new.start, old.start)
        if self._tiling.allows(moved) and same_cells(before.cells.moved(moved), after.cells):
            return moved
        if not self._wrapping_axes:
            return None
        memory.require(4 * old.volume, f"comparing two generations of {self.grid}")
        first, second = before.cells.read(old), after.cells.read(new)
        turns = self._turns(first, second)
        period = self._tiling.period
        ends = turns + [it % period for it in moved]
        ends = ends if self._tiling.each_axis else ends.sum(axis=1, keepdims=True)
        turns = turns[~(ends % period).any(axis=1)]
        turn = _shortest_that_fits(turns, first, second)
        return None if turn is None else add(moved, turn)

    def _frame(self, cells: Cells) -> Box:
        if self.grid.bounded:
            return self.grid.box
        return self.grid.frame(cells.bounds() or Box.at_origin((0,) * self.grid.ndim))

    def _turns(self, first: States, second: States) -> NDArray[np.int64]:
        """The rotations round the torus under which the shadows agree, a row each."""
        choices = [
            _rotations(_shadow(first, axis), _shadow(second, axis))
            if axis in self._wrapping_axes
            else [0]
            for axis in range(first.ndim)
        ]
        count = np.prod([len(choice) for choice in choices])
        memory.require(32 * first.ndim * int(count), f"comparing two generations of {self.grid}")
        grids = np.meshgrid(*(np.array(choice, np.int64) for choice in choices), indexing="ij")
        return np.stack(grids, axis=-1).reshape(-1, first.ndim)


def _shadow(states: States, axis: int, kind: type[np.unsignedinteger] = np.uint8) -> NDArray[Any]:
    """The sum of each slice across an axis, by default modulo 256."""
    others = tuple(other for other in range(states.ndim) if other != axis)
    return np.asarray(states.sum(axis=others, dtype=kind))


def _hash_of_ring(shadow: States) -> int:
    """No rotation changes the autocorrelation, whose values are small enough to round exactly."""
    power = abs(np.fft.rfft(shadow.astype(np.float64))) ** 2
    return zlib.crc32(np.rint(np.fft.irfft(power, len(shadow))).astype(np.int64).tobytes())


def _rotations(first: States, second: States) -> list[int]:
    """Every `n` for which `np.roll(first, n)` is `second`, as near to zero as it can be."""
    side, wanted = len(first), first.tobytes()
    if (least := (second.tobytes() * 2).find(wanted)) < 0:
        return []
    spacing = (wanted * 2).find(wanted, 1)
    return [n if 2 * n <= side else n - side for n in range(least, side, spacing)]


def _shortest_that_fits(turns: NDArray[np.int64], first: States, second: States) -> Point | None:
    axes = tuple(range(first.ndim))
    turns = turns[np.lexsort([*-turns.T, (turns**2).sum(axis=1)])]
    while len(turns):
        wrong = (np.roll(second, -turns[0], axes) != first) & (first != 0)
        if not wrong.any():  # the populations agree, so the rest is dead in both
            return tuple(turns[0].tolist())
        # The cell that rules out this turn usually rules out most of the others.
        witness = np.unravel_index(wrong.argmax(), first.shape)
        images = (turns + witness) % first.shape
        turns = turns[second[tuple(images.T)] == first[witness]]
    return None
