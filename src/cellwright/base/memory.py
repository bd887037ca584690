"""Get memory, and refuse a job that it cannot hold before the system has to kill it."""

import functools
import mmap
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellwright.base import forks
from cellwright.base.errors import OutOfRoom

CACHE_LINE = 64
# Asking the system costs more than a small world does.
ALWAYS_GRANTED = 32 * 2**20
# What the interpreter, the compiler and the pieces in transit may need on top.
HEADROOM = 128 * 2**20
# A container's limit and what it cannot give back, under cgroups 2 and 1.
CONTAINER_FILES = (
    ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory.stat", "anon"),
    ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "/sys/fs/cgroup/memory/memory.stat", "rss"),
)


@functools.cache
def _psutil() -> Any:
    with forks.delayed:
        import psutil

    return psutil


def available() -> int:
    """The bytes that this process can still take."""
    psutil = _psutil()
    room = [int(psutil.virtual_memory().available)]
    if sys.platform == "linux":
        import resource

        used = psutil.Process().memory_info()
        for kind, taken in ((resource.RLIMIT_DATA, used.data), (resource.RLIMIT_AS, used.vms)):
            limit = resource.getrlimit(kind)[0]
            if limit != resource.RLIM_INFINITY:
                room.append(limit - taken)
        room += _container_room()
    return max(0, min(room) - HEADROOM)


def _container_room() -> list[int]:
    for limit_file, usage_file, key in CONTAINER_FILES:
        try:
            usage = dict(line.split() for line in Path(usage_file).read_text().splitlines())
            return [int(Path(limit_file).read_text()) - int(usage[key])]
        except (OSError, ValueError, KeyError):  # not this version, or "max": no limit
            continue
    return []


def require(size: int, what: str, advice: str = "") -> None:
    """Raise unless `size` more bytes fit. `what` is the subject of the message."""
    if size > ALWAYS_GRANTED and size > (room := available()):
        problem = f"needs {size_text(size)} of memory, and {size_text(room)} is free"
        raise OutOfRoom(what, f"{problem}; {advice}" if advice else problem)


def aligned_zeros(size: int, at: int = 0) -> NDArray[np.uint8]:
    """Bytes of which the one numbered `at` starts a cache line."""
    block = np.zeros(size + CACHE_LINE, np.uint8)
    return block[-(block.ctypes.data + at) % CACHE_LINE :][:size]


def sparse_zeros(size: int) -> NDArray[np.uint8]:
    """For bytes of which few will be used. NumPy would take huge pages, 2 MiB for each one used."""
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), np.uint8)


def size_text(size: int) -> str:
    if size >= 2**50:
        return f"{Decimal(size):.1e} bytes"  # beyond what a float can hold, at worst
    unit, name = (2**30, "GiB") if size >= 2**30 else (2**20, "MiB")
    return f"{size / unit:,.1f} {name}"
