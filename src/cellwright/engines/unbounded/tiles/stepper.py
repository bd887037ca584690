"""All that steps one rule's tiles on one grid, apart from the tiles themselves."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright import compiler
from cellwright.base import memory
from cellwright.base.grid import Grid
from cellwright.compiler.families import Method
from cellwright.compiler.native import targets
from cellwright.engines.cpu.bytes import KERNELS
from cellwright.engines.cpu.threads import give_way_address
from cellwright.engines.unbounded.tiles import (
    STEPPING_A_CELL,
    byte_steps,
    solid_steps,
    table_steps,
    tile_format,
)
from cellwright.engines.unbounded.tiles.edges import Edges, sides_of
from cellwright.engines.unbounded.tiles.kernel import kernel_for
from cellwright.engines.unbounded.tiles.layout import Layout
from cellwright.engines.unbounded.tiles.pool import NativeState, Pool
from cellwright.rules.transition import Transition

EDGE_COST = 3  # of a tile at the edge of a grid, in ordinary tiles


class Stepper:
    """It must outlive its pools, which hold the addresses of its arrays."""

    def __init__(self, rule: Transition, grid: Grid, threads: int) -> None:
        form: Any = rule.compiled_as
        format, method = tile_format(rule), compiler.method_of(rule)
        assert method is not None
        hint_bytes = self._scratch_bytes = 0
        self._table: NDArray[Any] = np.zeros(0)
        if method is Method.TREE:
            hint_bytes, self._table = table_steps.HINT_BYTES, table_steps.table(form)
            self._scratch_bytes = table_steps.SCRATCH_BYTES
        elif method is not Method.CIRCUIT:
            self._table = KERNELS[method].table(form)
            if rule.ndim == 3:
                self._scratch_bytes = solid_steps.scratch_bytes(form, format.shape)
            else:
                hint_bytes = memory.CACHE_LINE
                self._scratch_bytes = byte_steps.rows_scratch_bytes(form, format.shape[0])
        sides = sides_of(grid, format.shape, rule.reach)
        self.origin = tuple(-side.start for side in sides)  # the first corner of the tile at 0
        extents = tuple(side.tiles for side in sides)
        self.layout = Layout(format, hint_bytes, extents, grid.boundary == "wrap")
        self._edges = Edges(self.layout, sides, rule.reach)
        self.kernel = kernel_for(form, self.layout, targets.host_target())
        self._tickets = memory.aligned_zeros(threads * memory.CACHE_LINE)
        self.tile_seconds = STEPPING_A_CELL[method] * format.cells
        inner_share = math.prod(max(0, 1 - it.kinds.bit_count() / (it.tiles or 1)) for it in sides)
        self.mean_cost = EDGE_COST - (EDGE_COST - 1) * inner_share  # in ordinary tiles

    def scratch(self) -> NDArray[np.uint8]:
        """For one thread."""
        return memory.aligned_zeros(self._scratch_bytes)

    def pool(self, clock: int, tiles: int) -> Pool:
        state = NativeState(clock=clock, give_way=give_way_address())
        state.table, state.edges = self._table.ctypes.data, self._edges.table.ctypes.data
        state.tickets = self._tickets.ctypes.data
        return Pool(self.layout, self.kernel, state, tiles)
