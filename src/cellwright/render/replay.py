"""The ages of a world that was stepped without them, found by running it again.

Following ages all the time would slow every world for the sake of the few that are so drawn.
"""

import warnings
from typing import NamedTuple

from cellwright.base.box import Box, Point
from cellwright.cells.base import Cells, Moved
from cellwright.cells.content import Content
from cellwright.cells.runs import Runs
from cellwright.cells.soup import Soup
from cellwright.cells.symmetry import same_cells
from cellwright.engines.simulation import Simulation
from cellwright.render.ages import Ages
from cellwright.render.look import Look

# A start may take more memory than the world that was made from it, so a large one is not kept.
MOST_KEPT_BYTES, BYTES_A_RUN = 2**22, 17
MOST_PASTES = 1000


class Paste(NamedTuple):
    generation: int
    cells: Cells
    frame: Box
    at: Point
    zeros_too: bool


class Replay:
    """A world's start, and what has been pasted since."""

    def __init__(self, start: Content) -> None:
        self._first, self._held = start.generation, 0
        self._start: Content | None = start
        self._pastes: list[Paste] = []
        self._ages: Ages | None = None
        self._since: tuple[Content, int] | None = None  # what they belong to; the pastes by then
        self._hold(start.cells)

    def note_paste(self, paste: Paste) -> None:
        self._pastes.append(paste)
        self._hold(paste.cells)

    def _hold(self, cells: Cells) -> None:
        self._held += _most_bytes(cells)
        if self._held > MOST_KEPT_BYTES or len(self._pastes) > MOST_PASTES:
            self._start, self._since, self._held, self._pastes = None, None, 0, []

    def ages(self, simulation: Simulation, look: Look) -> Ages | None:
        """Those of the present generation, if the look needs any."""
        if not look.needs_past:
            return None
        ages = self._replayed(simulation, look)
        if ages is None:
            ages = Ages(look, simulation.view())
            if simulation.generation > self._first:
                warnings.warn(
                    f"ages and trails count from generation {simulation.generation:,}, since the "
                    "world's earlier ones were not kept",
                    stacklevel=1,
                )
        self.keep(simulation, ages)
        return ages

    def keep(self, simulation: Simulation, ages: Ages | None) -> None:
        """The next replay need only go on from these, which are the present generation's."""
        if ages is not None:
            self._ages, self._since = ages, (simulation.snapshot(), len(self._pastes))

    def _replayed(self, simulation: Simulation, look: Look) -> Ages | None:
        ages, since, self._since = self._ages, self._since, None
        if ages and since and ages.suit(look) and ages.generation == since[0].generation:
            start, pasted = since
        elif self._start is not None:
            start, pasted, ages = self._start, 0, Ages(look, self._start)
        else:
            return None
        if start.generation > simulation.generation or start.rule != simulation.rule:
            return None
        replay = Simulation(
            start, simulation.requested_engine, simulation.threads, simulation.memory
        )
        for generation, cells, frame, at, zeros_too in self._pastes[pasted:]:
            ages.advance(replay, max(0, generation - replay.generation))
            replay.paste(cells, frame, at, zeros_too=zeros_too)
            ages.note(replay.view())
        ages.advance(replay, max(0, simulation.generation - replay.generation))
        # A window may have changed the world.
        alike = replay.generation == simulation.generation and replay.grid == simulation.grid
        return ages if alike and same_cells(replay.view().cells, simulation.view().cells) else None


def _most_bytes(cells: Cells) -> int:
    if isinstance(cells, Moved):
        return _most_bytes(cells.source)
    if isinstance(cells, Runs):
        return BYTES_A_RUN * len(cells.states)
    return 0 if isinstance(cells, Soup) else cells.box.volume
