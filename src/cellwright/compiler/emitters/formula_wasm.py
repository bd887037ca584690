"""A formula as WebAssembly instructions, on 16 cells that lie side by side, a byte each."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from cellwright.base.box import Point
from cellwright.compiler.emitters.wasm_binary import VECTOR_BYTES, Code, Shape, Value
from cellwright.rules.formula import GENERATION, Kind, Step

LANES = VECTOR_BYTES
MOST_UNROLLED = 81  # cells of a neighbourhood
SHAPES: dict[Kind, list[Shape]] = {"flag": ["i8x16"], "byte": ["i8x16"], "wide": ["i32x4"] * 4}

# Something of each of the cells: one vector of bytes, or four of wide numbers. A true flag is 255.
Lanes = list[Value]


class Place(NamedTuple):
    """Where the cells are. The first has an even x."""

    address: Value
    pitches: Point  # of every axis
    row: Sequence[Value]  # the coordinates along the axes before x
    generation: Value
    settings: Sequence[int]
    tables: list[int]  # the words from address 0 on, which emitting adds to
    supplied: Mapping[str, Callable[[Any], Lanes]]  # operations such as `draw`, from their data

    def at(self, offset: Point) -> Value:
        return self.address + sum(map(operator.mul, self.pitches, offset))


def emit(steps: Sequence[Step], place: Place) -> Value:
    """The cells' next states."""
    code, values = place.address.code, list[Lanes]()
    for step in steps:
        if step.operation == "constant":
            values.append([code.value(step.data, shape) for shape in SHAPES[step.kind]])
            continue
        values.append([code.variable(shape) for shape in SHAPES[step.kind]])
        with code.temporaries():
            found = _computed(step, steps, [values[it] for it in step.operands], place)
            for variable, value in zip(values[-1], found, strict=True):
                variable.set(value)
    return values[-1][0]


def _computed(step: Step, steps: Sequence[Step], operands: list[Lanes], place: Place) -> Lanes:
    code, is_wide = place.address.code, step.kind == "wide"
    match step.operation:
        case name if name in place.supplied:
            return place.supplied[name](step.data)
        case "cell":
            return [place.at(step.data).load("i8x16")]
        case "is_odd" if step.data == len(place.row):
            return [code.vector([0, 255] * (LANES // 2))]
        case "is_odd":
            number = place.generation if step.data == GENERATION else place.row[step.data]
            return [((number & 1) * 255).spread("i8x16")]
        case "choose":
            [flags], yes, no = operands
            masks = _widened(flags, "s") if is_wide else [flags]
            return list(map(Value.choose, masks, yes, no))
        case "convert":
            if steps[step.operands[0]].kind == "flag":
                operands = [[operands[0][0] & 1]]
            return _converted(operands[0], is_wide)
        case "eq" | "lt":
            flags_of = Value.equals if step.operation == "eq" else Value.below
            compared = list(map(flags_of, *operands))
            return compared if len(compared) == 1 else [_narrowed(compared, "s")]
        case "lookup" if not is_wide and len(operands[0]) == 1:
            return [_looked_up(operands[0][0], step.data)]
        case "lookup" | "setting":
            table = step.data if step.operation == "lookup" else place.settings
            return _converted(_fetched(_converted(operands[0], True), table, place), is_wide)
        case "matches":
            return _matches(operands[0][0], step.data, place)
        case "rshift":
            return [it >> steps[step.operands[1]].data for it in operands[0]]
        case "mul" if not is_wide:
            return [_times(operands[0][0], steps[step.operands[1]].data % 256)]
        case name:
            return list(map(getattr(operator, name), *operands))


def _widened(vector: Value, sign: str) -> Lanes:
    code, ends = vector.code, ("low", "high")
    halves = [code.result("i32x4", f"i16x8.extend_{end}_i8x16_{sign}", vector) for end in ends]
    return [
        code.result("i32x4", f"i32x4.extend_{end}_i16x8_s", it) for it in halves for end in ends
    ]


def _narrowed(wide: Lanes, sign: str) -> Value:
    """Each number must fit a byte, with that sign."""
    code = wide[0].code
    halves = [code.result("i32x4", "i16x8.narrow_i32x4_s", *it) for it in (wide[:2], wide[2:])]
    return code.result("i8x16", f"i8x16.narrow_i16x8_{sign}", *halves)


def _converted(lanes: Lanes, to_wide: bool) -> Lanes:
    if to_wide == (len(lanes) > 1):
        return lanes
    return _widened(lanes[0], "u") if to_wide else [_narrowed([it & 255 for it in lanes], "u")]


def _times(vector: Value, factor: int) -> Value:
    """There is no multiplication of bytes, so the even and the odd ones take turns in pairs."""
    code = vector.code
    factors, even = (code.vector([it, 0] * (LANES // 2)) for it in (factor, 255))
    low, high = (code.result("i8x16", "i16x8.mul", it, factors) for it in (vector, vector & ~even))
    return even.choose(low, high)


def _looked_up(index: Value, table: Sequence[int]) -> Value:
    """A swizzle looks among 16 entries, and gives 0 beyond them."""
    code = index.code
    found = code.copy(code.value(0, "i8x16"))
    for first in range(0, min(len(table), 256), LANES):
        if any(part := [*table[first : first + LANES], *[0] * LANES][:LANES]):
            with code.temporaries():
                within = index - first if first else index
                found.set(found | code.result("i8x16", "i8x16.swizzle", code.vector(part), within))
    return found


def _fetched(index: Lanes, table: Sequence[int], place: Place) -> Lanes:
    """Words from a table in memory, a lane at a time."""
    code, start = place.address.code, 4 * len(place.tables)
    if len(table) == 1:
        return [code.value(table[0], "i32x4")] * len(index)
    place.tables.extend(table)
    return [_gathered(code, (it.at_most(len(table) - 1) << 2) + start) for it in index]


def _gathered(code: Code, addresses: Value) -> Value:
    found = addresses
    for lane in (b"\0", b"\1", b"\2", b"\3"):
        word = code.result("i32", "i32x4.extract_lane", addresses, immediate=lane).load()
        found = code.result("i32x4", "i32x4.replace_lane", found, word, immediate=lane)
    return found


def _matches(state: Value, data: Any, place: Place) -> Lanes:
    (stretches, table), code = data, state.code
    count = code.copy(zero := code.value(0, "i8x16"))

    def add(address: Value) -> None:
        cells = address.load("i8x16")
        count.set(count - (cells if table is None else _looked_up(cells, table)).equals(state))

    if sum(length for _, length in stretches) <= MOST_UNROLLED:
        for (*row, first), length in stretches:
            for x in range(first, first + length):
                with code.temporaries():
                    add(place.at((*row, x)))
        return _widened(count, "u")
    totals = [code.copy(code.value(0, shape)) for shape in SHAPES["wide"]]
    for start, length in stretches:
        with code.temporaries():
            count.set(zero)
            with code.loop(address := place.at(start), address + length) as each:
                add(each)
            for total, more in zip(totals, _widened(count, "u"), strict=True):
                total.set(total + more)
    return totals
