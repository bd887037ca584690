"""One circuit for all the worlds of a batch.

If their rules differ, the circuit reads them from its settings. A world carries those as further
words below its cells, so they reach its lane, and leave it, as the cells do.
"""

import functools
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cellwright import compiler
from cellwright.compiler.circuits.circuit import Circuit, Setting
from cellwright.compiler.circuits.isotropic import WORD_BITS, WORDS
from cellwright.compiler.circuits.network import CHOOSE, Builder, Network
from cellwright.engines.batch.worlds import Words, Worlds
from cellwright.rules.families.lookup import ARRANGEMENTS, CENTRE, WEIGHTS, Lookup
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.transition import Transition


class Design(NamedTuple):
    """All that the circuit depends on."""

    rule: Transition  # the only one, or a template
    by_arrangement: bool = False  # whether the settings list each arrangement's fate

    @property
    def gates(self) -> int:
        """Roughly. Asking the circuit would compile a rule that may never run in lanes."""
        if isinstance(self.rule, Lookup):
            shared = isinstance(self.rule, compiler.RuleAsData)
            return ARRANGEMENTS if self.by_arrangement else 130 if shared else 30
        return 10 * (self.rule.ndim - 1) ** 2

    def circuit(self, fan_in: int) -> Circuit:
        if self.by_arrangement:
            return _listing_circuit(self.rule, fan_in)
        return compiler.compile_rule(self.rule, fan_in)


def design_for(worlds: Worlds) -> Design | None:
    """None unless one circuit can run them all."""
    forms = [rule.compiled_as for rule in worlds.rules]
    # Other families keep other planes, or depend on a cell's place or on the generation.
    rules = [rule for rule in forms if isinstance(rule, Totalistic | Lookup)]
    if len(rules) < len(forms) or worlds.grid.boundary == "background":
        return None
    if len(rules) == 1:
        return Design(compiler.template(rules[0]))
    largest = max(rules, key=lambda rule: rule.states)
    around = {rule.neighborhood if isinstance(rule, Totalistic) else None for rule in rules}
    if len(around) == 1 and None not in around:
        return Design(compiler.as_data(largest).template)
    template = compiler.as_data(_as_lookup(largest)).template
    return Design(template, not all(_is_isotropic(_as_lookup(rule)) for rule in rules))


def with_settings(worlds: Worlds, design: Design) -> Words:
    """The worlds' words, and below them a bit for each of the circuit's settings."""
    if not isinstance(design.rule, compiler.RuleAsData):
        return worlds.words
    circuit = design.circuit(2)
    settings = [*circuit.deciding, *circuit.decaying]
    table = np.array([_words_of(rule.compiled_as, design) for rule in worlds.rules], np.uint32)
    bits = np.zeros((len(table), len(settings) + -len(settings) % 64), np.uint8)
    for column, (word, bit) in zip(bits.T, settings, strict=False):
        column[:] = table[:, word] >> bit & 1
    words = np.packbits(bits, axis=1, bitorder="little").view(np.uint64).T
    return np.concatenate([worlds.words, words[:, worlds.choices]])


def _words_of(rule: Transition, design: Design) -> tuple[int, ...]:
    assert isinstance(rule, Totalistic | Lookup)
    if isinstance(design.rule, Totalistic):
        return compiler.as_data(rule).words
    lookup = _as_lookup(rule)
    starts = range(0, ARRANGEMENTS * design.by_arrangement, WORD_BITS)
    return *compiler.as_data(lookup).words, *((lookup.fates >> n) % 2**WORD_BITS for n in starts)


def _is_isotropic(rule: Lookup) -> bool:
    data = np.frombuffer(rule.fates.to_bytes(ARRANGEMENTS // 8, "little"), np.uint8)
    fates = np.unpackbits(data, bitorder="little").reshape((2,) * 9)  # an axis for each cell
    cells = np.arange(9).reshape(3, 3)
    return all((fates == fates.transpose(image.ravel())).all() for image in (cells.T, cells[::-1]))


def _as_lookup(rule: Totalistic | Lookup) -> Lookup:
    return rule if isinstance(rule, Lookup) else Lookup(str(rule), _fates_of(rule), rule.states)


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
    """A tree of choices among all the fates, which follow the template's own words."""
    builder = Builder(9 + ARRANGEMENTS)

    def fate(cell: int, arrangement: int) -> int:  # depth first, so that few registers are in use
        if cell == 9:
            return builder.inputs[9 + arrangement]
        options = [fate(cell + 1, 2 * arrangement + alive) for alive in (0, 1)]
        return builder.gate(CHOOSE, builder.inputs[cell], *options)

    stages = Network(3, (), (0, 1, 2)), builder.finish([fate(0, 0)], fan_in)
    deciding = tuple(Setting(WORDS + n // WORD_BITS, n % WORD_BITS) for n in range(ARRANGEMENTS))
    decaying = compiler.compile_rule(template, fan_in)
    return replace(decaying, stages=stages, mirrored=False, deciding=deciding)
