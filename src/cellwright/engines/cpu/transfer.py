"""Move boxes of cells between arrays of states and the folded planes.

NumPy does it until that has cost about as much as compiling would, so a small run never waits for
code that it hardly uses. From then on, `transposition` does it many times faster.
"""

import collections
import ctypes
import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cellwright.base.box import Lattice, Point
from cellwright.cells.base import States
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu import transposition
from cellwright.engines.cpu.layout import Indices, Layout, Section
from cellwright.engines.cpu.transposition import STRIP, Order, Patch, Recipe

CELLS_WORTH_COMPILING = 2**22
CELLS_PER_CALL = 2**15  # NumPy's overhead, as the cells that it could have moved meanwhile
MOVE_BYTES = ctypes.cast(ctypes.memmove, ctypes.c_void_p).value or 0

_cells_moved = collections.Counter[Recipe]()


class Transfer:
    """One direction for one world. `buffers` has two alive planes, and then the counter's."""

    def __init__(self, layout: Layout, buffers: States, target: Target, *, inward: bool) -> None:
        self._layout, self._buffers = layout, buffers
        self._alive = buffers.ctypes.data, buffers.ctypes.data + buffers.strides[0]
        lanes = 2 * STRIP if target.vector_bits > 128 and layout.lanes.x > STRIP else STRIP
        depths = dict.fromkeys(min(STRIP, it.stretch) for it in layout.x.sections)
        self._recipe = Recipe(inward, len(buffers) - 1, lanes, tuple(depths), target)
        self._route: _Route | None = None

    def move(self, lattice: Lattice, states: States, current: int) -> None:
        """`states` is C-ordered, and `current` the alive plane in use. Only reads have a step."""
        route = self._route
        if route is None or (route.lattice is not lattice and route.lattice != lattice):
            if not self._is_worth_compiling(lattice):
                planes = [self._buffers[current], *self._buffers[2:]]
                slowly = _write if self._recipe.inward else _read
                slowly(self._layout, planes, lattice, states.reshape(-1, lattice.shape[-1]))
                return
            route = self._route = _route(self._layout, self._buffers, self._recipe, lattice)
        route.run(_address_of(states), self._alive[current])

    def _is_worth_compiling(self, lattice: Lattice) -> bool:
        # NumPy unpacks whole bytes of lanes, and every column between two samples.
        columns = lattice.box.shape[-1] + 8 * self._layout.x.slots
        _cells_moved[self._recipe] += CELLS_PER_CALL + math.prod(lattice.shape[:-1]) * columns
        return _cells_moved[self._recipe] >= CELLS_WORTH_COMPILING


def _address_of(states: States) -> int:
    if states.flags.writeable:  # three times as quick as `.ctypes`
        return ctypes.addressof(ctypes.c_char.from_buffer(states))
    return states.ctypes.data


