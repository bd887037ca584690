"""Follow how long each cell has lived, or been dead, for the pictures that ask.

Ages stop at `OLDEST` and trails end, so only the last generations before a picture are looked at.
A run of any length takes its usual jumps until then, and the result is still exact.
"""

import math
import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cellwright.base import memory
from cellwright.base.box import Box, subtract
from cellwright.base.errors import CellwrightError
from cellwright.cells.base import Cells, States, occupied_box
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.cells.runs import (
    Batch,
    Integers,
    Runs,
    counting_up,
    offset_by,
    ravel,
    unravel,
)
from cellwright.cells.streaming import stream_runs
from cellwright.engines.simulation import Observer, Simulation
from cellwright.render.look import Look
from cellwright.render.shades import OLDEST, Shades
from cellwright.rules.families.lifted import Lifted

# A box is kept as arrays if it is small, or has at most so many places for each cell.
SMALL_BOX, MOST_PLACES_A_CELL = 2**18, 64
BYTES_A_PLACE, BYTES_A_LISTED_CELL = 10, 120


class Record(NamedTuple):
    """Some of a box's places, with two numbers for each. Both are 0 everywhere else."""

    box: Box
    places: Integers | None  # rising, in reading order; None is all, in arrays of the box's shape
    states: States
    counts: States  # a live cell's age, or the generations that a dead one's trail has left

    def listed_in(self, box: Box) -> "Record":
        """Those that are not 0 and lie in `box`."""
        used = np.flatnonzero(self.states | self.counts)
        points = unravel(used if self.places is None else self.places[used], self.box.shape)
        offsets = subtract(self.box.start, box.start)
        axes = [offset_by(*it, also=box.volume) for it in zip(points, offsets, strict=True)]
        sides = zip(axes, box.shape, strict=True)
        inside = np.logical_and.reduce([(at >= 0) & (at < side) for at, side in sides])
        places, used = ravel([at[inside] for at in axes], Box.at_origin(box.shape)), used[inside]
        return Record(box, places, self.states.reshape(-1)[used], self.counts.reshape(-1)[used])

    def spread(self, box: Box, places: Integers | None) -> "Record":
        """The numbers at other places."""
        if places is None and self.places is None and box == self.box:
            return self
        states, counts = np.zeros((2, *(box.shape if places is None else places.shape)), np.uint8)
        if places is None and self.places is None:
            if (both := box.overlap(self.box)).volume:
                new, old = both.within(box), both.within(self.box)
                states[new], counts[new] = self.states[old], self.counts[old]
            return Record(box, places, states, counts)
        known = self.listed_in(box)
        assert known.places is not None
        at, found = known.places, np.ones(len(known.places), bool)
        if places is not None:
            at = np.searchsorted(places, known.places).clip(max=len(places) - 1)
            found = places[at] == known.places
        at = at[found].astype(np.intp)
        states.reshape(-1)[at], counts.reshape(-1)[at] = known.states[found], known.counts[found]
        return Record(box, places, states, counts)

    def bounds(self) -> Box | None:
        if self.places is None:
            inner = occupied_box(self.states | self.counts)
        elif len(used := self.places[(self.states | self.counts) != 0]):
            axes = unravel(used, self.box.shape)
            inner = Box.between([int(at.min()) for at in axes], [int(at.max()) + 1 for at in axes])
        else:
            inner = None
        return inner and inner.moved(self.box.start)


