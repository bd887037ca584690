"""What MCell's games have in common: a cell's next state follows from a weighted sum round it.

MCell keeps true states, even where empty space comes alive. Here only a table does, so a game
becomes a table if it gives birth on nothing, or if no notation can spell it.
"""

import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError
from cellwright.rules.families.table import Table
from cellwright.rules.files import levels
from cellwright.rules.neighborhoods import MOORE, VON_NEUMANN
from cellwright.rules.notations import maps
from cellwright.rules.transition import Transition

MIDDLE: Point = (0, 0)
WHOLE_NUMBER = re.compile("[-+]?[0-9]{1,9}")


def number(text: str, what: str, least: int = -(10**9), most: int = 10**9) -> int:
    if not WHOLE_NUMBER.fullmatch(text):
        raise CellwrightError(f"{what} takes a whole number, not {text[:20]!r}")
    if not least <= int(text) <= most:
        raise CellwrightError(f"{what} is from {least} to {most}, not {text}")
    return int(text)


def fields(text: str, once: Sequence[str], many: Sequence[str] = ()) -> dict[str, list[str]]:
    """The values in `C4,RS2,RS3`, by their keys. Letter case and spaces do not matter."""
    found: dict[str, list[str]] = {}
    for item in filter(None, "".join(text.split()).upper().split(",")):
        if (key := next(filter(item.startswith, (*once, *many)), None)) is None:
            keys = ", ".join((*once, *many))
            raise CellwrightError(f"{item[:20]!r} starts with none of {keys}")
        if key in found and key in once:
            raise CellwrightError(f"{key} is given twice")
        found.setdefault(key, []).append(item.removeprefix(key))
    return found


def aged(state: int, lives: bool, states: int) -> int:
    """The next state under decay, given whether a dead cell is born or a live one survives."""
    if state <= 1 and lives:
        return 1
    return state and (state + 1) % states


def of_live_cells(
    game: str, states: int, weights: Mapping[Point, int], lives: Callable[[int, int], bool]
) -> Transition:
    """A rule with decay. `lives` takes the cell's state, 0 or 1, and the weight of those in 1."""
    if lives(0, 0):
        worth = {at: [0, weight, *[0] * (states - 2)] for at, weight in weights.items()}
        return table(
            game, states, worth, lambda own, total: aged(own, own < 2 and lives(own, total), states)
        )
    cornered = any(weight and all(offset) for offset, weight in weights.items())
    neighborhood = MOORE if cornered else VON_NEUMANN
    cells = (MIDDLE, *neighborhood.offsets)
    arrangements = np.indices((2,) * len(cells)).reshape(len(cells), -1)
    totals = np.array([weights.get(offset, 0) for offset in cells]) @ arrangements
    fates = list(map(lives, arrangements[0].tolist(), totals.tolist()))
    return maps.rule(neighborhood, cells, fates, states)


def table(
    game: str,
    states: int,
    worth: Mapping[Point, Sequence[int]],
    outcome: Callable[[int, int], int],
) -> Table:
    """`worth` is what each state adds, at each offset. `outcome` takes a cell's state and the sum.

    A node of the tree stands for the sum so far.
    """
    offsets = levels.in_order(set(worth) - {MIDDLE})
    totals, questions = np.zeros(1, np.int64), list[levels.Level]()
    for offset in offsets[:-1]:
        totals, following = np.unique(np.add.outer(totals, worth[offset]), return_inverse=True)
        questions.append(following.reshape(-1, states))
        levels.check_size(len(totals), states)
    own = list(enumerate(worth.get(MIDDLE, [0] * states)))
    answers = [[outcome(state, total + added) for state, added in own] for total in totals.tolist()]
    tree = levels.tree("", offsets, [*questions, np.array(answers)], on_hexagons=False)
    # Golly knows a table by its name alone, so the checksum keeps different ones apart.
    checksum = zlib.crc32(repr(tree.offsets).encode() + tree.branches)
    return replace(tree, name=f"{game}-{checksum:08x}")
