"""What is said of an oscillator or a spaceship over one period: its heat, its mod and so on."""

from dataclasses import dataclass

import numpy as np

from cellwright.analysis import points, stencil
from cellwright.analysis.codes import Phase
from cellwright.analysis.cycles import Cycle
from cellwright.analysis.places import packed
from cellwright.analysis.points import Points
from cellwright.analysis.primes import primes_of
from cellwright.analysis.rule_range import rule_range
from cellwright.analysis.stencil import Numbers
from cellwright.base.box import Point
from cellwright.base.grid import Grid
from cellwright.base.pickles import Stored
from cellwright.cells.base import States
from cellwright.engines.simulation import Simulation
from cellwright.rules.transition import Transition

# Every phase is held as a list of cells. The most that this allows takes a few seconds.
MOST_CELLS, MOST_CELL_PHASES, LONGEST_PERIOD = 2**18, 2**22, 2**13
MOST_GRID_PHASES = 2**30  # a bounded grid is read whole in each generation
# A turn or a mirror, of squares, hexagons or cubes, is undone by repeating it so many times.
ORDERS = (6, 4, 3, 2)


@dataclass(frozen=True)
class Figures(Stored):
    heat: float | None = None
    volatility: float | None = None
    strict_volatility: float | None = None
    mod: int | None = None
    min_population: int | None = None
    max_population: int | None = None
    bounding_box: Point | None = None
    min_rule: str | None = None
    max_rule: str | None = None
    left_out: str = ""  # why there are none


def refusal(cycle: Cycle, cell_phases: int = 0) -> str:
    """Why the figures would take too long; or nothing."""
    sample, period = cycle.sample, cycle.period
    if period > LONGEST_PERIOD:
        return f"the period is over {LONGEST_PERIOD:,}"
    if period * sample.grid.box.volume > MOST_GRID_PHASES:
        return f"the period times the grid's cells is over {MOST_GRID_PHASES:,}"
    if (population := points.count_of(sample)) > MOST_CELLS:
        return f"it has over {MOST_CELLS:,} cells"
    if (cell_phases or period * population) > MOST_CELL_PHASES:
        return f"its phases have over {MOST_CELL_PHASES:,} cells in all"
    if not points.packable(sample, points.corner_of(sample)):
        return "its cells lie too far apart"
    return ""


def figures_of(cycle: Cycle) -> Figures:
    """Of a cycle that has no `refusal`. Under B0, they count the cells unlike the background."""
    sample, period, moves = cycle.sample, cycle.period, any(cycle.displacement)
    rule, corner = sample.rule_or_default(), points.corner_of(sample)
    simulation, total = Simulation(sample, threads=1), 0
    phases = [points.points_of(sample, corner)]
    for _ in range(period):  # the last is the first again, displaced
        if (total := total + len(phases[-1][0])) > MOST_CELL_PHASES:
            return Figures(left_out=refusal(cycle, total))
        simulation.advance(1)
        phases.append(points.points_of(simulation.view(), corner))
    populations = [len(cells) for cells, _ in phases]
    min_rule, max_rule = rule_range(rule, sample.grid, sample.generation, phases[:-1])
    phases, in_one_piece = _unwrapped(phases, sample.grid, rule.reach)
    changes = _Changes(phases)
    volatility, strict = (None, None) if moves or not total else changes.volatilities()
    return Figures(
        heat=changes.heat(),
        volatility=volatility,
        strict_volatility=strict,
        mod=1 if period == 1 else _mod(phases[:-1], rule) if in_one_piece else None,
        min_population=min(populations),
        max_population=max(populations),
        bounding_box=_bounding_box(phases, moves),
        min_rule=min_rule,
        max_rule=max_rule,
    )


def _unwrapped(phases: list[Phase], grid: Grid, reach: int) -> tuple[list[Phase], bool]:
    """Moved off a torus's edges if they can be, and whether they are clear of any joined edge."""
    every, clear = np.concatenate([cells for cells, _ in phases]), True
    for axis, side in enumerate(grid.shape):
        if side and not grid.walled and len(values := every[:, axis]):
            if grid.plain:
                used = np.unique(values)
                values -= points.ring_starts(used, np.zeros_like(used), side)
                values %= side
            clear &= bool(np.ptp(values) + 2 * reach < side)
    cuts = np.cumsum([len(cells) for cells, _ in phases])[:-1]
    return list(zip(np.split(every, cuts), (states for _, states in phases), strict=True)), clear


class _Changes:
    """Each cell's history: an entry for each phase in which it is not empty."""

    def __init__(self, phases: list[Phase]) -> None:
        self._period, self._sizes = len(phases) - 1, [len(cells) for cells, _ in phases]
        cells, states = map(np.concatenate, zip(*phases, strict=True))
        order = (places := packed(cells)).argsort(kind="stable")
        places = places[order]
        self._cells = np.cumsum(np.diff(places, prepend=places[:1]) != 0)
        self._ages = np.arange(len(phases)).repeat(self._sizes)[order]
        self._states: States = states[order]

    def heat(self) -> float:
        stays = (np.diff(self._cells) == 0) & (np.diff(self._ages) == 1)
        unchanged = stays & (self._states[1:] == self._states[:-1])
        either = sum(self._sizes[:-1]) + sum(self._sizes[1:]) - int(stays.sum())
        return (either - int(unchanged.sum())) / self._period

    def volatilities(self) -> tuple[float, float]:
        """The share of the cells that ever change, and that do so at the full period."""
        rotor = strict = self._unlike(1)
        for prime in primes_of(self._period):
            strict = strict & self._unlike(self._period // prime)
        return float(rotor.mean()), float(strict.mean())

    def _unlike(self, generations: int) -> stencil.Flags:
        """For each cell, whether it ever differs from itself so many generations later."""
        keys = self._cells * (self._period + 1)
        later = keys + (self._ages + generations) % self._period
        same = Points(keys + self._ages, self._states, 1).has(later, self._states)
        return np.bincount(self._cells, ~same) > 0


def _mod(phases: list[Phase], rule: Transition) -> int | None:
    """The fewest generations after which one turn or mirror gives every phase again."""
    if rule.tiling.period > 1:
        return None
    period, stride = len(phases), max(rule.background_period, rule.phases)
    for mod in (period // order for order in ORDERS if period % (order * stride) == 0):
        pairs = list(zip(phases, phases[mod:] + phases[:mod], strict=True))
        if any(len(early[0]) != len(late[0]) for early, late in pairs):
            continue
        for move in stencil.moves_of(rule):
            if all(_shape(cells @ move, it).same_as(_shape(*late)) for (cells, it), late in pairs):
                return mod
    return period


def _shape(cells: Numbers, states: States) -> Points:
    return Points.of(cells - cells.min(axis=0) if len(cells) else cells, states)


def _bounding_box(phases: list[Phase], moves: bool) -> Point | None:
    """The box round all of an oscillator's phases, or the least that can hold each of a ship's."""
    if not (occupied := [cells for cells, _ in phases if len(cells)]):
        return None
    parts = occupied if moves else [np.concatenate(occupied)]
    return tuple(np.max([np.ptp(cells, axis=0) + 1 for cells in parts], axis=0).tolist())
