"""How a tile's cells are stored. In each way, an empty tile is all zeros."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cellwright.base.box import Point
from cellwright.base.pickles import Stored
from cellwright.cells.base import States
from cellwright.cells.planes import from_planes, to_planes
from cellwright.cells.runs import Integers

VECTOR_BITS = 512


class TileFormat(Stored, ABC):
    cell_bits: ClassVar[int]  # of the part of a state that neighbours see

    @property
    @abstractmethod
    def shape(self) -> Point: ...

    @property
    def cells(self) -> int:
        return math.prod(self.shape)

    @property
    @abstractmethod
    def bytes(self) -> int: ...

    @abstractmethod
    def encode(self, blocks: States) -> States:
        """From `[tile, *shape]` to `[tile, byte]`. Tiles with no cell in common may be OR-ed."""

    @abstractmethod
    def decode(self, tiles: States) -> States: ...

    @abstractmethod
    def first_bits(self, cells: Sequence[Integers]) -> Integers:
        """Where in a tile lies what neighbours see of each of these cells."""


@dataclass(frozen=True)
class PlaneTiles(TileFormat):
    """A circuit's planes, in which the rows before and after are in the same lane of other vectors.

    In 2D, row y is the 64-bit word `y % 8 * 8 + y // 8`. In 3D, it is the 32-bit word `16 y + z`.
    """

    cell_bits = 1

    ndim: int
    planes: int

    @property
    def shape(self) -> Point:
        return (64, 64) if self.ndim == 2 else (16, 16, 32)

    @property
    def bytes(self) -> int:
        return self.cells // 8 * self.planes

    @property
    def lanes(self) -> int:
        return VECTOR_BITS // self.shape[-1]

    def encode(self, blocks: States) -> States:
        planes = to_planes(blocks.reshape(-1, self.cells), self.planes)
        return self._transposed(planes, self.lanes).reshape(-1, self.bytes)

    def decode(self, tiles: States) -> States:
        planes = self._transposed(tiles, self.cells // VECTOR_BITS)
        return from_planes(planes.swapaxes(0, 1)).reshape(-1, *self.shape)

    def _transposed(self, tiles: States, groups: int) -> States:
        rows = tiles.view(f"u{self.shape[-1] // 8}")
        table = rows.reshape(-1, self.planes, groups, self.cells // self.shape[-1] // groups)
        return table.swapaxes(2, 3).copy().view("u1")

    def first_bits(self, cells: Sequence[Integers]) -> Integers:
        lane, vector = divmod(cells[0], self.cells // VECTOR_BITS) if self.ndim == 2 else cells[:2]
        found: Integers = (vector * self.lanes + lane) * self.shape[-1] + cells[-1]
        return found


class SmallPlaneTiles(PlaneTiles):
    """Row y is the 32-bit word y."""

    @property
    def shape(self) -> Point:
        return 32, 32

    def _transposed(self, tiles: States, groups: int) -> States:
        return super()._transposed(tiles, 1)

    def first_bits(self, cells: Sequence[Integers]) -> Integers:
        return np.ravel_multi_index(tuple(cells), self.shape)


@dataclass(frozen=True)
class ByteTiles(TileFormat):
    cell_bits = 8

    side: int

    @property
    def shape(self) -> Point:
        return self.side, self.side

    @property
    def bytes(self) -> int:
        return self.cells

    def encode(self, blocks: States) -> States:
        return blocks.reshape(-1, self.cells)

    def decode(self, tiles: States) -> States:
        return tiles.reshape(-1, *self.shape)

    def first_bits(self, cells: Sequence[Integers]) -> Integers:
        return 8 * np.ravel_multi_index(tuple(cells), self.shape)


class SolidByteTiles(ByteTiles):
    """For 3D. A row fills the widest vector."""

    @property
    def shape(self) -> Point:
        return self.side, self.side, VECTOR_BITS // 8
