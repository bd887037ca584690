"""The `hashlife` engine: a quadtree that remembers the future of each of its squares."""

import sys

from cellwright import compiler
from cellwright.base.grid import Grid
from cellwright.engines.unbounded.survey import Cost, Survey
from cellwright.rules.transition import Transition

# To compile the inner loops and a rule's leaf step, and to compile the step alone.
LOADING_SECONDS, RULE_SECONDS = 0.3, 0.1
PLANE_CELL_SECONDS, BYTE_CELL_SECONDS = 1e-8, 2e-8  # to copy one into a tree
CELLS_COPIED_PER_LIVE_CELL = 200  # at most: leaves are copied whole


def refusal(rule: Transition, grid: Grid) -> str:
    """What stands in HashLife's way, or nothing. Asking loads no compiler."""
    if rule.ndim != 2:
        obstacle = "a 3D rule"
    elif rule.background_period == 2:
        obstacle = "a B0 rule whose background flashes"
    elif rule.phases > 1:
        obstacle = f"{rule.family}, whose steps differ from one generation to the next"
    elif rule.reach > 1 and not compiler.refusal(rule, "hashlife"):
        obstacle = f"a rule of range {rule.reach}"
    elif grid.boundary != "infinite":
        obstacle = f"on {grid}, only on the infinite one"
    else:
        return compiler.refusal(rule, "hashlife")
    return f"hashlife cannot run {obstacle}; use the cpu engine"


def cost(rule: Transition, survey: Survey) -> Cost:
    copied = min(survey.box_cells, CELLS_COPIED_PER_LIVE_CELL * survey.population)
    loading = RULE_SECONDS if f"{__name__}.engine" in sys.modules else LOADING_SECONDS
    each = PLANE_CELL_SECONDS if compiler.has_circuit(rule) else BYTE_CELL_SECONDS
    return Cost(None, 0 if survey.is_tree else each * copied, loading)
