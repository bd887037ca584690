"""An object's apgcode: the least spelling of any of its phases, under the rule's symmetries."""

import functools

import numpy as np

from cellwright.analysis import points, stencil
from cellwright.analysis.cycles import Cycle
from cellwright.analysis.repeats import Likeness
from cellwright.analysis.stencil import Numbers
from cellwright.base.box import Point
from cellwright.base.grid import Grid
from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.engines.simulation import Simulation
from cellwright.formats import apgcode
from cellwright.rules.transition import Transition

# Beyond these, a code would take longer to find than the cycle did, and be of no use as a name.
MOST_CELLS = 4096
LONGEST_SIDE = 1024
MOST_WORK = 2**27  # the period times the cells of the box
LEAST_WORK_A_PHASE = 2**14


def code_of_cycle(cycle: Cycle) -> str | None:
    content, grid = cycle.sample, cycle.sample.grid
    rule = content.rule_or_default()
    if stencil.refusal(rule) or not 0 < points.count_of(content) <= MOST_CELLS:
        return None
    if not grid.bounded and max((content.cells.bounds() or grid.box).shape) > 2**62:
        return None
    cells = points.points_of(content)
    for values, side in zip(cells.T, grid.shape, strict=True):
        if side and grid.boundary == "wrap":  # it may lie across the edge
            values -= points.ring_starts(values, np.zeros_like(values), side)
            values %= side
    return code_of(rule, cells, content.generation, cycle.period, cycle.displacement)


def code_of(
    rule: Transition, cells: Numbers, generation: int, period: int, displacement: Point
) -> str | None:
    """None if the object is too large, or does not do the same on the infinite grid."""
    height, width = (np.ptp(cells, axis=0) + 1).tolist()
    work = period * max(LEAST_WORK_A_PHASE, height * width)
    if len(cells) > MOST_CELLS or max(height, width) > LONGEST_SIDE or work > MOST_WORK:
        return None
    packed = np.packbits(points.array_of(cells)).tobytes()
    return _cached_code(rule, packed, (height, width), generation % 2, period, displacement)


@functools.lru_cache(1024)  # every soup leaves much the same objects
def _cached_code(
    rule: Transition, packed: bytes, shape: Point, parity: int, period: int, displacement: Point
) -> str | None:
    states = np.unpackbits(np.frombuffer(packed, np.uint8), count=shape[0] * shape[1])
    start = Content(Dense(states.reshape(shape)), Grid.infinite(2), rule, parity)
    simulation, likeness = Simulation(start), Likeness(rule, start.grid)
    spellings = []
    for _ in range(period):
        bounds = simulation.cells.bounds()
        if bounds is None or max(bounds.shape) > 2 * LONGEST_SIDE:
            return None
        # A code is read as generation 0, so it must show a phase with that background.
        if rule.background(simulation.generation) == rule.background(0):
            spellings.append(_least_spelling(rule, simulation.cells.read(bounds)))
        simulation.advance(1)
    if likeness.shift(start, simulation.view()) != displacement:
        return None
    still = f"xs{np.count_nonzero(states)}" if period == 1 else f"xp{period}"
    return f"{f'xq{period}' if any(displacement) else still}_{min(spellings, key=_rank)}"


def _least_spelling(rule: Transition, states: States) -> str:
    cells = np.argwhere(states)
    images = (points.array_of(cells @ matrix) for matrix in stencil.symmetries(rule))
    return min(map(apgcode.wechsler, images), key=_rank)


def _rank(spelling: str) -> tuple[int, str]:
    return len(spelling), spelling
