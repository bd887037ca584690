"""Turn a module of LLVM IR into functions that Python can call."""

import ctypes
import functools
import weakref
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from cellwright.base import forks
from cellwright.compiler.native.targets import Target

# These cannot cache a loop whose jump crosses 32 bytes, which costs a kernel up to a fifth.
JUMP_ERRATUM = ("skylake", "skylake-avx512", "cascadelake")

# The code of programs that are gone. The garbage collector would free an engine and its context in
# any order, and on any thread, so they wait here for the next compile.
_retired: list[tuple[llvm.ExecutionEngine, llvm.ContextRef]] = []


@functools.cache
def _initialize() -> None:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    if llvm.get_host_cpu_name() in JUMP_ERRATUM:
        llvm.set_option("cellwright", "-x86-branches-within-32B-boundaries")


def _optimized(
    module: ir.Module, target: Target, context: llvm.ContextRef
) -> tuple[llvm.ModuleRef, llvm.TargetMachine]:
    _initialize()
    machine = llvm.Target.from_triple(target.triple).create_target_machine(
        target.cpu, target.features, opt=2, jit=True
    )
    module.triple = target.triple
    parsed = llvm.parse_assembly(str(module), context)
    parsed.verify()
    # The usual pipeline takes several times as long, and its algebra undoes shared gates.
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_sccp_pass()
    passes.add_aggressive_dce_pass()
    passes.add_simplify_cfg_pass()
    passes.add_loop_rotate_pass()
    passes.run(parsed, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    return parsed, machine


def assembly(module: ir.Module, target: Target) -> str:
    """The module as assembly text, for any target."""
    with forks.delayed, llvm.create_context() as context:
        parsed, machine = _optimized(module, target, context)
        with parsed, machine:
            return str(machine.emit_assembly(parsed))


class Program:
    """Every function takes and returns 64-bit integers, addresses included. Calls free the GIL."""

    def __init__(self, module: ir.Module, target: Target) -> None:
        self._arity = {it.name: len(it.args) for it in module.functions if it.blocks}
        with forks.delayed:
            while _retired:
                for part in _retired.pop():
                    part.close()
            context = llvm.create_context()
            engine = llvm.create_mcjit_compiler(*_optimized(module, target, context))
            weakref.finalize(self, _retired.append, (engine, context))
            engine.finalize_object()
            self._addresses = {name: engine.get_function_address(name) for name in self._arity}

    def function(self, name: str) -> Callable[..., int]:
        signature = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * self._arity[name])
        function = signature(self._addresses[name])
        function.program = self  # type: ignore[attr-defined]  # the code lives as long as it does
        return function


def function_address(function: Any) -> int:
    """Of a ctypes function, for native code to call."""
    return ctypes.cast(function, ctypes.c_void_p).value or 0
