"""What an identity works out only when it is read."""

from cellwright.analysis import figures
from cellwright.analysis.cycles import Cycle, Progress
from cellwright.analysis.figures import Figures
from cellwright.analysis.growth import Growth, growth_of
from cellwright.cells.content import Content


class Details:
    """Each lets go of the cells that it comes from, once it is known."""

    def __init__(self, known: Figures | None = None, growth: Growth | None = None) -> None:
        self._figures, self._growth = known or Figures(), growth
        self._cycle: Cycle | None = None
        self._run: tuple[Content, int] | None = None

    @classmethod
    def of_cycle(cls, cycle: Cycle) -> "Details":
        if cycle.dead:
            return cls()
        if reason := figures.refusal(cycle):
            return cls(Figures(left_out=reason))
        details = cls()
        details._cycle = cycle
        return details

    @classmethod
    def of_run(cls, start: Content, limit: int) -> "Details":
        """Of a pattern that has not repeated by the limit."""
        details = cls()
        if start.grid.boundary == "infinite":
            details._run = start, limit
        return details

    def figures(self) -> Figures:
        if cycle := self._cycle:
            self._figures, self._cycle = figures.figures_of(cycle), None
        return self._figures

    def growth(self, progress: Progress | None = None) -> Growth | None:
        if run := self._run:
            self._growth, self._run = growth_of(*run, progress), None
        return self._growth
