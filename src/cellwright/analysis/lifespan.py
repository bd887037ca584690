"""When a pattern settled: a methuselah's lifespan.

That is the first generation from which it is only the objects that its census found, each where
its own period and speed put it.
"""

from dataclasses import dataclass

import numpy as np

from cellwright.analysis import points
from cellwright.analysis.history import History, populations_of, sibling
from cellwright.analysis.points import Points
from cellwright.analysis.separation import Objects
from cellwright.analysis.timetable import Timetable
from cellwright.base.box import Point
from cellwright.cells.content import Content
from cellwright.engines.simulation import Simulation

# Counting every generation would keep HashLife from leaping, so only the last so many are counted.
MOST_COUNTED = 2**18


@dataclass(frozen=True)
class Settling:
    """A run, and the objects that it has become by generation `end`, counted from `corner`."""

    start: Content
    end: int
    objects: Objects | None
    corner: Point

    def lifespan(self) -> int:
        rule, first = self.start.rule_or_default(), self.start.generation
        timetable = Timetable(self.objects, rule) if self.objects else None
        simulation = Simulation(self.start)
        history = History(simulation)

        def settled(content: Content) -> bool:
            if not timetable or not points.packable(content, self.corner):
                return not timetable and not points.count_of(content)
            found = Points.of(*points.points_of(content, self.corner))
            return timetable.shows(found, content.generation)

        # Objects may pass with a spark and go on unharmed, which bisection alone could miss.
        low = self._last_wrong_population(sibling(simulation, self.start), timetable) + 1
        early, high = history.snapshot(low - first), self.end
        if settled(early):
            return low - first
        while (half := (high - low) // 2) > 0:
            if settled(ahead := history.later(early, half)):
                high = low + half
            else:
                low, early = low + half, ahead
        return high - first

    def _last_wrong_population(self, simulation: Simulation, timetable: Timetable | None) -> int:
        """Its generation, or one before the start."""
        rule, grid, first = simulation.rule, simulation.grid, self.start.generation
        simulation.advance(max(0, self.end - first - MOST_COUNTED))
        since = simulation.generation + 1
        counts = populations_of(simulation, self.end - simulation.generation)
        if grid.bounded and rule.background_period:
            inverted = np.resize([rule.background(since), rule.background(since + 1)], len(counts))
            counts = np.where(inverted, grid.box.volume - counts, counts)
        wrong = np.flatnonzero(
            counts != (timetable.populations(since, len(counts)) if timetable else 0)
        )
        return since + int(wrong[-1]) if len(wrong) else first - 1
