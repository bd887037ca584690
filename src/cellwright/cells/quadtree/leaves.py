"""How the smallest squares of a tree are stored. In each way, an empty leaf is all zeros."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from cellwright.base.pickles import Stored
from cellwright.cells.base import States
from cellwright.cells.planes import from_planes, to_planes

CELLS_AT_ONCE = 2**22


class LeafFormat(Stored, ABC):
    level: int  # a square of level k is 2^k cells a side

    @property
    def side(self) -> int:
        return 1 << self.level

    @property
    @abstractmethod
    def bytes(self) -> int: ...

    @abstractmethod
    def encode(self, squares: States) -> States:
        """From `[leaf, y, x]` to `[leaf, byte]`. Leaves with no cell in common may be OR-ed."""

    @abstractmethod
    def decode(self, leaves: States) -> States: ...

    def decoded_in_parts(self, leaves: States) -> Iterator[States]:
        at_once = CELLS_AT_ONCE >> 2 * self.level
        return (self.decode(leaves[at : at + at_once]) for at in range(0, len(leaves), at_once))


@dataclass(frozen=True)
class ByteLeaves(LeafFormat):
    level: int = 3

    @property
    def bytes(self) -> int:
        return self.side**2

    def encode(self, squares: States) -> States:
        return squares.reshape(-1, self.bytes)

    def decode(self, leaves: States) -> States:
        return leaves.reshape(-1, self.side, self.side)


@dataclass(frozen=True)
class PlaneLeaves(LeafFormat):
    """32×32 cells as a circuit's planes, a 32-bit word for each row.

    Row y is word `y % 8 * 4 + y // 8`, so that in the leaf step adjacent rows fall in the same
    lane of adjacent vectors.
    """

    planes: int
    level: int = 5

    @property
    def bytes(self) -> int:
        return 128 * self.planes

    def encode(self, squares: States) -> States:
        return to_planes(
            squares.reshape(-1, 4, 8, 32).swapaxes(1, 2).reshape(-1, 1024), self.planes
        )

    def decode(self, leaves: States) -> States:
        in_order = leaves.reshape(-1, self.planes, 8, 4, 4).transpose(1, 0, 3, 2, 4)
        return from_planes(in_order).reshape(-1, 32, 32)
