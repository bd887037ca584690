"""One chunk's buffers, and how states are packed in them. See shaders/chunk.wgsl."""

import numpy as np

from cellwright.base.box import Box
from cellwright.cells.base import States
from cellwright.engines.gpu.commands import Buffer, uniform
from cellwright.engines.gpu.plan import Chunk

SURVEY_WORDS = 8  # before the history, in shaders/survey.wgsl
HISTORY_LENGTH = 1024


class ChunkLayout:
    def __init__(self, chunk: Chunk, world: Box, planes: int) -> None:
        self.chunk, self.planes = chunk, planes
        self.box = Box((chunk.first_line, *world.start[1:]), (chunk.lines, *world.shape[1:]))
        self.row_bytes = 4 * chunk.pitch * planes
        self.line_bytes = self.row_bytes * chunk.rows_per_line
        size = self.line_bytes * (chunk.lines + 2 * chunk.ghost_lines)
        self.cells = [Buffer(size), Buffer(size)]
        self.survey = Buffer(4 * (SURVEY_WORDS + HISTORY_LENGTH))
        self.uniform = uniform(chunk)


def span(box: Box) -> tuple[slice, int]:
    """The bytes of a plane's row that hold the box, and the cells in them that precede it."""
    return slice(4 + box.start[-1] // 8, 4 + -(-box.stop[-1] // 8)), box.start[-1] % 8


def unpacked(packed: States) -> States:
    """From `[row, plane, byte]` to `[row, x]`."""
    alive, *counter = np.unpackbits(packed, axis=-1, bitorder="little").swapaxes(0, 1)
    if not counter:
        return np.asarray(alive)
    age = sum(plane * np.uint8(1 << bit) for bit, plane in enumerate(counter))
    return np.asarray(alive + age + (age > 0))


def pack(states: States, packed: States) -> None:
    packed[:, 0] = np.packbits(states == 1, axis=-1, bitorder="little")
    if packed.shape[1] > 1:
        age = states - (states > 0)
        for bit in range(packed.shape[1] - 1):
            packed[:, 1 + bit] = np.packbits(age & (1 << bit), axis=-1, bitorder="little")
