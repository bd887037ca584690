"""The kernel for rules that are formulas."""

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cellwright.compiler.emitters import formula_llvm
from cellwright.compiler.native.code import WORD, Value
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu.bytes.rows import Rows
from cellwright.rules import chance
from cellwright.rules.families.formulated import Formulated


def table(rule: Formulated) -> NDArray[np.uint32]:
    return np.array([*rule.settings, *[0] * 16], np.uint32)  # a whole vector may be read


def scratch_bytes(rule: Formulated, width: int) -> int:
    return 0


def emit_step(rule: Formulated, target: Target, rows: Rows) -> None:
    code, geometry, steps, lanes = (
        rows.code,
        rows.geometry,
        rule.steps,
        formula_llvm.lanes_of(target),
    )
    numbers = [step.data for step in steps if step.operation == "draw"]
    words = [(it >> by).narrowed(WORD) for it in (geometry.seed, rows.generation) for by in (0, 32)]
    keys = {it: chance.folded(chance.first_keys(words[0]), *words[1:], it) for it in numbers}
    strides = Value(
        code,
        ir.Constant(ir.VectorType(WORD, lanes), [n * chance.STRIDE % 2**32 for n in range(lanes)]),
    )
    flat = rule.ndim == 2
    with (
        code.loop(rows.first, rows.stop) as line,
        code.loop(0, 1 if flat else geometry.height) as y,
    ):
        row, pitches = (
            ([line], [geometry.pitch])
            if flat
            else ([line, y], [geometry.pitch, geometry.row_pitch])
        )
        offset = line * geometry.pitch + y * geometry.row_pitch
        place = (code.value(0), geometry.y + line) if flat else (geometry.z + line, geometry.y + y)
        row_keys = {
            number: [
                key.spread(lanes)
                for key in chance.folded(pair, *(it.narrowed(WORD) for it in place))
            ]
            for number, pair in keys.items()
        }

        def states_at(x: Value) -> Value:
            def draw(number: int) -> Value:
                first = ((geometry.x + x).narrowed(WORD) * chance.STRIDE).spread(lanes)
                found: Value = chance.drawn(strides + first, row_keys[number])
                return found

            address = rows.source + offset + x
            return formula_llvm.emit(
                steps,
                target,
                formula_llvm.Place(address, pitches, row, rows.generation, geometry.table, draw),
            )

        rows.store(offset, lanes, states_at)
