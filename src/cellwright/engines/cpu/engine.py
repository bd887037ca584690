"""The `cpu` engine for circuits: folded bit planes, and boxes going in and out of them."""

import functools
from dataclasses import replace
from typing import Any

import numpy as np

from cellwright import compiler
from cellwright.base import memory
from cellwright.base.anchor import Anchor
from cellwright.base.box import Box, Lattice
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, Moved, States, require_array
from cellwright.cells.dense import Dense
from cellwright.compiler.circuits.decay import plane_count
from cellwright.compiler.native import targets
from cellwright.engines.base import Limits, Outlook
from cellwright.engines.cpu import halo_copies
from cellwright.engines.cpu.compiled import CompiledEngine
from cellwright.engines.cpu.geometry import Geometry, Mould, mask_table, setting_table
from cellwright.engines.cpu.kernel import Recipe, kernel_for
from cellwright.engines.cpu.layout import layout_for
from cellwright.engines.cpu.plan import BYTES_WORTH_A_THREAD, MOST_DEPTH, PAGE, Plan, plan
from cellwright.engines.cpu.tally import Tally
from cellwright.engines.cpu.transfer import Transfer
from cellwright.rules.transition import Transition

# A kernel for one size of world is worth having once stepping takes a few times as long as
# compiling it would.
BYTES_WORTH_A_MOULD = 2**34
# A sweep makes many small worlds of one shape, and this would be a fifth of the cost of each.
_masks_for = functools.lru_cache(maxsize=64)(mask_table)


