"""The decay counter of Generations rules, and how states map to planes."""

from cellwright.compiler.circuits.network import AND, AND_NOT, OR, XOR, Builder, Network


def plane_count(states: int) -> int:
    return 1 + (states - 2).bit_length()


def decay_network(states: int, fan_in: int, can_survive: bool) -> Network:
    """From (fate, alive, counter...) to (alive, counter...)."""
    builder = Builder(1 + plane_count(states))
    fate, alive, *counter = builder.inputs
    if not counter:
        return builder.finish([fate], fan_in)
    gate, last = builder.gate, states - 2
    dying = builder.fold(OR, counter)
    # The counter never passes `last`, so the bits that are set there identify it.
    ending = builder.fold(AND, [wire for bit, wire in enumerate(counter) if last >> bit & 1])

    counted, carry = [], dying
    for bit, wire in enumerate(counter):
        if last == 1 << bit:  # only ever set for one generation
            counted.append(carry if bit else builder.constant(False))
        elif last + 1 >> bit & 1:  # counting on from `last` would leave this bit set
            counted.append(gate(AND_NOT, gate(XOR, wire, carry), ending))
        else:
            counted.append(gate(XOR, wire, carry))
        carry = gate(AND, wire, carry) if bit else wire
    starts = gate(AND_NOT, alive, fate) if can_survive else alive
    counted[0] = gate(OR, counted[0], starts)
    return builder.finish([gate(AND_NOT, fate, dying), *counted], fan_in)
