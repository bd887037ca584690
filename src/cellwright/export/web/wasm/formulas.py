"""One generation of a rule that is a formula. rules/chance.py defines its draws."""

import numpy as np
from numpy.typing import NDArray

from cellwright.compiler.emitters.formula_wasm import LANES, Lanes
from cellwright.compiler.emitters.wasm_binary import Value
from cellwright.export.web.wasm.spread import Spread
from cellwright.rules import chance
from cellwright.rules.families.formulated import Formulated


def emit(rule: Formulated, spread: Spread) -> NDArray[np.uint32]:
    code, (seed, high_seed), (*corner, first_x) = spread.code, spread.seed, spread.origin
    numbers = [step.data for step in rule.steps if step.operation == "draw"]
    keys = chance.folded(chance.first_keys(seed), high_seed, *spread.generation) if numbers else []
    with spread.rows(code) as row:
        spot = [code.value(0), *(at + start for at, start in zip(row, corner, strict=True))][-2:]
        row_keys = {number: [code.variable("i32x4") for _ in keys] for number in numbers}
        for number, variables in row_keys.items():
            with code.temporaries():
                for it, key in zip(variables, chance.folded(keys, number, *spot), strict=True):
                    it.set(key.spread("i32x4"))

        def draw(x: Value, number: int) -> Lanes:
            first = ((x + first_x) * chance.STRIDE).spread("i32x4")
            strides = (np.arange(LANES) * chance.STRIDE).reshape(4, 4).tolist()
            return [chance.drawn(first + code.vector(it), row_keys[number]) for it in strides]

        def on_x_axis(x: Value, data: None) -> Lanes:
            return [(spot[-1].equals(0) * 255).spread("i8x16")]

        spread.apply(rule.steps, row, {"draw": draw, "on_x_axis": on_x_axis}, rule.settings)
    return np.array(spread.tables, np.uint32)