class PlaneEngine(CompiledEngine):
    def __init__(
        self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor, planes: int = 0
    ) -> None:
        super().__init__(rule, grid, limits, anchor)
        self._threads = limits.threads
        self._target = target = targets.host_target()
        self._layout = layout = layout_for(grid.shape, target.vector_bits)
        self._planes = planes or plane_count(rule.states)
        self._allocate(buffers=self._planes + 1)
        quickly = compiler.favours_quick_compile(rule, self.box.volume)
        self._recipe = Recipe(compiler.template(rule), target, layout.lanes, quickly)
        kernel, self._fill_ghosts = kernel_for(self._recipe)
        self._whole = Lattice(self.box.start, self.box.shape)
        self._is_small = self.box.volume <= memory.ALWAYS_GRANTED
        self._reader = Transfer(layout, self._buffers, target, inward=False)
        self._writer = Transfer(layout, self._buffers, target, inward=True)

        wraps = grid.plain and grid.boundary == "wrap"
        self._mould = Mould(layout, wraps, self._stride)
        self._masks, self._halo_pairs = _masks_for(layout, wraps), halo_copies.table(layout, grid)
        for buffer in (0, 1) if grid.boundary == "background" else ():
            self._buffers[buffer, : layout.line_bytes] = 255 * rule.background(
                anchor.generation + buffer
            )
        self._settings = setting_table(compiler.words(rule), layout)
        geometry = Geometry(
            planes=self._address,
            **self._mould.sizes,
            masks=self._masks.ctypes.data,
            halo_pairs=self._halo_pairs.ctypes.data,
            halo_pair_count=len(self._halo_pairs),
            settings=self._settings.ctypes.data,
        )
        most_atomic = BYTES_WORTH_A_THREAD // (self._buffers.size * 4)
        self._use(kernel, geometry, grid.shape[0], most_atomic)

    def _allocate(self, buffers: int) -> None:
        size = self._layout.plane_bytes
        # Planes a whole number of pages apart would compete for the same places in the cache.
        self._stride = size + -size % PAGE + (PAGE // buffers & -memory.CACHE_LINE)
        memory.require(buffers * self._stride, str(self.grid))
        block = memory.aligned_zeros(buffers * self._stride)
        self._buffers = block.reshape(buffers, -1)[:, :size]
        self._address = block.ctypes.data

    def load(self, cells: Cells) -> None:
        source = cells.source if isinstance(cells, Moved) else cells
        if isinstance(source, Dense) and cells.box.volume and self.box.contains(cells.box):
            self.write(cells.box, source.states)  # its pieces would each be copied first
        else:
            super().load(cells)

    def read(self, box: Box) -> States:
        # Scripts read a small world after every step, where the checks would take the longest.
        if box is self.box and self._is_small:
            return self.sample(self._whole)
        if (lattice := self._lattice_of(box)) is None:
            return super().read(box)
        require_array(box)
        return self.sample(lattice)

    def read_into(self, box: Box, states: States) -> None:
        if (lattice := self._lattice_of(box)) is None:
            super().read_into(box, states)
        else:
            self._reader.move(lattice, states, self._current)

    def _lattice_of(self, box: Box) -> Lattice | None:
        """None unless the box has cells, and all are on the grid."""
        if box is self.box:
            return self._whole
        axes = zip(box.start, box.shape, self.box.shape, strict=True)
        inside = all(0 <= low < low + extent <= side for low, extent, side in axes)
        return Lattice(box.start, box.shape) if inside else None

    def read_inside(self, box: Box) -> States:
        return self.sample(Lattice(box.start, box.shape))

    def sample(self, lattice: Lattice) -> States:
        states = np.empty(lattice.shape, np.uint8)
        self._reader.move(lattice, states, self._current)
        return states

    def write(self, box: Box, states: States) -> None:
        lattice = Lattice(box.start, box.shape)
        self._writer.move(lattice, np.ascontiguousarray(states), self._current)
        self._fill_ghosts(self._geometry, self._current, box.start[0], box.stop[0], 0)

    def state_counts(self, states: int) -> list[int]:
        if self._planes == 1:
            return [self.population()]
        return self._tally.counts(self._current, states)

    @functools.cached_property
    def _tally(self) -> Tally:
        return Tally(self._layout, self._buffers, self._target)

    @property
    def line_form(self) -> object:
        """Engines with equal forms can take one another's `lines`."""
        return self._layout.lanes

    def lines(self, first: int, count: int) -> States:
        """Some whole rows, or slabs in 3D, as they are stored. Zeros are dead cells."""
        start, stop = (self._layout.line_bytes * (1 + first + n) for n in (0, count))
        return np.ascontiguousarray(self._buffers[self._in_use, start:stop])

    def set_lines(self, first: int, lines: States) -> None:
        start = self._layout.line_bytes * (1 + first)
        self._buffers[self._in_use, start : start + lines.shape[1]] = lines

    @property
    def _in_use(self) -> list[int]:
        return [self._current, *range(2, self._planes + 1)]

    def prepare(self, outlook: Outlook) -> int:
        generations = self.generation - self.anchor.generation + outlook.generations
        if self._recipe.mould is None and generations * self._buffers.size > BYTES_WORTH_A_MOULD:
            self._recompile(mould=self._mould)
        return outlook.burst

    def _recompile(self, **changes: Any) -> None:
        recipe = replace(self._recipe, **changes)
        self._install(kernel_for(recipe)[0])
        self._recipe = recipe

    def _plan(self, generations: int) -> Plan:
        most_depth = MOST_DEPTH if self.grid.plain else 1
        return plan(self._layout, self._planes + 1, generations, self._threads, most_depth)

    def bounds(self) -> Box | None:
        layout, lines = self._layout, self.grid.shape[0]
        planes = [self._buffers[buffer] for buffer in self._in_use]
        rows = [plane.view(np.uint64).reshape(lines + 2, -1)[1:-1] for plane in planes]
        real = layout.real_cells
        occupied, section = np.zeros(lines, bool), np.zeros_like(real)
        at_once = max(1, 2**18 // layout.line_bytes)
        for first in range(0, lines, at_once):
            for plane in (plane for plane in rows if plane[first : first + at_once].max()):
                cells = plane[first : first + at_once] & real
                occupied[first : first + at_once] |= np.bitwise_or.reduce(cells, axis=1) != 0
                section |= np.bitwise_or.reduce(cells, axis=0)
        if not occupied.any():
            return None
        used = int(occupied.argmax()), lines - int(occupied[::-1].argmax())
        return Box.between(*zip(used, *layout.spans(section), strict=True))
