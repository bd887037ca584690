"""The arrays in our .npz: bit planes in slabs for dense cells, runs for sparse ones, or a tree."""

import functools
import io
import math
import os
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import memory, ranks
from cellwright.base.box import Box, size_text
from cellwright.base.errors import CellwrightError, OutOfRoom
from cellwright.cells.base import Cells, States
from cellwright.cells.dense import Dense
from cellwright.cells.packed import Packed
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.runs import Batch, Integers, Runs, integer_bytes, integer_type, unravel
from cellwright.formats import npz_tree
from cellwright.formats.npy import read_array

SLAB_CELLS = 2**25
RUNS_PER_PART = 2**20
RUN_FIELDS = ("starts", "lengths", "states")
# Deflating is slow, and gains nothing on a fresh soup. A sample of this size shows which it is.
SAMPLE_BYTES = 2**14
WORTH_DEFLATING = 0.7

# What zipfile raises for a damaged, encrypted or exotic archive.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)

Layout = dict[str, Any]


def damaged(cause: str) -> CellwrightError:
    return CellwrightError(f"the .npz file is damaged: {cause}")


def add_member(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    sample = data[len(data) // 2 :][:SAMPLE_BYTES]
    shrinks = len(zlib.compress(sample, 1)) < WORTH_DEFLATING * len(sample)
    member = zipfile.ZipInfo(name)  # with a fixed date, so that equal worlds give equal files
    member.external_attr = 0o644 << 16
    archive.writestr(member, data, zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED, 1)


def open_member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    try:
        member = archive.getinfo(name)
    except KeyError:
        raise damaged(f"{name} is missing") from None
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise damaged(f"{name} is compressed in an unknown way")
    return archive.open(member)


def _add_array(archive: zipfile.ZipFile, name: str, array: NDArray[Any]) -> None:
    data = io.BytesIO()
    np.save(data, array, allow_pickle=False)
    add_member(archive, f"{name}.npy", data.getvalue())


def _array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with open_member(archive, f"{name}.npy") as member:
        try:
            array = read_array(member, archive.getinfo(f"{name}.npy").file_size)
        except OutOfRoom:
            raise
        except CellwrightError as error:
            raise damaged(f"{name}: {error}") from None
        if member.read(1):  # zipfile tests a member's checksum only at its end
            raise damaged(f"{name} is longer than its array")
    return array


def _count(layout: Layout, key: str) -> int:
    value = layout.get(key)
    if type(value) is not int or value < 1:
        raise damaged(f"its {key} is missing or invalid")
    return value


def write(archive: zipfile.ZipFile, cells: Cells, box: Box, states: int) -> Layout:
    """Add the cells of `box`, which holds all that are not zero. Returns what `read` needs."""
    if box.volume == 0:
        return {"layout": "empty"}
    if isinstance(cells := cells.listed(), Runs):
        return _write_runs(archive, cells)
    if isinstance(cells, Quadtree):
        for name, array in zip(npz_tree.NAMES, npz_tree.arrays_of(cells), strict=True):
            _add_array(archive, name, array)
        return {"layout": "tree"}
    height = max(1, SLAB_CELLS // math.prod(box.shape[1:]))
    for number, slab in enumerate(_slabs(box, height)):
        _add_array(archive, f"slab_{number}", Packed.copy_of(cells, slab, states).planes)
    return {"layout": "planes", "planes": (states - 1).bit_length(), "slab_height": height}


def read(archive: zipfile.ZipFile, layout: Layout, box: Box) -> Cells:
    kind = layout.get("layout")
    if kind == "empty" and box.volume == 0:
        return Dense.empty(box.ndim)
    if kind == "planes" and box.volume:
        return _read_planes(archive, layout, box)
    if kind == "runs" and box.volume:
        batches = _read_runs(archive, _count(layout, "parts"), box)
        return Runs.gather(box.ndim, batches).moved(box.start)
    if kind == "tree":
        leaves, nodes, sizes = (_array(archive, name) for name in npz_tree.NAMES)
        if (tree := npz_tree.tree_from(leaves, nodes, sizes, box)) is not None:
            return tree
    raise damaged("the layout of its cells is invalid")


def _slabs(box: Box, height: int) -> Iterator[Box]:
    for top in range(box.start[0], box.stop[0], height):
        yield Box((top, *box.start[1:]), (height, *box.shape[1:])).overlap(box)


def _read_planes(archive: zipfile.ZipFile, layout: Layout, box: Box) -> Cells:
    count, height = _count(layout, "planes"), _count(layout, "slab_height")
    if count > 8:
        raise damaged(f"it has {count} bit planes")
    shape = (count, *box.shape[:-1], -(-box.shape[-1] // 8))
    if math.prod(shape) > sum(member.file_size for member in archive.infolist()):
        raise damaged(f"it is too short for {size_text(box.shape)} cells")
    if ranks.is_leading() and isinstance(archive.fp, io.BufferedReader):
        return Slabs(
            zipfile.ZipFile(os.fdopen(os.dup(archive.fp.fileno()), "rb")), box, count, height
        )
    memory.require(math.prod(shape), f"a world of {size_text(box.shape)} cells")
    planes = np.empty(shape, np.uint8)
    for number, slab in enumerate(_slabs(box, height)):
        planes[:, slab.within(box)[0]] = _slab(archive, number, slab, count).planes
    return Packed(planes, box)


def _slab(archive: zipfile.ZipFile, number: int, box: Box, count: int) -> Packed:
    found = _array(archive, f"slab_{number}")
    if found.shape != (count, *box.shape[:-1], -(-box.shape[-1] // 8)) or found.dtype != np.uint8:
        raise damaged(f"slab_{number} has the wrong shape or type")
    if (used := box.shape[-1] % 8) and (found[..., -1] >> used).any():
        raise damaged(f"slab_{number} has cells beyond the end of a row")
    return Packed(found, box)


class Slabs(Cells):
    """Planes that stay in their file, for a world that is spread over several machines."""

    def __init__(self, archive: zipfile.ZipFile, box: Box, count: int, height: int) -> None:
        self.box, self._height, self._boxes = box, height, list(_slabs(box, height))

        @functools.lru_cache(maxsize=1)
        def slab(number: int) -> Packed:
            try:
                return _slab(archive, number, self._boxes[number], count)
            except ZIP_ERRORS as error:
                raise damaged(str(error)) from None

        self._slab = slab

    def read_inside(self, box: Box) -> States:
        first, last = (
            (at - self.box.start[0]) // self._height for at in (box.start[0], box.stop[0] - 1)
        )
        slabs = map(self._slab, range(first, last + 1))
        return np.concatenate([slab.read_inside(box.overlap(slab.box)) for slab in slabs])

    def top_state(self) -> int:
        return max(self._slab(number).top_state() for number in range(len(self._boxes)))


def _write_runs(archive: zipfile.ZipFile, runs: Runs) -> Layout:
    firsts = range(0, len(runs.states), RUNS_PER_PART)
    for number, first in enumerate(firsts):
        part = slice(first, first + RUNS_PER_PART)
        starts, lengths = runs.starts[part], runs.stops[part] - runs.starts[part]
        for name, values in zip(RUN_FIELDS, (starts, lengths, runs.states[part]), strict=True):
            _add_array(archive, f"{name}_{number}", _storable(values))
    return {"layout": "runs", "parts": len(firsts)}


def _storable(values: Integers) -> NDArray[np.unsignedinteger[Any]]:
    """The narrowest unsigned array, or beyond 64 bits a row of little-endian bytes for each."""
    if (largest := int(values.max())) < 2**64:
        return values.astype(np.min_scalar_type(largest))
    width = -(-largest.bit_length() // 8)
    data = b"".join(value.to_bytes(width, "little") for value in values.tolist())
    return np.frombuffer(data, np.uint8).reshape(-1, width)


def _integers(archive: zipfile.ZipFile, name: str, most: int) -> Integers:
    values = _array(archive, name)
    memory.require(8 * len(values) * integer_bytes(most), f"a list of {len(values):,} runs")
    if values.dtype.kind != "u" or values.ndim > (2 if values.dtype == np.uint8 else 1):
        raise damaged(f"{name} has the wrong shape or type")
    if values.ndim == 2:
        values = np.array([int.from_bytes(row.tobytes(), "little") for row in values], object)
    if int(values.max()) > most:
        raise damaged(f"{name} holds a value that is too large")
    return values.astype(integer_type(most))


def _read_runs(archive: zipfile.ZipFile, parts: int, box: Box) -> Iterator[Batch]:
    reached = 0
    for number in range(parts):
        starts = _integers(archive, f"starts_{number}", box.volume)
        lengths = _integers(archive, f"lengths_{number}", box.volume)
        states = _integers(archive, f"states_{number}", 255).astype(np.uint8)
        if not len(starts) == len(lengths) == len(states):
            raise damaged(f"the arrays of part {number} differ in length")
        stops, corners = starts + lengths, unravel(starts, box.shape)
        in_order = reached <= starts[0] and (stops[:-1] <= starts[1:]).all()
        inside = stops[-1] <= box.volume and (corners[-1] + lengths <= box.shape[-1]).all()
        if not (in_order and inside and lengths.min() > 0 and states.min() > 0):
            raise damaged(f"the runs of part {number} are invalid")
        reached = int(stops[-1])
        yield Batch(corners, lengths, states)
