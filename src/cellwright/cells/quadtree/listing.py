"""A tree's cells as runs or bit planes, for the formats and grids that have no use for a tree."""

import numpy as np

from cellwright.base import memory
from cellwright.base.errors import OutOfRoom
from cellwright.cells.base import Cells, States
from cellwright.cells.packed import Packed
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.runs import (
    SPARSE_SHARE,
    Batch,
    Runs,
    counting_up,
    integer_bytes,
    integer_type,
)

FEW_RUNS, MOST_RUNS = 2**16, 2**28
ADVICE = "a .mc or .npz file holds it as a tree"


def _run_starts(squares: States) -> States:
    starts = squares.copy()
    starts[..., 1:] *= squares[..., 1:] != squares[..., :-1]
    return starts


def _count_runs(tree: Quadtree) -> int:
    return tree.total(tree.per_leaf(lambda it: np.count_nonzero(_run_starts(it), axis=(1, 2))))


def check_runs(tree: Cells) -> None:
    """Raise if there are too many runs to list. Those that cross leaves count once in each."""
    if not isinstance(tree, Quadtree):
        return
    if (count := _count_runs(tree)) > MOST_RUNS:
        raise OutOfRoom("the pattern", f"has more than {MOST_RUNS:,} runs of cells; {ADVICE}")
    memory.require(12 * count * integer_bytes(4**tree.level), f"listing {count:,} runs", ADVICE)


def listed(cells: Cells) -> Cells:
    """A tree as runs, and any other store as it is."""
    return runs_of(cells) if isinstance(cells, Quadtree) else cells


def flattened(cells: Cells) -> Cells:
    """Like `listed`, but as bit planes where the runs would be many and close together."""
    if not isinstance(cells, Quadtree):
        return cells
    if _count_runs(cells) > max(FEW_RUNS, cells.box.volume // SPARSE_SHARE):
        return Packed.copy_of(cells, cells.box, cells.top_state() + 1)
    return runs_of(cells)


def runs_of(tree: Quadtree) -> Runs:
    check_runs(tree)
    squares = tree.format.decode(tree.leaves)
    leaf, row, first = np.nonzero(_run_starts(squares))
    last = np.nonzero(_run_starts(squares[..., ::-1])[..., ::-1])[2]
    offsets = np.searchsorted(leaf, range(len(squares) + 1))

    top, left, placed = tree.places(0, ADVICE)
    counts = np.diff(offsets)[placed]
    which = counting_up(offsets[placed], counts)
    y, x = top.repeat(counts) + row[which], left.repeat(counts) + first[which]
    order = np.argsort(y.astype(integer_type(4**tree.level)) * (1 << tree.level) + x)
    which = which[order]
    batch = Batch((y[order], x[order]), (last + 1 - first)[which], squares[leaf, row, first][which])
    runs = Runs.gather(2, [batch])
    return runs.moved(tree.corner) if len(which) else runs
