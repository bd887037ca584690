"""Run a content that nobody watches, and keep only the result.

Starting an engine takes milliseconds, which is far longer than a small pattern's run. So small
worlds are kept between calls, and a small pattern is written into one of those.
"""

from dataclasses import replace

import numpy as np

from cellwright import compiler, engines
from cellwright.base.box import Point, add, subtract
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.patch import MOST_PATCH_CELLS, Patch, compact
from cellwright.cells.placement import place
from cellwright.engines.base import Engine, Limits, Outlook
from cellwright.engines.simulation import Simulation
from cellwright.rules.transition import Transition

# An infinite grid's pattern runs in the middle of this one, until it could have reached an edge.
STAND_INS = {2: Grid((128, 128), "dead"), 3: Grid((32, 32, 32), "dead")}
LEAST_ROOM = 4  # in generations
# For longer runs than these, an engine of their own pays: with a circuit, and with a byte a cell.
MOST_GENERATIONS = {True: 1024, False: 256}
MOST_KEPT = 8

# A world is taken out while it runs, so threads never share one, and Ctrl-C leaves none half done.
_kept: dict[tuple[Transition, Grid], Engine] = {}


def advanced(content: Content, generations: int) -> Content:
    """What a world's snapshot would be, so many generations on."""
    rule = content.rule or content.rule_or_default()
    if isinstance(cells := compact(content.cells), Patch) and _can_share(
        rule, content, generations
    ):
        cells, done = _in_kept_world(cells, rule, content.grid, generations)
        content = replace(content, cells=cells, rule=rule, generation=content.generation + done)
        if not (generations := generations - done) and done:
            return content
    simulation = Simulation(place(content))
    simulation.advance(generations)
    return simulation.snapshot()


def _can_share(rule: Transition, content: Content, generations: int) -> bool:
    """A kept world has its own generation and coordinates, so the rule must heed neither."""
    grid = content.grid
    return (
        (grid.boundary == "infinite" or (grid.plain and 0 < grid.box.volume <= MOST_PATCH_CELLS))
        and rule.phases == rule.tiling.period == 1
        and not (rule.has_chance or rule.fills_the_void or compiler.refusal(rule, "cpu"))
        and generations <= MOST_GENERATIONS[compiler.has_circuit(rule)]
    )


def _in_kept_world(
    cells: Patch, rule: Transition, grid: Grid, generations: int
) -> tuple[Patch, int]:
    """The cells, and how far they got before they outgrew it."""
    rule.check_grid(grid)
    done, own = 0, grid if grid.bounded else STAND_INS[grid.ndim]
    while done < generations:
        if not cells.box.volume:
            return cells, generations
        corner, stretch = cells.box.start, generations - done
        if own is not grid:
            corner = tuple((a - b) // 2 for a, b in zip(own.shape, cells.box.shape, strict=True))
            if (room := min(corner) // rule.reach) < min(stretch, LEAST_ROOM):
                break
            stretch = min(stretch, room)
        cells = _run(cells, corner, rule, own, stretch)
        done += stretch
    return cells, done


def _run(cells: Patch, corner: Point, rule: Transition, grid: Grid, generations: int) -> Patch:
    """The cells are written with their box at `corner`, and come back to their own coordinates."""
    engine = _kept.pop((rule, grid), None) or engines.start(
        Content(Patch.empty(grid.ndim), grid, rule), "cpu", Limits(given_threads=1)
    )
    states = np.zeros(grid.shape, np.uint8)
    states[tuple(map(slice, corner, add(corner, cells.box.shape)))] = cells.states
    engine.write(engine.box, states)
    if not engine.advance_atomically(generations):
        engine.advance(engine.prepare(Outlook(generations, generations)))
    states = engine.read(engine.box)
    if len(_kept) >= MOST_KEPT:
        _kept.clear()
    _kept[rule, grid] = engine
    return Patch.trimmed(states, subtract(cells.box.start, corner))
