"""A History rule as its base rule's circuit, and a few gates for each cell's own marks.

Marks never affect a neighbour, and walls never change. So all that a cell needs to know of its
surroundings, besides the base rule's fate, is whether it is beside a wall, which can be stored.
"""

from dataclasses import dataclass, replace
from enum import IntEnum

from cellwright.compiler.circuits import counting, lookup
from cellwright.compiler.circuits.circuit import Circuit
from cellwright.compiler.circuits.network import AND, AND_NOT, OR, Builder
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.families.marked import Marked
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.surroundings import States, Surroundings
from cellwright.rules.transition import Transition


class Plane(IntEnum):
    ALIVE = 0
    OCCUPIED = 1  # any state but 0
    STARTING = 2  # state 5
    MARKED = 3  # states 3 to 5
    WALL = 4
    BESIDE_WALL = 5


@dataclass(frozen=True)
class Traced(Transition):
    """What a History rule is compiled as, for planes that are laid out so."""

    family = Marked.family
    base: Totalistic | Lookup
    plain: bool = True  # whether the world is sure to have no walls, and no state 5
    states: int = 3  # so that a population is counted from the first two planes

    def next_states(self, around: Surroundings) -> States:
        return Marked(self.base, "History").next_states(around)

    @property
    def fills_the_void(self) -> bool:
        return False

    @property
    def survives_the_crowd(self) -> bool:
        return False

    def __str__(self) -> str:
        return str(Marked(self.base, "History"))


def traced(rule: Transition) -> Traced | None:
    """None unless it is a History rule that can run so."""
    form = rule.compiled_as
    if not isinstance(form, Marked) or form.marking != "History":
        return None
    suitable = isinstance(form.base, Totalistic | Lookup) and not form.base.fills_the_void
    return Traced(form.base) if suitable else None  # type: ignore[arg-type]


def circuit(rule: Traced, fan_in: int, quickly: bool) -> Circuit:
    builder = Builder(1 + len(Plane))
    gate, (fate, alive, occupied, starting, marked, wall, beside) = builder.gate, builder.inputs
    lives = fate
    if not rule.plain:
        lives = gate(AND_NOT, gate(AND_NOT, fate, gate(AND, alive, beside)), wall)
        starting = gate(AND, starting, lives)
    outputs = [lives, gate(OR, occupied, lives), starting, marked, wall, beside]
    if isinstance(rule.base, Totalistic):
        base = counting.circuit(rule.base, fan_in, quickly)
    else:
        base = lookup.circuit(rule.base, fan_in, quickly)
    return replace(base, decay=builder.finish(outputs, fan_in))
