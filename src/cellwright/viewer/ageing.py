"""Keep ages and trails in step with a world that a user runs, edits and replaces."""

from cellwright.cells.content import Content
from cellwright.engines.simulation import Simulation
from cellwright.render.ages import Ages, shown
from cellwright.render.look import Look


class Ageing:
    """It holds nothing, and takes no time, while the look needs no past."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._revision = simulation, simulation.revision
        self._ages: Ages | None = None
        self._setting: tuple[object, ...] = ()

    def advance(self, look: Look, generations: int, seconds: float) -> None:
        if (ages := self._present(look)) is None:
            self._simulation.advance(generations, seconds=seconds)
        else:
            ages.advance(self._simulation, generations, seconds=seconds)
            if ages.generation == self._simulation.generation:
                self._revision = self._simulation.revision

    def shown(self, look: Look, content: Content) -> Content:
        return shown(content, self._present(look))

    def _present(self, look: Look) -> Ages | None:
        simulation = self._simulation
        setting = simulation.rule, simulation.grid, look.color_by == "age", look.trails
        if setting != self._setting:
            is_line = simulation.grid.ndim == 1  # its diagram shows the past already
            self._ages = None if is_line else Ages.wanted(look, simulation.view())
        elif self._ages is not None and simulation.revision != self._revision:
            self._ages.note(simulation.view())
        self._setting, self._revision = setting, simulation.revision
        return self._ages
