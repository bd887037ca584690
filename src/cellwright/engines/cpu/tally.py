"""Count the cells in each state of a Generations rule, without taking them out of their planes."""

import functools
import operator
from collections.abc import Callable

import numpy as np
from llvmlite import ir

from cellwright.cells.base import States
from cellwright.compiler.native.code import LONG, Code
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu.layout import Layout
from cellwright.engines.cpu.plan import INNER_CACHE_BYTES
from cellwright.engines.cpu.routes import address_of


class Tally:
    """For one world. `buffers` has two alive planes, and then the counter's."""

    def __init__(self, layout: Layout, buffers: States, target: Target) -> None:
        planes, size, real = len(buffers) - 1, layout.lanes.bytes, layout.real_cells
        offsets = size * np.flatnonzero(real.reshape(-1, size // 8).any(axis=1))
        # Every state goes over a block of lines while that is in the cache.
        block_lines = max(1, INNER_CACHE_BYTES // (planes * layout.line_bytes))
        self._arrays = real, offsets  # kept alive while their addresses are in use
        self._run = functools.partial(
            _routine(planes, size, target),
            address_of(real),
            address_of(offsets),
            len(offsets),
            layout.shape[0],
            layout.line_bytes,
            block_lines,
            buffers.strides[0],
            address_of(buffers[2]),
        )
        self._alive = address_of(buffers[0]), address_of(buffers[1])

    def counts(self, current: int, states: int) -> list[int]:
        counts = np.zeros(states - 1, np.int64)
        self._run(self._alive[current], address_of(counts), len(counts))
        return list(counts.tolist())


@functools.cache
def _routine(planes: int, size: int, target: Target) -> Callable[..., int]:
    code, vector = Code(module := ir.Module(), "tally", 11), ir.VectorType(LONG, size // 8)
    real, offsets, offset_count, lines, line_bytes, block_lines, stride, *rest = code.parameters
    counter, alive, counts, ages = rest
    bases = [alive, *(counter + stride * plane for plane in range(planes - 1))]
    with code.loop(1, lines + 1, block_lines) as first, code.loop(0, ages) as age:
        # At age 0 a cell is alive, and at any other it is dying.
        wanted = [age.equals(0).widened(), *(age >> bit & 1 for bit in range(planes - 1))]
        flips = [(bit - 1).spread(vector.count) for bit in wanted]
        stop, total = (first + block_lines).at_most(lines + 1), code.variable(0, vector)
        with code.loop(0, offset_count) as index:
            offset = offsets.entry(index)
            mask = (real + offset).load(vector)
            with code.loop(first * line_bytes + offset, stop * line_bytes, line_bytes) as place:
                bits = [(base + place).load(vector) for base in bases]
                matches = functools.reduce(operator.and_, map(operator.xor, bits, flips), mask)
                total.set(total.get() + code.intrinsic("ctpop.*", vector, matches))
        found = code.intrinsic("vector.reduce.add.*", LONG, total.get())
        (counts + 8 * age).store(counts.entry(age) + found)
    code.finish()
    return Program(module, target).function("tally")