def _places(layout: Layout, lattice: Lattice) -> tuple[Indices, Indices]:
    """`[row, byte]` offsets in a plane, and where each column lies among a row of those bits."""
    box = lattice.box
    lines = layout.line_bytes * np.arange(box.start[0] + 1, box.stop[0] + 1, lattice.step)
    rows = np.add.outer(lines, layout.row_offsets(box.start[1], box.stop[1], lattice.step))
    lanes, slots = layout.x.place(box.start[-1], box.stop[-1], lattice.step)
    first_byte, first_slot = int(lanes[0]) // 8, int(slots.min())
    byte_range = np.arange(first_byte, int(lanes[-1]) // 8 + 1)
    offsets = np.add.outer(np.arange(first_slot, slots.max() + 1) * layout.x_stride, byte_range)
    columns = 8 * len(byte_range) * (slots - first_slot) + lanes - 8 * first_byte
    return np.add.outer(rows.ravel(), offsets.ravel()), columns


def _folded_states(planes: list[States], offsets: Indices) -> States:
    alive, *counter = (np.unpackbits(it.take(offsets), 1, bitorder="little") for it in planes)
    if not counter:
        return alive
    age = functools.reduce(np.add, (plane * np.uint8(1 << n) for n, plane in enumerate(counter)))
    states: States = alive + age + (age != 0)
    return states


def _read(layout: Layout, planes: list[States], lattice: Lattice, rows: States) -> None:
    offsets, columns = _places(layout, lattice)
    _folded_states(planes, offsets).take(columns, axis=1, out=rows, mode="clip")


def _write(layout: Layout, planes: list[States], lattice: Lattice, rows: States) -> None:
    offsets, columns = _places(layout, lattice)
    folded = _folded_states(planes, offsets)
    folded[:, columns] = rows
    age = folded - (folded != 0)
    flags = [folded == 1, *(age & 1 << bit for bit in range(len(planes) - 1))]
    for plane, bits in zip(planes, flags, strict=True):
        plane[offsets] = np.packbits(bits, 1, bitorder="little")


class _Route(NamedTuple):
    lattice: Lattice
    run: Callable[[int, int], int]
    tables: object  # kept alive while their addresses are in use


class _Course(NamedTuple):
    """The way through one line of a box."""

    rows: Indices
    patches: Indices
    patch_ends: list[int]  # addresses, as in an `Order`
    before: int  # the bytes that the patches reach from a row's first cell, to either side
    after: int


def _route(layout: Layout, buffers: States, recipe: Recipe, lattice: Lattice) -> _Route:
    box, width, size = lattice.box, lattice.shape[-1], math.prod(lattice.shape)
    course = _course(layout, recipe, box.start[1:], box.stop[1:], lattice.step)
    scratch = np.empty(course.before + course.after, np.uint8)
    direct_bytes = max(0, size + 1 - course.before - course.after)
    if lattice.step > 1 or (course.before and not recipe.inward):
        direct_bytes = 0
    order = Order(
        buffers.ctypes.data + 2 * buffers.strides[0],
        buffers.strides[0],
        layout.x_stride,
        *(layout.line_bytes * n for n in (box.start[0] + 1, box.stop[0] + 1, lattice.step)),
        _address_of(course.rows),
        len(course.rows),
        width,
        lattice.step,
        course.before,
        direct_bytes,
        _address_of(scratch) + course.before,
        MOVE_BYTES,
        *course.patch_ends,
    )
    table = np.array(order, np.int64)
    run = functools.partial(transposition.routine(recipe), _address_of(table))
    return _Route(lattice, run, (course, scratch, table))


@functools.lru_cache(maxsize=16)  # the pieces of a large box, and worlds of one shape, share one
def _course(layout: Layout, recipe: Recipe, start: Point, stop: Point, step: int) -> _Course:
    parts, sizes, before, after = [], dict.fromkeys(recipe.depths, 0), 0, stop[-1] - start[-1]
    for section in layout.x.sections:
        depth = min(STRIP, section.stretch)
        if len(table := _patches(layout, recipe, section, start[-1], stop[-1])):
            columns = Patch(*table.T[: len(Patch._fields)]).column
            last_strip = section.stretch * (recipe.lanes - transposition.lanes_per_strip(depth))
            before = max(before, -int(columns.min()))
            after = max(after, int(columns.max()) + last_strip + STRIP)
            sizes[depth] += table.nbytes
            parts.append(table.ravel())
    patches = np.concatenate(parts)
    ends = [patches.ctypes.data + size for size in (0, sizes[recipe.depths[0]], patches.nbytes)]
    return _Course(layout.row_offsets(start[0], stop[0], step), patches, ends, before, after)


def _patches(layout: Layout, recipe: Recipe, section: Section, start: int, stop: int) -> Indices:
    """A row for each patch of the section that has some of the columns, from left to right."""
    stretch, depth = section.stretch, min(STRIP, section.stretch)
    start_here, stop_here = max(start, section.start), min(stop, section.stop)
    low, high = (section.lane_of(column) for column in (start_here, stop_here - 1))
    if recipe.inward:  # it replaces whole words of the planes
        low &= -recipe.lanes
    # A long stretch takes several patches, of which the last two may overlap.
    first_slots = np.minimum(np.arange(0, stretch, depth), stretch - depth)
    first_lanes = np.arange(low, high + 1, recipe.lanes)
    lane, slot = np.repeat(first_lanes, len(first_slots)), np.tile(first_slots, len(first_lanes))
    column = section.start + (lane - section.first_lane) * stretch + slot
    patch = Patch(
        offset=(slot + 1) * layout.x_stride + lane // 8,
        shift=lane % 8,
        column=column - start,
        stretch=np.full_like(lane, stretch),
    )
    columns = np.add.outer(column, np.arange(depth))
    left_of_start, left_of_stop = (
        (1 << np.clip(-((columns - edge) // stretch), 0, recipe.lanes)) - 1
        for edge in (start_here, stop_here)
    )
    masks = left_of_stop & ~left_of_start
    return np.column_stack([*patch, masks]).compress(masks.any(axis=1), axis=0)
