"""How a tile's cells are stored. In each way, an empty tile is all zeros."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from cellwright.base.box import Point
from cellwright.base.pickles import Stored
from cellwright.cells.base import States
from cellwright.cells.planes import from_planes, to_planes
from cellwright.cells.runs import Integers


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
        """There are as many vectors in a plane."""
        return 8 if self.ndim == 2 else 16

    def encode(self, blocks: States) -> States:
        planes = to_planes(blocks.reshape(-1, self.cells), self.planes)
        return self._transposed(planes).reshape(-1, self.bytes)

    def decode(self, tiles: States) -> States:
        return from_planes(self._transposed(tiles).swapaxes(0, 1)).reshape(-1, *self.shape)

    def _transposed(self, tiles: States) -> States:
        rows = tiles.view(f"u{self.shape[-1] // 8}")
        square = rows.reshape(-1, self.planes, self.lanes, self.lanes)
        return square.swapaxes(2, 3).copy().view("u1")

    def first_bits(self, cells: Sequence[Integers]) -> Integers:
        lane, vector = divmod(cells[0], 8) if self.ndim == 2 else cells[:2]
        found: Integers = (vector * self.lanes + lane) * self.shape[-1] + cells[-1]
        return found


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
        found: Integers = 8 * (cells[0] * self.side + cells[1])
        return found
