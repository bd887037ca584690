"""One generation of a rule that is a circuit, at any size. See engines/gpu/shaders/chunk.wgsl.

It walks down columns that are one vector wide, and keeps the sums of the last two rows.
"""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cellwright import compiler
from cellwright.compiler.circuits.circuit import Circuit, Setting
from cellwright.compiler.emitters import wasm, wasm_binary
from cellwright.compiler.emitters.wasm_binary import VECTOR_BYTES, Code, Value
from cellwright.rules.transition import Transition

STRIP_ROWS = 64  # so few that the next column still finds them in the cache


class Arguments(NamedTuple):
    """Those of `advance`. Before `lines`, they are the addresses of lines."""

    source: Value
    target: Value
    before: Value  # what lies before the first line
    after: Value
    blank: Value
    mask: Value  # with a bit set for each cell
    lines: Value
    rows_per_line: Value
    wraps: Value
    plane_bytes: Value
    columns: Value


@functools.lru_cache(maxsize=64)
def module(rule: Transition, fan_in: int) -> bytes:
    """An adjustable circuit finds a vector for each bit of its rule's words, from address 0 on."""
    circuit, code = compiler.compile_rule(rule, fan_in), Code(len(Arguments._fields))
    given = Arguments(*code.parameters)
    row_bytes = given.plane_bytes * circuit.planes
    line_bytes = row_bytes * given.rows_per_line

    def line(number: Value) -> Value:
        beyond = number.equals(-1).choose(given.before, given.after)
        return number.below(given.lines).choose(given.source + number * line_bytes, beyond)

    def along_row(address: Value) -> list[Value]:
        earlier, alive, later = ((address + by).load("i32x4") for by in (-4, 0, 4))
        neighbors = [alive << 1 | earlier >> 31, alive, alive >> 1 | later << 31]
        return wasm.emit(circuit.stages[0], neighbors)

    def along_slabs(slabs: Sequence[Value], y: Value, x: Value) -> list[Value]:
        height = given.rows_per_line
        inside = y.below(height)
        offset = inside.choose(y, y.equals(-1).choose(height - 1, 0)) * row_bytes
        rows = ((inside | given.wraps).choose(slab + offset, given.blank) for slab in slabs)
        return wasm.emit(circuit.stages[1], [it for row in rows for it in along_row(row + x)])

    if rule.ndim == 2:
        with code.loop(0, given.lines, STRIP_ROWS) as first:
            rows = first, (first + STRIP_ROWS).at_most(given.lines)
            _walk(circuit, given, first * row_bytes, rows, lambda y, x: along_row(line(y) + x))
    else:
        with code.loop(0, given.lines) as z:
            sums_at = functools.partial(along_slabs, [line(z + by) for by in (-1, 0, 1)])
            _walk(circuit, given, z * line_bytes, (code.value(0), given.rows_per_line), sums_at)
    return wasm_binary.module({"advance": code})


def _walk(
    circuit: Circuit,
    given: Arguments,
    start: Value,
    rows: tuple[Value, Value],
    sums_at: Callable[[Value, Value], list[Value]],
) -> None:
    """Advance some rows, of which the first lies `start` bytes into the cells."""
    code, (first, stop) = start.code, rows
    planes = [given.plane_bytes * plane for plane in range(circuit.planes + 1)]
    row_bytes = planes.pop()

    def read(settings: Sequence[Setting]) -> list[Value]:
        places = (VECTOR_BYTES * (32 * word + bit) for word, bit in settings)
        return [code.value(place).load("i32x4") for place in places]

    # The last column may spill zeros into the next row's first words, so it must come first.
    with code.loop(1, given.columns + 1) as column:
        x = (given.columns - column) * VECTOR_BYTES + 4
        mask = (given.mask + x).load("i32x4")
        source, target = (code.copy(it + start + x) for it in (given.source, given.target))
        above, here = ([code.copy(mask) for _ in circuit.stages[-2].outputs] for _ in range(2))
        with code.loop(first - 2, stop) as y:  # the first two turns only fill those
            below = sums_at(y + 1, x)
            with code.when((y - first).below(stop)):
                sums = [*above, *here, *below, *read(circuit.deciding)]
                fate = wasm.emit(circuit.stages[-1], sums)
                state = [(source + plane).load("i32x4") for plane in planes]
                found = wasm.emit(circuit.decay, [*fate, *state, *read(circuit.decaying)])
                for plane, bits in zip(planes, found, strict=True):
                    (target + plane).store(bits & mask)
                source.set(source + row_bytes)
                target.set(target + row_bytes)
            for variable, value in zip([*above, *here], [*here, *below], strict=True):
                variable.set(value)
