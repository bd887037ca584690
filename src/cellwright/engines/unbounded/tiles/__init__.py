"""The `tiles` engine: it keeps only the occupied tiles, and steps only those near a change."""

from cellwright import compiler
from cellwright.base.grid import Grid
from cellwright.cells.tiled.formats import ByteTiles, PlaneTiles, SolidByteTiles, TileFormat
from cellwright.compiler.circuits.decay import plane_count
from cellwright.compiler.families import Method
from cellwright.engines.unbounded.survey import (
    COMPILING,
    COPYING_A_CELL,
    Cost,
    Survey,
    circuit_weight,
)
from cellwright.rules.transition import Transition

# Beyond this range, the lists that join a torus's edges would take hundreds of megabytes.
MOST_REACH_ON_A_TORUS = 64
# Seconds for each cell of a tile that is awake, and for a generation.
STEPPING_A_CELL = {
    Method.CIRCUIT: 2.2e-11,
    Method.TAPS: 5e-10,
    Method.FORMULA: 3e-10,
    Method.TREE: 9e-10,
}
A_GENERATION, READING_A_CELL = 3e-8, 8e-10


def tile_format(rule: Transition) -> TileFormat:
    method = compiler.method_of(rule)
    if method is Method.CIRCUIT:
        return PlaneTiles(rule.ndim, plane_count(rule.states))
    if rule.ndim == 3:
        return SolidByteTiles(16)
    # A table costs by the cell, so its tiles are small. A sum must first read `reach` rows in vain.
    return ByteTiles(
        16 if method is Method.TREE else max(64, 1 << (2 * rule.reach - 1).bit_length())
    )


def refusal(rule: Transition, grid: Grid) -> str:
    """What stands in the way, or nothing. Asking compiles nothing."""
    joined = [side for side in grid.shape if side and grid.boundary == "wrap"]
    if not (grid.plain or grid.walled):
        obstacle = f"on {grid}, whose edges are not joined straight"
    elif rule.fills_the_void and (grid.bounded or not rule.background_period):
        obstacle = f"{rule} on {grid}, since it fills empty space"
    elif joined and rule.reach > min(MOST_REACH_ON_A_TORUS, *joined):
        obstacle = f"a rule of range {rule.reach} on {grid}"
    elif max(grid.shape) >= 2**60:
        obstacle = "on a bounded side of 2^60 cells or more"
    elif compiler.words(rule):
        obstacle = "a rule that is given as data"
    else:
        return compiler.refusal(rule, "tiles")
    return f"tiles cannot run {obstacle}; use the cpu engine"


def cost(rule: Transition, survey: Survey) -> Cost:
    method = compiler.method_of(rule)
    assert method is not None
    weight = circuit_weight(rule) if method is Method.CIRCUIT else 1
    kept = min(survey.box_cells, tile_format(rule).cells // 16 * survey.population)
    generation = A_GENERATION + STEPPING_A_CELL[method] * weight * survey.busy_cells
    reading = READING_A_CELL * kept / max(1, survey.box_cells)
    return Cost(generation, COPYING_A_CELL * kept, COMPILING, reading)
