"""One circuit for all the worlds of a batch.

If their rules differ, the circuit reads them from its settings. A world carries those as further
words below its cells, so they reach its lane, and leave it, as the cells do.
"""

import functools
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cellwright import compiler
from cellwright.compiler.circuits.adjustable import Adjustable
from cellwright.compiler.circuits.circuit import Circuit, Setting
from cellwright.compiler.circuits.network import CHOOSE, Builder, Network
from cellwright.engines.batch.worlds import Words, Worlds
from cellwright.rules.families.lookup import ARRANGEMENTS, CENTRE, WEIGHTS, Lookup
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import MOORE
from cellwright.rules.transition import Transition

# An arrangement's fate is a bit of this word. The words before it are those of `Adjustable`.
FATES = 3


class Design(NamedTuple):
    """All that the circuit depends on."""

    rule: Transition  # the only one, or a template
    by_arrangement: bool = False  # whether the settings list each arrangement's fate

    def circuit(self, fan_in: int) -> Circuit:
        if self.by_arrangement:
            return _listing_circuit(self.rule, fan_in)
        return compiler.compile_rule(self.rule, fan_in)


def design_for(worlds: Worlds) -> Design | None:
    """None unless one circuit can run them all."""
    rules = [rule.compiled_as for rule in worlds.rules]
    if worlds.grid.boundary == "background":  # what lies beyond it depends on rule and generation
        return None
    if len(rules) == 1:
        return Design(compiler.template(rules[0])) if compiler.has_circuit(rules[0]) else None
    if not all(isinstance(rule, Totalistic | Lookup) for rule in rules):
        return None
    around = {rule.neighborhood if isinstance(rule, Totalistic) else None for rule in rules}
    only = around.pop() if len(around) == 1 else None
    states = max(rule.states for rule in rules)
    return Design(Adjustable(only or MOORE, frozenset(), frozenset(), states).template, not only)


def with_settings(worlds: Worlds, design: Design) -> Words:
    """The worlds' words, and below them a bit for each of the circuit's settings."""
    circuit = design.circuit(2) if isinstance(design.rule, Adjustable) else None
    if circuit is None:
        return worlds.words
    settings = [*circuit.deciding, *circuit.decaying]
    size = ARRANGEMENTS // 8
    numbers = (_words_of(rule.compiled_as, design.by_arrangement) for rule in worlds.rules)
    data = b"".join(word.to_bytes(size, "little") for words in numbers for word in words)
    table = np.frombuffer(data, np.uint8).reshape(len(worlds.rules), -1)
    bits = np.zeros((len(table), len(settings) + -len(settings) % 64), np.uint8)
    for column, (word, bit) in zip(bits.T, settings, strict=False):
        column[:] = table[:, word * size + bit // 8] >> bit % 8 & 1
    words = np.packbits(bits, axis=1, bitorder="little").view(np.uint64).T
    return np.concatenate([worlds.words, words[:, worlds.choices]])


def _words_of(rule: Transition, by_arrangement: bool) -> tuple[int, ...]:
    if isinstance(rule, Lookup):
        return 0, 0, rule.states - 2, rule.fates
    assert isinstance(rule, Totalistic)
    return *Adjustable.of(rule).words, _fates_of(rule) if by_arrangement else 0


def _fates_of(rule: Totalistic) -> int:
    counted = sum(WEIGHTS[y + 1][x + 1] for y, x in rule.neighborhood.offsets)
    return sum(
        1 << arrangement
        for arrangement in range(ARRANGEMENTS)
        if (arrangement & counted).bit_count()
        in (rule.survival if arrangement & CENTRE else rule.birth)
    )


@functools.cache
def _listing_circuit(template: Transition, fan_in: int) -> Circuit:
    """A tree of choices among all the fates. It is large, but no rule needs compiling."""
    builder = Builder(9 + ARRANGEMENTS)

    def fate(cell: int, arrangement: int) -> int:  # depth first, so that few registers are in use
        if cell == 9:
            return builder.inputs[9 + arrangement]
        options = [fate(cell + 1, 2 * arrangement + alive) for alive in (0, 1)]
        return builder.gate(CHOOSE, builder.inputs[cell], *options)

    stages = Network(3, (), (0, 1, 2)), builder.finish([fate(0, 0)], fan_in)
    deciding = tuple(Setting(FATES, bit) for bit in range(ARRANGEMENTS))
    decaying = compiler.compile_rule(template, fan_in)
    return replace(decaying, stages=stages, mirrored=False, deciding=deciding)
