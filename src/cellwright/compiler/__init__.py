"""The rule compiler: a rule becomes a `Circuit`, which emitters translate gate by gate."""

import functools

from cellwright.compiler.circuits.adjustable import Adjustable
from cellwright.compiler.circuits.circuit import Circuit
from cellwright.compiler.circuits.isotropic import AdjustableIsotropic
from cellwright.compiler.families import FAMILIES, has_circuit, method_of, refusal, require_kernel
from cellwright.rules.families.formulated import Formulated
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.transition import Transition

__all__ = ["has_circuit", "method_of", "refusal", "require_kernel"]

# A smaller world would take many thousands of generations to win back the time that rewiring takes.
CELLS_WORTH_REWIRING = 2**20

RuleAsData = Adjustable | AdjustableIsotropic


def as_data(rule: Totalistic | Lookup) -> RuleAsData:
    """The same rule, for a circuit that it shares with others. A `Lookup` must be isotropic."""
    return Adjustable.of(rule) if isinstance(rule, Totalistic) else AdjustableIsotropic.of(rule)


def template(rule: Transition) -> Transition:
    """What to compile, and cache, in order to run a rule."""
    form = rule.compiled_as
    return form.template if isinstance(form, RuleAsData | Formulated) else form


def words(rule: Transition) -> tuple[int, ...]:
    """The numbers that an adjustable circuit reads its rule from, a bit at a time."""
    return rule.words if isinstance(rule, RuleAsData) else ()


def favours_quick_compile(rule: Transition, cells: int) -> bool:
    """Whether a larger circuit that compiles sooner is the better one for a world of this size."""
    return type(rule.compiled_as) is Lookup and cells < CELLS_WORTH_REWIRING


@functools.lru_cache(maxsize=256)
def compile_rule(rule: Transition, fan_in: int, quickly: bool = False) -> Circuit:
    """The rule in gates of at most `fan_in` (2 or 3) inputs, as few as can be found in a moment."""
    build = FAMILIES[type(rule.compiled_as)].circuit
    assert build is not None
    return build(rule.compiled_as, fan_in, quickly)
