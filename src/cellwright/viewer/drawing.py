"""Strokes, rectangles and pasted patterns, written into a simulation."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from cellwright.base.box import Box, Point, subtract
from cellwright.cells.algebra import edges, sets
from cellwright.cells.algebra.forms import stored, tight
from cellwright.cells.base import Cells
from cellwright.cells.dense import Dense
from cellwright.engines.simulation import Simulation

Mode = Literal["or", "xor", "copy"]
MODES: tuple[Mode, ...] = ("or", "xor", "copy")

# A stroke is written in short stretches, since the box round a long diagonal is mostly empty.
DABS_AT_ONCE = 64


def line(first: Point, last: Point) -> list[Point]:
    """The cells from one to the other, both included, each touching the one before."""
    offset = subtract(last, first)
    steps = max(1, *map(abs, offset))
    cells = (
        tuple(
            low + (2 * way * step + steps) // (2 * steps)
            for low, way in zip(first, offset, strict=True)
        )
        for step in range(steps + 1)
    )
    return list(dict.fromkeys(cells))


def spanning(first: Point, last: Point) -> Box:
    one = (1,) * len(first)
    return Box(first, one).union(Box(last, one))


def centred(shape: Point, cell: Point) -> Box:
    return Box(subtract(cell, [side // 2 for side in shape]), shape)


def on_grid(simulation: Simulation, box: Box) -> Box:
    return box.overlap(simulation.grid.box) if simulation.grid.bounded else box


def paint(simulation: Simulation, cells: Sequence[Point], brush: Point, state: int) -> None:
    """Set a box of the brush's shape round each cell. What is off the grid is left out."""
    dabs = (on_grid(simulation, centred(brush, cell)) for cell in cells)
    for stretch in _stretches(dab for dab in dabs if dab.volume):
        box = functools.reduce(Box.union, stretch)
        before = simulation.cells.read(box)
        states = before.copy()
        for dab in stretch:
            states[dab.within(box)] = state
        if not np.array_equal(states, before):
            simulation.paste(Dense(states), Box.at_origin(box.shape), box.start, zeros_too=True)


def clear(simulation: Simulation, box: Box) -> None:
    if (bounds := simulation.cells.bounds()) is not None and (box := box.overlap(bounds)).volume:
        simulation.paste(Dense.empty(box.ndim), box, box.start, zeros_too=True)


def put(simulation: Simulation, cells: Cells, mode: Mode = "or") -> None:
    """Where they are. "copy" clears their box first, and "xor" each cell that both have."""
    if mode == "xor":
        cells = edges.fitted(cells, simulation.grid, "the pattern")
    if (box := cells.bounds()) is None:
        return
    if mode == "xor":
        cells = stored(sets.symmetric_difference(part(simulation, box), cells))
    simulation.paste(cells, box, box.start, zeros_too=mode != "or")


def part(simulation: Simulation, box: Box | None) -> Cells:
    """A copy of the cells in a box, or of all of them, without a blank margin."""
    cells = simulation.view().cells
    if box is None or box.contains(cells.box):  # cropping would make no copy
        return tight(simulation.snapshot().cells)
    return tight(sets.cropped(cells, box))


def _stretches(dabs: Iterator[Box]) -> Iterator[list[Box]]:
    while stretch := list(itertools.islice(dabs, DABS_AT_ONCE)):
        yield stretch
