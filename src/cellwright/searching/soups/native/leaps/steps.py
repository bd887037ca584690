"""The gates of a leap. They are all of the census's native code that depends on the rule."""

import functools
import operator
from collections.abc import Callable, Iterator
from itertools import chain

from llvmlite import ir

from cellwright import compiler
from cellwright.compiler.circuits.decay import plane_count
from cellwright.compiler.emitters.llvm import emitter
from cellwright.compiler.native.code import BYTE, LONG, Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.engines.unbounded.tiles.records import lanes_set
from cellwright.rules.transition import Transition
from cellwright.searching.soups.native.leaps.field import (
    INSIDE,
    LEAP,
    PITCH,
    PLANE_BYTES,
    ROWS,
    WAYS,
    Field,
)

VECTOR = ir.VectorType(LONG, 8)
ABREAST = 4  # the tiles that are stepped together, if each fits in two vectors
# The lanes, and the bytes of each, that are seen from before, within and after a tile.
LANES, BYTES = (range(2, 4), range(2, 14), range(12, 14)), (0b0001, 0b1111, 0b1000)
SEEN_FROM = [sum(BYTES[x + 1] << 4 * lane for lane in LANES[y + 1]) for y, x in WAYS]


def changes_in(differences: Value) -> Value:
    """A bit for each byte of `ROWS`. That is fine enough to tell which neighbours can see them."""
    return lanes_set(differences.viewed(ir.VectorType(BYTE, 64)))


@functools.lru_cache(maxsize=8)
def leaping_function(rule: Transition, target: Target) -> Callable[..., int]:
    """`leap(order, count)` steps the listed tiles. The last must be repeated after the list."""
    code = Code(module := ir.Module(), "leap", 2)
    field = Field.of(plane_count(rule.states), code.parameters[0])
    abreast = ABREAST if target.vector_bits == 512 else 1
    count = code.variable(0)
    with code.loop(0, code.parameters[1], abreast) as first:
        numbers = [field.get("listed", first + it) for it in range(abreast)]
        # A leap is one long chain of gates. The tiles take turns, so the processor has several.
        *_, last = zip(
            *(_leap(rule, target, field, it, abreast > 1) for it in numbers), strict=True
        )
        for number, changes in zip(numbers, last, strict=True):
            assert changes is not None
            field.set("changed", count.get(), number)
            field.set("changes", count.get(), changes)
            count.set(count.get() + changes.differs(0).widened())
    code.finish(count.get())
    return Program(module, target).function("leap")


def _leap(
    rule: Transition, machine: Target, field: Field, number: Value, takes_turns: bool
) -> Iterator[Value | None]:
    """It pauses after each generation, and last gives the changes."""
    code = number.code
    west, own, east = (
        field.beside(number, (0, -1)),
        field.cells(number),
        field.beside(number, (0, 1)),
    )
    circuit, gate = (
        compiler.compile_rule(rule, machine.fan_in),
        emitter(code, VECTOR, machine.fan_in),
    )
    offsets = [range(first, PLANE_BYTES * circuit.planes, PLANE_BYTES) for first in (0, 64)]

    def flipped(cells: Value, generation: int) -> Value:
        """Under B0, tiles hold the difference from the background."""
        return ~cells if rule.background(generation) else cells

    def gathered(offset: int) -> Value:
        left, middle, right = ((it + offset).load(ROWS) for it in (west, own, east))
        return flipped((left >> PITCH | middle | right << PITCH).viewed(VECTOR), 0)

    def along_x(cells: Value) -> list[Value]:
        # A bit that crosses into another row lands in the margin, which is stale by then.
        return circuit.stages[0].apply(gate, [cells << 1, cells, cells >> 1])

    def lanes_moved(sums: list[Value], by: int) -> list[Value]:
        return [
            it.viewed(ROWS).shuffled([(n + by) % 16 for n in range(16)]).viewed(VECTOR)
            for it in sums
        ]

    states = [[gathered(offset) for offset in planes] for planes in offsets]
    seen = [code.value(0, VECTOR)] * 2
    for generation in range(1, LEAP + 1):
        even, odd = (along_x(planes[0]) for planes in states)
        rows = [lanes_moved(odd, -1), even, odd], [even, odd, lanes_moved(even, 1)]
        for half, sums in enumerate(rows):
            fate = circuit.stages[1].apply(
                gate, list(chain(*sums[:: -1 if circuit.mirrored and half else 1]))
            )
            states[half] = circuit.decay.apply(gate, fate + states[half])
            if generation < LEAP:
                seen[half] = functools.reduce(
                    operator.or_, [flipped(it, generation) for it in states[half]], seen[half]
                )
        if takes_turns:  # or LLVM would put each tile's gates together again
            for planes in states:
                planes[0] = planes[0].opaque(in_order=True)
        yield None

    differences, target = code.value(0, ROWS), field.cells(number, other_buffer=True)
    for offset, plane in zip(chain(*offsets), chain(*states), strict=True):
        old = (own + offset).load(ROWS)
        new = old ^ (old ^ flipped(plane, LEAP).viewed(ROWS)) & INSIDE
        differences |= new ^ old
        (target + offset).store(new)
    for half, cells in enumerate(seen):
        (field.part(number, "between") + 64 * half).store(cells)
    yield changes_in(differences)
