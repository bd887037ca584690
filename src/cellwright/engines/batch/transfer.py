"""Machine code that turns two-state arrays into words and back, in one pass over each.

It moves only the whole words of a world, and takes eight worlds at a time, whose words share a
cache line.
"""

import functools
from collections.abc import Callable

from llvmlite import ir

from cellwright.compiler.native.code import BIT, BYTE, LONG, Code
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import host_target

STATES, FLAGS = ir.VectorType(BYTE, 64), ir.VectorType(BIT, 64)


@functools.cache
def routine(inward: bool) -> Callable[..., int]:
    """Takes the states' address, worlds and cells, and the words' address and bytes to a row.

    Inward, it returns all the states that it met, ORed together.
    """
    code = Code(module := ir.Module(), "transfer", 5)
    states, count, cells, words, row_bytes = code.parameters
    met = code.variable(0, STATES)
    with (
        code.loop(0, count, 8) as first,
        code.loop(0, cells >> 6) as row,
        code.loop(first, (first + 8).at_most(count)) as world,
    ):
        word, place = words + row * row_bytes + world * 8, states + world * cells + row * 64
        if inward:
            met.set(met.get() | (found := place.load(STATES)))
            word.store(found.differs(0).viewed(LONG))
        else:
            place.store(word.load().viewed(FLAGS).widened(STATES))
    code.finish(code.intrinsic("vector.reduce.or.*", BYTE, met.get()).widened())
    return Program(module, host_target()).function("transfer")
