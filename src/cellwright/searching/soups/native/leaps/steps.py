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


@functools.lru_cache(maxsize=8)
def leaping_function(rule: Transition, lanes: int, target: Target) -> Callable[..., int]:
    """`leap(rows, later, count)` steps a gang's rows, which are `[plane, row, tile]`.

    Each generation goes to the next such array at `later`. It lacks the first and the last row of
    the one before, and the last has `count` rows.
    """
    code, row_bytes = Code(module := ir.Module(), "leap", 3), 4 * lanes
    first, later, count = code.parameters
    circuit, vector = compiler.compile_rule(rule, target.fan_in), ir.VectorType(LONG, lanes // 2)
    planes = range(0, circuit.planes * SIDE * row_bytes, SIDE * row_bytes)
    gate, shares = emitter(code, vector, target.fan_in), circuit.mirrored and target.fan_in == 2

    def flipped(cells: Value, generation: Value) -> Value:
        """Under B0, tiles hold the difference from the background."""
        if rule.background_period:
            backgrounds = (-rule.background(it) for it in (1, 0))
            cells ^= (generation & 1).differs(0).choose(*backgrounds).spread(vector.count)
        return cells

    with code.loop(0, LEAP) as generation:
        written = later + generation * planes.stop
        source = generation.equals(0).choose(first, written - planes.stop)
        stop, position = (count + 2 * (LEAP - 1) - 2 * generation) * row_bytes, code.variable(0)

        def read(row: int, plane: int = 0) -> Value:
            place = source + position.get() + (plane + row * row_bytes)
            return flipped(place.load(vector), generation)

        def along_x(row: int) -> list[Value]:
            # A bit that crosses into another tile lands in the margin, which is stale by then.
            return circuit.stages[0].apply(gate, [(cells := read(row)) << 1, cells, cells >> 1])

        def write(row: int, around: list[list[Value]]) -> None:
            fate = circuit.stages[1].apply(gate, list(chain(*around)))
            states = circuit.decay.apply(gate, fate + [read(row + 1, it) for it in planes])
            for plane, cells in zip(planes, states, strict=True):
                place = written + position.get() + (plane + row * row_bytes)
                place.store(flipped(cells, generation + 1))

        carried = [[code.variable(it) for it in along_x(row)] for row in (0, 1)]
        with code.forever() as leave_if:
            sums = [[it.get() for it in row] for row in carried]
            for _ in range(2):  # so that no sum has to be moved to another register
                sums = [*sums[-2:], along_x(2), along_x(3)]
                write(0, sums[:3])
                write(1, sums[:0:-1] if shares else sums[1:])
                position.set(position.get() + 2 * row_bytes)
                leave_if(position.get() >= stop)
            for variable, value in zip(chain(*carried), chain(*sums[2:]), strict=True):
                variable.set(value)
    code.finish()
    return Program(module, target).function("leap")
