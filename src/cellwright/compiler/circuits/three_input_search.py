"""Find a short chain of three-input gates, from the output backwards.

Give the last gate two known signals. They cut the rows into four parts. Where the goal is constant
on a part, the gate needs no more help; on each other part, its third operand must equal the goal or
its complement. That is a new goal with more free rows, and the chain ends when a single gate meets
it. The known signals are the inputs and, in a second beam, one shared gate over them.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cellwright.compiler.circuits.formulas import Formula, Goal
from cellwright.compiler.circuits.network import cases

Rows = NDArray[np.uint64]

ALL_ROWS = 2**64 - 1
MOST_GATES = 5
# How many of the most promising chains are extended by another gate.
BEAM_WIDTH = 60
CHAINS_AT_A_TIME = 2048  # so that the work stays in the cache


@dataclass(frozen=True)
class Beam:
    """Many partial chains of one length. Each array has an entry for each chain."""

    known: list[Rows]
    on: Rows
    off: Rows
    link: "Link | None" = None


@dataclass(frozen=True)
class Link:
    """Where each chain of a beam came from."""

    beam: Beam
    parents: NDArray[np.intp]  # the chain that it extends
    pairs: NDArray[np.intp]  # the two known signals that its newest gate uses


def search(goal: Goal, most_gates: int = MOST_GATES) -> Formula | None:
    inputs = range(len(goal.inputs))
    # Over six inputs, sharing takes most of the time, and seldom beats a formula already at hand.
    worth_sharing = most_gates > (2 if len(inputs) < 6 else MOST_GATES)
    shared = _shared_gates(goal) if worth_sharing else {}
    plain, sharing = _start(goal, [0]), _start(goal, list(shared))
    plain.known.pop()
    every_pair = list(itertools.combinations(range(len(inputs) + 1), 2))
    for gates in range(1, min(most_gates, MOST_GATES) + 1):
        if gates > 1:
            plain = _extend(plain, [pair for pair in every_pair if pair[1] in inputs], BEAM_WIDTH)
        if (found := _finish(plain, goal, shared)) is not None:
            return found
        if not shared:
            continue
        if gates == 3:
            # Only chains whose last gate uses the shared one are new: `plain` soon finds the rest.
            sharing = _extend(sharing, [(index, len(inputs)) for index in inputs], len(shared))
        elif gates > 3:
            sharing = _extend(sharing, every_pair, BEAM_WIDTH)
        if gates > 2 and (found := _finish(sharing, goal, shared)) is not None:
            return found
    return None


def _shared_gates(goal: Goal) -> dict[int, Formula]:
    """Every gate over the inputs, by its rows. Complements are as good, and are left out."""
    gates: dict[int, Formula] = {}
    for operands in itertools.combinations(range(len(goal.inputs)), 3):
        values = [goal.inputs[index] for index in operands]
        unions = [0]
        for case in cases(values)[1:]:
            part = case & (goal.on | goal.off)
            unions += [rows | part for rows in unions]
        for half_table, rows in enumerate(unions):
            gates.setdefault(rows, (2 * half_table, operands))
    return gates


def _start(goal: Goal, shared: list[int]) -> Beam:
    def each(rows: int) -> Rows:
        return np.full(len(shared), rows & ALL_ROWS, np.uint64)

    known = [*map(each, goal.inputs), np.array(shared, np.uint64)]
    return Beam(known, each(goal.on), each(goal.off))


def _parts(signals: list[Rows]) -> Iterator[Rows]:
    """The rows for each combination of the signals' values."""
    *others, last = signals
    for part in _parts(others) if others else [np.uint64(ALL_ROWS)]:
        yield part & last
        yield part & ~last


def _extend(beam: Beam, pairs: list[tuple[int, int]], width: int) -> Beam:
    best = np.argsort(np.bitwise_count(beam.on | beam.off), kind="stable")[:width]
    on, off = beam.on[best], beam.off[best]
    found = []
    for pair in pairs:
        parts = _parts([beam.known[index][best] for index in pair])
        mixed = [part * ((part & on != 0) & (part & off != 0)) for part in parts]
        cared = np.bitwise_or.reduce(mixed) & (on | off)
        # Complementing the first open part too would only give the complement of another choice.
        flipped, valid = np.zeros_like(on)[None], np.ones((1, len(on)), bool)
        any_open = np.zeros(len(on), bool)
        for part in mixed:
            flipped = np.concatenate([flipped, flipped | part])
            valid = np.concatenate([valid, valid & any_open & (part != 0)])
            any_open |= part != 0
        choice, chain = np.nonzero(valid)
        new_on = (on[chain] ^ flipped[choice, chain]) & cared[chain]
        found.append((new_on, cared[chain] & ~new_on, best[chain], np.tile(pair, (len(chain), 1))))
    new_on, new_off, parent, used = map(np.concatenate, zip(*found, strict=True))
    return Beam([rows[parent] for rows in beam.known], new_on, new_off, Link(beam, parent, used))


def _finish(beam: Beam, goal: Goal, shared: dict[int, Formula]) -> Formula | None:
    """The formula of a chain that one more gate completes."""
    for first in range(0, len(beam.on), CHAINS_AT_A_TIME):
        some = slice(first, first + CHAINS_AT_A_TIME)
        on, off, known = beam.on[some], beam.off[some], np.array([it[some] for it in beam.known])
        # A gate must tell one row that is on from all that are off, and the reverse. Few can.
        confused = _alike(known, on) & off | _alike(known, off) & on
        triples = list(itertools.combinations(range(len(known)), 3))
        sifted = [confused[a] & confused[b] & confused[c] == 0 for a, b, c in triples]
        triple, chains = np.divmod(np.flatnonzero(sifted), len(on))
        complete, on, off = np.ones(len(chains), bool), on[chains], off[chains]
        for part in _parts(list(known[np.array(triples)[triple].T, chains])):
            complete &= (part & on == 0) | (part & off == 0)
        for at in np.flatnonzero(complete)[:1]:
            return _formula(beam, first + int(chains[at]), triples[triple[at]], goal, shared)
    return None


def _alike(signals: Rows, rows: Rows) -> Rows:
    """The rows in which each signal is as it is in the first of these rows."""
    alike: Rows = signals ^ -(signals & rows & -rows == 0).astype(np.uint64)
    return alike


def _formula(
    beam: Beam, chain: int, innermost: tuple[int, ...], goal: Goal, shared: dict[int, Formula]
) -> Formula:
    known: list[Formula] = list(range(len(goal.inputs)))
    known += [shared[int(rows[chain])] for rows in beam.known[len(known) :]]
    operands = [known[index] for index in innermost]
    while True:
        formula = Goal(goal.inputs, int(beam.on[chain]), int(beam.off[chain])).gate_over(operands)
        if (link := beam.link) is None:
            return formula
        first, second = link.pairs[chain]
        operands = [known[first], known[second], formula]
        beam, chain = link.beam, int(link.parents[chain])
