"""Count the cells of every world in a group at once, with a vector for each binary digit."""

import functools
import operator

from llvmlite import ir

from cellwright.compiler.circuits.network import MAJORITY, PARITY
from cellwright.compiler.emitters.llvm import emitter
from cellwright.compiler.native.code import BIT, LONG, Value
from cellwright.engines.batch.layout import Geometry
from cellwright.engines.batch.transposition import transpose

LOW_DIGITS = 5  # these stay in registers, and send up one carry for every 32 cells


def count(
    vector: ir.VectorType,
    fan_in: int,
    planes: int,
    geometry: Geometry[Value],
    side: Value,
    populations: Value,
) -> None:
    """Write a 64-bit population for each world."""
    code, size = side.code, 8 * vector.count
    gate, digits = emitter(code, vector, fan_in), code.scratch(64 * size)
    with code.loop(digits, digits + 64 * size, size) as digit:
        digit.store(code.value(0, vector))
    low = [code.variable(0, vector) for _ in range(LOW_DIGITS)]
    cells = geometry.plane_words * 64
    used = code.value(64) - code.intrinsic("ctlz.*", LONG, cells, code.value(0, BIT))

    def carry_from(places: Value, level: int) -> Value:
        """Add the 2^level cells that are listed there to the digits below `level`."""
        if level == 0:
            listed = (places.entry(cells * plane) for plane in range(planes))
            return functools.reduce(operator.or_, ((side + at).load(vector) for at in listed))
        halves = [carry_from(places + half * (8 << level - 1), level - 1) for half in (0, 1)]
        added = [low[level - 1].get(), *halves]
        low[level - 1].set(gate(PARITY, added))
        return gate(MAJORITY, added)

    with code.loop(geometry.places, geometry.places + cells * 8, 8 << LOW_DIGITS) as places:
        carry = code.variable(carry_from(places, LOW_DIGITS))
        with code.loop(digits + LOW_DIGITS * size, digits + used * size, size) as digit:
            old = digit.load(vector)
            digit.store(old ^ carry.get())
            carry.set(old & carry.get())
    for number, variable in enumerate(low):
        (digits + number * size).store(variable.get())
    transpose(code, vector, fan_in, lambda n: digits + n * size, lambda n: populations + n * size)
