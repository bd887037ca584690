"""A world in motion: what `World`, the command line and the window all drive."""

import functools
import math
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from cellwright import engines
from cellwright.base import ranks
from cellwright.base.box import Box, Point
from cellwright.base.errors import OutOfRoom, in_context, whole_number
from cellwright.base.interrupts import Uninterrupted
from cellwright.cells.base import Cells
from cellwright.cells.content import Content, Notes
from cellwright.cells.lines import WithPast
from cellwright.cells.packed import Packed
from cellwright.engines import pasting, wolfram_rows
from cellwright.engines.base import Counts, Engine, Limits, Outlook
from cellwright.engines.past import Past, Stretch

# A run is cut into bursts of about this long, between which it can be stopped and observed.
BURST_SECONDS = 0.15
# A huge world is several times faster in bursts of this many generations, which share each trip to
# memory. Unless a run is in a hurry, its bursts may take this long to reach that.
DEEP_BURST, MOST_BURST_SECONDS = 24, 1.0
MOST_BURST_GROWTH = 64
# The first burst, before any has been timed, is at most this many cell updates.
FIRST_BURST_UPDATES = 2**22
MOST_COUNTS_PER_BURST = 2**16
MOST_PACED = 2**900  # what a float can still multiply

# Called after each burst with its length, which may be 0, and any populations asked for.
Observer = Callable[[int, Counts | None], None]


