"""The rules `model:ising` and so on, which scenes can name though they run no code.

Files name them too, so what they compute must never change.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from cellwright.base.errors import CellwrightError, near_names
from cellwright.rules.decisions.models import traced
from cellwright.rules.decisions.tracing import Probe
from cellwright.rules.families.cyclic import Cyclic
from cellwright.rules.transition import Transition

CRITICAL_TEMPERATURE = 2 / math.log(1 + math.sqrt(2))
SOURCE_OF_SAND = 8


def forest_fire(cell: Probe) -> int:
    """Drossel and Schwabl's. The states are empty, a tree, fire, and three of embers."""
    if cell.state >= 2:
        return (cell.state + 1) % 6
    if cell.state == 1:
        return 2 if cell.count(2) or cell.chance(2e-6) else 1
    return cell.chance(0.004)


def ising(cell: Probe) -> int:
    """Glauber's dynamics, on alternate squares of a checkerboard."""
    if cell.parity:
        return cell.state
    cost = 4 * cell.count(cell.state) - 8
    return cell.state ^ cell.chance(1 / (1 + math.exp(cost / CRITICAL_TEMPERATURE)))


def epidemic(cell: Probe) -> int:
    """The states are susceptible, infected, and three of waning immunity."""
    if cell.state == 0:
        return cell.chance(1 - 0.9 ** cell.count(1))
    return (cell.state + cell.chance(0.1 if cell.state == 1 else 0.022)) % 5


def sandpile(cell: Probe) -> int:
    """Bak, Tang and Wiesenfeld's: four grains topple to the neighbours. A source never runs out."""
    if cell.state == SOURCE_OF_SAND:
        return cell.state
    return cell.state % 4 + cell.count(range(4, SOURCE_OF_SAND + 1))


def dendrite(cell: Probe) -> int:
    """A tip, in state 1, may bud wherever nothing else is near. It hardens in stages."""
    if cell.state == 0:
        return cell.count(1) == 1 and cell.count(0) == 25 and cell.chance(0.03)
    return cell.state + (cell.state < 5 and cell.chance(0.1))


class Recipe(NamedTuple):
    function: Callable[[Probe], int]
    neighborhood: str
    colors: str  # one for each state
    ndim: int = 2


RECIPES = {
    "forest-fire": Recipe(forest_fire, "von-neumann", "14100e 2f8a4c fff3b0 ffa62b e2492d 6e1f1a"),
    "ising": Recipe(ising, "von-neumann", "16213e f2c078"),
    "epidemic": Recipe(epidemic, "moore", "101826 ff6b57 8fd3c7 3f8f9b 23486b"),
    "sandpile": Recipe(
        sandpile, "von-neumann", "0d1021 2f6db5 f4d06f c8442f ffffff ffffff ffffff ffffff ffffff"
    ),
    "dendrite": Recipe(dendrite, "moore", "0b0e14 fff1c1 ffb347 f2694b a43f7d 4b3f8f", ndim=3),
}
NAMES = (*RECIPES, "cyclic")


@functools.cache
def model(name: str) -> Transition:
    if name == "cyclic":  # Griffeath's has a family of its own
        return Cyclic(1, 1, 14, diamond=True)
    if name not in RECIPES:
        hint = near_names(name, NAMES) or f"; they are {', '.join(NAMES)}"
        raise CellwrightError(f"there is no built-in model {name}{hint}")
    function, neighborhood, colors, ndim = RECIPES[name]
    table = tuple((red, green, blue) for red, green, blue in map(bytes.fromhex, colors.split()))
    found = traced(function, len(table), neighborhood, 1, ndim, None)
    return replace(found, name=f"model:{name}", colors=table)
