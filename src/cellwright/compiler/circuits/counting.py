"""Compile a totalistic rule: add up the neighbours axis by axis, and then decide.

A number is a list of bits with weights, and several bits may share a weight. Full adders shorten
the list. The last stage stops adding as soon as deciding from the bits at hand is cheaper.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from cellwright.base.box import Point
from cellwright.compiler.circuits.circuit import STAGE_AXES, Circuit
from cellwright.compiler.circuits.decay import decay_network
from cellwright.compiler.circuits.formulas import Goal, instantiate
from cellwright.compiler.circuits.network import (
    AND,
    MAJORITY,
    OR,
    PARITY,
    XOR,
    Builder,
    Network,
    Wire,
)
from cellwright.compiler.circuits.synthesis import quickly_synthesized, synthesize
from cellwright.rules.families.totalistic import Totalistic

Region = frozenset[Point]  # offsets along the axes of the stages so far
Number = list[tuple[int, Wire]]  # (weight, wire)

# With the cell's own state, these make 64 rows: a truth table in one machine word.
MOST_DECIDING_BITS = 5
# "Here" and "after" are added first, so that two rows can share that sum: see Circuit.mirrored.
ADDING_ORDER = (0, 1, -1)


@dataclass(frozen=True)
class Sums:
    """A stage's outputs: for each region, the count of its live cells."""

    outputs: int
    numbers: dict[Region, Number]

    def parts(self, region: Region) -> Number:
        """The bits that add up to a region one axis larger, as the next stage's inputs."""
        return [
            (weight, (offset + 1) * self.outputs + wire)
            for offset in ADDING_ORDER
            for weight, wire in self.numbers.get(_slice(region, offset), [])
        ]


def circuit(rule: Totalistic, fan_in: int, quickly: bool) -> Circuit:
    networks, sums, whole = summing_stages(rule, fan_in)
    stages = *networks, _deciding_stage(rule, sums, whole, fan_in)
    decay = decay_network(rule.states, fan_in, can_survive=bool(rule.survival))
    return Circuit(stages, decay, is_mirrored(rule))


def is_mirrored(rule: Totalistic) -> bool:
    offsets = set(rule.neighborhood.offsets)
    return offsets == {(*rest, -y, x) for *rest, y, x in offsets}


def summing_stages(rule: Totalistic, fan_in: int) -> tuple[list[Network], Sums, Region]:
    """Every stage but the last, what they hand to it, and the region that it has to add up."""
    centre = (0,) * rule.ndim
    offsets = {tuple(o[axis] for axis in STAGE_AXES[rule.ndim]) for o in rule.neighborhood.offsets}
    # Counting the cell too makes the rows of a box alike, and the decision takes it out again.
    whole = frozenset(offsets | {centre})
    levels = [{whole, frozenset({centre})}]
    for _ in range(rule.ndim - 1):
        slices = {_slice(region, offset) for region in levels[0] for offset in ADDING_ORDER}
        levels.insert(0, slices - {frozenset()})

    networks, sums = [], Sums(1, {frozenset({()}): [(1, 0)]})
    for regions in levels[:-1]:
        network, sums = _summing_stage(sums, sorted(regions, key=sorted), fan_in)
        networks.append(network)
    return networks, sums, whole


def _slice(region: Region, offset: int) -> Region:
    return frozenset(point[:-1] for point in region if point[-1] == offset)


def _summing_stage(sums: Sums, regions: list[Region], fan_in: int) -> tuple[Network, Sums]:
    builder = Builder(3 * sums.outputs)
    numbers = {}
    for region in regions:
        numbers[region] = sums.parts(region)
        # A half adder removes no bit, and a carry's full adder can wait for the next stage.
        for weight in sorted({weight for weight, _ in numbers[region]}):
            if _count(numbers[region], weight) >= 3:
                numbers[region] = _add(builder, numbers[region], weight, fan_in)
    outputs = sorted({wire for number in numbers.values() for _, wire in number})
    renumbered = {
        region: [(weight, outputs.index(wire)) for weight, wire in number]
        for region, number in numbers.items()
    }
    return builder.finish(outputs, fan_in), Sums(len(outputs), renumbered)


def _count(number: Number, weight: int) -> int:
    return sum(own == weight for own, _ in number)


def _add(builder: Builder, number: Number, weight: int, fan_in: int) -> Number:
    """Replace the first two or three bits of one weight with their sum and carry."""
    taken = [bit for bit in number if bit[0] == weight][:3]
    total, carry = adder(builder, [wire for _, wire in taken], fan_in)
    return [bit for bit in number if bit not in taken] + [(weight, total), (2 * weight, carry)]


def adder(builder: Builder, wires: list[Wire], fan_in: int) -> tuple[Wire, Wire]:
    """The sum and the carry of two or three bits."""
    gate = builder.gate
    if len(wires) == 3 and fan_in == 3:
        return gate(PARITY, *wires), gate(MAJORITY, *wires)
    total, carry = gate(XOR, *wires[:2]), gate(AND, *wires[:2])
    for third in wires[2:]:
        total, carry = gate(XOR, total, third), gate(OR, carry, gate(AND, total, third))
    return total, carry


def shorter_forms(builder: Builder, number: Number, most: int, fan_in: int) -> Iterator[Number]:
    """The number after each further adder, down to plain binary."""
    while True:
        number = sorted((bit for bit in number if bit[0] <= most), key=lambda bit: bit[0])
        yield number
        weights = sorted({weight for weight, _ in number})
        crowded = [
            weight for least in (3, 2) for weight in weights if _count(number, weight) >= least
        ]
        if not crowded:
            return
        number = _add(builder, number, crowded[0], fan_in)


def _deciding_stage(rule: Totalistic, sums: Sums, whole: Region, fan_in: int) -> Network:
    builder = Builder(3 * sums.outputs)
    [(_, alive)] = sums.parts(frozenset({(0,) * rule.ndim}))
    forms = shorter_forms(builder, sums.parts(whole), len(whole), fan_in)
    options = [
        (_goal(rule, [weight for weight, _ in number]), [*(wire for _, wire in number), alive])
        for number in forms
        if len(number) <= MOST_DECIDING_BITS
    ]

    def gates(fate: Wire) -> int:
        return builder.gates_behind([fate])

    # Plain binary has the fewest rows, so it is the easiest to decide from.
    goal, wires = options.pop()
    best = instantiate(synthesize(goal, fan_in), builder.emit, wires)
    for goal, wires in reversed(options):
        budget = gates(best) - builder.gates_behind(wires) - 1
        if (formula := quickly_synthesized(goal, fan_in, budget)) is not None:
            best = min(best, instantiate(formula, builder.emit, wires), key=gates)
    return builder.finish([best], fan_in)


def _goal(rule: Totalistic, weights: list[int]) -> Goal:
    """The fate, from the bits of a count that includes the cell, and the cell."""
    inputs, on, off = [0] * (len(weights) + 1), 0, 0
    for row, bits in enumerate(itertools.product((0, 1), repeat=len(inputs))):
        for index, bit in enumerate(bits):
            inputs[index] |= bit << row
        *digits, alive = bits
        neighbors = sum(weight * bit for weight, bit in zip(weights, digits, strict=True)) - alive
        if neighbors in (rule.survival if alive else rule.birth):
            on |= 1 << row
        elif 0 <= neighbors <= len(rule.neighborhood.offsets):
            off |= 1 << row
    return Goal(tuple(inputs), on, off)
