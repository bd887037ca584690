"""Where the vectors of one group of worlds lie while it runs.

A vector holds one cell of every world in the group. There are two sides, which take turns, and each
has every plane with a halo round it. The kernel walks along y, so that axis is innermost. After the
planes comes a vector of zeros for the bits that fill up a world's last word, and then the settings.
"""

import functools
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from cellwright.base.grid import Grid
from cellwright.engines.batch.edges import DEAD, neighbors
from cellwright.engines.batch.worlds import plane_words

Entry = TypeVar("Entry")


class Geometry(NamedTuple, Generic[Entry]):
    """Integers when it is written, and IR values when it is read. Distances are in bytes."""

    places: Entry  # the address of a list: where in a side each bit of a world's words goes
    plane_words: Entry
    columns: Entry  # a list of where each column along y starts
    columns_end: Entry
    halo: Entry  # a list of pairs: a place in the halo, and the cell that shows there
    halo_end: Entry
    column_bytes: Entry
    x_stride: Entry
    z_stride: Entry
    plane_stride: Entry
    settings: Entry
    side_bytes: Entry


class Layout:
    def __init__(self, grid: Grid, planes: int, setting_words: int, vector_bytes: int) -> None:
        shown = neighbors(grid)
        *depth, height, width = shown.shape
        offsets = vector_bytes * np.arange(shown.size).reshape(*depth, width, height)
        offsets = offsets.swapaxes(-1, -2)
        inside = (slice(1, -1),) * grid.ndim
        cells = offsets[inside].ravel()
        plane_stride = vector_bytes * shown.size
        zeros = planes * plane_stride
        places = np.full((planes, 64 * plane_words(grid)), zeros)
        places[:, : len(cells)] = cells + plane_stride * np.arange(planes)[:, None]
        settings = zeros + vector_bytes * np.arange(1, 1 + 64 * setting_words)
        shown[inside] = DEAD
        halo = np.stack([offsets[shown != DEAD], cells[shown[shown != DEAD]]], axis=1)

        # Kept alive while their addresses are in use.
        self._lists = [np.append(places, settings), offsets[inside][..., 0, :].flatten(), halo]
        places_at, columns_at, halo_at = (each.ctypes.data for each in self._lists)
        self.side_bytes = zeros + vector_bytes * (1 + len(settings))
        self.geometry = Geometry(
            places=places_at,
            plane_words=plane_words(grid),
            columns=columns_at,
            columns_end=columns_at + self._lists[1].nbytes,
            halo=halo_at,
            halo_end=halo_at + halo.nbytes,
            column_bytes=vector_bytes * (height - 2),
            x_stride=vector_bytes * height,
            z_stride=vector_bytes * height * width,
            plane_stride=plane_stride,
            settings=zeros + vector_bytes,
            side_bytes=self.side_bytes,
        )


layout_for = functools.lru_cache(maxsize=8)(Layout)
