"""The table through which a kernel learns a world's size, so that one kernel serves all sizes."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cellwright.compiler.native.code import Value
from cellwright.engines.cpu.layout import Fold, Layout

Entry = TypeVar("Entry")


class Geometry(NamedTuple, Generic[Entry]):
    """Integers when it is written, and their IR values when a kernel reads it."""

    planes: Entry  # the address of the alive plane's two buffers, followed by the counter's planes
    plane_stride: Entry
    lines: Entry
    line_bytes: Entry
    wraps: Entry
    x_slots: Entry
    x_stride: Entry
    x_uneven: Entry
    y_slots: Entry
    y_uneven: Entry
    masks: Entry  # the address of two `Masks`, for x and y
    halo_pairs: Entry  # the address of `halo_copies.table`
    halo_pair_count: Entry
    settings: Entry  # the address of `setting_table`


class Masks(NamedTuple, Generic[Entry]):
    """Sets of lanes along one folded axis."""

    used: Entry
    long: Entry
    with_before: Entry  # lanes whose first cell has a neighbour before it
    with_after: Entry


def mask_table(layout: Layout, wraps: bool) -> NDArray[np.uint8]:
    def ranges(fold: Fold) -> Masks[range]:
        edge, lanes = int(not wraps), fold.lanes
        return Masks(range(lanes), range(fold.long_lanes), range(edge, lanes), range(lanes - edge))

    x_masks = [layout.mask(x_lanes=lanes) for lanes in ranges(layout.x)]
    return np.stack(x_masks + [layout.mask(y_lanes=lanes) for lanes in ranges(layout.y)])


def setting_table(words: tuple[int, ...], layout: Layout) -> NDArray[np.uint8]:
    """For each of the 32 bits of each word, a whole vector of that bit."""
    bits = np.unpackbits(np.array(words, "<u4").view(np.uint8), bitorder="little")
    return np.repeat(bits * np.uint8(255), layout.lanes.bytes)


class Mould(NamedTuple):
    """One shape of world. A kernel that is made for it alone has the sizes as constants."""

    layout: Layout
    wraps: bool
    plane_stride: int

    @property
    def sizes(self) -> dict[str, int]:
        """The fields of `Geometry` that follow from it."""
        layout, x, y = self.layout, self.layout.x, self.layout.y
        return {
            "plane_stride": self.plane_stride,
            "lines": layout.shape[0],
            "line_bytes": layout.line_bytes,
            "wraps": int(self.wraps),
            "x_slots": x.slots,
            "x_stride": layout.x_stride,
            "x_uneven": int(x.long_lanes < x.lanes),
            "y_slots": y.slots,
            "y_uneven": int(y.long_lanes < y.lanes),
        }


def read_geometry(address: Value, mould: Mould | None = None) -> Geometry[Value]:
    known = {} if mould is None else mould.sizes
    return Geometry(
        *(
            address.code.value(known[name]) if name in known else address.entry(index)
            for index, name in enumerate(Geometry._fields)
        )
    )


def read_masks(
    geometry: Geometry[Value], vector: ir.VectorType, mould: Mould | None = None
) -> list[Masks[Value]]:
    count, size = len(Masks._fields), 8 * vector.count
    if mould is None:
        vectors = [(geometry.masks + index * size).load(vector) for index in range(2 * count)]
    else:
        words = mask_table(mould.layout, mould.wraps).view(np.int64).tolist()
        vectors = [Value(geometry.masks.code, ir.Constant(vector, it)) for it in words]
    return [Masks(*vectors[:count]), Masks(*vectors[count:])]
