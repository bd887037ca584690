"""What the mesh formats write: the faces between cells and empty space, as four-sided polygons.

A surface is made from an array whose axes are the file's x, y and z, with an empty margin. Its
values number the colours. A *quad*'s corners go anticlockwise when it is seen from outside.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Columns = Sequence[Sequence[Floats]]
Quads = NDArray[np.uint32]  # [quad, 4]: numbers of points

# A batch of this many quads stays in the cache while a writer works on it.
QUADS_AT_ONCE = 2**12
TRIANGLES = ((0, 1, 2), (2, 3, 0))
# A quad's corners along the two axes that follow its normal's, for a normal that is positive.
CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))


class Points(NamedTuple):
    places: Floats  # [point, 3]
    colors: NDArray[np.uint8]
    normals: Floats | None  # only where the surface is smooth


class Facets(NamedTuple):
    corners: Columns  # [corner][axis][quad]
    normals: Floats  # [triangle, axis, quad], or with the same for every quad


class Surface(ABC):
    point_count: int
    quad_count: int
    low: Floats  # the box round the points
    high: Floats
    smooth = False

    @abstractmethod
    def points(self) -> Iterator[Points]: ...

    @abstractmethod
    def quads(self) -> Iterator[Quads]: ...

    @abstractmethod
    def facets(self) -> Iterator[Facets]:
        """The quads with their corners' places, for a format that shares no points."""


def batches(count: int, size: int = QUADS_AT_ONCE) -> Iterator[slice]:
    return (slice(first, min(first + size, count)) for first in range(0, count, size))


def corners_facing(sign: int) -> tuple[tuple[int, int], ...]:
    return CORNERS[::sign]


def axes_from(axis: int) -> tuple[int, int, int]:
    """A right-handed order."""
    return axis, (axis + 1) % 3, (axis + 2) % 3


def as_items(rows: NDArray[np.generic]) -> NDArray[np.void]:
    """The last axis as one item, which NumPy copies several times faster."""
    return rows.view(f"V{rows.shape[-1] * rows.itemsize}")[..., 0]
