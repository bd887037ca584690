"""`identify`: what a whole pattern is."""

from dataclasses import dataclass
from typing import Literal

from cellwright.analysis.codes import code_of_cycle
from cellwright.analysis.cycles import DEFAULT_GENERATIONS, Cycle, CycleSearch
from cellwright.analysis.history import sibling
from cellwright.analysis.names import name_of
from cellwright.analysis.speed import speed_text
from cellwright.base.errors import whole_number
from cellwright.base.pickles import Stored
from cellwright.engines.simulation import Simulation
from cellwright.pattern import Pattern
from cellwright.world import World

Kind = Literal["still life", "oscillator", "spaceship", "dies", "unknown"]


@dataclass(frozen=True)
class Identity(Stored):
    """What `identify` found. A value that does not apply is None.

    `displacement` is per period, in NumPy's axis order. `settles_at` is the first generation of the
    cycle, or the first empty one, counted from the input. `speed` is text such as
    `"c/4 diagonal"`, and `name` is the common name of an object of Life.
    """

    kind: Kind
    period: int | None = None
    displacement: tuple[int, ...] | None = None
    settles_at: int | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None


def identify(source: Pattern | World, generations: int = DEFAULT_GENERATIONS) -> Identity:
    """Whether the whole pattern dies, or becomes a still life, an oscillator or a spaceship.

    The kind is `"unknown"` if it is neither empty nor a repeat within so many generations. A World
    is left as it is.
    """
    limit = whole_number(generations, "generations", least=0)
    return identity_of(CycleSearch(own_simulation(source), limit).run())


def own_simulation(source: Pattern | World) -> Simulation:
    """A run that starts from the source, and does not affect it."""
    simulation = (source if isinstance(source, World) else World(source))._simulation
    return sibling(simulation, simulation.snapshot())


def identity_of(cycle: Cycle | None) -> Identity:
    if cycle is None:
        return Identity("unknown")
    if cycle.dead:
        return Identity("dies", settles_at=cycle.settles_at)
    rule, period, displacement = cycle.sample.rule_or_default(), cycle.period, cycle.displacement
    kind: Kind = "still life" if period == 1 else "oscillator"
    speed, code = None, code_of_cycle(cycle)
    if any(displacement):
        kind, speed = "spaceship", speed_text(displacement, period, rule.hexagonal)
    return Identity(kind, period, displacement, cycle.settles_at, speed, code, name_of(code, rule))
