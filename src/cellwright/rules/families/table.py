"""Rules of any number of states, as a decision tree: Golly's tables and trees, and functions."""

import functools
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Point
from cellwright.rules.families.marked import Marked
from cellwright.rules.families.totalistic import LIFE
from cellwright.rules.surroundings import States, Surroundings
from cellwright.rules.tilings import SQUARES, Tiling
from cellwright.rules.transition import Color as Color
from cellwright.rules.transition import Transition


@dataclass(frozen=True)
class Table(Transition):
    """Start at the last node. For each offset in turn, follow the branch for that cell's state.

    A branch is the number of a node, except that the last one followed is the next state.
    """

    family = "rule tables"

    name: str
    states: int
    offsets: tuple[Point, ...]  # (y, x), each -1, 0 or 1; the cell itself is among them
    branches: bytes = field(repr=False)  # little-endian 32-bit numbers, `states` for each node
    colors: tuple[Color | None, ...] = field(default=(), compare=False)  # by state, where given
    tiling: Tiling = SQUARES
    # Its @TABLE, if no tree of Golly's could hold it. The offsets then repeat: see files/passes.py.
    rows: str = field(default="", compare=False, repr=False)

    def next_states(self, around: Surroundings) -> States:
        node = np.full(around.cells.shape, len(self.nodes) - 1)
        for offset in self.offsets:
            node = self.nodes[node, around.at(offset)]
        return node.astype(np.uint8)

    @property
    def compiled_as(self) -> Transition:
        return _as_formula(self) if self.name == "LifeHistory" else self

    @property
    def nodes(self) -> NDArray[np.uint32]:
        return np.frombuffer(self.branches, "<u4").reshape(-1, self.states)

    @property
    def fills_the_void(self) -> bool:
        return self._among(0) != 0

    @property
    def survives_the_crowd(self) -> bool:
        return self._among(1) == 1

    @property
    def background_period(self) -> int:
        return 0  # Golly stores a table's states as they are

    @property
    def decays(self) -> bool:
        return False

    @property
    def odd_states_live(self) -> bool:
        return self.name.lower().endswith(("history", "super"))

    def _among(self, state: int) -> int:
        """The next state of a cell whose whole neighbourhood is in one state."""
        node = len(self.nodes) - 1
        for _ in self.offsets:
            node = int(self.nodes[node, state])
        return node

    @property
    def needs_file(self) -> bool:
        return True

    def __str__(self) -> str:
        return self.name


@functools.lru_cache(maxsize=4)
def _as_formula(table: Table) -> Transition:
    """A user's table of that name may be some other rule."""
    from cellwright.rules.files import built_in, rule_files  # which read tables

    return (
        Marked(LIFE, "History") if table == rule_files.read(built_in.LIFE_HISTORY).table else table
    )
