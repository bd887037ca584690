"""`census`: what is left when a pattern has settled."""

from collections.abc import Iterator, Mapping
from typing import Any

from cellwright.analysis import live, places, points, stencil
from cellwright.analysis.cycles import DEFAULT_GENERATIONS, Progress
from cellwright.analysis.groups import Groups, grid_refusal, step_work
from cellwright.analysis.history import populations_of, sibling
from cellwright.analysis.identity import own_simulation
from cellwright.analysis.lifespan import Settling
from cellwright.analysis.names import name_of
from cellwright.analysis.separation import Objects, separate
from cellwright.analysis.timetable import codes_of
from cellwright.base.errors import CellwrightError, whole_number
from cellwright.base.pickles import Stored
from cellwright.cells.symmetry import same_cells
from cellwright.engines.simulation import Simulation
from cellwright.pattern import Pattern
from cellwright.rules.conversion import marked_form
from cellwright.rules.transition import Transition
from cellwright.world import World

# Separating is far slower than running, so it waits until this many populations look periodic.
WINDOW = 128
LEAST_STEPS, STEPS_PER_PERIOD = 128, 8
MOST_WORK_PER_STEP = 2**26  # as `Groups` counts it
# At the limit, separating is tried even so, for long periods. A higher limit allows it more work.
LAST_TRY_WORK_PER_GENERATION, LEAST_LAST_TRY_WORK, MOST_LAST_TRY_WORK = 2**10, 2**22, 2**28
# Ships on a torus are followed until all are back, for this long or the limit, whichever is more.
LONGEST_LAP = 2**18


class Unsettled(CellwrightError):
    """The pattern has not become separate objects."""


class TooLarge(Unsettled):
    """It has too many cells, or they lie too far apart."""


class Census(Stored, Mapping[str, int]):
    """The number of objects with each apgcode, commonest first.

    `names` has the common name of each code that has one. Printing a census gives a table.
    """

    def __init__(self, counts: Mapping[str, int], rule: Transition) -> None:
        self._counts = dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
        self.names = {code: name for code in self._counts if (name := name_of(code, rule))}

    def __getitem__(self, code: str) -> int:
        return self._counts[code]

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __repr__(self) -> str:
        return f"<Census: {self._counts}>"

    def __str__(self) -> str:
        digits = len(f"{max(self.values(), default=0):,}")
        width = max(map(len, self.names.values()), default=-2) + 2
        lines = (f"{self[it]:{digits},}  {self.names.get(it, ''):{width}}{it}" for it in self)
        return "\n".join(lines) or "no objects"


class Remains(Census):
    """The number of objects with each apgcode that a pattern left, commonest first.

    `names` has the common name of each code that has one. Printing a census gives a table.
    """

    def __init__(self, settling: Settling) -> None:
        rule, objects = settling.start.rule_or_default(), settling.objects
        super().__init__(codes_of(objects, rule) if objects else {}, rule)
        self._lifespan: Settling | int = settling

    @property
    def lifespan(self) -> int:
        """The first generation from which there are only these objects, counted from the input.

        The pattern is run again when this is first read or pickled.
        """
        if isinstance(pending := self._lifespan, Settling):
            pending = self._lifespan = pending.lifespan()
        return pending

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lifespan": self.lifespan}


def census(source: Pattern | World, generations: int = DEFAULT_GENERATIONS) -> Remains:
    """Run a pattern until it has settled, and count its objects by apgcode.

    Escaping spaceships are counted too. It raises CellwrightError if the pattern has not settled
    after so many generations, as a gun never does. Under a History, Super or Investigator rule, it
    counts the live cells' objects. A World is left as it is.
    """
    limit = whole_number(generations, "generations", least=0)
    return take_census(own_simulation(source), limit)


def check(simulation: Simulation) -> None:
    """Raise unless this kind of world can have a census."""
    rule, grid = simulation.rule, simulation.grid
    if reason := stencil.refusal(rule):
        raise CellwrightError(f"a census counts objects by apgcode, but {reason}")
    if reason := grid_refusal(rule, grid):
        raise CellwrightError(reason)


