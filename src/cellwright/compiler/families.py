"""The one table from a rule's family to its kernels, and to the reasons for refusing it.

A family that is not listed runs as its `compiled_as`, or else on the reference engine alone.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

from cellwright.base.errors import CellwrightError
from cellwright.compiler.circuits import adjustable, counting, history, isotropic, lookup
from cellwright.compiler.circuits.circuit import Circuit
from cellwright.rules.families.formulated import Formulated
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.families.ranged import Ranged
from cellwright.rules.families.table import Table
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.transition import Transition


class Method(Enum):
    CIRCUIT = auto()  # gates over bit planes
    TAPS = auto()  # lookups in running sums, with a byte for each cell
    FORMULA = auto()  # vector arithmetic, with a byte for each cell
    TREE = auto()  # a walk down a decision tree, with a byte for each cell


class Family(NamedTuple):
    method: Method
    # From the rule, the gates' most inputs, and whether to favour a quick compile.
    circuit: Callable[[Any, int, bool], Circuit] | None = None


FAMILIES: dict[type, Family] = {
    Totalistic: Family(Method.CIRCUIT, counting.circuit),
    adjustable.Adjustable: Family(Method.CIRCUIT, adjustable.circuit),
    Lookup: Family(Method.CIRCUIT, lookup.circuit),
    isotropic.AdjustableIsotropic: Family(Method.CIRCUIT, isotropic.circuit),
    history.Traced: Family(Method.CIRCUIT, history.circuit),
    Ranged: Family(Method.TAPS),
    Table: Family(Method.TREE),
    Formulated: Family(Method.FORMULA),  # and all that extend it
}
# Every other engine and export has a kernel for every method.
METHODS_OF = {"hashlife": {Method.CIRCUIT, Method.TREE, Method.FORMULA}, "pico": {Method.CIRCUIT}}
# Why these need every step to be certain.
CERTAIN = {
    "hashlife": "HashLife reuses the future of each square; use the cpu engine",
    "tiles": "a tile sleeps when its future is known; use the cpu engine",
}


def method_of(rule: Transition) -> Method | None:
    kinds = type(rule.compiled_as).__mro__
    return next((FAMILIES[it].method for it in kinds if it in FAMILIES), None)


def has_circuit(rule: Transition) -> bool:
    return method_of(rule) is Method.CIRCUIT


def refusal(rule: Transition, target: str) -> str:
    """Why an engine or an export has no kernel for a rule; or nothing."""
    if rule.has_chance and target in CERTAIN:
        return f"{target} cannot run {rule}, since it has chance and {CERTAIN[target]}"
    if (method := method_of(rule)) in METHODS_OF.get(target, Method.__members__.values()):
        return ""
    able = "cpu" if method else "reference"
    return f"{target} cannot run {rule.family} such as {rule}; use the {able} engine"


def require_kernel(rule: Transition, target: str) -> None:
    if reason := refusal(rule, target):
        raise CellwrightError(reason)
