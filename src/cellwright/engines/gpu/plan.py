"""How a world is cut into chunks and strips. shaders/chunk.wgsl describes the layout."""

import itertools
from typing import NamedTuple

from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.engines.gpu.sources import WINDOW_WORDS

# A chunk's population must fit in 32 bits.
MOST_CHUNK_BYTES = 2**28
# A window of one plane takes about 24 registers for each generation in flight.
GENERATIONS_IN_FLIGHT = {"hardware": 4, "software": 8}
# Strips are cut short until there are this many invocations to keep the adapter busy.
INVOCATIONS_WANTED = {"hardware": 2**17, "software": 512}
LONGEST_STRIP = 512


class Chunk(NamedTuple):
    """The shaders' `Chunk`, field for field."""

    width: int
    rows_per_line: int
    world_lines: int
    wraps: int
    pitch: int
    first_line: int
    lines: int
    ghost_lines: int
    strip_rows: int

    @property
    def rows(self) -> int:
        return self.lines * self.rows_per_line

    @property
    def cell_words(self) -> int:
        return -(-self.width // 32)

    def strip_count(self, ndim: int) -> int:
        """The invocations of one step."""
        walked, slabs = (self.lines, 1) if ndim == 2 else (self.rows_per_line, self.lines)
        return (self.pitch - 2) // WINDOW_WORDS * -(-walked // self.strip_rows) * slabs


class Plan(NamedTuple):
    chunks: list[Chunk]
    depth: int  # generations per dispatch
    line_bytes: int


def plan(grid: Grid, planes: int, binding_bytes: int, software: bool, circuit: bool) -> Plan:
    kind = "software" if software else "hardware"
    lines, *middle, width = grid.shape
    rows_per_line = middle[0] if middle else 1
    windows = -(-width // (32 * WINDOW_WORDS))
    pitch = 2 + windows * WINDOW_WORDS
    line_bytes = 4 * pitch * planes * rows_per_line
    depth = 1 if middle else max(1, GENERATIONS_IN_FLIGHT[kind] * 2 // (1 + planes))

    capacity = min(binding_bytes, MOST_CHUNK_BYTES) // line_bytes
    count, ghost_lines = 1, 0
    if not circuit:
        depth = 1
    elif not grid.plain:  # its halo is copied in from all over the grid, every generation
        ghost_lines = depth = 1
        if lines + 2 > capacity:
            raise CellwrightError(f"{grid} must fit one of the GPU's buffers; use the cpu engine")
    elif lines > capacity:
        if capacity < 3:
            raise CellwrightError(f"{grid} is too wide for this GPU's buffers; use the cpu engine")
        # Every chunk must be able to supply its neighbours' ghost lines.
        ghost_lines = depth = max(1, min(depth, capacity // 4))
        count = -(-lines // (capacity - 2 * ghost_lines))

    strip_rows = windows * lines * rows_per_line // count // INVOCATIONS_WANTED[kind]
    # A strip also computes `depth` rows beyond each end, which would dominate a short one.
    strip_rows = max(4 * depth, min(strip_rows, LONGEST_STRIP))
    shared = width, rows_per_line, lines, int(grid.boundary != "dead"), pitch
    cuts = itertools.pairwise(lines * index // count for index in range(count + 1))
    chunks = [Chunk(*shared, first, stop - first, ghost_lines, strip_rows) for first, stop in cuts]
    return Plan(chunks, depth, line_bytes)
