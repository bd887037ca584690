"""Shrink a network of few inputs, by making each gate anew from other signals.

A gate matters only in the rows where flipping it changes the output. Any signals that tell those
rows apart will do as its operands, and gates that lose their last user disappear. Swaps that gain
nothing are made too, since they open the way for others.
"""

import functools
import random
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from cellwright.compiler.circuits.network import (
    IDENTITY,
    Builder,
    Gate,
    Network,
    Wire,
    cases,
    evaluate,
    table_for,
)

# How many gates to try replacing, by fan-in. More turns save few gates for their time.
TURNS = {2: 150, 3: 100}
MOST_CANDIDATES = {2: 256, 3: 56}
# Sets of operands are sifted on this many pairs of rows, and only the cheapest are checked on all.
SAMPLED_PAIRS, MOST_CHECKED = 256, 24


def rewired(network: Network, inputs: Sequence[int], rows: int, fan_in: int) -> Network:
    """The same output in each of so many rows, given those in which each input is set.

    No input is set in row 0. The same network always gives the same result.
    """
    graph, chance = Graph(network, inputs, rows), random.Random(0)
    waiting: list[Wire] = []
    for _ in range(min(TURNS[fan_in], 4 * len(network.gates))):
        waiting = [wire for wire in waiting if wire in graph.gates]
        waiting = waiting or sorted(graph.gates, key=lambda _: chance.random())
        if not waiting:
            break
        if gate := next(_replacements(graph, wire := waiting.pop(), fan_in, chance), None):
            graph.replace(wire, gate)
    return graph.network(fan_in)


class Graph:
    """The gates that the output needs, in order, and the rows in which each signal is set."""

    def __init__(self, network: Network, inputs: Sequence[int], rows: int) -> None:
        self.inputs, [self.output] = network.inputs, network.outputs
        self.every_row = (1 << rows) - 1
        self.gates = dict(enumerate(network.gates, self.inputs))
        self.rows = dict(enumerate(inputs))
        for wire, (table, operands) in self.gates.items():
            self.rows[wire] = self._rows_of(table, [self.rows[it] for it in operands])

    def _rows_of(self, table: int, operands: Sequence[int]) -> int:
        return evaluate(table, operands) & self.every_row

    def following(self, changed: Wire, rows: int) -> dict[Wire, int]:
        """The rows of a signal and of all that depend on it, if it were set in these."""
        after = {changed: rows}
        for wire, (table, operands) in self.gates.items():
            if not after.keys().isdisjoint(operands):
                after[wire] = self._rows_of(
                    table, [after.get(it, self.rows[it]) for it in operands]
                )
        return after

    def prices(self, leaving: Wire) -> dict[Wire, float]:
        """What using each signal would keep alive, once a gate has let go of its operands."""
        uses = Counter(operand for gate in self.gates.values() for operand in gate.operands)
        orphans = [leaving]
        for orphan in orphans:
            for operand in self.gates[orphan].operands:
                uses[operand] -= 1
                if not uses[operand] and operand in self.gates:
                    orphans.append(operand)
        # A gate with few users is the likeliest to be freed later.
        prices = {wire: 0.25 / uses[wire] for wire in self.gates if uses[wire]}
        for orphan in reversed(orphans):
            prices[orphan] = 1 + sum(int(prices.get(it, 0)) for it in self.gates[orphan].operands)
        return prices

    def replace(self, wire: Wire, gate: Gate) -> None:
        rows = self._rows_of(gate.table, [self.rows[operand] for operand in gate.operands])
        self.rows |= self.following(wire, rows)
        old, self.gates = self.gates | {wire: gate}, {}

        def keep(wire: Wire) -> Wire:
            if wire in old and wire not in self.gates:
                table, operands = old[wire]
                if (table, len(operands)) == (IDENTITY, 1):
                    return keep(operands[0])
                self.gates[wire] = Gate(table, tuple(map(keep, operands)))
            return wire

        self.output = keep(self.output)

    def network(self, fan_in: int) -> Network:
        builder = Builder(self.inputs)
        renamed = dict(enumerate(builder.inputs))
        for wire, (table, operands) in self.gates.items():
            renamed[wire] = builder.emit(table, [renamed[operand] for operand in operands])
        return builder.finish([renamed[self.output]], fan_in)


def _replacements(graph: Graph, wire: Wire, fan_in: int, chance: random.Random) -> Iterator[Gate]:
    """Other gates that would do for this one, the cheapest first."""
    rows = graph.rows
    flipped = graph.following(wire, rows[wire] ^ graph.every_row)
    # A two-input gate that is set where all inputs are clear would take two instructions.
    cared = flipped[graph.output] ^ rows[graph.output] | (fan_in == 2)
    on, off = cared & rows[wire], cared & ~rows[wire]
    if not (on and off):
        return
    others = [other for other in (*range(graph.inputs), *graph.gates) if other not in flipped]
    yield from (Gate(IDENTITY, (other,)) for other in others if rows[other] & cared == on)

    while len(others) > MOST_CANDIDATES[fan_in]:
        del others[chance.randrange(graph.inputs, len(others))]
    sets = _likely_sets([on, off, *(rows[other] for other in others)], fan_in, chance)
    prices = graph.prices(wire)
    noise = np.frombuffer(chance.randbytes(sets.shape[1]), np.uint8) / 300
    totals = np.array([prices.get(other, 0) for other in others])[sets].sum(axis=0) + noise
    for chosen in sets.T[np.argsort(totals, kind="stable")[:MOST_CHECKED]].tolist():
        operands = tuple(others[index] for index in chosen)
        parts = cases([rows[operand] for operand in operands])
        if not any(part & on and part & off for part in parts):
            yield Gate(table_for(parts, on), operands)


def _likely_sets(rows: list[int], size: int, chance: random.Random) -> NDArray[np.intp]:
    """Sets of signals, as columns, that tell sampled rows to be set from sampled rows to be clear.

    `rows` has those to be set, those to be clear, and then each signal's.
    """
    length = max(rows).bit_length() // 8 + 1
    packed = b"".join(it.to_bytes(length, "little") for it in rows)
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little").reshape(len(rows), -1)
    draws = np.frombuffer(chance.randbytes(4 * SAMPLED_PAIRS), "<u2").reshape(2, -1)
    on, off = (
        bits[2:].take(np.flatnonzero(side).take(draw, mode="wrap"), axis=1)
        for side, draw in zip(bits, draws, strict=False)
    )
    sets = _sets(size)
    sets = sets[:, : np.searchsorted(sets[0], len(on))]
    for told_apart in np.packbits(on ^ off, axis=1).view(np.int64).T:
        sets = sets.compress(np.bitwise_or.reduce(told_apart.take(sets)) == -1, axis=1)
    return sets


@functools.cache
def _sets(size: int) -> NDArray[np.intp]:
    """Every set of so many candidates, as columns, in order of their highest member."""
    members = np.indices((MOST_CANDIDATES[size],) * size, np.int16).reshape(size, -1)
    return members.compress((members[:-1] > members[1:]).all(axis=0), axis=1).astype(np.intp)
