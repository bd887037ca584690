"""Boxes of cells going in and out of one chunk's buffers on the device."""

from collections.abc import Iterator

import numpy as np

from cellwright.base.box import Box
from cellwright.base.device import shared_device
from cellwright.cells.base import States
from cellwright.engines.gpu.commands import Buffer
from cellwright.engines.gpu.dispatch import allocated
from cellwright.engines.gpu.layout import ChunkLayout, pack, span, unpacked
from cellwright.engines.gpu.plan import Chunk


class ChunkBuffers(ChunkLayout):
    def __init__(self, chunk: Chunk, world: Box, planes: int) -> None:
        super().__init__(chunk, world, planes)
        for buffer in self.cells:  # now, so that a world that does not fit is refused at once
            allocated(buffer)

    def read(self, side: int, box: Box, states: States) -> None:
        """Fill `states` with a box that lies in this chunk."""
        for offset, rows in self._stretches(box, states):
            packed = self._download(self.cells[side], offset, len(rows))
            bytes_, skipped = span(box)
            rows[:] = unpacked(packed[..., bytes_])[:, skipped : skipped + box.shape[-1]]

    def write(self, side: int, box: Box, states: States) -> None:
        for offset, rows in self._stretches(box, states):
            if box.shape[-1] == self.chunk.width:
                packed = np.zeros((len(rows), self.planes, 4 * self.chunk.pitch), np.uint8)
            else:
                packed = self._download(self.cells[side], offset, len(rows))
            bytes_, skipped = span(box)
            merged = unpacked(packed[..., bytes_])
            merged[:, skipped : skipped + box.shape[-1]] = rows
            pack(merged, packed[..., bytes_])
            shared_device().queue.write_buffer(allocated(self.cells[side]), offset, packed.data)

    def _stretches(self, box: Box, states: States) -> Iterator[tuple[int, States]]:
        """Rows that follow one another in the buffer, with the offset of the first."""
        start = (box.start[0] - self.chunk.first_line + self.chunk.ghost_lines) * self.line_bytes
        if box.ndim == 2:
            yield start, states
        elif box.shape[1] == self.chunk.rows_per_line:
            yield start, states.reshape(-1, box.shape[-1])
        else:
            for z, slab in enumerate(states):
                yield start + z * self.line_bytes + box.start[1] * self.row_bytes, slab

    def _download(self, buffer: Buffer, offset: int, rows: int) -> States:
        data = shared_device().queue.read_buffer(allocated(buffer), offset, rows * self.row_bytes)
        return np.frombuffer(data, np.uint8).reshape(rows, self.planes, -1)
