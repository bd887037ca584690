"""Find the generations that a movie can repeat with no jump, and the box that shows them."""

import math
from fractions import Fraction

from cellwright.analysis.cycles import DEFAULT_GENERATIONS, Cycle, CycleSearch
from cellwright.analysis.growth import growth_of
from cellwright.analysis.history import sibling
from cellwright.analysis.live import hindrance, unmarked
from cellwright.base.box import Box
from cellwright.base.errors import CellwrightError, errors_of
from cellwright.engines.simulation import Simulation
from cellwright.filming import guns
from cellwright.outputs.movies.timeline import Loop
from cellwright.outputs.progress import ProgressBar
from cellwright.render.ages import span_of
from cellwright.render.hold import Hold
from cellwright.render.look import Look


def find(simulation: Simulation, generations: int, look: Look) -> Loop:
    """It looks at so many generations, or at the usual number if that is more."""
    start, limit = simulation.snapshot(), max(generations, DEFAULT_GENERATIONS)
    with errors_of("cannot make a loop"), ProgressBar(2 * limit) as bar:
        if start.grid.ndim == 1:
            raise CellwrightError("the world is 1D; film it for a number of generations")
        look.view_of(start.grid.ndim)
        live = start if hindrance(start) else unmarked(start)
        if cycle := CycleSearch(sibling(simulation, start), limit, bar.advance).run():
            loop = _of_cycle(cycle, sibling(simulation, start))
        elif growth := growth_of(live, limit, bar.advance):
            loop = guns.loop_of(growth, simulation, live, limit, look)
        else:
            marks = "" if live is start else f"drop its marks with --rule {live.rule}, "
            raise CellwrightError(
                f"the pattern does not repeat in {limit:,} generations, and is not a gun, a puffer "
                f"or a rake; {marks}raise -g to look further, or leave out --loop"
            )
    # Ages and trails repeat only once they have forgotten the start.
    wait, hold = _in_whole(loop.period, span_of(look)), loop.hold
    box = hold.box.moved([*map(int, hold.offset(Fraction(wait)))])
    return Loop(loop.lead + wait, loop.period, hold._replace(box=box))


def _in_whole(period: int, generations: int) -> int:
    """Whole periods, so that the first frame has the phase that the user gave."""
    return -(-generations // period) * period


def _of_cycle(cycle: Cycle, simulation: Simulation) -> Loop:
    if cycle.dead:
        raise CellwrightError(f"nothing is left after {cycle.settles_at:,} generations")
    grid, lead = simulation.grid, _in_whole(cycle.period, cycle.settles_at)
    axes = list(zip(grid.shape, cycle.displacement, strict=True))
    # The camera follows only where there is no edge. Round a torus, it waits for the ship's return.
    velocity = tuple(Fraction(0 if side else shift, cycle.period) for side, shift in axes)
    laps = math.lcm(*(side // math.gcd(side, shift) for side, shift in axes if side))
    simulation.advance(lead)
    box = None
    for generation in range(cycle.period):
        if bounds := simulation.cells.bounds():
            box = Hold(bounds, velocity).taken_back(generation).union(box)
        simulation.advance(1)
    box = box or grid.frame(Box.at_origin((1,) * grid.ndim))  # a background that only flashes
    if laps > 1:
        box = grid.frame(box)
    return Loop(lead, cycle.period * laps, Hold(box, velocity))
