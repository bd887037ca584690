"""A spaceship's speed, as people write it."""

import math

from cellwright.base.box import Point

DIRECTIONS = {1: "orthogonal", 2: "diagonal", 3: "space diagonal"}  # by the axes moved along


def speed_text(
    displacement: Point, period: int, hexagonal: bool = False, *, reduced: bool = True
) -> str:
    """With c as one cell a generation. The displacement is not zero."""
    steps = [abs(step) for step in displacement]
    if hexagonal:  # any move is so many steps along each of two neighbouring directions of the six
        steps = sorted([*steps, abs(displacement[0] - displacement[1])])[:2]
    common = math.gcd(period, *steps) if reduced else 1
    steps = sorted((step // common for step in steps if step), reverse=True)
    unit = "c" if period == common else f"c/{period // common}"
    if steps[0] != steps[-1]:
        return f"({','.join(map(str, steps))}){unit} oblique"
    return f"{steps[0] if steps[0] > 1 else ''}{unit} {DIRECTIONS[len(steps)]}"
