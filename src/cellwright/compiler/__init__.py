"""The rule compiler: a rule becomes a `Circuit`, which emitters translate gate by gate."""

import functools

from cellwright.compiler.circuits import adjustable, counting, lookup
from cellwright.compiler.circuits.adjustable import Adjustable
from cellwright.compiler.circuits.circuit import Circuit
from cellwright.compiler.circuits.decay import decay_network
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.transition import Transition

# A smaller world would take many thousands of generations to win back the time that rewiring takes.
CELLS_WORTH_REWIRING = 2**20


def suits(rule: Transition) -> bool:
    """Whether a rule is best run as a circuit. The others get a byte for each cell."""
    return isinstance(rule, Totalistic | Lookup)


def template(rule: Transition) -> Transition:
    """What to compile, and cache, in order to run a rule."""
    return rule.template if isinstance(rule, Adjustable) else rule


def words(rule: Transition) -> tuple[int, ...]:
    """What its circuit's settings are bits of."""
    return rule.words if isinstance(rule, Adjustable) else ()


def calls_for_haste(rule: Transition, cells: int) -> bool:
    """Whether a larger circuit that compiles sooner is the better one for a world of this size."""
    return isinstance(rule, Lookup) and cells < CELLS_WORTH_REWIRING


@functools.lru_cache(maxsize=256)
def compile_rule(rule: Transition, fan_in: int, hasty: bool = False) -> Circuit:
    """The rule in gates of at most `fan_in` (2 or 3) inputs, as few as can be found quickly."""
    if isinstance(rule, Totalistic):
        offsets = set(rule.neighborhood.offsets)
        mirrored = offsets == {(*rest, -y, x) for *rest, y, x in offsets}
        if isinstance(rule, Adjustable):
            return adjustable.circuit(rule, fan_in, mirrored)
        stages, can_survive = counting.stages(rule, fan_in), bool(rule.survival)
    else:
        assert isinstance(rule, Lookup)
        stages, mirrored = lookup.stages(rule, fan_in, hasty), False
        can_survive = bool(rule.fates & lookup.CELLS[4])
    return Circuit(stages, decay_network(rule.states, fan_in, can_survive), mirrored)
