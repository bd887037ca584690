"""A soup's hash as vector code. It gives the cells of `cells.soup`, many times sooner."""

import functools
from collections.abc import Callable

import numpy as np
from llvmlite import ir

from cellwright.base.box import Box
from cellwright.cells.base import States
from cellwright.cells.soup import MIX_ROUNDS, Soup
from cellwright.compiler.native.code import BYTE, WORD, Code
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import host_target

LANES = 16
# Below this, NumPy is done before the code is compiled.
LEAST_CELLS = 2**22


def hashed(soup: Soup, box: Box) -> States:
    if soup.box.volume < LEAST_CELLS or not soup.threshold:
        return soup.read_inside(box)
    x_keys, y_keys, z_keys = soup.keys(box)
    # Each row spills into the next, and the last into this margin.
    x_keys, states = np.pad(x_keys, (0, LANES)), np.empty(box.volume + LANES, np.uint8)
    sizes = box.shape[-1], len(y_keys), len(z_keys)
    addresses = (array.ctypes.data for array in (states, x_keys, y_keys, z_keys))
    _routine()(*addresses, *sizes, soup.threshold - 1)
    return states[: box.volume].reshape(box.shape)


@functools.cache
def _routine() -> Callable[..., int]:
    code = Code(module := ir.Module(), "soup", 8)
    states, x_keys, y_keys, z_keys, width, height, depth, highest = code.parameters
    highest = highest.narrowed(WORD).spread(LANES)
    with code.loop(0, depth) as z, code.loop(0, height) as y:
        y_key, z_key = y_keys.entry(y, WORD).spread(LANES), z_keys.entry(z, WORD).spread(LANES)
        row = states + (z * height + y) * width
        with code.loop(0, width, LANES) as x:
            hashes = ((x_keys + 4 * x).load(highest.type) ^ y_key) + z_key
            for shift, factor in MIX_ROUNDS:
                hashes = (hashes ^ hashes >> shift) * factor
            (row + x).store((~highest.below(hashes)).widened(ir.VectorType(BYTE, LANES)))
    code.finish()
    return Program(module, host_target()).function("soup")
