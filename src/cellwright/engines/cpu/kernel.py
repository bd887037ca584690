"""Assemble and cache the functions that run one rule on one kind of vector."""

import functools
import operator
from collections.abc import Callable
from dataclasses import dataclass

from llvmlite import ir

from cellwright.compiler import compile_rule
from cellwright.compiler.circuits.decay import plane_count
from cellwright.compiler.native.code import LONG, Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu import halo_copies
from cellwright.engines.cpu.compiled import Kernel
from cellwright.engines.cpu.geometry import Geometry, Mould, read_geometry, read_masks
from cellwright.engines.cpu.ghosts import Ghosts
from cellwright.engines.cpu.layout import Lanes
from cellwright.engines.cpu.schedule import emit_run
from cellwright.engines.cpu.step import StepEmitter
from cellwright.rules.transition import Transition


@dataclass(frozen=True)
class Recipe:
    """All that a kernel's code depends on."""

    rule: Transition
    target: Target
    lanes: Lanes
    quickly: bool = False
    mould: Mould | None = None  # without one, it serves every size

    @property
    def vector(self) -> ir.VectorType:
        return ir.VectorType(LONG, self.lanes.bytes // 8)

    @property
    def fan_in(self) -> int:
        # The narrowest vectors are ordinary registers, which have no three-input gates.
        return self.target.fan_in if self.lanes.bytes > 8 else 2

    @property
    def abreast(self) -> tuple[int, ...]:
        """As for `StepEmitter`. It takes AVX-512's 32 registers, and a mould to spare pointers."""
        if self.mould is None or self.fan_in == 2:
            return (1,)
        if self.rule.ndim == 3:
            return 2, 1
        slots = self.mould.layout.x.slots
        return next(((it,) for it in (4, 3, 2) if slots % it == 0), (2, 1) if slots > 1 else (1,))


@functools.lru_cache(maxsize=128)
def kernel_for(recipe: Recipe) -> tuple[Kernel, Callable[..., int]]:
    """The kernel, and its `fill_ghosts`, which takes the arguments of its `count`."""
    program = Program(kernel_module(recipe), recipe.target)
    return Kernel.of(program), program.function("fill_ghosts")


def kernel_module(recipe: Recipe) -> ir.Module:
    module = ir.Module()
    fill, geometry, plane, first, stop = _over_lines(module, recipe, "fill_ghosts")
    Ghosts(fill, recipe.lanes, recipe.rule.ndim, geometry, recipe.mould).emit(plane, first, stop)
    fill.finish()

    step, geometry, source, first, stop = _over_lines(module, recipe, "step", 6)
    address, buffer, *lines, _ = step.parameters
    target = geometry.planes + geometry.plane_stride * (buffer ^ 1)
    circuit = compile_rule(recipe.rule, recipe.fan_in, recipe.quickly)
    tuning = recipe.abreast, recipe.target.splits_adders
    StepEmitter(
        step, circuit, recipe.vector, recipe.fan_in, geometry, source, target, *tuning
    ).emit(first, stop)
    step.finish(step.call(fill, address, buffer ^ 1, *lines))

    copy_halo, geometry, plane, *_ = _over_lines(module, recipe, "copy_halo")
    halo_copies.emit(geometry, plane)
    copy_halo.finish()

    emit_run(module, step, _count(module, recipe), copy_halo)
    return module


def _over_lines(
    module: ir.Module, recipe: Recipe, name: str, parameters: int = 5
) -> tuple[Code, Geometry[Value], Value, Value, Value]:
    """A new function, with its geometry, its buffer's address and its lines' offsets."""
    code = Code(module, name, parameters)
    address, buffer, *lines = code.parameters[:4]
    geometry = read_geometry(address, recipe.mould)
    first, stop = ((line + 1) * geometry.line_bytes for line in lines)
    return code, geometry, geometry.planes + geometry.plane_stride * buffer, first, stop


def _count(module: ir.Module, recipe: Recipe) -> Code:
    code, geometry, alive, first, stop = _over_lines(module, recipe, "count")
    vector, size = recipe.vector, recipe.lanes.bytes
    x_masks, y_masks = read_masks(geometry, vector)
    counter = range(2, 1 + plane_count(recipe.rule.states))
    planes = [alive, *(geometry.planes + geometry.plane_stride * plane for plane in counter)]
    total = code.variable(0, vector)

    def add(offset: Value, mask: Value) -> None:
        cells = functools.reduce(operator.or_, [(it + offset).load(vector) for it in planes])
        total.set(total.get() + code.intrinsic("ctpop.*", vector, cells & mask))

    def add_axis(start: Value, slots: Value, used: Value, long: Value) -> None:
        end = start + slots * size
        with code.loop(start + size, end, size) as offset:
            add(offset, used)
        add(end, long)

    with code.loop(first, stop, geometry.line_bytes) as line:
        if recipe.rule.ndim == 2:
            add_axis(line, geometry.x_slots, x_masks.used, x_masks.long)
        else:
            with code.loop(1, geometry.x_slots + 1) as slot:
                mask = (slot < geometry.x_slots).choose(x_masks.used, x_masks.long)
                column = line + slot * geometry.x_stride
                add_axis(column, geometry.y_slots, mask, mask & y_masks.long)
    code.finish(code.intrinsic("vector.reduce.add.*", LONG, total.get()))
    return code
