"""Loop a gun, a puffer or a rake. The whole never repeats, but the part round its engine does."""

import hashlib
import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np

from cellwright.analysis.cycles import CycleSearch
from cellwright.analysis.growth import Growth
from cellwright.analysis.history import sibling
from cellwright.analysis.points import Points, corner_of, points_of
from cellwright.analysis.stencil import Numbers
from cellwright.base.box import Box, Point
from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.engines.simulation import Simulation
from cellwright.formats import apgcode
from cellwright.outputs.movies.timeline import Loop
from cellwright.render.director import Director
from cellwright.render.hold import Hold
from cellwright.render.lattices import CUBES_HORIZON
from cellwright.render.look import Look

PHASES_MEASURED = 12
# The output is shown for this share of the engine's longest side, and at least so many cells.
OUTPUT_SHARE, LEAST_OUTPUT = 0.25, 8
SLOWEST_EXIT = 64  # the generations that a ship may take for each cell on its way out of sight

Motion = tuple[int, Point]  # a period and a displacement


def loop_of(growth: Growth, simulation: Simulation, live: Content, limit: int, look: Look) -> Loop:
    """The first periods after which all that the camera sees has been seen before.

    `live` is the start without a History rule's marks, which would all pass for the engine.
    """
    start, period = simulation.snapshot(), growth.period
    corner, velocity = corner_of(live), tuple(Fraction(it, period) for it in growth.displacement)
    hold = Hold(_engine_box(growth, sibling(simulation, live), limit).moved(corner), velocity)
    sight = _sight(Director(look, start, hold=hold), simulation)
    run, seen = sibling(simulation, start), dict[bytes, int]()
    for lap in range((limit + SLOWEST_EXIT * max(sight.shape)) // period + 2):
        shift = [lap * step for step in growth.displacement]
        cells, states = points_of(run.view(), sight.moved(shift).start)
        inside = _within(cells, Box.at_origin(sight.shape))
        points = Points.of(cells[inside], states[inside])
        digest = hashlib.sha256(points.places.tobytes() + points.states.tobytes()).digest()
        if (first := seen.setdefault(digest, lap)) < lap and len(points):
            box = hold.box.moved([first * step for step in growth.displacement])
            return Loop(first * period, (lap - first) * period, Hold(box, velocity))
        run.advance(period)
    raise CellwrightError(f"what lies round the {growth.kind} does not repeat")


def _sight(director: Director, simulation: Simulation) -> Box:
    """All the cells that a picture may show."""
    found = None
    for quarter in range(5):
        shot = director.shot(simulation.view(), progress=Fraction(quarter, 4))
        widths = 1 if shot.view == "flat" else CUBES_HORIZON
        reach = math.ceil(widths * max(shot.size) / shot.scale) + 2
        middle = [math.floor(at) for at in shot.camera.centre]
        found = Box.between([at - reach for at in middle], [at + reach for at in middle]).union(
            found
        )
    assert found is not None
    return found


def _engine_box(growth: Growth, simulation: Simulation, limit: int) -> Box:
    """Round the engine and its latest output, from the start's corner, as if at the start.

    The engine is the cells that recur with each period, and that do not move as its output does.
    """
    period, corner = growth.period, corner_of(simulation.view())
    velocity = tuple(Fraction(it, period) for it in growth.displacement)
    motions = set(_motions(growth, simulation, limit))
    late = max(2, -(-limit // period)) * period
    phases = range(late, late + period, -(-period // PHASES_MEASURED))
    delays = {-2 * period, -period, 0, *(laps * its for its, _ in motions for laps in (1, 2))}
    first, points = simulation.generation, {}
    for generation in sorted({phase + delay for phase in phases for delay in delays}):
        simulation.advance(first + generation - simulation.generation)
        points[generation] = Points.of(*points_of(simulation.view(), corner))

    def recur(cells: Points, phase: int, delay: int, shift: Numbers) -> np.ndarray:
        return points[phase + delay].has(cells.moved(shift).places, cells.states)

    engine = None
    for phase in phases:
        cells = points[phase]
        for laps in (-1, -2):  # debris may look ahead at a trail like itself, but never back
            cells = cells[recur(cells, phase, laps * period, laps * np.array(growth.displacement))]
        for its, shift in motions:
            once, twice = (recur(cells, phase, n * its, n * np.array(shift)) for n in (1, 2))
            cells = cells[~(once & twice)]
        if len(cells):
            engine = Hold(_bounds(cells.cells), velocity).taken_back(phase).union(engine)
    if engine is None:
        raise CellwrightError(f"the {growth.kind} cannot be told from its output")
    room = max(LEAST_OUTPUT, int(OUTPUT_SHARE * max(engine.shape)))
    near = Box.between([at - room for at in engine.start], [at + room for at in engine.stop])
    box = engine
    for phase in phases:
        offset = [math.floor(speed * phase) for speed in velocity]
        places = points[phase].cells - offset
        if (inside := _within(places, near)).any():
            box = box.union(_bounds(places[inside]))
    return box


def _motions(growth: Growth, simulation: Simulation, limit: int) -> Iterator[Motion]:
    """Every way in which the output might move. An apgcode does not say which way it faces."""
    rule = simulation.rule
    for code in set(growth.output):
        with suppress(CellwrightError):  # an oversized object's code holds no cells
            cycle = CycleSearch(Simulation(apgcode.content_of(code, rule)), limit).run()
            if cycle is None:
                continue
            steps = list(cycle.displacement)
            if rule.hexagonal:  # the third axis
                steps.append(steps[0] - steps[1])
            for turned in itertools.permutations(steps, rule.ndim):
                for shift in itertools.product(*({step, -step} for step in turned)):
                    # What keeps pace with the engine is part of it.
                    pairs = zip(shift, growth.displacement, strict=True)
                    if any(its * growth.period != own * cycle.period for its, own in pairs):
                        yield cycle.period, shift


def _within(cells: Numbers, box: Box) -> np.ndarray:
    return np.asarray(((cells >= box.start) & (cells < box.stop)).all(axis=1))


def _bounds(cells: Numbers) -> Box:
    return Box.between(cells.min(axis=0).tolist(), (cells.max(axis=0) + 1).tolist())
