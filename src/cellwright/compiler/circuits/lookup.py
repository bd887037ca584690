"""Compile a rule that is a table of 3×3 arrangements, as a decision tree.

Each node chooses on whichever signal best separates the fates: a cell, a bit of a row's count or
of the whole count, or an earlier node. Most rules depend mainly on the count, so that comes first
and leaves few arrangements to tell apart. `rewiring` then takes about a fifth off.
"""

import math
from collections.abc import Sequence

from cellwright.compiler.circuits.circuit import Circuit
from cellwright.compiler.circuits.counting import adder
from cellwright.compiler.circuits.decay import decay_network
from cellwright.compiler.circuits.formulas import instantiate
from cellwright.compiler.circuits.network import (
    CHOOSE,
    COLUMNS,
    MAJORITY,
    NOT,
    PARITY,
    XOR,
    Builder,
    Network,
    Wire,
    columns,
    evaluate,
)
from cellwright.compiler.circuits.rewiring import rewired
from cellwright.compiler.circuits.synthesis import in_two_input_gates
from cellwright.rules.families.lookup import ARRANGEMENTS, Lookup

# A function of the nine cells is a set of arrangements. These are the cells, from NW to SE.
CELLS = columns(9)[::-1]
EVERY = (1 << ARRANGEMENTS) - 1
# What a row hands on: its three cells, and then the two bits of their count.
ROW_SIGNALS = 5
XOR_WITH_CARRY = 0b01111000  # the third operand, flipped where both others are set

Literal = tuple[Wire, bool]  # a signal, and whether its complement is meant


def circuit(rule: Lookup, fan_in: int, quickly: bool) -> Circuit:
    decay = decay_network(rule.states, fan_in, can_survive=bool(rule.fates & CELLS[4]))
    return Circuit(_stages(rule, fan_in, quickly), decay, mirrored=False)


def _stages(rule: Lookup, fan_in: int, quickly: bool) -> tuple[Network, ...]:
    row = Builder(3)
    handed = [*row.inputs, *adder(row, row.inputs, fan_in)]
    whole_row = row.finish(handed, fan_in)
    inputs = [it for y in (0, 3, 6) for it in whole_row.apply(evaluate, CELLS[y : y + 3])]
    network = DecisionTree(inputs, fan_in).network(rule.fates)
    if not quickly:
        network = rewired(network, inputs, ARRANGEMENTS, fan_in)

    # A row need not work out, or keep, what no gate uses.
    used = {*network.outputs, *(wire for gate in network.gates for wire in gate.operands)}
    kept = sorted({wire % ROW_SIGNALS for wire in used if wire < len(inputs)}) or [0]
    last = Builder(3 * len(kept))
    wires = [
        y * len(kept) + kept.index(signal) if signal in kept else last.constant(False)
        for y in range(3)
        for signal in range(ROW_SIGNALS)
    ]
    return (
        row.finish([handed[signal] for signal in kept], fan_in),
        last.finish(network.apply(last.emit, wires), fan_in),
    )


class DecisionTree:
    """Every signal is clear where all cells are dead, so two-input gates need no NOT."""

    def __init__(self, inputs: Sequence[int], fan_in: int) -> None:
        self._builder, self._fan_in = Builder(len(inputs)), fan_in
        self._signals = dict(enumerate(inputs))
        ones, twos = (self._builder.inputs[first::ROW_SIGNALS] for first in (3, 4))
        self._gate(PARITY, ones)
        carried = self._gate(MAJORITY, ones), self._gate(PARITY, twos)
        self._gate(XOR, carried)
        self._gate(XOR_WITH_CARRY, [*carried, self._gate(MAJORITY, twos)])

    def network(self, fates: int) -> Network:
        wire, flipped = self._node(fates, EVERY & ~fates)
        fate = self._builder.gate(NOT, wire) if flipped else wire
        return self._builder.finish([fate], self._fan_in)

    def _gate(self, table: int, operands: Sequence[Wire]) -> Wire:
        if self._fan_in == 3 or not table:
            wire = self._builder.emit(table, operands)
        else:
            formula = in_two_input_gates(table, len(operands))
            wire = instantiate(formula, self._builder.emit, operands)
        self._signals[wire] = evaluate(table, [self._signals[it] for it in operands]) & EVERY
        return wire

    def _node(self, on: int, off: int) -> Literal:
        """Something that is set in the arrangements `on`, and clear in those `off`."""
        if not (on and off):
            return self._gate(0, []), bool(on)
        cared = on | off
        useful = {wire: rows for wire, rows in self._signals.items() if 0 != rows & cared != cared}
        for wire, rows in useful.items():
            if rows & cared in (on, off):
                return wire, rows & cared == off

        def left_to_decide(wire: Wire) -> float:
            return sum(_entropy(on & side, off & side) for side in (useful[wire], ~useful[wire]))

        chosen = min(useful, key=left_to_decide)
        branches = [self._node(on & side, off & side) for side in (~useful[chosen], useful[chosen])]
        selector, *options = COLUMNS[3]
        options = [it ^ -flipped for it, (_, flipped) in zip(options, branches, strict=True)]
        table = evaluate(CHOOSE, [selector, *options])
        operands = [chosen, *(wire for wire, _ in branches)]
        return self._gate((table ^ -(table & 1)) & 255, operands), bool(table & 1)


def _entropy(on: int, off: int) -> float:
    counts = on.bit_count(), off.bit_count()
    # Rounded, so that the choice does not hang on a platform's last digit.
    return round(sum(count * math.log(sum(counts) / count) for count in counts if count), 6)
