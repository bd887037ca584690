"""Write a pattern into a running world, on any grid."""

import itertools
from collections.abc import Iterator

import numpy as np

from cellwright.base.box import Box, Point, size_text, subtract
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.base.interrupts import Uninterrupted
from cellwright.cells.base import Cells
from cellwright.engines.base import Engine
from cellwright.rules.transition import Transition


def check(rule: Transition, grid: Grid, cells: Cells, target: Box) -> None:
    if (top := cells.top_state()) >= rule.states:
        raise CellwrightError(
            f"the pasted cells include state {top}, but {rule} has only states 0 to "
            f"{rule.states - 1}"
        )
    if not _wraps(grid) and not grid.frame(target).contains(target):
        raise CellwrightError(
            f"a pattern of shape {target.shape} at {target.start} overhangs the edge of {grid}"
        )
    if any(0 < side < extent for side, extent in zip(grid.shape, target.shape, strict=True)):
        raise CellwrightError(
            f"the pattern is {size_text(target.shape)} cells, which does not fit in {grid}"
        )


def paste(engine: Engine, cells: Cells, frame: Box, at: Point, zeros_too: bool) -> None:
    """Write the `frame` of `cells` with its first corner at `at`. `check` must have passed."""
    grid, cells = engine.grid, cells.moved(subtract(at, frame.start))
    target = Box(at, frame.shape)
    if not grid.bounded and (needed := cells.bounds()) is not None:
        engine.make_room(grid.frame(needed))
    if engine.paste_whole(cells, target if zeros_too else None):
        return
    for part, place in _laps(grid, target):
        # Zeros beyond an unbounded world's own box change nothing, and must not make it grow.
        offset = subtract(place.start, part.start)
        source, place = cells.moved(offset), place.overlap(engine.box)
        pieces = ((it, source.read(it)) for it in place.pieces()) if zeros_too else source.pieces()
        for piece, states in pieces:
            if (inside := piece.overlap(place)).volume:
                new = states[inside.within(piece)]
                with Uninterrupted():
                    engine.write(
                        inside, new if zeros_too else np.where(new, new, engine.read(inside))
                    )


def _wraps(grid: Grid) -> bool:
    return grid.plain and grid.boundary == "wrap"


def _laps(grid: Grid, box: Box) -> Iterator[tuple[Box, Box]]:
    """The parts of a box, each with its place on the grid."""
    whole = grid.frame(box)
    laps = [
        {low // side * side, (high - 1) // side * side} if side and _wraps(grid) else {0}
        for low, high, side in zip(box.start, box.stop, grid.shape, strict=True)
    ]
    for offset in itertools.product(*laps):
        part = box.overlap(whole.moved(offset))
        yield part, Box(subtract(part.start, offset), part.shape)
