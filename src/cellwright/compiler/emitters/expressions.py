"""Gates as bitwise expressions, which WGSL and C spell alike."""

import functools
from collections.abc import Sequence

from cellwright.compiler.circuits.formulas import instantiate
from cellwright.compiler.circuits.network import AND, AND_NOT, NOT, OR, XOR, Network
from cellwright.compiler.circuits.synthesis import in_two_input_gates

# Browsers insist on brackets between different bitwise operators.
EXPRESSIONS = {
    (0, 0): "{zero}",
    (0, 1): "(~{zero})",
    (1, NOT): "(~{})",
    (2, AND): "({} & {})",
    (2, OR): "({} | {})",
    (2, XOR): "({} ^ {})",
    (2, AND_NOT): "({} & ~{})",
}


def _expression(table: int, operands: Sequence[str], zero: str) -> str:
    if template := EXPRESSIONS.get((len(operands), table)):
        return template.format(*operands, zero=zero)
    formula = in_two_input_gates(table, len(operands))
    return instantiate(formula, functools.partial(_expression, zero=zero), operands)


def elements(arrays: dict[str, int]) -> list[str]:
    """Every element of the named arrays, given their lengths."""
    return [f"{array}[{n}]" for array, length in arrays.items() for n in range(length)]


def statements(
    network: Network, inputs: Sequence[str], *, declaration: str, zero: str
) -> tuple[str, list[str]]:
    """A line that declares each gate, and the names of the outputs."""
    lines: list[str] = []

    def emit(table: int, operands: Sequence[str]) -> str:
        wire = f"gate{len(lines)}"
        lines.append(f"    {declaration} {wire} = {_expression(table, operands, zero)};\n")
        return wire

    outputs = network.apply(emit, inputs)
    return "".join(lines), outputs
