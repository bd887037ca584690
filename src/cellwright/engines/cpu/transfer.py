"""Move boxes of cells between arrays of states and the folded planes.

NumPy does it until that has cost about as much as compiling would, so a small run never waits for
code that it hardly uses. From then on, `transposition` does it many times faster.
"""

import collections
import functools
import math

import numpy as np

from cellwright.base.box import PIECE_CELLS, Lattice
from cellwright.cells.base import States
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu.layout import Indices, Layout
from cellwright.engines.cpu.routes import Route, address_of, recipe_for
from cellwright.engines.cpu.transposition import Recipe

# Work is counted in the cells that NumPy could move meanwhile.
COMPILING_A_SLOT, LEAST_SLOTS = 2**21, 2
CALLING_NUMPY = PLANNING_A_ROUTE = 2**15
MOST_CELLS_FOR_NUMPY = 2**23

_work_done = collections.Counter[Recipe]()


class Transfer:
    """One direction for one world. `buffers` has two alive planes, and then the counter's."""

    def __init__(self, layout: Layout, buffers: States, target: Target, *, inward: bool) -> None:
        self._layout, self._buffers = layout, buffers
        self._alive = address_of(buffers[0]), address_of(buffers[1])
        self._recipe = recipe_for(layout, len(buffers) - 1, target, inward)
        self._route: Route | None = None
        self._last = Lattice((0,) * len(layout.shape), layout.shape)

    def move(self, lattice: Lattice, states: States, current: int) -> None:
        """`states` is C-ordered, and `current` the alive plane in use. Only reads have a step."""
        route = self._route
        if route is None or (route.lattice is not lattice and route.lattice != lattice):
            if not self._is_worth_a_route(lattice):
                planes = [self._buffers[current], *self._buffers[2:]]
                by_numpy = _write if self._recipe.inward else _read
                by_numpy(self._layout, planes, lattice, states.reshape(-1, lattice.shape[-1]))
                return
            route = self._route = Route(self._layout, self._buffers, self._recipe, lattice)
        route.run(address_of(states), self._alive[current])

    def _is_worth_a_route(self, lattice: Lattice) -> bool:
        layout, recipe = self._layout, self._recipe
        # NumPy unpacks whole bytes of lanes, and every column between two samples.
        columns = min(layout.shape[-1], lattice.shape[-1] * lattice.step + 8 * layout.x.slots)
        work = math.prod(lattice.shape[:-1]) * columns
        repeated, self._last = lattice == self._last, lattice
        if work < PLANNING_A_ROUTE and not repeated:
            return False
        cost = COMPILING_A_SLOT * (LEAST_SLOTS + sum(recipe.depths))
        # The world's other pieces will follow such a one, and NumPy would need much memory.
        is_large = work > PIECE_CELLS // 2 and math.prod(layout.shape) > MOST_CELLS_FOR_NUMPY
        _work_done[recipe] += cost if is_large else CALLING_NUMPY + work
        return _work_done[recipe] >= cost


def _places(layout: Layout, lattice: Lattice) -> tuple[Indices, Indices]:
    """`[row, byte]` offsets in a plane, and where each column lies among a row of those bits."""
    box = lattice.box
    lines = layout.line_bytes * np.arange(box.start[0] + 1, box.stop[0] + 1, lattice.step)
    rows = lines[:, None] + layout.row_offsets(box.start[1], box.stop[1], lattice.step)
    offsets, columns = _columns(layout, box.start[-1], box.stop[-1], lattice.step)
    return rows.reshape(-1, 1) + offsets, columns


@functools.lru_cache(maxsize=4)  # a paste reads its box and then writes it
def _columns(layout: Layout, start: int, stop: int, step: int) -> tuple[Indices, Indices]:
    lanes, slots = layout.x.place(start, stop, step)
    first_byte, first_slot = int(lanes[0]) // 8, int(slots.min())
    byte_range = np.arange(first_byte, int(lanes[-1]) // 8 + 1)
    offsets = np.add.outer(np.arange(first_slot, slots.max() + 1) * layout.x_stride, byte_range)
    return offsets.ravel(), 8 * len(byte_range) * (slots - first_slot) + lanes - 8 * first_byte


def _read(layout: Layout, planes: list[States], lattice: Lattice, rows: States) -> None:
    offsets, columns = _places(layout, lattice)
    folded, *counter = (np.unpackbits(it.take(offsets), 1, bitorder="little") for it in planes)
    if counter:
        age = functools.reduce(np.add, (it * np.uint8(1 << bit) for bit, it in enumerate(counter)))
        folded += age + (age != 0)
    folded.take(columns, axis=1, out=rows, mode="clip")


def _write(layout: Layout, planes: list[States], lattice: Lattice, rows: States) -> None:
    offsets, columns = _places(layout, lattice)
    sources = np.full(8 * offsets.shape[1], -1)
    sources[columns] = np.arange(len(columns))
    folded = rows.take(sources, axis=1, mode="clip")  # gathering is much quicker than scattering
    age = folded - (folded != 0)
    flags = [folded == 1, *(age & 1 << bit for bit in range(len(planes) - 1))]
    mask = np.packbits(sources >= 0, bitorder="little")
    for plane, bits in zip(planes, flags, strict=True):
        new = np.packbits(bits, 1, bitorder="little")
        plane[offsets] = plane.take(offsets) & ~mask | new & mask
