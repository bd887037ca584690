"""`identify`: what a whole pattern is."""

import warnings
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, overload

from cellwright.analysis.batches import BatchSearch
from cellwright.analysis.codes import code_of_cycle
from cellwright.analysis.cycles import DEFAULT_GENERATIONS, Cycle, CycleSearch, Progress
from cellwright.analysis.details import Details
from cellwright.analysis.figures import Figures
from cellwright.analysis.growth import Growth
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
        vars(identity).update(vars(identity_of(identity._cycle_in_batch())))
        return vars(identity)[self._name]


def _deferred() -> Any:
    return _Deferred()


class _WithOrigin:
    """Where in a batch an identity came from, and its details. Slots keep those out of `vars`."""

    __slots__ = ("_details", "_index", "_search")
    _search: BatchSearch
    _index: int
    _details: Details


@dataclass(frozen=True)
class Identity(_WithOrigin, Stored):
    """What `identify` found. A value that does not apply is None.

    `displacement` is per period, in NumPy's axis order. `settles_at` is the first generation of the
    cycle, or the first empty one, counted from the input. `speed` is text such as
    `"c/4 diagonal"`, and `name` is the common name of an object of Life. Under a History, Super or
    Investigator rule, `live` is the identity of the live cells alone.

    The figures over one period, and `growth`, are worked out when first read or pickled. They take
    no part in `==` or `repr`.
    """

    kind: Kind
    period: int | None = None
    displacement: tuple[int, ...] | None = None
    settles_at: int | None = None
    speed: str | None = _deferred()
    apgcode: str | None = _deferred()
    name: str | None = _deferred()
    live: "Identity | None" = None

    @property
    def heat(self) -> float | None:
        """The mean number of cells that change in a generation."""
        return self._figures().heat

    @property
    def volatility(self) -> float | None:
        """The share of an oscillator's cells that ever change."""
        return self._figures().volatility

    @property
    def strict_volatility(self) -> float | None:
        """The share of an oscillator's cells that change at its full period."""
        return self._figures().strict_volatility

    @property
    def mod(self) -> int | None:
        """The fewest generations until it recurs, allowing turns and mirrors."""
        return self._figures().mod

    @property
    def min_population(self) -> int | None:
        """The least population in a period."""
        return self._figures().min_population

    @property
    def max_population(self) -> int | None:
        """The greatest population in a period."""
        return self._figures().max_population

    @property
    def bounding_box(self) -> tuple[int, ...] | None:
        """The shape of the box round an oscillator's phases, or that holds any one of a ship's."""
        return self._figures().bounding_box

    @property
    def min_rule(self) -> str | None:
        """The least isotropic rule in which it does the same."""
        return self._figures().min_rule

    @property
    def max_rule(self) -> str | None:
        """The greatest isotropic rule in which it does the same."""
        return self._figures().max_rule

    @property
    def growth(self) -> Growth | None:
        """What a gun, a puffer or a rake does. Its `kind` is "unknown", since it never repeats."""
        return details_of(self).growth() if self.kind == "unknown" else None

    def _figures(self) -> Figures:
        if (figures := details_of(self).figures()).left_out:
            warnings.warn(f"the figures are left out, since {figures.left_out}", stacklevel=3)
        return figures

    def _cycle_in_batch(self) -> Cycle | None:
        known = vars(self)
        outline = known["settles_at"], known["period"], known["displacement"]
        return self._search.cycle(self._index, *outline)

    def __getstate__(self) -> dict[str, Any]:
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        return state | {"figures": details_of(self).figures(), "growth": self.growth}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _with(self, Details(state.pop("figures", None), state.pop("growth", None)))
        vars(self).update(state)


def details_of(identity: Identity) -> Details:
    if not hasattr(identity, "_details"):
        cycle = identity._cycle_in_batch() if hasattr(identity, "_search") else None
        _with(identity, Details.of_cycle(cycle) if cycle else Details())
    return identity._details


def _with(identity: Identity, details: Details) -> Identity:
    object.__setattr__(identity, "_details", details)
    return identity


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
    search = CycleSearch(simulation, limit, progress)
    start, cycle = search.history.start, search.run()
    whole = identity_of(cycle)
    if marked_form(simulation.rule):
        whole = replace(whole, live=_live_identity(sibling(simulation, start), cycle, limit))
    return _with(whole, Details.of_cycle(cycle) if cycle else Details.of_run(start, limit))


def _live_identity(simulation: Simulation, cycle: Cycle | None, limit: int) -> Identity:
    """`cycle` is that of every state. Advances `simulation`."""
    if not hindrance(start := simulation.snapshot()):
        return identity_of_run(sibling(simulation, unmarked(start)), limit)
    # Live cells that obey the other states are sure to repeat only if those do.
    if cycle is None or any(cycle.displacement):
        return Identity("unknown")
    return identity_of(cycle_within(cycle, simulation))


def _identities(search: BatchSearch) -> list[Identity]:
    """An apgcode takes a hundred times as long as a lifetime, so it waits until it is read."""
    identities, unknown, put = [], identity_of(None), object.__setattr__
    for index, found in enumerate(search.outlines()):
        if not isinstance(found, tuple):
            identities.append(
                _with(identity_of(found), Details.of_cycle(found)) if found else unknown
            )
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