class Simulation:
    """Builds no engine until one is needed, so converting a huge sparse file costs nothing."""

    def __init__(
        self,
        start: Content,
        engine: str = "auto",
        threads: int | None = None,
        memory: int | None = None,
    ) -> None:
        engines.check_name(engine)
        start = start.with_chance_seed()
        if engine.startswith("mpi"):  # a script's ranks may each have drawn their own cells
            start = ranks.leaders(start)
        self.requested_engine = engine
        self.threads = None if threads is None else whole_number(threads, "threads", least=1)
        self.memory = None if memory is None else whole_number(memory, "memory", least=1)
        self.rule, self.grid = start.rule_or_default(), start.grid
        self.rule.check_grid(self.grid)
        self._content = replace(start, rule=self.rule)
        self._engine: Engine | None = None
        self._burst = self._deep_burst = 0
        self._wraps_at: int | None = None
        # Rises at every change, so that a live view can tell when someone else made one.
        self.revision = 0
        self._past = _past_of(self._content, engine)
        if isinstance(start.cells, WithPast):  # or each past would hold on to all before it
            self._content = replace(self._content, cells=start.cells.source)

    @property
    def generation(self) -> int:
        return (self._engine or self._content).generation

    @property
    def notes(self) -> Notes:
        return self._content.notes

    @property
    def cells(self) -> Cells:
        """The present cells. They are not a copy, and change with the next step."""
        return self._content.cells

    @property
    def engine_name(self) -> str:
        """The engine in use, or the one that would be."""
        if self._engine is not None:
            return self._engine.name
        name = self.requested_engine.split(":")[0]
        return engines.first_choice(self._content) if name == "auto" else name

    def engine(self) -> Engine:
        """Start the engine if need be. This is where a job that it cannot do is refused."""
        if self._engine is None:
            self._engine = self._start(self._content)
            self._content = replace(self._content, cells=self._engine)
        return self._engine

    def _start(self, content: Content) -> Engine:
        engine = engines.start(content, self.requested_engine, Limits(self.threads, self.memory))
        self._restart_pacing(engine)
        self._wraps_at = wolfram_rows.last_generation_with_room(content)
        return engine

    def restore(self, content: Content) -> None:
        """Become `content`: cells, rule, grid and generation. A refusal changes nothing."""
        content.rule_or_default().check_grid(content.grid)
        engine = self._start(content := content.with_chance_seed())
        with Uninterrupted():
            self.rule, self.grid = content.rule_or_default(), content.grid
            self._engine, self._content = engine, replace(content, cells=engine, rule=self.rule)
            self._past = _past_of(replace(content, rule=self.rule), self.requested_engine)
            self.revision += 1

    def take_over(self, other: "Simulation") -> None:
        """Like `restore`, where another thread has started the engine. `other` is used up."""
        with Uninterrupted():
            vars(self).update(vars(other), revision=self.revision + 1)

    def view(self) -> Content:
        """The present state without a copy, for a writer that is done before the next step."""
        cells = self.cells.as_stored()
        cells = cells if self._past is None else WithPast(cells, self._past)
        return replace(self._content, generation=self.generation, cells=cells)

    def snapshot(self) -> Content:
        copy = self._copy()
        if self._past is None:
            return copy
        return replace(copy, cells=WithPast(copy.cells, self._past.copy()))

    def _copy(self) -> Content:
        if self._engine is None:
            cells, frame = self.cells, self.frame()
            if self.grid.bounded or frame == self._content.frame:
                return self._content
            return replace(self._content, cells=Packed.copy_of(cells, frame, self.rule.states))
        return replace(self._content, generation=self.generation, cells=self._engine.snapshot())

    def frame(self) -> Box:
        """The grid, or along unbounded axes the pattern's extent."""
        if self.grid.bounded:
            return self.grid.box if self._engine is None else self._engine.box
        return self.grid.frame(self.cells.bounds() or Box.at_origin((0,) * self.grid.ndim))

    def advance(
        self,
        generations: int,
        observer: Observer | None = None,
        *,
        count: bool = False,
        seconds: float = math.inf,
    ) -> None:
        """Step. However this ends, the cells are those of `self.generation`.

        It stops short after about `seconds`. Asking for the rest goes on with a jump under way.
        """
        engine, past = self._engine, self._past
        if past is not None:
            past.before_step(self.generation, self._copy)
        if engine is not None and generations and observer is None and self._wraps_at is None:
            self.revision += 1
            if not (generations := generations - engine.advance_atomically(generations)):
                return
        deadline = time.perf_counter() + seconds
        while generations:
            engine = self.engine()
            if past is not None:
                past.before_step(self.generation, self._copy)
            if self._wraps_at is not None and self.generation + generations > self._wraps_at:
                self._wraps_at = None
                warnings.warn(wolfram_rows.notice(self.rule, self.grid), stacklevel=1)
            longest = max(self._burst, self._deep_burst * (seconds > MOST_BURST_SECONDS))
            wanted = min(generations, longest, MOST_COUNTS_PER_BURST if count else generations)
            try:
                burst = engine.prepare(Outlook(wanted, generations, count))
            except OutOfRoom as error:
                raise in_context(f"stopped at generation {self.generation}", error) from None
            counts = np.zeros(burst, np.int64) if count else None
            with Uninterrupted():
                if burst:
                    began, start = time.perf_counter(), engine.generation
                    engine.advance(burst, counts)
                    burst = engine.generation - start
                    self.revision += 1
                    self._pace(min(burst, MOST_PACED), time.perf_counter() - began)
                if observer is not None:
                    observer(burst, None if counts is None else counts[:burst])
            generations -= burst
            if time.perf_counter() > deadline:
                break

    def _pace(self, burst: int, seconds: float) -> None:
        fitting = math.ceil(burst * min(MOST_BURST_GROWTH, BURST_SECONDS / (seconds + 1e-9)))
        # A short burst is mostly overhead, so it may lengthen later ones but not shorten them.
        self._burst = fitting if seconds > BURST_SECONDS else max(self._burst, fitting)
        self._deep_burst = int(min(DEEP_BURST, burst * MOST_BURST_SECONDS / (seconds + 1e-9)))

    def _restart_pacing(self, engine: Engine) -> None:
        self._deep_burst = 0
        cells = engine.busy_cells() or engine.box.volume or 1
        self._burst = max(1, min(MOST_BURST_GROWTH, FIRST_BURST_UPDATES // cells))

    def paste(self, cells: Cells, frame: Box, at: Point, *, zeros_too: bool) -> None:
        """Write the `frame` of `cells` with its first corner at `at`."""
        if self.requested_engine.startswith("mpi"):
            cells, frame, at = ranks.leaders((cells, frame, at))
        pasting.check(self.rule, self.grid, cells, Box(at, frame.shape))
        engine = self.engine()
        self.revision += 1
        if self._past is not None:
            self._past.note_edit()
        pasting.paste(engine, cells, frame, at, zeros_too)
        if not self.grid.bounded:  # it may have grown
            self._restart_pacing(engine)


def _past_of(content: Content, engine: str) -> Past | None:
    """A 1D world goes on with the past that a snapshot brings, if that is its own."""
    if content.grid.ndim != 1:
        return None
    brought = content.cells.past if isinstance(content.cells, WithPast) else None
    if isinstance(brought, Past) and brought.leads_to(content):
        return brought.copy()
    return Past(functools.partial(_replay, "auto" if engine.startswith("mpi") else engine))


def _replay(engine: str, start: Content, generations: range) -> Iterator[Stretch]:
    simulation = Simulation(start, engine)
    simulation._past = None
    for generation in generations:
        simulation.advance(generation - simulation.generation)
        yield (frame := simulation.frame()), simulation.cells.read(frame)
