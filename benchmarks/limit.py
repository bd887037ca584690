"""The most gates that this processor can do in a second, and a kernel's share of that."""

import functools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from llvmlite import ir

import cellwright as cw
from benchmarks.measuring import best_seconds
from cellwright import compiler
from cellwright.compiler.circuits.network import PARITY, XOR
from cellwright.compiler.emitters.llvm import emitter
from cellwright.compiler.native.code import LONG, Code
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import host_target
from cellwright.engines.base import Limits

CHAINS = 12  # independent, so that no gate waits for another
TURNS = 10**8


@functools.cache
def gate_rate() -> float:
    """Whole-vector gates a second on all cores, from a loop that does nothing else."""
    target, cores = host_target(), Limits().threads
    code = Code(module := ir.Module(), "gates", 1)
    [address], vector = code.parameters, ir.VectorType(LONG, target.vector_bits // 64)
    gate, table = emitter(code, vector, target.fan_in), PARITY if target.fan_in == 3 else XOR
    values = [(address + 64 * n).load(vector) for n in range(CHAINS + target.fan_in - 1)]
    chains = [code.variable(value) for value in values[:CHAINS]]
    with code.loop(0, TURNS):
        for chain in chains:
            chain.set(gate(table, [*values[CHAINS:], chain.get()]))
    for number, chain in enumerate(chains):
        (address + 64 * number).store(chain.get())
    code.finish()
    loop, room = Program(module, target).function("gates"), np.zeros((cores, 4096), np.uint8)
    with ThreadPoolExecutor(cores) as pool:
        taken = best_seconds(lambda: list(pool.map(loop, [row.ctypes.data for row in room])))
    return cores * CHAINS * TURNS / taken


def share(rule: str, rate: float) -> str:
    """How near a rate of cell updates comes to what the rule's circuit allows."""
    transition, target = cw.Rule(rule)._transition, host_target()
    if not compiler.has_circuit(transition):
        return ""
    gates = compiler.compile_rule(transition, target.fan_in).gates
    return (
        f"  {rate * gates / (gate_rate() * target.vector_bits):.0%} of the limit for {gates} gates"
    )
