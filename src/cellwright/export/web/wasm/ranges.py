"""One generation of a large neighbourhood, by the method of compiler/taps.py, in 32 bits.

A running sum carries on from the end of one row to the next. Taps take only its differences.
"""

import numpy as np
from numpy.typing import NDArray

from cellwright.compiler.emitters.formula_wasm import LANES, Lanes
from cellwright.compiler.emitters.wasm_binary import VECTOR_BYTES, Value
from cellwright.compiler.taps import Taps, compile_taps
from cellwright.export.web.wasm.spread import Spread
from cellwright.rules.families.ranged import Ranged, Spans
from cellwright.rules.formula import Formula, cell, first_of, is_odd, steps_of, union


def emit(rule: Ranged, spread: Spread) -> NDArray[np.uint32]:
    code, taps, tables, (pitch, _) = spread.code, compile_taps(rule), spread.tables, spread.pitches
    # The scratch has a row for each sum, and then the planes, each after the zeros above it.
    row_bytes, above = 4 * (spread.width + -spread.width % LANES), (2 * rule.reach + 3) * pitch
    sums_bytes, plane_bytes = len(taps.sums) * row_bytes, 4 * (above + spread.size + LANES)
    planes = {
        way: sums_bytes + n * plane_bytes + 4 * above for n, way in enumerate(taps.directions)
    }
    spread.scratch_bytes = sums_bytes + len(planes) * plane_bytes

    tables += rule.values
    for (dy, dx), start in planes.items():
        plane = spread.scratch + start
        with code.loop(0, spread.size) as index:
            value = ((spread.source + index).load(name="load8_u") << 2).load()
            address = plane + (index << 2)
            address.store(value + (address - 4 * (dy * pitch + dx)).load() if dy or dx else value)

    first_tap = 4 * len(tables)
    for number, ways in enumerate(taps.sums):
        for way, listed in ways.items():
            for dy, dx, factor in listed.tolist():
                tables += planes[way] + 4 * (dy * pitch + dx), factor % 2**32, number * row_bytes

    def sums_at(x: Value, number: int) -> Lanes:
        first = spread.scratch + number * row_bytes + (x << 2)
        return [(first + part * VECTOR_BYTES).load("i32x4") for part in range(4)]

    with code.loop(spread.scratch, spread.scratch + sums_bytes, VECTOR_BYTES) as address:
        address.store(code.value(0, "i32x4"))
    # So far above the first row, a neighbourhood holds nothing yet.
    with code.loop(-2 * rule.reach, spread.sides[0]) as y:
        cells = spread.scratch + (spread.offset([y]) << 2)
        with code.loop(first_tap, 4 * len(tables), 12) as tap:
            running, factor = cells + tap.load(), (tap + 4).load().spread("i32x4")
            sums = spread.scratch + (tap + 8).load()
            with code.loop(0, row_bytes, VECTOR_BYTES) as x:
                address = sums + x
                address.store(address.load("i32x4") + (running + x).load("i32x4") * factor)
        with code.when(y.below(spread.sides[0])):
            spread.apply(steps_of(_decision(taps, rule.states)), [y], {"sum": sums_at})
    return np.array(tables, np.uint32)


def _decision(taps: Taps, states: int) -> Formula:
    even, *odd = (Formula("sum", "wide", (), number) for number in range(len(taps.sums)))
    total, state = (is_odd(0) ^ is_odd(1)).choose(odd[0], even) if odd else even, cell()

    def within(spans: Spans) -> Formula:
        return union(
            [total.below(0), *((total + -low).below(high - low + 1) for low, high in spans)]
        )

    lives = state.equals(0) & within(taps.birth) | state.equals(1) & within(taps.survival)
    return first_of(
        (lives, 1), (state.equals(0) | state.equals(states - 1), 0), otherwise=state + 1
    )
