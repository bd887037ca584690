"""Any store's cells as a stream of runs, in flat memory."""

from collections.abc import Iterator

import numpy as np

from cellwright.base.box import Box, subtract
from cellwright.cells.base import Cells, States
from cellwright.cells.quadtree.listing import listed
from cellwright.cells.runs import Batch, Runs, integer_type, shifted, unravel

# Batches this small stay in the cache while a writer works on them.
RUNS_AT_ONCE = 2**15
CELLS_AT_ONCE = 2**17


def stream_runs(cells: Cells, frame: Box) -> Iterator[Batch]:
    """The runs in reading order, counted from the corner of `frame`, which holds them all.

    No batch is empty, and each run is as long as it can be.
    """
    if not isinstance(cells := listed(cells).listed(), Runs):
        yield from _joined(_scanned(cells, frame))
        return
    for first in range(0, len(cells.states), RUNS_AT_ONCE):
        yield _in_frame(cells.batch(slice(first, first + RUNS_AT_ONCE)), cells.box, frame)


def _in_frame(batch: Batch, box: Box, frame: Box) -> Batch:
    limit = max(frame.shape)
    pairs = zip(batch.corners, subtract(box.start, frame.start), strict=True)
    corners = tuple(shifted(values, offset, limit) for values, offset in pairs)
    return Batch(corners, batch.lengths.astype(integer_type(limit), copy=False), batch.states)


def _scanned(cells: Cells, frame: Box) -> Iterator[Batch]:
    for piece in frame.overlap(cells.box).pieces():
        states = cells.read_inside(piece)
        for part in piece.pieces(CELLS_AT_ONCE):
            if (values := states[part.within(piece)]).any():
                yield _in_frame(_runs_in(values), part, frame)


def _runs_in(states: States) -> Batch:
    flat = states.reshape(-1)
    changes = np.empty(flat.size + 1, np.bool_)
    np.not_equal(flat[1:], flat[:-1], out=changes[1:-1])
    changes[:: states.shape[-1]] = True
    edges = np.flatnonzero(changes)
    values = flat[edges[:-1]]
    live = np.flatnonzero(values != 0)
    starts = edges[live]
    return Batch(unravel(starts, states.shape), edges[live + 1] - starts, values[live])


def _joined(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Mend the runs that were cut where a very wide row was read in parts."""
    held = None
    for batch in batches:
        if held is not None and _continues(held, batch):
            held.lengths[-1] += batch.lengths[0]
            batch = batch.sliced(slice(1, None))
        if len(batch.states):
            if held is not None:
                yield held
            held = batch
    if held is not None:
        yield held


def _continues(before: Batch, after: Batch) -> bool:
    end = [values[-1] for values in before.corners]
    end[-1] += before.lengths[-1]
    start = [values[0] for values in after.corners]
    return end == start and bool(before.states[-1] == after.states[0])
