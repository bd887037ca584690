"""The halo of a padded array of bytes, as a table of stretches to copy."""

from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cellwright.base.box import Point
from cellwright.base.grid import Grid
from cellwright.compiler.native.code import BYTE, Value
from cellwright.engines import halo

RUN_BYTES = 24  # a run is its place, its source and its length
CHUNK = ir.VectorType(BYTE, 32)


class HaloRuns(NamedTuple):
    """Places are offsets from the first cell. Runs are in the order of the lines they copy from."""

    runs: NDArray[np.int64]
    starts: NDArray[np.int64]  # the number of each line's first run, and then of all the runs

    @classmethod
    def of(cls, grid: Grid, reaches: Point, strides: Point, lines: int) -> "HaloRuns":
        if grid.walled:
            return cls(np.zeros((0, 3), np.int64), np.zeros(lines + 1, np.int64))
        places = halo.places(grid, reaches)
        sources = halo.sources(grid, *places)
        line = np.minimum(sources[0] // max(1, reaches[0]), lines - 1)
        ends = (np.stack(it, axis=1) @ strides for it in (places, sources))
        copies = np.column_stack([*ends, line])[np.argsort(line, kind="stable")]
        firsts = np.flatnonzero(np.append(True, (np.diff(copies, axis=0) != (1, 1, 0)).any(axis=1)))
        runs = np.column_stack([copies[firsts, :2], np.diff(firsts, append=len(copies))])
        return cls(runs, np.searchsorted(copies[firsts, 2], np.arange(lines + 1)))


def emit_copies(cells: Value, runs: Value, starts: Value, first: Value, stop: Value) -> None:
    """Fill in what the halo takes from those lines."""
    code = cells.code
    begin, end = (runs + starts.entry(line) * RUN_BYTES for line in (first, stop))
    with code.loop(begin, end, RUN_BYTES) as run:
        place, source, length = cells + run.entry(0), cells + run.entry(1), run.entry(2)
        with code.loop(0, whole := length & -CHUNK.count, CHUNK.count) as offset:
            (place + offset).store((source + offset).load(CHUNK))
        with code.loop(whole, length) as offset:
            (place + offset).store((source + offset).load(BYTE))
