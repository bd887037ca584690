"""The few facts about a pattern from which engines foresee their cost."""

import random
import zlib
from typing import NamedTuple

import numpy as np

from cellwright.base.box import Box
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, Moved, States
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.soup import Soup
from cellwright.engines.base import Engine
from cellwright.rules.transition import Transition

PATCHES = 12
PATCH_SHAPES = {1: (1024,), 2: (64, 64), 3: (16, 16, 32)}
# Until a pattern has been watched, each live cell is taken to keep so many cells busy.
BUSY_CELLS_PER_LIVE_CELL = 8
# The changes in a regular pattern compress to far less than this share of their size.
RANDOM_SHARE = 0.5
# An engine that counts its busy cells is not watched. Its pattern is taken to be chaotic if more
# than one cell in so many is busy, in a box that is not small.
CROWD_SHARE, SMALL_BOX = 3, 2**18
LARGEST = 2**200  # so that the facts fit in floats
COPYING_A_CELL, COMPILING = 2e-9, 0.15  # seconds


class Survey(NamedTuple):
    """How large a pattern is, and how much of it is changing."""

    box_cells: int  # in a box round the pattern
    population: int
    busy_cells: float  # in the patches that are neither still nor of period 2
    chaotic: bool = True  # whether they change at random, as they may until they have been watched
    is_tree: bool = False
    bounded: bool = False

    @classmethod
    def of(cls, cells: Cells, grid: Grid, box: Box | None) -> "Survey":
        """At first sight. The box holds the cells, if there are any."""
        source = cells.source if isinstance(cells, Moved) else cells
        if isinstance(source, Soup):  # counting a huge one would take longer than refusing it
            population = int(source.density * min(LARGEST, source.box.volume))
        else:
            population = min(LARGEST, cells.population())
        volume = min(LARGEST, grid.frame(box or grid.box).volume)
        busy = min(volume, BUSY_CELLS_PER_LIVE_CELL * population)
        return cls(
            volume,
            population,
            busy,
            is_tree=isinstance(source.as_stored(), Quadtree),
            bounded=grid.bounded,
        )


class Cost(NamedTuple):
    """Seconds of one core. They only have to be right within a small factor."""

    generation: float | None  # None if only a trial can tell
    moving: float  # to copy the pattern in or out
    loading: float  # to compile or import what the engine needs, the first time
    reading: float = 0.0  # for each cell of an array that is asked for


def circuit_weight(rule: Transition) -> float:
    """About how many times as much a cell costs under a rule with a circuit as under Life."""
    return max(1, rule.ndim - 1) * (1 + (rule.states - 2).bit_length() / 2)


class Surveyor:
    """Compares a few patches of a world with what they held at the last look."""

    def __init__(self) -> None:
        self._patches: list[tuple[Box, States]] = []
        self._generation, self._random = 0, random.Random(0)

    def can_compare(self, generation: int) -> bool:
        return not self._patches or (generation - self._generation) % 2 == 0

    def look(self, engine: Engine) -> Survey:
        box = (
            engine.box
            if engine.grid.bounded
            else engine.grid.frame(engine.bounds() or _dot(engine))
        )
        survey = Survey.of(engine, engine.grid, box)
        if (known := engine.busy_cells()) is not None:
            self._patches = []
            crowded = CROWD_SHARE * known > survey.box_cells > SMALL_BOX
            return survey._replace(busy_cells=known, chaotic=crowded)
        if self._patches:
            changes = [engine.read(patch) != before for patch, before in self._patches]
            busy = [np.packbits(it).tobytes() for it in changes if it.any()]
            size = sum(map(len, busy))
            survey = survey._replace(
                busy_cells=survey.box_cells * (len(busy) + 0.5) / (len(changes) + 0.5),
                chaotic=len(zlib.compress(b"".join(busy), 1)) > RANDOM_SHARE * size > 0,
            )
        patches = [self._patch_of(box) for _ in range(PATCHES if box.volume < LARGEST else 0)]
        self._patches = [(patch, engine.read(patch)) for patch in patches]
        self._generation = engine.generation
        return survey

    def _patch_of(self, box: Box) -> Box:
        shape = tuple(map(min, box.shape, PATCH_SHAPES[box.ndim]))
        axes = zip(box.start, box.stop, shape, strict=True)
        return Box(tuple(self._random.randint(low, high - side) for low, high, side in axes), shape)


def _dot(engine: Engine) -> Box:
    return Box.at_origin((1,) * engine.grid.ndim)
