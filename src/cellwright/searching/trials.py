"""Run one rule from each start until its outcome is clear, and measure what happened."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from cellwright.base.anchor import Anchor
from cellwright.base.box import Box, Point
from cellwright.base.grid import Grid
from cellwright.base.pickles import Stored
from cellwright.cells.base import States
from cellwright.compiler import RuleAsData, as_data
from cellwright.compiler.circuits.isotropic import AdjustableIsotropic
from cellwright.engines.base import Counts, Limits
from cellwright.searching import measures
from cellwright.searching.searchable import Searchable
from cellwright.searching.ships import Ship, ships_in
from cellwright.searching.starts import Start, cells_of, starts_for

if TYPE_CHECKING:
    from cellwright.engines.cpu.engine import PlaneEngine

FIRST_CHECK = 16
# A level population proves nothing before this generation.
LEAST_FOR_LEVEL = 64
# Cell updates between checks, at most, so that Ctrl-C is heard.
MOST_UPDATES_AT_ONCE = 2**32
# An isotropic rule's own circuit is about three times as fast as the shared one. Compiling it pays
# in a run that may take so many cell updates, and lasts for a quarter of them.
UPDATES_WORTH_COMPILING = 2**30
# Below this share of the grid, objects have room to move alone.
SPARSE = 0.03
# Still lifes and most oscillators are back in place after this many generations.
SHIP_INTERVAL = 12
# Ships are looked for at the end, and here, before most have hit something.
EARLY_SHIP_CHECK = 32
# Reading a cell costs as much as ten generations, so measures take this many middle layers.
LAYERS_LOOKED_AT = 16
MOST_SPENT_LOOKING = 2 * (measures.LONGEST_PERIOD + SHIP_INTERVAL) + 1  # generations past the limit


@dataclass(frozen=True)
class Bench:
    """What all the trials of a search have in common."""

    shape: Point
    generations: int
    seed: int


@dataclass(frozen=True)
class Trial(Stored):
    """What was measured in one run of one rule. The journal stores these."""

    start: Start
    generations: int  # that were run
    period: int  # of the whole grid at the end, or 0 if it was not seen to repeat
    settles_at: int
    peak: int
    populations: tuple[int, ...]  # evenly spaced, from the first to the last
    activity: float
    structure: float
    ships: tuple[Ship, ...]


Trials = tuple[Trial, ...]


def try_rules(rules: Sequence[Searchable], bench: Bench) -> list[Trials]:
    return [try_rule(rule, bench) for rule in rules]


def try_rule(rule: Searchable, bench: Bench) -> Trials:
    engine = _engine(as_data(rule), bench.shape)
    starts = starts_for(rule, bench.shape, bench.seed)
    return tuple(_Run(engine, rule, start, bench.generations).trial() for start in starts)


def _engine(rule: Searchable, shape: Point) -> "PlaneEngine":
    from cellwright.engines.cpu.engine import PlaneEngine

    return PlaneEngine(rule, Grid(shape, "wrap"), Limits(1), Anchor(0, (0,) * len(shape)))


@functools.lru_cache(maxsize=5)
def _packed(start: Start, shape: Point, template: RuleAsData) -> States:
    """A start in the engine's own form, with the ghost line that wraps round at each end.

    Packing cells costs as much as thirty generations, and rules of one template can share it.
    """
    engine = _engine(template, shape)
    engine.write(engine.box, cells_of(start, shape))
    return engine.lines(-1, shape[0] + 2)


class _Run:
    """A trial in progress, on an engine that the rule's other trials reuse."""

    def __init__(self, engine: "PlaneEngine", rule: Searchable, start: Start, limit: int) -> None:
        self.engine, self.rule, self.start, self.limit = engine, rule, start, limit
        engine.set_lines(-1, _packed(start, engine.box.shape, as_data(rule).template))
        self.generation = 0
        self._ships: set[Ship] = set()
        self._seen: tuple[int, Box, States] | None = None
        self._counts = np.zeros(1 + limit + MOST_SPENT_LOOKING, np.int64)
        self._counts[0] = engine.population()

    @property
    def populations(self) -> Counts:
        return self._counts[: self.generation + 1]

    def step(self, generations: int) -> None:
        at_once = max(1, MOST_UPDATES_AT_ONCE // self.engine.box.volume)
        end = self.generation + generations
        if min(self.limit, 4 * end) * self.engine.box.volume >= UPDATES_WORTH_COMPILING:
            self._use_own_circuit()
        while burst := min(at_once, end - self.generation):
            self.engine.advance(burst, self._counts[self.generation + 1 :][:burst])
            self.generation += burst

    def _use_own_circuit(self) -> None:
        if isinstance(self.engine.rule, AdjustableIsotropic):
            shape = self.engine.box.shape
            shared, self.engine = self.engine, _engine(self.rule, shape)
            self.engine.set_lines(-1, shared.lines(-1, shape[0] + 2))

    def trial(self) -> Trial:
        period = self._run_until_clear()
        activity = structure = 0.0
        if self.populations[-1]:
            before = after = self._look(self._middle())
            if period != 1:
                self.step(1)
                after = self._look(self._middle())
            activity, structure = measures.activity(before, after), measures.structure(after)
        if not period:
            self._look_for_ships()
        return Trial(
            self.start,
            self.generation,
            period,
            measures.settling_time(self.populations, period),
            int(self.populations.max()),
            measures.outline(self.populations),
            round(activity, 4),
            round(structure, 4),
            tuple(sorted(self._ships)),
        )

    def _run_until_clear(self) -> int:
        """Returns the period, if the grid repeats."""
        for check in self._checks():
            self.step(max(0, check - self.generation))
            if not self.populations[-1] and not self.rule.fills_the_void:
                return 1
            if period := self._period():
                return period
            if check == EARLY_SHIP_CHECK < self.limit:
                self._look_for_ships()
            may_judge = self.generation >= LEAST_FOR_LEVEL and not self._is_sparse()
            if may_judge and measures.is_level(self.populations):
                break
        return 0

    def _checks(self) -> Iterator[int]:
        check = FIRST_CHECK
        while check < self.limit:
            yield check
            check *= 2
        yield self.limit

    def _period(self) -> int:
        """A period that the populations suggest, at no cost, and the cells then confirm; or 0."""
        if not (period := measures.population_period(self.populations)):
            return 0
        # Among sparse cells, a lone ship could be anywhere.
        box = self.engine.box if self._is_sparse() else self._middle()
        before = self._look(box)
        self.step(period)
        return period if np.array_equal(before, self._look(box)) else 0

    def _look_for_ships(self) -> None:
        if self._is_sparse():
            earlier = self._look(self.engine.box)
            self.step(SHIP_INTERVAL)
            self._ships |= ships_in(self.rule, earlier, self._look(self.engine.box))

    def _look(self, box: Box) -> States:
        if self._seen is not None:
            generation, seen, cells = self._seen
            if generation == self.generation and seen.contains(box):
                return cells[box.within(seen)]
        self._seen = self.generation, box, self.engine.read_inside(box)
        return self._seen[2]

    def _is_sparse(self) -> bool:
        return bool(0 < self.populations[-1] < SPARSE * self.engine.box.volume)

    def _middle(self) -> Box:
        depth, *rest = self.engine.box.shape
        if len(rest) == 1 or depth <= LAYERS_LOOKED_AT:
            return self.engine.box
        return Box((depth // 2 - LAYERS_LOOKED_AT // 2, 0, 0), (LAYERS_LOOKED_AT, *rest))
