"""`identify`: what a whole pattern is."""

from dataclasses import dataclass, fields, replace
from typing import Any, Literal, overload

from cellwright.analysis.batches import BatchSearch
from cellwright.analysis.codes import code_of_cycle
from cellwright.analysis.cycles import DEFAULT_GENERATIONS, Cycle, CycleSearch, Progress
from cellwright.analysis.history import sibling
from cellwright.analysis.live import cycle_within, hindrance, unmarked
from cellwright.analysis.names import name_of
from cellwright.analysis.speed import speed_text
from cellwright.base.box import Point
from cellwright.base.errors import whole_number
from cellwright.base.pickles import Stored
from cellwright.batch import Batch
from cellwright.engines.simulation import Simulation
from cellwright.pattern import Pattern
from cellwright.rules.conversion import marked_form
from cellwright.world import World

Kind = Literal["still life", "oscillator", "spaceship", "dies", "unknown"]


class _Deferred:
    """A field's default, which is None. An identity that lacks the field works it out when read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, identity: "Identity | None", owner: type) -> Any:
        if identity is None:
            return None
        known = vars(identity)
        outline = known["settles_at"], known["period"], known["displacement"]
        known.update(vars(identity_of(identity._search.cycle(identity._index, *outline))))
        return known[self._name]


def _deferred() -> Any:
    return _Deferred()


class _WithOrigin:
    """Where in a batch an identity came from. Slots keep that out of `vars`."""

    __slots__ = ("_index", "_search")
    _search: BatchSearch
    _index: int


@dataclass(frozen=True)
class Identity(_WithOrigin, Stored):
    """What `identify` found. A value that does not apply is None.

    `displacement` is per period, in NumPy's axis order. `settles_at` is the first generation of the
    cycle, or the first empty one, counted from the input. `speed` is text such as
    `"c/4 diagonal"`, and `name` is the common name of an object of Life. Under a History, Super or
    Investigator rule, `live` is the identity of the live cells alone.
    """

    kind: Kind
    period: int | None = None
    displacement: tuple[int, ...] | None = None
    settles_at: int | None = None
    speed: str | None = _deferred()
    apgcode: str | None = _deferred()
    name: str | None = _deferred()
    live: "Identity | None" = None

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


@overload
def identify(source: Pattern | World, generations: int = ...) -> Identity: ...
@overload
def identify(source: Batch, generations: int = ...) -> list[Identity]: ...
def identify(
    source: Pattern | World | Batch, generations: int = DEFAULT_GENERATIONS
) -> Identity | list[Identity]:
    """Whether the whole pattern dies, or becomes a still life, an oscillator or a spaceship.

    The kind is `"unknown"` if it is neither empty nor a repeat within so many generations. A Batch
    gives a list, with what each of its worlds gives alone. A World or a Batch is left as it is.
    """
    limit = whole_number(generations, "generations", least=0)
    if isinstance(source, Batch):
        worlds, _, engine, threads = source.__getstate__()
        if any(map(marked_form, worlds.rules)):
            contents = map(worlds.content, range(len(worlds)))
            return [identity_of_run(Simulation(it, engine, threads), limit) for it in contents]
        return _identities(BatchSearch(worlds, limit, engine, threads))
    return identity_of_run(own_simulation(source), limit)


def identity_of_run(
    simulation: Simulation, limit: int, progress: Progress | None = None
) -> Identity:
    """Advances `simulation`."""
    start = simulation.snapshot() if marked_form(simulation.rule) else None
    whole = identity_of(cycle := CycleSearch(simulation, limit, progress).run())
    if start is None:
        return whole
    if not hindrance(start):
        return replace(whole, live=identity_of_run(sibling(simulation, unmarked(start)), limit))
    # Live cells that obey the other states are sure to repeat only if those do.
    if cycle is None or any(cycle.displacement):
        return replace(whole, live=Identity("unknown"))
    return replace(whole, live=identity_of(cycle_within(cycle, sibling(simulation, start))))


def _identities(search: BatchSearch) -> list[Identity]:
    """An apgcode takes a hundred times as long as a lifetime, so it waits until it is read."""
    identities, unknown, put = [], identity_of(None), object.__setattr__
    for index, found in enumerate(search.outlines()):
        if not isinstance(found, tuple):
            identities.append(unknown if found is None else identity_of(found))
            continue
        settles_at, period, displacement, dead = found
        if dead:
            identities.append(Identity("dies", settles_at=settles_at))
            continue
        identities.append(identity := object.__new__(Identity))
        put(identity, "kind", _kind_of(period, displacement))
        put(identity, "period", period)
        put(identity, "displacement", displacement)
        put(identity, "settles_at", settles_at)
        put(identity, "_search", search)
        put(identity, "_index", index)
    return identities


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
    kind, code = _kind_of(period, displacement), code_of_cycle(cycle)
    speed = speed_text(displacement, period, rule.hexagonal) if kind == "spaceship" else None
    return Identity(kind, period, displacement, cycle.settles_at, speed, code, name_of(code, rule))


def _kind_of(period: int, displacement: Point) -> Kind:
    return "spaceship" if any(displacement) else "still life" if period == 1 else "oscillator"
