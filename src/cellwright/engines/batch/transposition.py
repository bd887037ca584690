"""Turn 64 vectors that hold a word of each world into 64 that hold a bit of each, and back.

Each 64-bit element of the vectors is a 64×64 matrix of bits. Swapping its off-diagonal quarters,
then those of each quarter and so on, transposes it in six rounds. In vectors of E elements, bit b
of element e is then world `b * E + e`.
"""

from collections.abc import Callable

from llvmlite import ir

from cellwright.compiler.circuits.network import CHOOSE
from cellwright.compiler.emitters.llvm import emitter
from cellwright.compiler.native.code import Code, Value

Addresses = Callable[[Value], Value]  # of the vector with each number


def transpose(
    code: Code, vector: ir.VectorType, fan_in: int, source: Addresses, target: Addresses
) -> None:
    """Eight vectors at a time go through three rounds in registers."""
    size = 8 * vector.count
    halfway = code.scratch(64 * size)
    with code.loop(0, 8) as first:
        numbers = [first + 8 * row for row in range(8)]
        rows = _swapped([source(number).load(vector) for number in numbers], 8, fan_in)
        for number, row in zip(numbers, rows, strict=True):
            (halfway + number * size).store(row)
    with code.loop(0, 64, 8) as first:
        numbers = [first + row for row in range(8)]
        rows = _swapped([(halfway + number * size).load(vector) for number in numbers], 1, fan_in)
        for number, row in zip(numbers, rows, strict=True):
            target(number).store(row)


def _swapped(rows: list[Value], spacing: int, fan_in: int) -> list[Value]:
    code, vector = rows[0].code, rows[0].type
    gate = emitter(code, vector, fan_in)
    for apart in (4, 2, 1):
        shift = apart * spacing
        low_halves = code.value(sum(1 << bit for bit in range(64) if not bit & shift), vector)
        for first in (row for row in range(8) if not row & apart):
            upper, lower = rows[first], rows[first + apart]
            rows[first] = gate(CHOOSE, [low_halves, lower << shift, upper])
            rows[first + apart] = gate(CHOOSE, [low_halves, lower, upper >> shift])
    return rows
