"""The `hashlife` engine: a quadtree that remembers the future of each of its squares."""

from cellwright.base.grid import Grid
from cellwright.rules.families.ranged import Ranged
from cellwright.rules.transition import Transition


def refusal(rule: Transition, grid: Grid) -> str:
    """What stands in HashLife's way, or nothing. Asking loads no compiler."""
    if rule.ndim != 2:
        return "a 3D rule"
    if isinstance(rule, Ranged):
        return "Larger than Life or HROT rules"
    if rule.background_period == 2:
        return "a B0 rule whose background flashes"
    return "" if grid.boundary == "infinite" else f"on {grid}, only on the infinite one"
