"""Boolean networks: gates of up to three inputs, each given by its truth table."""

import functools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

Wire = int  # a network's inputs come first, and then one wire for each gate
Signal = TypeVar("Signal")
# Bit n of a truth table is the output when operand i has the value of n's bit i.
NOT, AND, OR, XOR, AND_NOT = 0b01, 0b1000, 0b1110, 0b0110, 0b0010
PARITY, MAJORITY = 0b10010110, 0b11101000
CHOOSE = 0b11100100  # the third operand where the first is set, else the second
IDENTITY = 0b10


class Gate(NamedTuple):
    table: int
    operands: tuple[Wire, ...]  # none for a constant


@dataclass(frozen=True)
class Network:
    """Gates in an order in which each uses only the inputs and earlier gates."""

    inputs: int
    gates: tuple[Gate, ...]
    outputs: tuple[Wire, ...]

    def apply(
        self, emit: Callable[[int, Sequence[Signal]], Signal], inputs: Sequence[Signal]
    ) -> list[Signal]:
        """Run the gates through `emit`, which computes one gate or writes the code for it."""
        assert len(inputs) == self.inputs
        signals = list(inputs)
        for table, operands in self.gates:
            signals.append(emit(table, [signals[wire] for wire in operands]))
        return [signals[wire] for wire in self.outputs]


def cases(operands: Sequence[int]) -> list[int]:
    """For each row of a gate's truth table, the bits at which the operands have those values."""
    parts = [-1]
    for operand in operands:
        parts = [part & side for side in (~operand, operand) for part in parts]
    return parts


def table_for(parts: Sequence[int], on: int) -> int:
    """The truth table that is set in those of a gate's `cases` which have any of the bits `on`."""
    return sum(1 << row for row, part in enumerate(parts) if part & on)


def evaluate(table: int, operands: Sequence[int]) -> int:
    """One gate on Python integers, each bit a separate case. All ones is -1."""
    result = 0
    for row, part in enumerate(cases(operands)):
        if table >> row & 1:
            result |= part
    return result


@functools.cache
def columns(count: int) -> tuple[int, ...]:
    """The truth tables of `count` independent variables."""
    rows = range(1 << count)
    return tuple(sum(1 << row for row in rows if row >> index & 1) for index in range(count))


COLUMNS = [columns(count) for count in range(4)]


class Builder:
    """Collects gates. It folds constants, drops idle operands and shares equal gates."""

    def __init__(self, inputs: int) -> None:
        self.inputs = list(range(inputs))
        self._gates: dict[Wire, Gate] = {}
        self._known: dict[Gate, Wire] = {}

    def emit(self, table: int, operands: Sequence[Wire]) -> Wire:
        constants = [wire for wire in operands if self._is_constant(wire)]
        gate = self._absorbed(Gate(table, tuple(operands)), constants)
        assert gate is not None
        if gate.table == IDENTITY and len(gate.operands) == 1:
            return gate.operands[0]
        if gate not in self._known:
            self._known[gate] = len(self.inputs) + len(self._gates)
            self._gates[self._known[gate]] = gate
        return self._known[gate]

    def gate(self, table: int, *operands: Wire) -> Wire:
        return self.emit(table, operands)

    def constant(self, value: bool) -> Wire:
        return self.gate(int(value))

    def fold(self, table: int, operands: Sequence[Wire]) -> Wire:
        """A two-input gate applied along a list, which must not be empty."""
        return functools.reduce(lambda left, right: self.gate(table, left, right), operands)

    def gates_behind(self, outputs: Sequence[Wire]) -> int:
        return len(self._live(outputs))

    def finish(self, outputs: Sequence[Wire], fan_in: int) -> Network:
        """The gates that the outputs need, merged into three-input gates if those are allowed."""
        if fan_in == 3:
            # A gate with a single user disappears at once, so those go first.
            self._merge(outputs, shared=False)
            self._merge(outputs, shared=True)
            outputs = [self._original(wire) for wire in outputs]
        live = self._live(outputs)
        number = {wire: index for index, wire in enumerate([*self.inputs, *live])}
        gates = [self._gates[wire] for wire in live]
        return Network(
            len(self.inputs),
            tuple(Gate(table, tuple(number[wire] for wire in wires)) for table, wires in gates),
            tuple(number[wire] for wire in outputs),
        )

    def _is_constant(self, wire: Wire) -> bool:
        return wire in self._gates and not self._gates[wire].operands

    def _original(self, wire: Wire) -> Wire:
        """Merging can leave a gate that only copies a wire, and no target has such a gate."""
        while (gate := self._gates.get(wire)) and gate == (IDENTITY, gate.operands[:1]):
            [wire] = gate.operands
        return wire

    def _live(self, outputs: Sequence[Wire]) -> list[Wire]:
        needed = set(outputs)
        for wire in reversed(self._gates):
            if wire in needed:
                needed.update(self._gates[wire].operands)
        return [wire for wire in self._gates if wire in needed]

    def _merge(self, outputs: Sequence[Wire], shared: bool) -> None:
        """Pull each gate's operands into it while three inputs suffice."""
        live = self._live(outputs)
        uses = Counter([*outputs, *(used for wire in live for used in self._gates[wire].operands)])
        for wire in live:
            for operand in self._gates[wire].operands:
                if operand in self._gates and (shared or uses[operand] == 1):
                    merged = self._absorbed(self._gates[wire], [operand])
                    self._gates[wire] = merged or self._gates[wire]

    def _absorbed(self, gate: Gate, inner: Sequence[Wire]) -> Gate | None:
        """The gate in normal form with the `inner` gates inside it, if three inputs suffice."""
        parts = [
            self._gates[wire] if wire in inner else Gate(IDENTITY, (wire,))
            for wire in gate.operands
        ]
        leaves = sorted({leaf for part in parts for leaf in part.operands})
        if len(leaves) > 3:
            return None

        def table_over(kept: list[Wire], over: list[Wire]) -> int:
            column = dict(zip(over, COLUMNS[len(over)], strict=True))
            values = [
                evaluate(table, [column[leaf] if leaf in kept else 0 for leaf in wires])
                for table, wires in parts
            ]
            return evaluate(gate.table, values) & (1 << (1 << len(over))) - 1

        whole = table_over(leaves, leaves)
        needed = [
            leaf
            for leaf in leaves
            if table_over([other for other in leaves if other != leaf], leaves) != whole
        ]
        return Gate(table_over(needed, needed), tuple(needed))
