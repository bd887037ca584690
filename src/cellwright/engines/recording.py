"""Advance a world, and keep something of each generation: its cells, or how many there are."""

import math

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.box import Box, size_text
from cellwright.base.errors import CellwrightError, number_text
from cellwright.cells.base import States
from cellwright.engines.base import Counts
from cellwright.engines.simulation import Simulation


def frames(simulation: Simulation, generations: int, every: int, box: Box | None) -> States:
    """`[t, ...]`: the box now and after each `every` generations. It advances by all of them."""
    if box is None and not simulation.grid.bounded:
        raise CellwrightError(
            f"a recording on {simulation.grid} needs a box: give box=(position, shape)"
        )
    count, shape = generations // every + 1, (box or simulation.grid).shape
    what = f"a recording of {number_text(count)} frames of {size_text(shape)} cells"
    size = count * math.prod(max(1, side) for side in shape)  # NumPy limits empty arrays too
    _start(simulation, generations, size, what, "raise `every`, or give a smaller `box`")
    box, recording = box or simulation.frame(), np.empty((count, *shape), np.uint8)
    for number, frame in enumerate(recording):
        if number:
            simulation.advance(every)
        simulation.cells.read_into(box, frame)
    simulation.advance(generations % every)
    return recording


def populations(simulation: Simulation, generations: int) -> Counts:
    """`[t]`: the population now and after each generation."""
    _start(simulation, generations, 16 * generations, f"a list of {generations} populations")
    parts = [np.array([_countable(simulation.cells.population(), "the population")], np.int64)]

    def keep(_: int, counts: Counts | None) -> None:
        assert counts is not None
        parts.append(counts)

    simulation.advance(generations, keep, count=True)
    return np.concatenate(parts)


def populations_by_state(simulation: Simulation, generations: int) -> NDArray[np.int64]:
    """`[t, state]`. An unbounded grid's dead cells are counted as none."""
    states, grid = simulation.rule.states, simulation.grid
    volume = _countable(grid.box.volume, "the number of dead cells")
    what = f"a table of {number_text(generations + 1)} populations in {states} states"
    _start(simulation, generations, 8 * (generations + 1) * (states + 2), what)
    table = np.zeros((generations + 1, states), np.int64)
    if states == 2:  # engines count these as they go
        table[:, 1] = populations(simulation, generations)
    else:
        for generation, row in enumerate(table):
            if generation:
                simulation.advance(1)
            counts = simulation.cells.state_counts(states)
            _countable(sum(counts), "the population")
            row[1:] = counts
    if grid.bounded:
        table[:, 0] = volume - table.sum(axis=1)
    return table


def _start(
    simulation: Simulation, generations: int, size: int, what: str, advice: str = ""
) -> None:
    """Refuse a result that cannot fit, and start the engine, which is quicker to ask."""
    memory.require(size, what, advice)
    if generations:
        simulation.engine()
        memory.require(size, what, advice)  # the engine has taken its share


def _countable(number: int, what: str) -> int:
    if number >= 2**63:
        raise CellwrightError(f"{what} is too large for a list of 64-bit counts")
    return number
