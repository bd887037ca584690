"""The store itself. Every question is answered a level at a time, for all its nodes at once."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import forks, memory
from cellwright.base.box import Box, Lattice, Point, add, subtract
from cellwright.cells.base import Cells, States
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
    def _root(self) -> Nodes:
        return np.array([len(self.levels[-1]) - 1], np.int32)

    def _margin(self, axis: int, far: bool) -> int:
        """The empty rows or columns along one of the root's sides."""
        margin, nodes = 0, self._root
        for level, table in self._downward():
            outer, inner = table[nodes].swapaxes(0, 1 + axis)[:: -1 if far else 1]
            if not outer.any():
                margin, outer = margin + (1 << level - 1), inner
            nodes = np.unique(outer[outer != 0])
        used = self.format.decode(self.leaves[nodes]).max(axis=(0, 2 - axis)) != 0
        return margin + int(used[:: -1 if far else 1].argmax())

    def _downward(self, lowest: int = 0) -> Iterator[tuple[int, Nodes]]:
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
    def _top_states(self) -> list[States]:
        """The highest state in each leaf, and in each node of each level."""
        found = [self.per_leaf(lambda squares: squares.max(axis=(1, 2)))]
        for table in self.levels:
            found.append(found[-1][table].max(axis=(1, 2)))
        return found

    def state_counts(self, states: int) -> list[int]:
        def count(state: int) -> int:
            return self.total(self.per_leaf(lambda squares: (squares == state).sum((1, 2))))

        top = self.top_state()
        return [count(state) if state <= top else 0 for state in range(1, states)]

    def top_state(self) -> int:
        return int(self._top_states[-1][-1])

    def bounds(self) -> Box | None:
        return self.box if self.box.volume else None

    def moved(self, offset: Point) -> "Quadtree":
        tree = Quadtree(self.format, self.leaves, self.levels, add(self.corner, offset))
        if "box" in vars(self) and self.box.volume:  # finding it again would visit every level
            tree.box = self.box.moved(offset)
        return tree

    def read_inside(self, box: Box) -> States:
        return self.sample(Lattice(box.start, box.shape))

    def sample(self, lattice: Lattice) -> States:
        """Each sample is the highest state in a square round it, so nothing slips between."""
        level = min(self.level, (lattice.step - 1).bit_length())
        box, step = lattice.box.moved([-at for at in self.corner]), lattice.step
        # The squares just beyond the outermost samples have no other to show in.
        reach = Box.between(subtract(box.start, [step - 1] * 2), add(box.stop, [step - 1] * 2))
        squares, first = self._squares(reach.overlap(Box.at_origin([1 << self.level] * 2)), level)
        for axis, (start, count) in enumerate(zip(box.start, lattice.shape, strict=True)):
            offsets = np.arange(count).astype(integer_type(count * step + (4 << level))) * step
            chosen = (offsets + (start - (first[axis] << level)) >> level).astype(np.intp)
            if step > 1:
                lines = np.moveaxis(squares, axis, 0)
                lines[chosen[0]] = lines[: chosen[0] + 1].max(axis=0)
                lines[chosen[-1]] = lines[chosen[-1] :].max(axis=0)
            squares = squares.take(chosen, axis)
        return squares

    def _squares(self, box: Box, level: int) -> tuple[States, Point]:
        """The top state of each square of a level that touches a box, and the first's place."""
        grid: NDArray[Any] = self._root[None]
        first: Point = (0, 0)

        def split(table: NDArray[Any], shift: int) -> tuple[NDArray[Any], Point]:
            (rows, columns), side = grid.shape, table.shape[1]
            # Taking whole lines in their final order is several times faster than transposing.
            lines = grid[:, None] * np.intp(side) + np.arange(side)[:, None]
            parts = table.reshape(-1, side).take(lines, axis=0)
            wanted = Box.between(
                [at >> shift for at in box.start], [(at - 1 >> shift) + 1 for at in box.stop]
            )
            whole = Box(tuple(at * side for at in first), (rows * side, columns * side))
            return parts.reshape(whole.shape)[wanted.within(whole)], wanted.start

        for own, table in self._downward(level):
            grid, first = split(table, own - 1)
        if level >= self.format.level:
            return self._top_states[level - self.format.level].take(grid), first
        leaves = self.leaves
        if grid.size < 8 * len(leaves):  # then sorting costs less than decoding them all
            used, order = np.unique(grid, return_inverse=True)
            leaves, grid = leaves[used], order.reshape(grid.shape)
        squares = self.format.decode(leaves)
        for _ in range(level):
            squares = np.maximum(squares[:, ::2], squares[:, 1::2])
            squares = np.maximum(squares[:, :, ::2], squares[:, :, 1::2])
        return split(squares, level)

    def places(self, level: int, advice: str) -> tuple[Integers, Integers, Nodes]:
        """Each occupied square of a level: its y and x from the corner, and its number."""
        level = min(self.level, max(level, self.format.level))
        entries = len(
            self.levels[level - self.format.level - 1] if level > self.format.level else self.leaves
        )
        count = self.total(np.minimum(np.arange(entries), 1), level)
        memory.require(8 * count * integer_bytes(1 << self.level), "listing the pattern", advice)
        y = x = np.zeros(1, integer_type(1 << self.level))
        nodes = self._root
        for own, table in self._downward(level):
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
