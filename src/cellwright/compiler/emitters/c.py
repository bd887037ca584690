"""The C emitter: a network as a function that is always inlined."""

from cellwright.compiler.circuits.network import Network
from cellwright.compiler.emitters.expressions import elements, statements


def function(name: str, network: Network, parameters: dict[str, int]) -> str:
    """`parameters` names the arrays of `Bits` that hold the inputs, with their lengths.

    A last parameter takes the outputs. The caller defines `Bits`, as an unsigned type.
    """
    gates, outputs = statements(
        network, elements(parameters), declaration="const Bits", zero="(Bits)0"
    )
    declared = "".join(f"const Bits {array}[{length}], " for array, length in parameters.items())
    stores = "".join(f"    result[{n}] = {wire};\n" for n, wire in enumerate(outputs))
    return (
        "static inline __attribute__((always_inline))\n"
        f"void {name}({declared}Bits result[{len(outputs)}]) {{\n{gates}{stores}}}\n"
    )
