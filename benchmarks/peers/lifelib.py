"""lifelib's pattern algebra, through python-lifelib. Its first use compiles C++ for a minute."""

import contextlib
import functools
import importlib.util
import io
import shutil
from typing import Any

import numpy as np

import cellwright as cw
from benchmarks.measuring import Unavailable

MEGABYTES = 1024
TURNS = ("identity", "rot90", "rot180", "rot270", "flip_x", "flip_y", "swap_xy", "swap_xy_flip")


@functools.cache
def _session() -> Any:
    if importlib.util.find_spec("lifelib") is None or shutil.which("g++") is None:
        raise Unavailable("it needs g++, and `pip install python-lifelib`")
    import lifelib

    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return lifelib.load_rules("b3s23")


def patterns(*ours: cw.Pattern) -> list[Any]:
    """Copies in a fresh tree of one bit a cell, which remembers no earlier result."""
    tree, made = _session().lifetree(memory=MEGABYTES, n_layers=1), []
    for pattern in ours:
        cells = np.argwhere(pattern.to_numpy()) + pattern.position
        made.append(copy := tree.pattern(""))
        copy[np.ascontiguousarray(cells[:, ::-1])] = np.ones(len(cells), np.uint64)
    return made


def window(pattern: cw.Pattern) -> cw.Pattern:
    """The dead cells that `find` asks for with `halo=1`."""
    dead = 1 - np.pad(pattern.to_numpy(), 1)
    return cw.Pattern(dead, position=[at - 1 for at in pattern.position])
