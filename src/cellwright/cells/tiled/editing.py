"""Crop tiles, or change their states, without expanding the space between them."""

from collections.abc import Iterable

import numpy as np

from cellwright.base.box import Box
from cellwright.cells.base import States
from cellwright.cells.tiled.store import Numbers, Tiled


def cropped(cells: Tiled, box: Box) -> Tiled:
    """Only the cells in a box."""
    parts = cells.decoded(cells.touching(box))
    return _rebuilt(cells, ((some, it * within(cells, some, box)) for some, it in parts))


def converted(cells: Tiled, table: States) -> Tiled:
    """Each state replaced by its entry in a table, which is no higher."""
    return _rebuilt(cells, ((some, table[blocks]) for some, blocks in cells.decoded()))


def within(cells: Tiled, tiles: Numbers, box: Box) -> States:
    """For each of these tiles, 1 at the places that lie in a box."""
    shape, found = cells.format.shape, np.ones((len(tiles), *cells.format.shape), np.uint8)
    for axis, (corners, origin) in enumerate(zip(cells.corners, cells.origin, strict=True)):
        places = corners[tiles, None] + np.arange(shape[axis])
        inside = (places >= box.start[axis] - origin) & (places < box.stop[axis] - origin)
        found &= np.expand_dims(inside, [1 + it for it in range(len(shape)) if it != axis])
    return found


def _rebuilt(cells: Tiled, parts: Iterable[tuple[Numbers, States]]) -> Tiled:
    format, population = cells.format, 0
    numbers, data = [np.zeros(0, np.intp)], [np.zeros((0, format.bytes), np.uint8)]
    for some, blocks in parts:
        used = blocks.reshape(len(blocks), -1).any(axis=1)
        numbers.append(some[used])
        data.append(format.encode(blocks)[used])
        population += int(np.count_nonzero(blocks))
    kept = np.concatenate(numbers)
    corners = tuple(at[kept] for at in cells.corners)
    return Tiled(
        format, np.concatenate(data), np.arange(len(kept)), corners, cells.origin, population
    )
