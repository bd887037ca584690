"""Four generations of a small tile at a time, for callers that need not see those between.

Ash is mostly empty, so small tiles waste less, and several generations share the cost of waking
one. A tile holds only the middle 24×24 cells of its 32×32. The margin is filled from its neighbours
before each leap, and goes stale at a cell a generation.

A leap hides periods 1, 2 and 4, so a tile sleeps once nothing round it differs from a leap before.
Both its buffers are then alike, and it has just one population and one hint, half in each buffer.
"""

import functools
import operator
from collections.abc import Iterator
from itertools import chain

from llvmlite import ir

from cellwright import compiler
from cellwright.compiler.emitters.llvm import emitter
from cellwright.compiler.native.code import LONG, WORD, Value
from cellwright.compiler.native.targets import Target
from cellwright.engines.unbounded.tiles.records import Tile, lanes_set
from cellwright.rules.transition import Transition

LEAP, PITCH = 4, 24
VECTOR, ROWS = ir.VectorType(LONG, 8), ir.VectorType(WORD, 16)
PLANE_BYTES = 128  # also those of the hint: every cell that was not dead during the leap
# The columns, and the lanes, that are seen from before, within and after a tile.
COLUMNS = (0xF0, 0x0FFFFFF0, 0x0F000000)
LANES = (0x000C, 0x3FFC, 0x3000)


def emit(rule: Transition, machine: Target, tiles: list[Tile], buffer: Value) -> list[Value]:
    """Returns the directions that each tile wakes.

    A leap is one long chain of gates. The tiles take turns, so that the processor has several.
    """
    leaps = (_leap(rule, machine, tile, buffer, len(tiles) > 1) for tile in tiles)
    *_, last = zip(*leaps, strict=True)
    return [wakes for wakes in last if wakes is not None]


def _leap(
    rule: Transition, machine: Target, tile: Tile, buffer: Value, takes_turns: bool
) -> Iterator[Value | None]:
    """It pauses after each generation, and last gives the directions to wake."""
    code, around, target = buffer.code, tile.around(buffer), tile.buffer(buffer ^ 1)
    circuit, gate = (
        compiler.compile_rule(rule, machine.fan_in),
        emitter(code, VECTOR, machine.fan_in),
    )
    offsets = [range(first, PLANE_BYTES * circuit.planes, PLANE_BYTES) for first in (0, 64)]

    def flipped(cells: Value, generation: int) -> Value:
        """Under B0, tiles hold the difference from the background."""
        return ~cells if rule.background(generation) else cells

    def gathered(offset: int) -> Value:
        columns = []
        for x in (-1, 0, 1):
            north, own, south = ((around[y, x] + offset).load(ROWS) for y in (-1, 0, 1))
            columns.append(own | north.shuffled([12, 13, *[0] * 12, 18, 19], south))
        return flipped((columns[0] >> PITCH | columns[1] | columns[2] << PITCH).viewed(VECTOR), 0)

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
            seen[half] = functools.reduce(
                operator.or_, [flipped(it, generation) for it in states[half]], seen[half]
            )
        if takes_turns:  # or LLVM would put each tile's gates together again
            for planes in states:
                planes[0] = planes[0].opaque(in_order=True)
        yield None

    inside = Value(code, ir.Constant(ROWS, [COLUMNS[1] * (LANES[1] >> n & 1) for n in range(16)]))
    changes = code.value(0, ROWS)
    for offset, plane in zip(chain(*offsets), chain(*states), strict=True):
        new = flipped(plane, LEAP).viewed(ROWS) & inside
        changes |= new ^ (around[0, 0] + offset).load(ROWS)
        (target + offset).store(new)
    for half, cells in enumerate(seen):
        (tile.buffer(code.value(half)) + PLANE_BYTES * circuit.planes).store(
            cells.viewed(ROWS) & inside
        )

    # The changed lanes as each column of tiles sees them, and then one test for each direction.
    found = (lanes_set(changes & mask).widened() << 16 * x for x, mask in enumerate(COLUMNS))
    lanes = functools.reduce(operator.or_, found)
    masks = [mask << 16 * x for mask in LANES for x in range(3)]
    outer = lanes_set(
        lanes.spread(8) & Value(code, ir.Constant(VECTOR, masks[:4] + masks[5:]))
    ).widened()
    yield outer & 15 | lanes.differs(0).widened() << 4 | (outer >> 4) << 5
