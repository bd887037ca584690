"""An object's apgcode: the least spelling of any of its phases, under the rule's symmetries."""

import functools
import math
from collections.abc import Iterable, Iterator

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
LARGEST_BOX = LONGEST_SIDE**2  # which matters only in 3D

Phase = tuple[Numbers, States]  # cells, and their states


def code_of_cycle(cycle: Cycle) -> str | None:
    content, grid = cycle.sample, cycle.sample.grid
    rule = content.rule_or_default()
    if stencil.refusal(rule) or not 0 < points.count_of(content) <= MOST_CELLS:
        return None
    if not grid.bounded and max((content.cells.bounds() or grid.box).shape) > 2**62:
        return None
    cells, states = points.points_of(content)
    for values, side in zip(cells.T, grid.shape, strict=True):
        if side and grid.boundary == "wrap":  # it may lie across the edge
            values -= points.ring_starts(values, np.zeros_like(values), side)
            values %= side
    return code_of(rule, (cells, states), content.generation, cycle.period, cycle.displacement)


def kind_of(population: int, period: int, moves: bool) -> str:
    """What comes between a code's `x` and its underscore."""
    return f"q{period}" if moves else f"p{period}" if period > 1 else f"s{population}"


def oversized(kind: str) -> str:
    """What Catagolue calls an object that it cannot encode."""
    return f"ov_{kind}"


def within_limits(cells: Numbers, period: int) -> bool:
    sides = (np.ptp(cells, axis=0) + 1).tolist()
    box = math.prod(sides)
    small = len(cells) <= MOST_CELLS and max(sides) <= LONGEST_SIDE and box <= LARGEST_BOX
    return small and period * max(LEAST_WORK_A_PHASE, box) <= MOST_WORK


def _outgrown(sides: Point) -> bool:
    """Whether a later phase is too large, though the first was not."""
    return max(sides) > 2 * LONGEST_SIDE or math.prod(sides) > 4 * LARGEST_BOX


def code_of(
    rule: Transition, phase: Phase, generation: int, period: int, displacement: Point
) -> str | None:
    """None if the object is too large, or does not do the same on the infinite grid."""
    cells, states = phase
    if not within_limits(cells, period):
        return None
    rows = np.column_stack([cells - cells.min(axis=0), states]).astype(np.int16)
    return _cached_code(rule, rows.tobytes(), generation % 2, period, displacement)


@functools.lru_cache(1024)  # every soup leaves much the same objects
def _cached_code(
    rule: Transition, data: bytes, parity: int, period: int, displacement: Point
) -> str | None:
    rows = np.frombuffer(data, np.int16).reshape(-1, rule.ndim + 1)
    array = points.array_of(rows[:, :-1].astype(np.int64), rows[:, -1].astype(np.uint8))
    start = Content(Dense(array), Grid.infinite(rule.ndim), rule, parity)
    simulation, likeness = Simulation(start), Likeness(rule, start.grid)
    kind = kind_of(len(rows), period, any(displacement))
    code = code_of_phases(rule, kind, _phases(simulation, period))
    whole = simulation.generation == parity + period
    return code if whole and likeness.shift(start, simulation.view()) == displacement else None


def _phases(simulation: Simulation, period: int) -> Iterator[Phase]:
    """Advance by a period, unless the pattern dies or grows too large first."""
    rule = simulation.rule
    for _ in range(period):
        bounds = simulation.cells.bounds()
        if bounds is None or _outgrown(bounds.shape):
            return
        # A code is read as generation 0, so it must show a phase with that background.
        if rule.background(simulation.generation) == rule.background(0):
            states = simulation.cells.read(bounds)
            yield np.argwhere(states), states[states != 0]
        simulation.advance(1)


def code_of_phases(rule: Transition, kind: str, phases: Iterable[Phase]) -> str | None:
    """None if some phase is too large."""
    spellings = []
    for cells, states in phases:
        images = cells @ stencil.symmetries(rule)
        if _outgrown(tuple((np.ptp(cells, axis=0) + 1).tolist())):
            return None
        spellings.append(min(_spellings(images, states, rule.states), key=_rank))
    return f"x{kind}_{min(spellings, key=_rank)}" if spellings else None


def _spellings(images: Numbers, states: States, state_count: int) -> Iterator[str]:
    """Images with boxes of one shape are spelt together, since there may be 48."""
    images = images - images.min(axis=1, keepdims=True)
    boxes: dict[Point, list[int]] = {}
    for index, sides in enumerate((images.max(axis=1) + 1).tolist()):
        boxes.setdefault(tuple(sides), []).append(index)
    for box, chosen in boxes.items():
        stack = np.zeros((len(chosen), *box), np.uint8)
        stack[np.arange(len(chosen))[:, None], *images[chosen].transpose(2, 0, 1)] = states
        yield from apgcode.spellings(stack, state_count)


def _rank(spelling: str) -> tuple[int, str]:
    return len(spelling), spelling
