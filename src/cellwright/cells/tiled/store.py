"""The store itself. Every question costs by the occupied tiles, never by the box."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import forks, memory
from cellwright.base.box import PIECE_CELLS, Box, Lattice, Point, add, subtract
from cellwright.cells import shading
from cellwright.cells.base import Cells, States, counts_in
from cellwright.cells.runs import Batch, Integers, Runs, distinct_points, offset_by, ravel
from cellwright.cells.tiled import sampling
from cellwright.cells.tiled.formats import TileFormat

Numbers = NDArray[np.intp]

PIECE_SIDE = {2: 512, 3: 64}
# Tiles that fill more than one part in this of their box are read as an array would be.
COMPACT_SHARE = 4


class Tiled(Cells):
    """Tile n is `data[rows[n]]`, and its first corner lies at `origin` plus `corners[axis][n]`.

    No tile is empty, and none overlaps another.
    """

    def __init__(
        self,
        format: TileFormat,
        data: States,
        rows: Numbers,
        corners: tuple[Integers, ...],
        origin: Point,
        population: int,
    ) -> None:
        self.format, self.data, self.rows, self.corners = format, data, rows, corners
        self.origin, self._population = origin, population

    @property
    def bytes(self) -> int:
        return len(self.rows) * (self.format.bytes + 32)

    def copy(self) -> "Tiled":
        memory.require(self.bytes, f"a copy of {len(self.rows):,} tiles")
        data, rows = self.data[self.rows], np.arange(len(self.rows))
        return Tiled(self.format, data, rows, self.corners, self.origin, self._population)

    def moved(self, offset: Point) -> "Tiled":
        origin = add(self.origin, offset)
        return Tiled(self.format, self.data, self.rows, self.corners, origin, self._population)

    def decoded(self, tiles: Numbers | None = None) -> Iterator[tuple[Numbers, States]]:
        """Some tiles, or all, a few at a time: their numbers, and their states."""
        tiles = np.arange(len(self.rows)) if tiles is None else tiles
        at_once = max(1, PIECE_CELLS // 4 // self.format.cells)
        for first in range(0, len(tiles), at_once):
            some = tiles[first : first + at_once]
            yield some, self.format.decode(self.data[self.rows[some]])

    def touching(self, box: Box) -> Numbers:
        box = Box(subtract(box.start, self.origin), box.shape)
        inside = np.ones(len(self.rows), bool)
        for at, side, low, high in zip(
            self.corners, self.format.shape, box.start, box.stop, strict=True
        ):
            inside &= (at > low - side) & (at < high)
        return np.flatnonzero(inside)

    @forks.cached_property
    def box(self) -> Box:
        ndim = len(self.origin)
        if not len(self.rows):
            return Box.at_origin((0,) * ndim)
        ends = [(int(at.min()), int(at.max())) for at in self.corners]
        # The outermost tiles on each side are laid over one another.
        sides = [at == end for at, pair in zip(self.corners, ends, strict=True) for end in pair]
        merged = [np.bitwise_or.reduce(self.data[self.rows[tiles]]) for tiles in sides]
        blocks, start, stop = self.format.decode(np.array(merged)), [], []
        for axis, (low, high) in enumerate(ends):
            others = tuple(1 + it for it in range(ndim) if it != axis)
            first, last = blocks[2 * axis : 2 * axis + 2].max(axis=others) != 0
            start.append(low + int(first.argmax()))
            stop.append(high + len(last) - int(last[::-1].argmax()))
        return Box.between(start, stop).moved(self.origin)

    def bounds(self) -> Box | None:
        return self.box if len(self.rows) else None

    def population(self) -> int:
        return self._population

    def state_counts(self, states: int) -> list[int]:
        parts = (counts_in(blocks, states) for _, blocks in self.decoded())
        return list(sum(parts, np.zeros(states - 1, np.int64)).tolist())

    def top_state(self) -> int:
        return max((int(states.max()) for _, states in self.decoded()), default=0)

    def read_inside(self, box: Box) -> States:
        return self._read(box, self.touching(box))

    def _read(self, box: Box, tiles: Numbers) -> States:
        found, start = np.zeros(box.shape, np.uint8), subtract(box.start, self.origin)
        for some, blocks in self.decoded(tiles):
            targets, sources = [], []
            for at, low, extent, side in zip(
                self.corners, start, box.shape, self.format.shape, strict=True
            ):
                corners = (at[some] - low).tolist()
                targets.append([slice(max(0, it), it + side) for it in corners])
                sources.append([slice(max(0, -it), extent - it) for it in corners])
            places = zip(*targets, strict=True), zip(*sources, strict=True)
            for block, target, source in zip(blocks, *places, strict=True):
                found[target] = block[source]
        return found

    def pieces(self) -> Iterator[tuple[Box, States]]:
        side = max(PIECE_SIDE[len(self.origin)], *self.format.shape)
        _, owners = distinct_points([at // side for at in self.corners])
        order = np.argsort(owners, kind="stable")
        for tiles in np.split(order, np.flatnonzero(np.diff(owners[order])) + 1)[: len(order)]:
            start, last = ([int(end(at[tiles])) for at in self.corners] for end in (np.min, np.max))
            piece = Box.between(start, add(last, self.format.shape)).moved(self.origin)
            piece = piece.overlap(self.box)
            yield piece, self._read(piece, tiles)

    def points(self, tiles: Numbers | None = None) -> Iterator[tuple[list[Integers], States]]:
        """The coordinates from `origin`, and the states, of the non-zero cells of some tiles."""
        for some, blocks in self.decoded(tiles):
            flat = blocks.reshape(-1)
            tile, *inner = np.unravel_index(used := np.flatnonzero(flat != 0), blocks.shape)
            yield (
                [at[some][tile] + by for at, by in zip(self.corners, inner, strict=True)],
                flat[used],
            )

    def listed(self) -> Cells:
        if self.box.volume <= COMPACT_SHARE * len(self.rows) * self.format.cells:
            return self
        memory.require(100 * self._population, f"listing {self._population:,} cells")
        places, states = zip(*self.points(), strict=True)
        corners = [np.concatenate(axis) for axis in zip(*places, strict=True)]
        order = np.argsort(
            ravel(corners, Box(subtract(self.box.start, self.origin), self.box.shape))
        )
        lengths = np.ones(len(order), np.int64)
        cells = Batch(tuple(at[order] for at in corners), lengths, np.concatenate(states)[order])
        return Runs.gather(len(corners), [cells]).moved(self.origin)

    def sample(self, lattice: Lattice) -> States:
        if (step := lattice.step) == 1:
            return self.read_inside(lattice.box)
        if len(self.origin) == 2:
            probe, nearby = partial(sampling.probe, self), partial(sampling.nearby, self)
            return shading.shaded(lattice, self.box, probe, nearby)
        # A solid cannot be shaded, so each sample is the highest state in a cube round it.
        samples, ndim = np.zeros(lattice.shape, np.uint8), len(self.origin)
        reach = Box(
            subtract(lattice.start, [step] * ndim), tuple((n + 1) * step for n in lattice.shape)
        )
        start = subtract(lattice.start, self.origin)
        for places, states in self.points(self.touching(reach)):
            axes: Any = zip(places, start, lattice.shape, strict=True)
            chosen = ((offset_by(at, -low, step) // step).clip(0, n - 1) for at, low, n in axes)
            np.maximum.at(samples, tuple(at.astype(np.intp) for at in chosen), states)
        return samples
