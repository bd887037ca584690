"""The LLVM emitter: one gate of a circuit as instructions."""

import operator
from collections.abc import Callable, Sequence

from llvmlite import ir

from cellwright.compiler.circuits.formulas import instantiate
from cellwright.compiler.circuits.network import (
    AND,
    AND_NOT,
    CHOOSE,
    MAJORITY,
    NOT,
    OR,
    PARITY,
    XOR,
)
from cellwright.compiler.circuits.synthesis import in_two_input_gates
from cellwright.compiler.native.code import WORD, Code, Value

INSTRUCTIONS: dict[tuple[int, int], Callable[..., Value]] = {
    (1, NOT): operator.invert,
    (2, AND): operator.and_,
    (2, OR): operator.or_,
    (2, XOR): operator.xor,
    (2, AND_NOT): lambda left, right: left & ~right,
}
CARRY_FROM_SUM = 0b11010100  # the last two operands if they agree, else the first's complement


def emitter(
    code: Code, kind: ir.Type, fan_in: int, splits_adders: bool = False
) -> Callable[[int, Sequence[Value]], Value]:
    """For `Network.apply`. With a fan-in of 3, `kind` is an AVX-512 vector of 64-bit lanes.

    `splits_adders` is as in `Target`.
    """
    sums: dict[tuple[Value, ...], Value] = {}
    half_sums: dict[tuple[Value, ...], Value] = {}

    def emit(table: int, operands: Sequence[Value]) -> Value:
        if not operands:
            return code.value(-table, kind)
        if instruction := INSTRUCTIONS.get((len(operands), table)):
            return instruction(*operands)
        if fan_in == 2:
            return instantiate(in_two_input_gates(table, len(operands)), emit, operands)
        if len(operands) == 2:
            table, operands = table * 0x11, [*operands, operands[0]]
        added = tuple(operands)
        if table == PARITY and splits_adders:
            half_sums[added] = (added[0] ^ added[1]).opaque()
            total: Value = half_sums[added] ^ added[2]
            return total
        if table == MAJORITY and added in half_sums:
            table, operands = CHOOSE, [half_sums[added], added[0], added[2]]
        # The instruction overwrites an operand. If an adder's carry does not need the one that
        # its sum overwrote, no register has to be copied.
        if table == MAJORITY and added in sums:
            table, operands = CARRY_FROM_SUM, [sums[added], *operands[1:]]
        name = f"x86.avx512.pternlog.q.{64 * kind.count}"
        result = code.intrinsic(name, kind, *reversed(operands), code.value(table, WORD))
        if table == PARITY:
            sums[added] = result
        return result

    return emit