class Ages:
    """The cells of the first generation that it sees are newborn."""

    def __init__(self, look: Look, content: Content) -> None:
        if (rule := content.rule_or_default()).ndim == 1 or isinstance(rule, Lifted):
            raise CellwrightError("a 1D world's diagram shows its past, and has no ages or trails")
        self.shades = Shades(rule, look.color_by == "age", look.trails or 0)
        if look.trails and not self.shades.trail_shades:
            raise CellwrightError(f"{rule} has 256 states, which leave no colours for trails")
        self.span = span_of(look)
        self.generation, self._record = content.generation, _nothing(content.grid.ndim)
        self._painted: Content | None = None
        self.note(content)

    @classmethod
    def wanted(cls, look: Look, content: Content) -> "Ages | None":
        return cls(look, content) if look.needs_past else None

    def suit(self, look: Look) -> bool:
        return self.shades == Shades(self.shades.rule, look.color_by == "age", look.trails or 0)

    def advance(
        self,
        simulation: Simulation,
        generations: int,
        observer: Observer | None = None,
        *,
        count: bool = False,
        seconds: float = math.inf,
        unseen: int = 0,
    ) -> None:
        """As `Simulation.advance`. `unseen` more generations will pass before the next picture."""
        goal, deadline = simulation.generation + generations, time.perf_counter() + seconds
        if (jump := min(generations, generations + unseen - self.span)) > 0:
            simulation.advance(jump, observer, count=count, seconds=seconds)
            if goal + unseen - simulation.generation > self.span:
                return
            self.note(simulation.view())
        while simulation.generation < goal:
            simulation.advance(1, observer, count=count)
            self.note(simulation.view())
            if time.perf_counter() > deadline:
                return

    def note(self, content: Content) -> None:
        """Take in the next generation, or an edit of this one. Any other starts afresh."""
        passed, trails = content.generation - self.generation, self.shades.trails
        before = self._record if passed in (0, 1) else _nothing(content.grid.ndim)
        box = content.cells.bounds()
        if trails and (fading := before.bounds()):
            box = fading.union(box)
        now = _read(content.cells, box) if box else _nothing(content.grid.ndim)
        if trails and now.places is not None:
            places = np.union1d(now.places, before.listed_in(now.box).places)  # type: ignore[arg-type]
            now = now.spread(now.box, places)
        now = now._replace(counts=self._counts(before.spread(now.box, now.places), now, passed))
        self.generation, self._record, self._painted = content.generation, now, None

    def _counts(self, before: Record, now: Record, passed: int) -> States:
        rule, trails, counts = self.shades.rule, self.shades.trails, before.counts
        lived, lives = self._alive(before.states), self._alive(now.states)
        # A table's states are kinds of cell, not stages of one life.
        goes_on = lived if rule.decays or rule.odd_states_live else before.states == now.states
        ages = (counts + (counts < OLDEST) if passed else counts) * (lives & goes_on)
        if not trails:
            return np.asarray(ages)
        left = (
            np.where(lived, np.uint8(trails), counts - (counts > 0)) if passed else counts * ~lived
        )
        return np.where(lives, ages, left)

    def _alive(self, states: States) -> np.ndarray:
        return np.asarray((states & 1 if self.shades.rule.odd_states_live else states) != 0)

    def painted(self, content: Content) -> Content:
        """What to draw for the generation last noted. Later generations leave it alone."""
        assert content.generation == self.generation
        if self._painted is None:
            self._painted = replace(content, cells=self._shaded_cells(), rule=self.shades)
        return self._painted

    def _shaded_cells(self) -> Cells:
        shades, (box, places, states, counts) = self.shades, self._record
        lives = self._alive(states)
        shaded = shades.of_ages()[counts] * lives if shades.by_age else states
        if shades.trails:
            trails = shades.of_trails().take(counts, mode="clip")
            shaded = np.where(lives | (counts == 0), shaded, trails)
        if places is None:
            return Dense(shaded).moved(box.start)
        used = np.flatnonzero(shaded)
        cells = Batch(unravel(places[used], box.shape), np.ones(len(used), np.int64), shaded[used])
        return Runs.gather(box.ndim, [cells]).moved(box.start)


def span_of(look: Look) -> int:
    """How many of the generations before a picture have an effect on it."""
    return OLDEST if look.color_by == "age" else look.trails or 0


def shown(content: Content, ages: Ages | None) -> Content:
    return content if ages is None else ages.painted(content)


def _nothing(ndim: int) -> Record:
    empty = np.zeros((0,) * ndim, np.uint8)
    return Record(Box.at_origin(empty.shape), None, empty, empty)


def _read(cells: Cells, box: Box) -> Record:
    population = cells.population()
    what, advice = "following each cell's age", "colour by state, with no trails"
    if box.volume <= max(SMALL_BOX, MOST_PLACES_A_CELL * population):
        memory.require(BYTES_A_PLACE * box.volume, what, advice)
        return Record(box, None, cells.read(box), np.zeros(box.shape, np.uint8))
    memory.require(BYTES_A_LISTED_CELL * population, what, advice)
    places, states = [np.zeros(0, np.int64)], [np.zeros(0, np.uint8)]
    for runs in stream_runs(cells, box):
        places.append(counting_up(ravel(runs.corners, Box.at_origin(box.shape)), runs.lengths))
        states.append(np.repeat(runs.states, runs.lengths.astype(np.intp)))
    listed = np.concatenate(states)
    return Record(box, np.concatenate(places), listed, np.zeros_like(listed))
