"""A rule as staged gates over bit planes: what the compiler makes and every target consumes."""

from dataclasses import dataclass
from typing import NamedTuple

from cellwright.compiler.circuits.network import Network

# The axis of each stage, as NumPy numbers it. Kernels walk along y, so that comes last: they keep
# the rows that they have passed in registers.
STAGE_AXES = {2: (1, 0), 3: (2, 0, 1)}


class Setting(NamedTuple):
    """An input that is the same for every cell: one bit of one of the rule's words."""

    word: int
    bit: int


@dataclass(frozen=True)
class Circuit:
    """A state is an alive plane and a binary decay counter, which holds `state - 1` while dying.

    There is one stage for each axis. Its inputs are the previous stage's outputs (at first, the
    alive plane) one cell before, here, and one cell after along that axis. So what a stage
    computes for a row or a slab is shared by the three cells that need it. The last stage gives
    the cell's fate: whether it is alive next, if it is not dying.

    `decay` takes the fate, the alive plane and the counter's planes, and gives all planes anew.
    """

    stages: tuple[Network, ...]
    decay: Network
    # Whether before and after may change places. Two adjacent cells that each take the other as
    # "after" then share the gates that combine "here" and "after".
    mirrored: bool
    # An adjustable circuit's further inputs, for its last stage and for `decay`.
    deciding: tuple[Setting, ...] = ()
    decaying: tuple[Setting, ...] = ()

    @property
    def planes(self) -> int:
        return len(self.decay.outputs)

    @property
    def gates(self) -> int:
        return sum(len(network.gates) for network in (*self.stages, self.decay))
