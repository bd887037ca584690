"""Twisted, shifted and B0 edges: after each generation, copy single bits into the ghosts."""

import numpy as np

from cellwright.base.grid import Grid
from cellwright.compiler.native.code import BYTE, Value
from cellwright.engines import halo
from cellwright.engines.cpu.geometry import Geometry
from cellwright.engines.cpu.layout import Indices, Layout


def table(layout: Layout, grid: Grid) -> Indices:
    """For each bit that stands for a cell outside the grid, its place and its source's."""
    if grid.plain:
        return np.zeros((0, 2), np.int64)
    (height, width), fold = grid.shape, layout.x
    slot, lane = np.indices((fold.slots + 2, fold.lanes)).reshape(2, -1)
    x = lane * (fold.slots - 1) + np.minimum(lane, fold.long_lanes) + slot - 1
    bits, x = (8 * layout.x_stride * slot + lane)[x <= width], x[x <= width]
    ends = (x < 0) | (x == width)
    # The ghost lines in full, and the two ends of every other line.
    y = np.append(np.repeat([-1, height], len(x)), np.arange(height).repeat(ends.sum()))
    x, bits = (np.append(np.tile(it, 2), np.tile(it[ends], height)) for it in (x, bits))
    source_y, source_x = halo.sources(grid, y, x)
    lanes, slots = fold.place(0, width)
    source_bits = (8 * layout.x_stride * slots + lanes)[source_x]
    line_bits = 8 * layout.line_bytes
    return np.stack([(y + 1) * line_bits + bits, (source_y + 1) * line_bits + source_bits], axis=1)


def emit(geometry: Geometry[Value], plane: Value) -> None:
    with plane.code.loop(0, 2 * geometry.halo_pair_count, 2) as index:
        place, source = (geometry.halo_pairs.entry(index + n) for n in (0, 1))
        bit = (plane + (source >> 3)).load(BYTE).widened() >> (source & 7) & 1
        address, shift = plane + (place >> 3), place & 7
        others = address.load(BYTE).widened() & ~(plane.code.value(1) << shift)
        address.store((others | bit << shift).narrowed(BYTE))
