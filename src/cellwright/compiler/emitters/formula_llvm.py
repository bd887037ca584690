"""A formula as LLVM instructions, on a vector of cells that lie side by side, a byte each."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from llvmlite import ir

from cellwright.base.box import Point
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
PERMUTES = {"AVX-512": "x86.avx512.permvar.si.512", "AVX2": "x86.avx2.permd"}
MOST_UNROLLED = 81  # cells of a neighbourhood


class Place(NamedTuple):
    """Where a vector of cells is. Its first cell has an even x."""

    address: Value
    pitches: Sequence[Value | int]  # of the axes before x
    row: Sequence[Value]  # the coordinates along those
    generation: Value
    settings: Value | None = None  # their address
    draw: Callable[[int], Value] | None = None
    # The rows from `address` to these cells. Places that differ only in this share their loads.
    below: int = 0

    def at(self, offset: Point) -> Value:
        address: Value = self.address + offset[-1]
        offset = (offset[0] + self.below, *offset[1:])
        for pitch, by in zip(self.pitches, offset, strict=False):
            address += pitch * by
        return address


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
                found = place.at(step.data).load(kind)
            case "constant":
                found = code.value(step.data, kind)
            case "is_odd" if step.data == len(place.row):
                found = Value(code, ir.Constant(kind, [0, 1] * (lanes // 2)))
            case "is_odd":
                number = place.generation if step.data == GENERATION else place.row[step.data]
                # LLVM would take 15 instructions to spread a single bit.
                found = (number & 1).narrowed(BYTE).spread(lanes).differs(0)
            case "draw":
                assert place.draw is not None
                found = place.draw(step.data)
            case "setting":
                assert place.settings is not None
                found = _fetched(operands[0], place.settings, step.data, target)
            case "lookup" if step.kind == "wide" or steps[step.operands[0]].kind == "wide":
                found = _fetched(operands[0], code.words(step.data), len(step.data), target)
                found = found if step.kind == "wide" else found.narrowed(kind)
            case "choose":
                found = operands[0].choose(*operands[1:])
            case "convert":
                shrinks = steps[step.operands[0]].kind == "wide"
                found = operands[0].narrowed(kind) if shrinks else operands[0].widened(kind)
            case "eq":
                found = operands[0].equals(operands[1])
            case "lt" if asked := _asks_for_none(steps, step):
                found = _none_match(values[asked.operands[0]], asked.data, place, target)
            case "lt":
                found = operands[0].below(operands[1])
            case "lookup":
                found = _looked_up(operands[0], step.data, target)
            case "matches":
                found = _matches(operands[0], step.data, place, target)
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


def _fetched(index: Value, table: Value, length: int, target: Target) -> Value:
    """Words from a table in memory, which may be read up to a whole vector."""
    code, lanes, words = index.code, index.type.count, target.vector_bits // 32
    wide, part = (ir.VectorType(WORD, it) for it in (lanes, words))
    if length == 1:
        return table.load(WORD).spread(lanes)
    index = index if index.type == wide else index.widened(wide)
    if target.name in PERMUTES and length <= words:
        parts = (index.shuffled(range(first, first + words)) for first in range(0, lanes, words))
        a, b, c, d = (
            code.intrinsic(PERMUTES[target.name], part, table.load(part), it) for it in parts
        )
        return a.joined(b).joined(c.joined(d))
    (room := code.scratch(4 * lanes)).store(index)
    with code.loop(room, room + 4 * lanes, 4) as entry:
        # Beyond a row's end lie spare cells, which may be anything.
        entry.store(table.entry(entry.load(WORD).widened().at_most(length - 1), WORD))
    return room.load(wide)


def _asks_for_none(steps: Sequence[Step], comparison: Step) -> Step | None:
    """The count of a few cells, if all that is asked of it is whether it is 0."""
    count, limit = (steps[it] for it in comparison.operands)
    count = steps[count.operands[0]] if count.operation == "convert" else count
    if (count.operation, limit.operation, limit.data) != ("matches", "constant", 1):
        return None
    return count if sum(length for _, length in count.data[0]) <= MOST_UNROLLED else None


def _none_match(state: Value, data: Any, place: Place, target: Target) -> Value:
    stretches, table = data
    addresses = (place.at(first) + x for first, length in stretches for x in range(length))
    # The least difference is 0 if any matches. That is quicker than a chain of comparisons.
    least = [_seen(it, state.type, table, target) ^ state for it in addresses]
    while len(least) > 1:
        least = [*least[2:], state.code.intrinsic("umin.*", state.type, *least[:2])]
    found: Value = least[0].differs(0)
    return found


def _seen(address: Value, kind: ir.Type, table: Sequence[int] | None, target: Target) -> Value:
    return address.load(kind) if table is None else _looked_up(address.load(kind), table, target)


def _matches(state: Value, data: Any, place: Place, target: Target) -> Value:
    (stretches, table), code, kind = data, state.code, state.type
    wide = ir.VectorType(WORD, kind.count)

    def counted(count: Value, address: Value) -> Value:
        return _seen(address, kind, table, target).equals(state).choose(count + 1, count)

    if sum(length for _, length in stretches) <= MOST_UNROLLED:
        count = code.value(0, kind)
        for first, length in stretches:
            for x in range(length):
                count = counted(count, place.at(first) + x)
        return count.widened(wide)
    total, in_row = code.value(0, wide), code.variable(0, kind)
    for first, length in stretches:
        in_row.set(code.value(0, kind))
        with code.loop(start := place.at(first), start + length) as address:
            in_row.set(counted(in_row.get(), address))
        total += in_row.get().widened(wide)
    return total
