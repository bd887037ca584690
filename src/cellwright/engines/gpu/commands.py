"""Work for a GPU as plain data. `dispatch` runs it through wgpu, and a web page through WebGPU."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Buffer:
    size: int
    data: bytes = b""  # what it starts with, if not zeros
    is_uniform: bool = False


@dataclass(frozen=True, eq=False)
class Dispatch:
    """One run of a compute shader, with an invocation for each task."""

    source: str
    entry_point: str
    buffers: dict[int, Buffer]  # by binding
    tasks: int


@dataclass(frozen=True, eq=False)
class Copy:
    source: Buffer
    source_offset: int
    target: Buffer
    target_offset: int
    size: int


Command = Dispatch | Copy


def uniform(values: Iterable[int]) -> Buffer:
    words = np.fromiter(values, np.uint32)
    data = np.pad(words, (0, -len(words) % 4)).tobytes()
    return Buffer(len(data), data, is_uniform=True)


def storage(values: NDArray[np.generic]) -> Buffer:
    data = values.astype(np.int64).astype(np.uint32).tobytes()
    return Buffer(len(data), data)
