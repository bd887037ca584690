"""John von Neumann's rule of 29 states, and Renato Nobili's of 32, in which signals can cross.

All that a cell needs to know of a neighbour is its `Role`, of which there are few. So the rule is
worked out for each combination of roles, and the tree's branches lead from states to their roles.
"""

import functools
import itertools
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from cellwright.rules.families.table import Color, Table
from cellwright.rules.files import levels

STATES = {"JvN29": 29, "Nobili32": 32}
SIDES = ((0, 1), (-1, 0), (0, -1), (1, 0))  # E N W S, the order in which arrows are numbered

# Each is the first of four arrows, and `EXCITED` more when it carries a pulse.
ORDINARY, SPECIAL, EXCITED = 9, 17, 4
# A confluent cell is `CONFLUENT`, plus `NEXT` if it will fire and `NOW` if it is firing.
CONFLUENT, NEXT, NOW = 25, 1, 2
# A crossing that fires is `CROSSING`, plus 1 for the horizontal and 2 for the vertical.
CROSSING = 28
# A cell under construction collects pulses as binary digits, until they spell one of these.
BUILT = (*range(9), 11, 12, 17, 18, 19, 20, 25, 9, 10)


class Role(Enum):
    NOTHING = auto()
    QUIET_INPUT = auto()  # an ordinary arrow that points at the cell
    PULSE = auto()  # the same, excited
    SPECIAL_PULSE = auto()
    FIRING = auto()  # a confluent cell, or a crossing along this axis
    EXIT = auto()  # an arrow that points elsewhere


Roles = tuple[Role, ...]  # by side


@functools.cache
def table(name: str) -> Table:
    states, roles = STATES[name], list(Role)
    offsets = levels.in_order(SIDES)
    sides = [SIDES.index(offset) for offset in offsets[:-1]]
    found: list[levels.Level] = []
    for depth, side in enumerate(sides):
        branches = np.array([roles.index(_role(state, side)) for state in range(states)])
        found.append(np.arange(len(roles) ** depth)[:, None] * len(roles) + branches)
    last = []
    for asked in itertools.product(roles, repeat=len(SIDES)):
        around = tuple(asked[sides.index(side)] for side in range(len(SIDES)))
        last.append([_next(state, around, states > CROSSING + 1) for state in range(states)])
    rule = levels.tree(name, offsets, [*found, np.array(last)], on_hexagons=False)
    return replace(rule, colors=tuple(map(_color, range(states))))


def _role(state: int, side: int) -> Role:
    if state > CROSSING:
        return Role.FIRING if (state - CROSSING) >> side % 2 & 1 else Role.NOTHING
    if state >= CONFLUENT:
        return Role.FIRING if (state - CONFLUENT) & NOW else Role.NOTHING
    if state < ORDINARY:
        return Role.NOTHING
    kind, front = divmod(state - ORDINARY, len(SIDES))
    if front != (side + 2) % len(SIDES):
        return Role.EXIT
    return (Role.QUIET_INPUT, Role.PULSE, Role.NOTHING, Role.SPECIAL_PULSE)[kind]


def _next(state: int, around: Roles, crossings: bool) -> int:
    if state < ORDINARY:
        return BUILT[2 * state + (Role.PULSE in around or Role.SPECIAL_PULSE in around)]
    if state < CONFLUENT:
        return _arrow(state, around)
    if Role.SPECIAL_PULSE in around:
        return 0
    if crossings and _crosses(around[::2]) and _crosses(around[1::2]):
        firing = (Role.PULSE in around[::2]) + 2 * (Role.PULSE in around[1::2])
        return CROSSING + firing if firing else CONFLUENT
    state = CONFLUENT if state > CROSSING else state
    pulsed = Role.PULSE in around and Role.QUIET_INPUT not in around
    if crossings and Role.EXIT not in around and not pulsed:
        return state
    return CONFLUENT + NEXT * pulsed + NOW * ((state - CONFLUENT) & NEXT)


def _arrow(state: int, around: Roles) -> int:
    first, friend, foe = ORDINARY, Role.PULSE, Role.SPECIAL_PULSE
    if state >= SPECIAL:
        first, friend, foe = SPECIAL, foe, friend
    if foe in around:
        return 0
    front = (state - first) % len(SIDES)
    behind = around[:front] + around[front + 1 :]
    return first + front + EXCITED * (friend in behind or Role.FIRING in behind)


def _crosses(axis: Roles) -> bool:
    return Role.EXIT in axis and (Role.PULSE in axis or Role.QUIET_INPUT in axis)


def _color(state: int) -> Color | None:
    """Wires are dim and pulses bright: blue and cyan if ordinary, plum and pink if special."""
    if state >= CONFLUENT:
        confluents = (52, 150, 96), (150, 220, 90), (255, 232, 100), (255, 255, 220)
        crossings = (110, 255, 200), (190, 255, 150), (255, 255, 255)
        return (*confluents, *crossings)[state - CONFLUENT]
    if state >= ORDINARY:
        kind, front = divmod(state - ORDINARY, len(SIDES))
        red, green, blue = ((44, 72, 160), (90, 210, 231), (124, 44, 104), (231, 110, 180))[kind]
        return red + 8 * front, green + 8 * front, blue + 8 * front  # a shade for each direction
    return (255, 80 + 12 * state, 40) if state else None
