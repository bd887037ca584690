"""Random cells as a recipe, so that any box of a soup can be made alone, anywhere.

All arithmetic is modulo 2^32. With x, y and z counted from the grid's corner, or 0 if missing:

    key(n, v) = mix(mix(v) ^ mix(mix(seed) + n))
    hash      = mix((key(1, x) ^ key(2, y)) + key(3, z))

A cell is alive when its hash is below density × 2^32. Each key depends on one coordinate, so a
cell costs a single `mix`. Soups must never change: tests pin their digests.
"""

import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Box, Lattice
from cellwright.base.errors import CellwrightError, whole_number
from cellwright.cells.base import Cells, States
from cellwright.rules.chance import MIX_ROUNDS as MIX_ROUNDS
from cellwright.rules.chance import mix as mix

Words = NDArray[np.uint32]

SEEDS = 2**32
# Hashes are made this many at a time, to stay in the cache.
HASHES_AT_ONCE = 2**16
MOST_SCANNED = 2**24


def checked_seed(seed: Any) -> int:
    """A user's. None means a random one."""
    seed = secrets.randbelow(SEEDS) if seed is None else whole_number(seed, "the seed", 0)
    if seed >= SEEDS:
        raise CellwrightError(f"the seed must be below 2^32 ({SEEDS}), not {seed}")
    return int(seed)


@dataclass(frozen=True)
class Soup(Cells):
    box: Box
    density: float
    seed: int

    @classmethod
    def checked(cls, box: Box, density: Any, seed: Any) -> "Soup":
        """A soup from a user's values. No seed means a random one."""
        if not isinstance(density, int | float | np.number) or not 0 <= density <= 1:
            raise CellwrightError(f"the density must be a number from 0 to 1, not {density!r}")
        seed = checked_seed(seed)
        if max(box.stop) > 2**32:
            raise CellwrightError("a soup is at most 2^32 cells a side")
        return cls(box, float(density), seed)

    @property
    def threshold(self) -> int:
        """The hashes below this are alive. It is 2^32 for a density of 1."""
        return math.ceil(self.density * 2**32)

    @property
    def axis_seeds(self) -> Words:
        """`mix(mix(seed) + n)` for x, y and z."""
        seeds = mix(np.full(3, self.seed, np.uint32))
        seeds += np.arange(1, 4, dtype=np.uint32)
        return np.asarray(mix(seeds))

    def keys(self, box: Box, step: int = 1) -> list[Words]:
        """The keys of the box's x, y and z coordinates."""
        spans = [*zip(box.start[::-1], box.stop[::-1], strict=True), (0, 1), (0, 1)][:3]
        coordinates = (np.arange(start, stop, step).astype(np.uint32) for start, stop in spans)
        pairs = zip(coordinates, self.axis_seeds, strict=True)
        return [mix(mix(values) ^ seed) for values, seed in pairs]

    def read_inside(self, box: Box) -> States:
        return self.sample(Lattice(box.start, box.shape))

    def sample(self, lattice: Lattice) -> States:
        return self.from_hashes(lattice, lambda hashes: hashes < self.threshold)

    def from_hashes(self, lattice: Lattice, state_of: Callable[[Words], Any]) -> States:
        x_keys, y_keys, z_keys = self.keys(lattice.box, lattice.step)
        whole = Box.at_origin((len(z_keys), len(y_keys), len(x_keys)))
        states = np.empty(whole.shape, np.uint8)
        for piece in whole.pieces(HASHES_AT_ONCE):
            z, y, x = piece.within(whole)
            hashes = mix((x_keys[x] ^ y_keys[y, None]) + z_keys[z, None, None])
            states[z, y, x] = state_of(hashes)
        return states.reshape(lattice.shape)

    def top_state(self) -> int:
        return int(self._has_life(self.box))

    def bounds(self) -> Box | None:
        if not self.threshold:
            return None
        if self.box.volume <= MOST_SCANNED:
            return super().bounds()
        # Peel empty layers off each side. In a large soup, the first layer is rarely empty.
        box = self.box
        for axis in range(box.ndim):
            used = []
            for layers in (range(box.shape[axis]), reversed(range(box.shape[axis]))):
                live = (at for at in layers if self._has_life(_layers(box, axis, at, 1)))
                if (found := next(live, None)) is None:
                    return None
                used.append(found)
            box = _layers(box, axis, used[0], used[1] + 1 - used[0])
        return box

    def _has_life(self, box: Box) -> bool:
        # The first live cell settles it, however large the box.
        pieces = box.pieces(HASHES_AT_ONCE) if self.threshold else ()
        return any(self.read_inside(piece).any() for piece in pieces)


def _layers(box: Box, axis: int, first: int, count: int) -> Box:
    start, shape = list(box.start), list(box.shape)
    start[axis], shape[axis] = start[axis] + first, count
    return Box(tuple(start), tuple(shape))
