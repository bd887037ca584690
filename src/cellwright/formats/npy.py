"""NumPy's own array file. It holds cells alone, which are put on a grid that wraps."""

import math
import tokenize
from typing import IO, Any, BinaryIO

import numpy as np
from numpy.lib import format as layout
from numpy.typing import NDArray

from cellwright.base import memory
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.dense import checked_copy
from cellwright.cells.soup import Soup
from cellwright.formats.base import Format, written_box
from cellwright.formats.source import BLOCK_BYTES, Source

# What NumPy's parser lets through from a damaged header.
HEADER_ERRORS = (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError)


def recognises(source: Source) -> bool:
    return source.starts_with(layout.MAGIC_PREFIX)


def read(source: Source) -> Content:
    cells = checked_copy(read_array(source.file, source.size))
    return Content(cells, Grid(cells.box.shape, "wrap"))


def read_array(file: IO[bytes], size: int) -> NDArray[Any]:
    """The array in a stream of `size` bytes. Nothing is allocated on the header's word alone."""
    try:
        first_version = layout.read_magic(file) == (1, 0)
        read_header = (
            layout.read_array_header_1_0 if first_version else layout.read_array_header_2_0
        )
        shape, fortran_order, dtype = read_header(file)
    except HEADER_ERRORS:
        raise CellwrightError("the array's header is damaged") from None
    if dtype.hasobject:
        raise CellwrightError("the array holds pickled Python objects, which are never loaded")
    if dtype.kind not in "biuf":
        raise CellwrightError(f"cells must be booleans or whole numbers, not {dtype}")
    if not 0 < len(shape) <= 4:
        raise CellwrightError(f"an array of cells has 1, 2 or 3 dimensions, not {len(shape)}")
    if min(shape) < 1:
        raise CellwrightError(f"an array of shape {shape} has no cells")
    needed = math.prod(shape) * dtype.itemsize
    if needed > size - file.tell():
        raise CellwrightError(f"the file is too short for its array of shape {shape}")
    memory.require(needed, f"an array of shape {shape}")
    data = np.empty(needed, np.uint8)
    for start in range(0, needed, BLOCK_BYTES):
        part = data[start : start + BLOCK_BYTES]
        if len(block := file.read(len(part))) < len(part):
            raise CellwrightError(f"the file is too short for its array of shape {shape}")
        part[:] = np.frombuffer(block, np.uint8)
    return data.view(dtype).reshape(tuple(map(int, shape)), order="F" if fortran_order else "C")


def check(content: Content) -> int:
    # The bounds of a huge soup take longer to find than any later refusal does.
    return (content.frame if isinstance(content.cells, Soup) else written_box(content)).volume


def write(content: Content, file: BinaryIO) -> None:
    frame = written_box(content)
    header = {"descr": "|u1", "fortran_order": False, "shape": frame.shape}
    layout.write_array_header_1_0(file, header)
    for piece in frame.pieces():
        file.write(content.cells.read(piece).data)


FORMAT = Format(".npy", recognises, read, (".npy",), check, write)
