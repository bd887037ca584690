"""The WGSL emitter: a network as a shader function."""

from collections.abc import Sequence

from cellwright.compiler.circuits.circuit import Setting
from cellwright.compiler.circuits.network import Network
from cellwright.compiler.emitters.expressions import elements, statements


def function(
    name: str, network: Network, parameters: dict[str, int], settings: Sequence[Setting] = ()
) -> str:
    """`parameters` names the arrays of `Bits` that hold the inputs, with their lengths.

    The settings follow them. They are bits of the uniform `rule_words`.
    """
    inputs = elements(parameters)
    inputs += [f"Bits(0u - ((rule_words[{word}] >> {bit}u) & 1u))" for word, bit in settings]
    gates, outputs = statements(network, inputs, declaration="let", zero="Bits(0u)")
    declared = ", ".join(f"{array}: array<Bits, {length}>" for array, length in parameters.items())
    result = f"array<Bits, {len(outputs)}>"
    body = f"{gates}    return {result}({', '.join(outputs)});\n"
    return f"fn {name}({declared}) -> {result} {{\n{body}}}\n"
