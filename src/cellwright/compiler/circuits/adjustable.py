"""One circuit for every rule on a neighbourhood, which takes the counts and the states as data.

It is about three times the size of a rule's own circuit, and saves compiling that: a search tries
thousands of rules, and a web page has no compiler.
"""

from dataclasses import dataclass

from cellwright.compiler.circuits import counting
from cellwright.compiler.circuits.circuit import Circuit, Setting
from cellwright.compiler.circuits.decay import plane_count
from cellwright.compiler.circuits.network import (
    AND,
    AND_NOT,
    CHOOSE,
    OR,
    XOR,
    Builder,
    Network,
    Wire,
)
from cellwright.rules.families.totalistic import Totalistic

BIRTH, SURVIVAL, LAST_AGE = range(3)


@dataclass(frozen=True)
class Adjustable(Totalistic):
    """The same rule, to be run by the adjustable circuit."""

    @classmethod
    def of(cls, rule: Totalistic) -> "Adjustable":
        return cls(rule.neighborhood, rule.birth, rule.survival, rule.states)

    @property
    def words(self) -> tuple[int, int, int]:
        """What the circuit's settings are bits of. Bit n of the first two is for n neighbours."""
        birth, survival = (sum(1 << n for n in counts) for counts in (self.birth, self.survival))
        return birth, survival, self.states - 2

    @property
    def template(self) -> "Adjustable":
        """One rule to stand for all that share a circuit. That also runs rules of fewer planes."""
        return Adjustable(self.neighborhood, frozenset(), frozenset(), most_states(self.states))


def most_states(states: int) -> int:
    """That fit in as many planes as these."""
    return min(256, 1 + (1 << plane_count(states) - 1))


def circuit(rule: Adjustable, fan_in: int, quickly: bool) -> Circuit:
    counts = range(len(rule.neighborhood.offsets) + 1)
    deciding = tuple(Setting(word, count) for word in (BIRTH, SURVIVAL) for count in counts)
    decaying = tuple(Setting(LAST_AGE, bit) for bit in range(plane_count(rule.states) - 1))
    networks, sums, whole = counting.summing_stages(rule, fan_in)
    builder = Builder(3 * sums.outputs + len(deciding))
    births, survivals = (
        builder.inputs[-len(deciding) : -len(counts)],
        builder.inputs[-len(counts) :],
    )
    [(_, alive)] = sums.parts(frozenset({(0,) * rule.ndim}))
    *_, total = counting.shorter_forms(builder, sums.parts(whole), len(whole), fan_in)

    # The total includes the cell, so a live one has a neighbour fewer than it says.
    middle = zip(births[1:], survivals, strict=False)
    fates = [births[0], *(builder.gate(CHOOSE, alive, *pair) for pair in middle), survivals[-1]]
    for _, bit in total:
        fates = [_chosen(builder, bit, fates[at : at + 2]) for at in range(0, len(fates), 2)]
    stages = (*networks, builder.finish(fates, fan_in))
    decay = decay_network(len(decaying), fan_in)
    return Circuit(stages, decay, counting.is_mirrored(rule), deciding, decaying)


def _chosen(builder: Builder, bit: Wire, options: list[Wire]) -> Wire:
    return builder.gate(CHOOSE, bit, *options) if len(options) == 2 else options[0]


def decay_network(bits: int, fan_in: int) -> Network:
    """Its last inputs are the bits of the counter's last value."""
    builder = Builder(2 + 2 * bits)
    fate, alive, *rest = builder.inputs
    if not bits:
        return builder.finish([fate], fan_in)
    gate, counter, last = builder.gate, rest[:bits], rest[bits:]
    dying = builder.fold(OR, counter)
    # The counter never passes `last`, so it has got there when it lacks none of its bits.
    going_on = builder.fold(OR, [gate(AND_NOT, *pair) for pair in zip(last, counter, strict=True)])
    counted, carry = [], gate(OR, dying, gate(AND_NOT, alive, fate))
    for wire in counter:
        counted.append(gate(AND, gate(XOR, wire, carry), going_on))
        carry = gate(AND, wire, carry)
    return builder.finish([gate(AND_NOT, fate, dying), *counted], fan_in)
