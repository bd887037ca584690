"""A formula as LLVM instructions, on a vector of cells that lie side by side, a byte each."""

import operator
from collections.abc import Sequence
from typing import NamedTuple

from llvmlite import ir

from cellwright.compiler.native.code import BIT, BYTE, WORD, Value
from cellwright.compiler.native.targets import Target
from cellwright.rules.formula import GENERATION, Step

ELEMENTS = {"flag": BIT, "byte": BYTE, "wide": WORD}
# Each looks up 16 bytes within every 16 lanes.
SHUFFLES = {
    "AVX-512": "x86.avx512.pshuf.b.512",
    "AVX2": "x86.avx2.pshuf.b",
    "NEON": "aarch64.neon.tbl1.v16i8",
}
MOST_UNROLLED = 81  # cells of a neighbourhood


class Place(NamedTuple):
    """Where a vector of cells is. Its first cell has an even x."""

    address: Value
    pitch: Value | int
    y: Value
    generation: Value


def lanes_of(target: Target) -> int:
    return target.vector_bits // 8


def emit(steps: Sequence[Step], target: Target, place: Place) -> Value:
    """The cells' next states."""
    code, lanes, values = place.address.code, lanes_of(target), list[Value]()
    for step in steps:
        operands, kind = (
            [values[it] for it in step.operands],
            ir.VectorType(ELEMENTS[step.kind], lanes),
        )
        match step.operation:
            case "cell":
                found = (place.address + place.pitch * step.data[0] + step.data[1]).load(kind)
            case "constant":
                found = code.value(step.data, kind)
            case "is_odd" if step.data == 1:
                found = Value(code, ir.Constant(kind, [0, 1] * (lanes // 2)))
            case "is_odd":
                found = (
                    (place.generation if step.data == GENERATION else place.y)
                    .narrowed(BIT)
                    .spread(lanes)
                )
            case "choose":
                found = operands[0].choose(*operands[1:])
            case "convert":
                shrinks = steps[step.operands[0]].kind == "wide"
                found = operands[0].narrowed(kind) if shrinks else operands[0].widened(kind)
            case "eq":
                found = operands[0].equals(operands[1])
            case "lt":
                found = operands[0].below(operands[1])
            case "lookup":
                found = _looked_up(operands[0], step.data, target)
            case "matches":
                found = _matches(operands[0], step.data, place)
            case name:
                found = getattr(operator, name)(*operands)
        values.append(found)
    return values[-1]


def _looked_up(index: Value, table: Sequence[int], target: Target) -> Value:
    code, kind = index.code, index.type
    size = 16 if target.name in SHUFFLES else 1
    found, previous = code.value(0, kind), None
    within = index & 15 if len(table) > 16 else index
    for first in range(0, len(table), size):
        if (part := [*table[first : first + size], *[0] * size][:size]) == previous:
            continue
        value = Value(code, ir.Constant(kind, part * (kind.count // size)))
        if len(set(part)) > 1:
            value = code.intrinsic(SHUFFLES[target.name], kind, value, within)
        found, previous = index.below(first).choose(found, value) if first else value, part
    return found


def _matches(state: Value, widths: Sequence[int], place: Place) -> Value:
    code, kind = state.code, state.type
    wide = ir.VectorType(WORD, kind.count)
    rows = [
        (place.address + place.pitch * y, width)
        for y, width in enumerate(widths, -(len(widths) // 2))
    ]
    if sum(2 * width + 1 for width in widths) <= MOST_UNROLLED:
        count = code.value(0, kind)
        for row, width in rows:
            for x in range(-width, width + 1):
                count = (row + x).load(kind).equals(state).choose(count + 1, count)
        return count.widened(wide)
    total, in_row = code.value(0, wide), code.variable(0, kind)
    for row, width in rows:
        in_row.set(code.value(0, kind))
        with code.loop(row - width, row + width + 1) as address:
            in_row.set(address.load(kind).equals(state).choose(in_row.get() + 1, in_row.get()))
        total += in_row.get().widened(wide)
    return total
