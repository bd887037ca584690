"""Cells that reach beyond a grid: they wrap where its edges join straight, and else are refused."""

import functools

from cellwright.base.box import Box, Point, size_text
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.algebra.sets import cropped, highest
from cellwright.cells.base import Cells


def laps_of(grid: Grid) -> Point:
    """For each axis, the length after which it comes round, or 0."""
    return grid.shape if grid.plain and grid.boundary == "wrap" else (0,) * grid.ndim


def fitted(cells: Cells, grid: Grid, what: str, *, drop_overhang: bool = False) -> Cells:
    """The cells on the grid. `what` names them in a refusal."""
    if not any(grid.shape) or grid.frame(cells.box).contains(cells.box):
        return cells
    if not any(laps_of(grid)):
        if not (drop_overhang or (box := cells.bounds()) is None or grid.frame(box).contains(box)):
            raise CellwrightError(
                f"{what}, {size_text(box.shape)} cells at {box.start}, would overhang the edge of "
                f"{grid}"
            )
        return cropped(cells, grid.frame(cells.box))
    if (box := cells.bounds()) is not None:
        check_size(box.shape, grid, what)
    return wrapped(cropped(cells, box or grid.box), grid)


def check_size(shape: Point, grid: Grid, what: str) -> None:
    """Raise if cells of this shape would meet themselves, going round the grid."""
    if any(0 < lap < extent for lap, extent in zip(laps_of(grid), shape, strict=True)):
        raise CellwrightError(f"{what} is {size_text(shape)} cells, which does not fit in {grid}")


def wrapped(cells: Cells, grid: Grid) -> Cells:
    """Cells that span a few laps at most, brought round. Where they meet, the higher state wins."""
    for axis, lap in enumerate(laps_of(grid)):
        if lap and cells.box.volume:
            low, high = cells.box.start[axis], cells.box.stop[axis]
            cells = _overlaid(cells, axis, 0, lap, range(-(low // lap) * lap, -high, -lap))
    return cells


def unrolled(cells: Cells, grid: Grid, before: Point, after: Point) -> Cells:
    """With what lies so far beyond each joined edge, which is a lap at most."""
    for axis, lap in enumerate(laps_of(grid)):
        if lap:
            cells = _overlaid(
                cells, axis, -before[axis], lap + after[axis], range(-lap, 2 * lap, lap)
            )
    return cells


def _overlaid(cells: Cells, axis: int, start: int, stop: int, offsets: range) -> Cells:
    """Copies that are moved along an axis, each cut to a stretch of it."""

    def along(point: Point, value: int) -> Point:
        return (*point[:axis], value, *point[axis + 1 :])

    stretch = Box(along(cells.box.start, start), along(cells.box.shape, stop - start))
    copies = (cells.moved(along((0,) * stretch.ndim, offset)) for offset in offsets)
    return functools.reduce(highest, (cropped(it, stretch) for it in copies))
