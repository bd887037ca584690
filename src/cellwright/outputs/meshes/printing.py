"""Make cells into one solid body, whose surface a slicer can follow.

Where two cells touch only at an edge or a corner, the surface is *pinched*: it has no thickness
there, and no one inside and outside. Every pinch shows in some block of 2×2×2 cells.
"""

import functools
import itertools
import warnings

import numpy as np
from numpy.typing import NDArray

from cellwright.cells.base import States

# Bit n of a block's code is the cell at this z, y and x.
BLOCK = tuple(itertools.product((0, 1), repeat=3))
# Losing more of the cells than this deserves a notice.
NOTICED_SHARE = 0.1


def one_body(cells: States) -> States:
    """The largest piece, with its pinches and sealed hollows filled.

    `cells` has an empty margin. A cell that is added takes the value of one nearby.
    """
    from scipy import ndimage

    labels, _ = ndimage.label(cells, np.ones((3, 3, 3)))
    sizes = np.bincount(labels[cells != 0])
    if (kept := int(sizes.max())) < (1 - NOTICED_SHARE) * (total := int(sizes.sum())):
        warnings.warn(
            f"the largest piece has {kept:,} of the {total:,} cells; the rest are not printed",
            stacklevel=1,
        )
    body: States = cells * (labels == sizes.argmax())
    _fill_pinches(body)
    ndimage.label(body == 0, output=labels)
    body[(labels != labels[0, 0, 0]) & (body == 0)] = 1
    return body


def _fill_pinches(cells: States) -> None:
    """A filled cell may pinch another, so the blocks round it are looked at again."""
    flat, mends = cells.reshape(-1), _mends()
    offsets = np.array(BLOCK) @ np.array(cells.strides)
    codes = np.zeros(flat.size - offsets[-1], np.uint8)
    for bit, offset in enumerate(offsets):
        codes |= (flat[offset:][: len(codes)] != 0) * np.uint8(1 << bit)
    suspects = np.flatnonzero(mends[codes])
    while len(suspects):
        z, y, x = np.unravel_index(suspects, cells.shape)
        turns, filled = z % 2 * 4 + y % 2 * 2 + x % 2, []
        # The blocks of one turn do not overlap, so no pinch is mended twice.
        for turn in range(len(BLOCK)):
            places = suspects[turns == turn, None] + offsets
            values = flat[places]
            wanted = mends[np.packbits(values != 0, axis=1, bitorder="little")]
            blocks, bits = np.nonzero(np.unpackbits(wanted, axis=1, bitorder="little"))
            filled.append(places[blocks, bits])
            flat[filled[-1]] = values[blocks].max(axis=1)
        near = np.sort(np.concatenate(filled)[:, None] - offsets, axis=None)
        suspects = near[np.diff(near, prepend=-1) != 0]


@functools.cache
def _mends() -> NDArray[np.uint8]:
    """For each block, the fewest cells to add. Lower ones are preferred: they bear weight."""
    sound = [code for code in range(256) if _is_joined(code) and _is_joined(255 - code)]
    upper = sum(1 << bit for bit, (_, y, _) in enumerate(BLOCK) if not y)
    choices = ([it - code for it in sound if it & code == code] for code in range(256))
    best = (min(its, key=lambda it: (it.bit_count(), (it & upper).bit_count())) for its in choices)
    return np.fromiter(best, np.uint8)


def _is_joined(code: int) -> bool:
    """Whether a block's cells are one piece, face to face."""
    cells = {bit for bit in range(len(BLOCK)) if code >> bit & 1}
    reached = set(sorted(cells)[:1])
    for _ in cells:
        reached |= {bit ^ step for bit in reached for step in (1, 2, 4)} & cells
    return reached == cells
