"""The gates of a leap. They are all of the census's native code that depends on the rule."""

import functools
from collections.abc import Callable
from itertools import chain

from llvmlite import ir

from cellwright import compiler
from cellwright.compiler.emitters.llvm import emitter
from cellwright.compiler.native.code import LONG, Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.rules.transition import Transition
from cellwright.searching.soups.native.leaps.field import LEAP, SIDE


def lanes_of(target: Target) -> int:
    """The tiles in a gang."""
    return max(8, target.vector_bits // 32)


@functools.lru_cache(maxsize=8)
def leaping_function(rule: Transition, target: Target) -> Callable[..., int]:
    """`leap(rows, later, count)` steps a gang's rows, which are `[plane, row, tile]`.

    Each generation goes to the next such array at `later`. It lacks the first and the last row of
    the one before, and the last has `count` rows.
    """
    code, circuit = (
        Code(module := ir.Module(), "leap", 3),
        compiler.compile_rule(rule, target.fan_in),
    )
    first, later, count = code.parameters
    row_bytes, vector = 4 * lanes_of(target), ir.VectorType(LONG, lanes_of(target) // 2)
    planes = range(0, circuit.planes * SIDE * row_bytes, SIDE * row_bytes)
    gate = emitter(code, vector, target.fan_in)

    def flipped(cells: Value, generation: Value) -> Value:
        """Under B0, tiles hold the difference from the background."""
        if not rule.background_period:
            return cells
        backgrounds = (-rule.background(it) for it in (1, 0))
        found: Value = cells ^ (generation & 1).differs(0).choose(*backgrounds).spread(vector.count)
        return found

    with code.loop(0, LEAP) as generation:
        written = later + generation * planes.stop
        source = generation.equals(0).choose(first, written - planes.stop)

        def read(offset: Value | int) -> Value:
            return flipped((source + offset).load(vector), generation)

        def along_x(offset: Value | int) -> list[Value]:
            # A bit that crosses into another tile lands in the margin, which is stale by then.
            cells = read(offset)
            return circuit.stages[0].apply(gate, [cells << 1, cells, cells >> 1])

        carried = [[code.variable(it) for it in along_x(row * row_bytes)] for row in (0, 1)]
        stop = (count + 2 * (LEAP - 1) - 2 * generation) * row_bytes
        position = code.variable(0)
        with code.forever() as leave_if:
            sums = [[it.get() for it in row] for row in carried]
            for _ in range(2):
                offset = position.get()
                sums = [*sums[-2:], *(along_x(offset + row * row_bytes) for row in (2, 3))]
                for row in (0, 1):
                    around = sums[row : row + 3][
                        :: -1 if circuit.mirrored and row and target.fan_in == 2 else 1
                    ]
                    fate = circuit.stages[1].apply(gate, list(chain(*around)))
                    states = [read(offset + (plane + (row + 1) * row_bytes)) for plane in planes]
                    for plane, cells in zip(
                        planes, circuit.decay.apply(gate, fate + states), strict=True
                    ):
                        place = written + offset + (plane + row * row_bytes)
                        place.store(flipped(cells, generation + 1))
                position.set(offset + 2 * row_bytes)
                leave_if(position.get() >= stop)
            for variable, value in zip(chain(*carried), chain(*sums[2:]), strict=True):
                variable.set(value)
    code.finish()
    return Program(module, target).function("leap")