def take_census(simulation: Simulation, limit: int, progress: Progress | None = None) -> Remains:
    """Advances `simulation`. Raises Unsettled if it has not settled within `limit` generations."""
    if marked_form(simulation.rule):
        simulation = _live_cells_of(simulation)
    check(simulation)
    start, done = simulation.snapshot(), 0
    while True:
        stretch = min(limit - done, max(WINDOW, done // 4))
        period = _population_period(simulation, stretch)
        done += stretch
        if progress is not None and stretch:
            progress(stretch)
        if not period and done < limit:
            continue
        try:
            objects = _objects(simulation, period, done == limit, limit)
            end = simulation.generation if objects is None else objects.generation
            return Remains(Settling(start, end, objects, points.corner_of(simulation.view())))
        except TooLarge:
            if done == limit or period:
                raise
        except Unsettled as reason:
            if done == limit:
                raise Unsettled(
                    f"the pattern has not settled by generation {limit:,}: {reason}"
                ) from None


def _live_cells_of(simulation: Simulation) -> Simulation:
    start = simulation.snapshot()
    if reason := live.hindrance(start):
        raise CellwrightError(f"a census counts the objects of the base rule, but {reason}")
    return sibling(simulation, live.unmarked(start))


def _population_period(simulation: Simulation, generations: int) -> int:
    """Advance, and return the period of the last few populations, or 0 if they have none."""
    simulation.advance(max(0, generations - WINDOW))
    last = populations_of(simulation, min(generations, WINDOW))
    periods = range(1, len(last) // 2 + 1)
    return next((period for period in periods if (last[period:] == last[:-period]).all()), 0)


def _objects(simulation: Simulation, period: int, last_try: bool, limit: int) -> Objects | None:
    """None if nothing is left. Should the last cells die while they are separated, it advances."""
    content, rule = simulation.view(), simulation.rule
    if not (population := points.count_of(content)):
        return None
    neighbors = stencil.stencil_of(rule)
    work = step_work(neighbors, population)
    widest = places.row_length(rule.ndim) // 4
    if work > MOST_WORK_PER_STEP or max(simulation.frame().shape) > widest:
        raise TooLarge("the pattern is too large to separate into objects")
    steps = max(LEAST_STEPS, STEPS_PER_PERIOD * period) if period else 0
    if last_try:
        allowed = max(LEAST_LAST_TRY_WORK, LAST_TRY_WORK_PER_GENERATION * limit)
        steps = max(steps, min(allowed, MOST_LAST_TRY_WORK) // work)
    cells, states = points.points_of(content)
    groups = Groups(neighbors, content.grid, cells, content.generation, states)
    if (objects := separate(groups, steps)) is None:
        if not groups.count:
            simulation.advance(groups.generation - simulation.generation)
            return None
        raise Unsettled("part of it is changing, growing as a gun does, or of a very long period")
    _check_no_collisions(objects, simulation, max(limit, LONGEST_LAP))
    return objects


def _check_no_collisions(objects: Objects, simulation: Simulation, longest_lap: int) -> None:
    if not len(objects.ships):
        return
    if objects.grid.walled:
        raise Unsettled("a spaceship has yet to hit the edge")
    if objects.grid.bounded:
        meets = objects.drifts_from(0).any() and not _completes_lap(
            objects, simulation, longest_lap
        )
    else:
        meets = objects.may_meet_on_the_plane()
    if meets:
        raise Unsettled("a spaceship is heading for another object")


def _completes_lap(objects: Objects, simulation: Simulation, longest_lap: int) -> bool:
    trial = sibling(simulation, simulation.snapshot())
    trial.advance(objects.generation - trial.generation)
    start, lap, stride = trial.snapshot(), objects.lap(), objects.common_period()
    population, done = start.cells.population(), 0
    while done < lap:
        if (stretch := min(lap - done, max(stride, done))) + done > longest_lap:
            raise Unsettled(f"its spaceships take {lap:,} generations to go round the torus")
        trial.advance(stretch)
        done += stretch
        if trial.cells.population() != population:
            return False
    return same_cells(start.cells, trial.cells)
