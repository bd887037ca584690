"""The store itself. Every question is answered a level at a time, for all its nodes at once."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import forks, memory
from cellwright.base.box import Box, Lattice, Point, add
from cellwright.cells import shading
from cellwright.cells.base import Cells, States
from cellwright.cells.quadtree import sampling
from cellwright.cells.quadtree.leaves import LeafFormat
from cellwright.cells.runs import Integers, integer_bytes, integer_type

Nodes = NDArray[np.int32]

PIECE_LEVEL = 8
TABLE_OVERHEAD = 384  # bytes of Python objects for each level


def centred_corner(level: int) -> Point:
    """Where a macrocell file's root begins. Trees that lie so can be joined and written as is."""
    return 1 - (1 << level - 1), -(1 << level - 1)


class Quadtree(Cells):
    """`levels[k][n]` is `[[nw, ne], [sw, se]]`: numbers in the level below, or of `leaves`.

    Entry 0 of every level, and of the leaves, is empty, and no other is. The root is the last entry
    of the last level, and reaches every other.
    """

    def __init__(
        self, format: LeafFormat, leaves: States, levels: Sequence[Nodes], corner: Point
    ) -> None:
        self.format, self.leaves, self.levels, self.corner = format, leaves, levels, corner
        self.level = format.level + len(levels)

    @forks.cached_property
    def box(self) -> Box:
        if len(self.leaves) == 1:
            return Box.at_origin((0, 0))
        start = [self._margin(axis, False) for axis in (0, 1)]
        stop = [(1 << self.level) - self._margin(axis, True) for axis in (0, 1)]
        return Box.between(start, stop).moved(self.corner)

    @property
    def bytes(self) -> int:
        return self.leaves.nbytes + sum(TABLE_OVERHEAD + table.nbytes for table in self.levels)

    @property
    def root(self) -> Nodes:
        return np.array([len(self.levels[-1]) - 1], np.int32)

    def _margin(self, axis: int, far: bool) -> int:
        """The empty rows or columns along one of the root's sides."""
        margin, nodes = 0, self.root
        for level, table in self.downward():
            outer, inner = table[nodes].swapaxes(0, 1 + axis)[:: -1 if far else 1]
            if not outer.any():
                margin, outer = margin + (1 << level - 1), inner
            nodes = np.unique(outer[outer != 0])
        used = self.format.decode(self.leaves[nodes]).max(axis=(0, 2 - axis)) != 0
        return margin + int(used[:: -1 if far else 1].argmax())

    def downward(self, lowest: int = 0) -> Iterator[tuple[int, Nodes]]:
        """The levels above `lowest` with their tables, from the root down."""
        levels = range(self.level, max(lowest, self.format.level), -1)
        return zip(levels, self.levels[::-1], strict=False)

    def per_leaf(self, measure: Callable[[States], NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate([measure(it) for it in self.format.decoded_in_parts(self.leaves)])

    def total(self, amounts: Integers, level: int = 0) -> int:
        """The sum, over the whole pattern, of an amount for each leaf or each node of a level."""
        for own, table in enumerate(self.levels, self.format.level + 1):
            if own > level:
                amounts = amounts.astype(integer_type(4**own), copy=False)[table].sum(axis=(1, 2))
        return int(amounts[-1])

    def polynomial(self, bases: Point, modulus: int) -> int:
        """The sum of state × a^y × b^x over all cells, modulo 2^64 or a prime below 2^31.

        It depends on the cells alone, and not on how they are cut into nodes.
        """

        def reduced(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
            return values if modulus == 2**64 else values % np.uint64(modulus)

        def weights(ratios: Sequence[int], count: int) -> NDArray[np.uint64]:
            y, x = ([pow(ratio, n, modulus) for n in range(count)] for ratio in ratios)
            return reduced(np.outer(np.array(y, np.uint64), np.array(x, np.uint64)))

        in_leaf = weights(bases, self.format.side)
        values = reduced(self.per_leaf(lambda squares: np.einsum("nyx,yx->n", squares, in_leaf)))
        ratios = [pow(base, self.format.side, modulus) for base in bases]
        for table in self.levels:
            values = reduced(reduced(values[table] * weights(ratios, 2)).sum(axis=(1, 2)))
            ratios = [ratio * ratio % modulus for ratio in ratios]
        y, x = (pow(base, at, modulus) for base, at in zip(bases, self.corner, strict=True))
        return int(values[-1]) * y * x % modulus

    @forks.cached_property
    def _population(self) -> int:
        return self.total(self.per_leaf(lambda squares: (squares != 0).sum((1, 2), np.uint16)))

    def population(self) -> int:
        return self._population

    @forks.cached_property
    def top_states(self) -> list[States]:
        """The highest state in each leaf, and in each node of each level."""
        found = [self.per_leaf(lambda squares: squares.max(axis=(1, 2)))]
        for table in self.levels:
            found.append(found[-1][table].max(axis=(1, 2)))
        return found

    @forks.cached_property
    def densities(self) -> list[NDArray[np.float32]]:
        """The share of cells that are not dead, in each leaf, and in each node of each level."""
        found = [self.per_leaf(lambda squares: (squares != 0).mean((1, 2), np.float32))]
        for table in self.levels:
            found.append(found[-1][table].mean(axis=(1, 2)))
        return found

    def state_counts(self, states: int) -> list[int]:
        def count(state: int) -> int:
            return self.total(self.per_leaf(lambda squares: (squares == state).sum((1, 2))))

        top = self.top_state()
        return [count(state) if state <= top else 0 for state in range(1, states)]

    def top_state(self) -> int:
        return int(self.top_states[-1][-1])

    def bounds(self) -> Box | None:
        return self.box if self.box.volume else None

    def moved(self, offset: Point) -> "Quadtree":
        tree = Quadtree(self.format, self.leaves, self.levels, add(self.corner, offset))
        if "box" in vars(self) and self.box.volume:  # finding it again would visit every level
            tree.box = self.box.moved(offset)
        return tree

    def read_inside(self, box: Box) -> States:
        return np.ascontiguousarray(sampling.highest(self, box, 0).values)

    def sample(self, lattice: Lattice) -> States:
        if lattice.step == 1:
            return self.read_inside(lattice.box)
        probe, nearby = partial(sampling.probe, self), partial(sampling.nearby, self)
        return shading.shaded(lattice, self.box, probe, lambda wide, _: nearby(wide))

    def places(self, level: int, advice: str) -> tuple[Integers, Integers, Nodes]:
        """Each occupied square of a level: its y and x from the corner, and its number."""
        level = min(self.level, max(level, self.format.level))
        entries = len(
            self.levels[level - self.format.level - 1] if level > self.format.level else self.leaves
        )
        count = self.total(np.minimum(np.arange(entries), 1), level)
        memory.require(8 * count * integer_bytes(1 << self.level), "listing the pattern", advice)
        y = x = np.zeros(1, integer_type(1 << self.level))
        nodes = self.root
        for own, table in self.downward(level):
            parent, *halves = np.nonzero(children := table[nodes])
            y, x = (
                at[parent] + half.astype(at.dtype) * (1 << own - 1)
                for at, half in zip((y, x), halves, strict=True)
            )
            nodes = children[children != 0]
        return y, x, nodes

    def pieces(self) -> Iterator[tuple[Box, States]]:
        y, x, _ = self.places(PIECE_LEVEL, "keep it as a .mc or .npz file, on the hashlife engine")
        for corner in zip(y.tolist(), x.tolist(), strict=True):
            piece = Box(add(corner, self.corner), (1 << PIECE_LEVEL,) * 2).overlap(self.box)
            if piece.volume:
                yield piece, self.read_inside(piece)
