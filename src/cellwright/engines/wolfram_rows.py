"""A 2D Wolfram rule, such as W30, adds a row in each generation. On a torus those run out."""

from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.rules.transition import Transition


def last_generation_with_room(content: Content) -> int | None:
    """None if no diagram will come round to its own first row."""
    height = content.grid.shape[0]
    if not (content.rule_or_default().adds_rows and height) or content.grid.walled:
        return None
    bounds = content.cells.bounds()
    if bounds is None or bounds.shape[0] == height > 1:  # then it is no diagram, or wrapped before
        return None
    return content.generation + height - bounds.shape[0]


def notice(rule: Transition, grid: Grid) -> str:
    line = str(rule).replace("W", "E").partition("/")[0]
    if grid.shape[0] == 1:
        problem = "one row has no room for that"
    else:
        problem = f"on {grid} those come round to the first"
    return f"{rule} draws each generation in a new row, and {problem}; the 1D rule is {line}"
