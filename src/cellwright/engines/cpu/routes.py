"""Cut a box into the patches that `transposition` moves, and lay them out in its tables."""

import ctypes
import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Lattice, Point
from cellwright.cells.base import States
from cellwright.compiler.native.program import function_address
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu import transposition
from cellwright.engines.cpu.layout import Fold, Indices, Layout
from cellwright.engines.cpu.transposition import STRIP, Order, Recipe

# Up to this many slots, a store for each lane would move too few cells.
MOST_SHALLOW_SLOTS = 4
MOVE_BYTES = function_address(ctypes.memmove)


class Sweep(NamedTuple):
    """The patches of one depth in a row."""

    depth: int
    lanes: range
    first_slots: list[int]


def _is_by_lane(fold: Fold) -> bool:
    uneven = fold.long_lanes < fold.lanes
    return fold.slots > (MOST_SHALLOW_SLOTS if uneven else STRIP)


def _sweeps(fold: Fold) -> list[Sweep]:
    slots, lanes = fold.slots, range(fold.lanes)
    if not _is_by_lane(fold):
        long, short = lanes[: fold.long_lanes], lanes[fold.long_lanes :]
        return [Sweep(slots, long, [0]), *([Sweep(slots - 1, short, [0])] if short else [])]
    # The end of a lane spills into the start of the next, so the ends go first.
    *starts, end = range(0, slots, STRIP)
    if slots - end == STRIP or not starts:
        return [Sweep(slots - end, lanes, [end, *starts])]
    return [Sweep(slots - end, lanes, [end]), Sweep(STRIP, lanes, starts)]


@functools.lru_cache(maxsize=64)
def recipe_for(layout: Layout, planes: int, target: Target, inward: bool) -> Recipe:
    lanes = 2 * STRIP if target.vector_bits > 128 and layout.lanes.x > STRIP else STRIP
    depths = tuple(sweep.depth for sweep in _sweeps(layout.x))
    return Recipe(inward, planes, lanes, depths, _is_by_lane(layout.x), target)


def address_of(array: NDArray[Any]) -> int:
    if array.flags.writeable:  # three times as quick as `.ctypes`
        return ctypes.addressof(ctypes.c_char.from_buffer(array.data))
    return array.ctypes.data


class Route:
    """One box of one world. `run` takes the addresses of the states and of the alive plane."""

    def __init__(self, layout: Layout, buffers: States, recipe: Recipe, lattice: Lattice) -> None:
        box, step = lattice.box, lattice.step
        course = _course(layout, recipe, box.start[1:], box.stop[1:], step)
        scratch = np.empty(course.before + course.after, np.uint8)
        # Reading beside a row is harmless within the array, but a spill to the left would stay.
        may_be_direct = step == 1 and (recipe.inward or not course.before)
        order = Order(
            counter=buffers.ctypes.data + 2 * buffers.strides[0],
            plane_stride=buffers.strides[0],
            slot_stride=layout.x_stride,
            first_line=layout.line_bytes * (box.start[0] + 1),
            stop_line=layout.line_bytes * (box.stop[0] + 1),
            line_stride=layout.line_bytes * step,
            rows=address_of(course.rows),
            row_count=len(course.rows),
            width=lattice.shape[-1],
            step=step,
            first_direct=course.before,
            direct_bytes=max(0, math.prod(lattice.shape) + 1 - len(scratch)) * may_be_direct,
            scratch=address_of(scratch) + course.before,
            move_bytes=MOVE_BYTES,
            patches=(patches := address_of(course.patches)),
            second_patches=patches + course.first_sweep_bytes,
            patches_end=patches + course.patches.nbytes,
        )
        table = np.array(order, np.int64)
        self._arrays = course, scratch, table  # kept alive while their addresses are in use
        self.lattice = lattice
        self.run = functools.partial(transposition.routine(recipe), address_of(table))


class _Course(NamedTuple):
    """The way through one line of a box."""

    rows: Indices
    patches: Indices
    first_sweep_bytes: int
    before: int  # the bytes that the patches reach from a row's first cell, to either side
    after: int


@functools.lru_cache(maxsize=16)  # the pieces of a large box, and worlds of one shape, share one
def _course(layout: Layout, recipe: Recipe, start: Point, stop: Point, step: int) -> _Course:
    tables = [_patches(layout, recipe, it, start[-1], stop[-1]) for it in _sweeps(layout.x)]
    before, after = 0, stop[-1] - start[-1]
    for depth, table in zip(recipe.depths, tables, strict=True):
        if (columns := table[:, 1 + depth :]).size:
            reach = STRIP + (0 if recipe.by_lane else (recipe.lanes - 1) * depth)
            before, after = max(before, -int(columns.min())), max(after, int(columns.max()) + reach)
    rows = layout.row_offsets(start[0], stop[0], step)
    return _Course(rows, np.concatenate(tables, axis=None), tables[0].nbytes, before, after)


def _patches(layout: Layout, recipe: Recipe, sweep: Sweep, start: int, stop: int) -> Indices:
    """A table's row for each patch that has some of these columns, from left to right."""
    fold = layout.x
    low = max(fold.lane_of(start), sweep.lanes.start)
    high = min(fold.lane_of(stop - 1) + 1, sweep.lanes.stop)
    if recipe.inward:  # it replaces whole words of the planes
        low &= -recipe.lanes
    elif not sweep.lanes.start:  # only the short lanes' code can skip some bits of a byte
        low &= -8
    # The axes are the patch's first lane, its first slot, and then the slot and the lane in it.
    lane = np.arange(low, high, recipe.lanes)[:, None, None, None] + np.arange(recipe.lanes)
    slot = np.add.outer(sweep.first_slots, np.arange(sweep.depth))[:, :, None]
    if recipe.by_lane:
        column = fold.start_of(lane) + slot
        is_cell = column < fold.start_of(lane + 1)
    else:
        column = fold.start_of(sweep.lanes.start) + (lane - sweep.lanes.start) * sweep.depth + slot
        is_cell = (sweep.lanes.start <= lane) & (lane < sweep.lanes.stop)
    masks = (is_cell & (start <= column) & (column < stop)) @ (1 << np.arange(recipe.lanes))
    bits = 8 * layout.x_stride * (slot[:, 0] + 1) + lane[:, :, 0, :1]
    columns = column[:, :, 0, : recipe.lanes if recipe.by_lane else 1] - start
    table: Indices = np.concatenate([bits, masks, columns], axis=-1)[masks.any(axis=-1)]
    return table
