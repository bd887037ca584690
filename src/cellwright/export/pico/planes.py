"""How a world lies in the board's RAM, and what colour each state gets. See firmware/board.h.

Each colour pin shows one bit plane. Red shows the live cells, and blue every cell that is not dead.
Green adds the younger dying cells to the live ones, if there is room for a third plane. So a cell
goes from white through cyan to blue.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cellwright.cells.content import Content
from cellwright.compiler.circuits.decay import plane_count
from cellwright.compiler.circuits.network import AND_NOT, OR, Builder, Network

SCREEN_WIDTH, SCREEN_HEIGHT = 640, 480
RAM_BYTES = 264 * 1024
# For the program, its stack and the list of sync lines. The largest circuits need about 11 KiB.
RESERVED_BYTES = 16 * 1024


@dataclass(frozen=True)
class Planes:
    width: int
    height: int
    states: int
    cyan: bool = False

    @property
    def words(self) -> int:
        """In a row of one plane."""
        return -(-self.width // 32)

    @property
    def scale(self) -> int:
        """Pixels a cell, or 0 if the grid is larger than the screen."""
        return min(SCREEN_WIDTH // self.width, SCREEN_HEIGHT // self.height)

    @property
    def shown(self) -> int:
        return 1 + self.cyan + (self.states > 2)

    @property
    def counters(self) -> int:
        return plane_count(self.states) - 1

    @property
    def fits(self) -> bool:
        pictures = 2 * self.shown * (self.height + 2) * self.words
        row_lists = 2 * self.shown * (self.height * self.scale + 1)
        words = pictures + row_lists + self.counters * self.height * self.words
        return self.scale > 0 and 4 * words + RESERVED_BYTES <= RAM_BYTES

    @property
    def cyan_bits(self) -> int:
        """A cell is cyan while its counter needs only this many bits: about half of its decay."""
        dying = self.states - 2
        return min(range(1, self.counters), key=lambda bits: abs(2 * (2**bits - 1) - dying))

    def paint(self) -> Network:
        """From (alive, counter...) to the shown planes."""
        builder = Builder(1 + self.counters)
        alive, *counter = builder.inputs
        shown = [alive, builder.fold(OR, builder.inputs)] if counter else [alive]
        if self.cyan:
            shown.insert(
                1, builder.gate(AND_NOT, shown[1], builder.fold(OR, counter[self.cyan_bits :]))
            )
        return builder.finish(shown, 2)

    def packed(self, content: Content) -> bytes:
        """The firmware's `Picture`, and then its `counters`."""
        states = content.cells.read(content.grid.box)
        states = np.pad(states, ((1, 1), (0, -self.width % 32)))
        counts = np.maximum(states, 1) - 1
        planes = [states == 1, *(counts >> bit & 1 == 1 for bit in range(self.counters))]
        shown = [planes[0], states > 0] if self.counters else planes
        if self.cyan:
            shown.insert(1, shown[1] & (counts >> self.cyan_bits == 0))
        picture = _words(shown).transpose(1, 0, 2)
        counters = _words(planes)[1:, 1:-1].transpose(2, 1, 0)
        return picture.tobytes() + counters.tobytes()


def _words(planes: list[NDArray[np.bool_]]) -> NDArray[np.uint32]:
    """Indexed by plane, row and word."""
    return np.packbits(planes, axis=-1, bitorder="little").view("<u4")
