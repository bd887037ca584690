"""Two padded arrays of states, and the calls into their kernel."""

import functools
import math

import numpy as np

from cellwright import compiler
from cellwright.base import memory
from cellwright.base.anchor import Anchor
from cellwright.base.box import Box, Lattice
from cellwright.base.grid import Grid
from cellwright.cells.base import States, occupied_box
from cellwright.compiler.emitters.formula_llvm import SHUFFLES
from cellwright.compiler.families import method_of
from cellwright.compiler.native import targets
from cellwright.compiler.native.program import Program
from cellwright.engines.base import Limits
from cellwright.engines.cpu.bytes import KERNELS
from cellwright.engines.cpu.bytes.formulas import ROWS_TOGETHER
from cellwright.engines.cpu.bytes.halo_runs import HaloRuns
from cellwright.engines.cpu.bytes.rows import SPARE_BYTES, Geometry, module_with
from cellwright.engines.cpu.compiled import CompiledEngine, Kernel
from cellwright.engines.cpu.plan import Plan, plan_for_bytes
from cellwright.rules.decisions.tables import for_crowds
from cellwright.rules.transition import Transition

# A thread must have this many cells to be worth it.
CELLS_WORTH_A_THREAD = 2**15


@functools.lru_cache(maxsize=32)
def _kernel(rule: Transition, target: targets.Target) -> Kernel:
    emit_step = functools.partial(KERNELS[method_of(rule)].emit_step, rule, target)
    return Kernel.of(Program(module_with(emit_step, max(1, rule.reaches[0])), target))


class ByteEngine(CompiledEngine):
    def __init__(self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor) -> None:
        super().__init__(rule, grid, limits, anchor)
        (*sides, width), reach, target = grid.shape, rule.reach, targets.host_target()
        # A band reads 2 × reach rows before its first result, so it should be at least that tall.
        worthwhile = self.box.volume // CELLS_WORTH_A_THREAD, sides[0] // (2 * reach)
        self._bands = max(1, min(limits.threads, *worthwhile))
        form = for_crowds(rule) if target.name in SHUFFLES else rule.compiled_as
        method = KERNELS[method_of(form)]
        scratch_bytes, margin = method.scratch_bytes(form, width), reach + 1
        pitch = width + 2 * margin + SPARE_BYTES & -memory.CACHE_LINE
        shape = 2, *(side + 2 * it for side, it in zip(sides, rule.reaches, strict=False)), pitch
        memory.require(math.prod(shape) + self._bands * scratch_bytes, str(grid))
        padded = memory.aligned_zeros(math.prod(shape), at=margin).reshape(shape)
        inside = Box((*rule.reaches[:-1], margin), grid.shape).within(Box.at_origin(shape[1:]))
        self._cells = padded[:, *inside]
        lines = max(1, sides[0] // reach)
        halo = HaloRuns.of(grid, rule.reaches, padded.strides[1:], lines)
        self._line_bytes, self._warms_up = 2 * reach * padded.strides[1], scratch_bytes > 0
        self._is_twisted = not (grid.plain or grid.walled)
        for buffer in (0, 1):
            if grid.boundary == "background" and rule.background(anchor.generation + buffer):
                padded[buffer], self._cells[buffer] = 1, 0

        table = method.table(form)
        scratch = memory.aligned_zeros(self._bands * scratch_bytes)
        self._tables = halo, table, scratch
        z, y, x = (it % 2**32 for it in (0, *anchor.origin)[-3:])
        geometry = Geometry(
            cells=self._cells.ctypes.data,
            buffer_stride=padded.strides[0],
            pitch=padded.strides[1],
            width=width,
            rows=sides[0],
            lines=lines,
            runs=halo.runs.ctypes.data,
            run_starts=halo.starts.ctypes.data,
            is_twisted=int(self._is_twisted),
            table=table.ctypes.data,
            scratch=scratch.ctypes.data,
            scratch_stride=scratch_bytes,
            height=math.prod(sides[1:]),
            row_pitch=pitch,
            seed=anchor.seed or 0,
            z=z,
            y=y,
            x=x,
            first_generation=anchor.generation % 2**64,
        )
        self._use(
            _kernel(compiler.template(form), target),
            geometry,
            lines,
            most_atomic=CELLS_WORTH_A_THREAD // self.box.volume,
        )

    def _plan(self, generations: int) -> Plan:
        together = ROWS_TOGETHER if self.box.ndim == 2 else 1
        plan = plan_for_bytes(
            self._lines, self._line_bytes, generations, self._bands, self._warms_up, together
        )
        return plan._replace(depth=1) if self._is_twisted else plan

    def read_inside(self, box: Box) -> States:
        return self.sample(Lattice(box.start, box.shape))

    def sample(self, lattice: Lattice) -> States:
        return np.array(self._cells[self._current][lattice.within_array(self.box)])

    def write(self, box: Box, states: States) -> None:
        self._cells[self._current][box.within(self.box)] = states

    def bounds(self) -> Box | None:
        return occupied_box(self._cells[self._current])
