"""The WebAssembly emitter: a network as instructions on vectors of 128 cells."""

import functools
import operator
from collections.abc import Callable, Sequence

from cellwright.compiler.circuits.formulas import instantiate
from cellwright.compiler.circuits.network import AND, AND_NOT, NOT, OR, XOR, Network
from cellwright.compiler.circuits.synthesis import in_two_input_gates
from cellwright.compiler.emitters.wasm_binary import Code, Value

GATES: dict[tuple[int, int], Callable[..., Value]] = {
    (1, NOT): operator.invert,
    (2, AND): operator.and_,
    (2, OR): operator.or_,
    (2, XOR): operator.xor,
    (2, AND_NOT): lambda kept, cleared: kept.code.result("i32x4", "v128.andnot", kept, cleared),
}


def _gate(code: Code, table: int, operands: Sequence[Value]) -> Value:
    if not operands:
        return code.value(-table, "i32x4")
    if instruction := GATES.get((len(operands), table)):
        return instruction(*operands)
    formula = in_two_input_gates(table, len(operands))
    return instantiate(formula, functools.partial(_gate, code), operands)


def emit(network: Network, inputs: Sequence[Value]) -> list[Value]:
    return network.apply(functools.partial(_gate, inputs[0].code), inputs)
