"""One circuit for every isotropic rule, which takes the letters and the states as data.

A few signals that no turn or reflection changes tell the 51 arrangements of neighbours apart. A
tree of choices on them picks out the setting that holds the cell's fate.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from cellwright.compiler.circuits.adjustable import decay_network, most_states
from cellwright.compiler.circuits.circuit import Circuit, Setting
from cellwright.compiler.circuits.decay import plane_count
from cellwright.compiler.circuits.network import AND, CHOOSE, OR, XOR, Builder, Wire, evaluate
from cellwright.rules.families.lookup import CENTRE, Lookup
from cellwright.rules.notations.hensel import ALL_NEIGHBORS, EXAMPLES

# For each count and letter, one of its arrangements, numbered as in `Lookup`.
LETTERS = {
    (count, letter): example if count <= 4 else example ^ ALL_NEIGHBORS
    for count in range(9)
    for letter, example in EXAMPLES[min(count, 8 - count)].items()
}
# The settings are a row of bits: each letter's birth and survival, and then the last age. That fits
# the four words that a shader is given.
DECIDING = tuple(example | centre for example in LETTERS.values() for centre in (0, CENTRE))
WORDS, WORD_BITS = 4, 32
# Among the nine cells in reading order, clockwise. Corner n lies between edges n - 1 and n.
EDGES, CORNERS, MIDDLE = (1, 5, 7, 3), (0, 2, 8, 6), 4


@dataclass(frozen=True)
class AdjustableIsotropic(Lookup):
    """The same rule, which must be isotropic, to be run by the adjustable circuit."""

    @classmethod
    def of(cls, rule: Lookup) -> "AdjustableIsotropic":
        return cls(rule.name, rule.fates, rule.states)

    @property
    def words(self) -> tuple[int, ...]:
        """What the circuit's settings are bits of."""
        bits = sum((self.fates >> example & 1) << at for at, example in enumerate(DECIDING))
        bits |= self.states - 2 << len(DECIDING)
        return tuple((bits >> WORD_BITS * word) % 2**WORD_BITS for word in range(WORDS))

    @property
    def template(self) -> "AdjustableIsotropic":
        """One rule to stand for all that share a circuit. That also runs rules of fewer planes."""
        return AdjustableIsotropic("any isotropic rule", 0, most_states(self.states))


def circuit(rule: AdjustableIsotropic, fan_in: int, quickly: bool) -> Circuit:
    age_bits = plane_count(rule.states) - 1
    settings = tuple(Setting(*divmod(at, WORD_BITS)) for at in range(len(DECIDING) + age_bits))
    row, builder = Builder(3), Builder(9 + len(DECIDING))
    cells, births, survivals = builder.inputs[:9], builder.inputs[9::2], builder.inputs[10::2]
    signals = list(zip(_invariants(builder, cells), _letters_with_each_invariant(), strict=True))

    def fate(letters: int) -> Wire:
        """Among some of `LETTERS`, given as a bit for each."""
        for wire, having in signals:
            if 0 != letters & having != letters:
                return builder.gate(CHOOSE, wire, fate(letters & ~having), fate(letters & having))
        assert letters.bit_count() == 1
        only = letters.bit_length() - 1
        return builder.gate(CHOOSE, cells[MIDDLE], births[only], survivals[only])

    deciding = builder.finish([fate(2 ** len(LETTERS) - 1)], fan_in)
    return Circuit(
        (row.finish(row.inputs, fan_in), deciding),
        decay_network(age_bits, fan_in),
        mirrored=False,
        deciding=settings[: len(DECIDING)],
        decaying=settings[len(DECIDING) :],
    )


def _invariants(builder: Builder, cells: Sequence[Wire]) -> list[Wire]:
    """Signals that are the same for all the arrangements of a letter."""
    gate = builder.gate
    edges, corners = ([cells[at] for at in ring] for ring in (EDGES, CORNERS))
    signals = []
    # Four cells in a ring lie in one of six ways, which their opposite pairs tell apart.
    for ring in (edges, corners):
        for within in (XOR, AND):
            pairs = gate(within, *ring[::2]), gate(within, *ring[1::2])
            signals += [gate(within, *pairs), gate(OR, *pairs)]
    # How the rings lie to each other: the parity of one's cells with one, or two, of the other's.
    beside_corners = [(corners[at], edges[at - 1], edges[at]) for at in range(4)]
    beside_edges = [(edges[at - 1], corners[at - 1], corners[at]) for at in range(4)]
    for table, triples in ((XOR, beside_corners), (AND, beside_corners), (AND, beside_edges)):
        flanked = [gate(AND, cell, gate(table, *beside)) for cell, *beside in triples]
        signals.append(builder.fold(XOR, flanked))
    return signals


@functools.cache
def _letters_with_each_invariant() -> list[int]:
    cells = [
        sum((example >> 8 - cell & 1) << at for at, example in enumerate(LETTERS.values()))
        for cell in range(9)
    ]
    builder = Builder(9)
    return builder.finish(_invariants(builder, builder.inputs), 2).apply(evaluate, cells)
