"""The kernel for rules that are formulas."""

import functools

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cellwright.compiler.emitters import formula_llvm
from cellwright.compiler.emitters.formula_llvm import Place
from cellwright.compiler.native.code import WORD, Value
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu.bytes.rows import Rows
from cellwright.rules import chance
from cellwright.rules.families.formulated import Formulated

# A formula this short waits for its loads, so several rows are stepped together and share them.
MOST_SHARING_STEPS, ROWS_TOGETHER = 16, 4
Keys = dict[int, list[Value]]  # of each draw, by its number


def table(rule: Formulated) -> NDArray[np.uint32]:
    return np.array([*rule.settings, *[0] * 16], np.uint32)  # a whole vector may be read


def scratch_bytes(rule: Formulated, width: int) -> int:
    return 0


def emit_step(rule: Formulated, target: Target, rows: Rows) -> None:
    code, first = rows.code, rows.first
    emit_rows = functools.partial(_emit_rows, rule, target, rows, _keys(rule, rows))
    if rule.ndim == 2 and len(rule.steps) <= MOST_SHARING_STEPS and not rule.has_chance:
        with code.loop(first, rows.stop - (ROWS_TOGETHER - 1), ROWS_TOGETHER) as line:
            emit_rows([line], ROWS_TOGETHER)
        first += rows.stop - first & -ROWS_TOGETHER
    with code.loop(first, rows.stop) as line:
        if rule.ndim == 2:
            emit_rows([line], 1)
        else:
            with code.loop(0, rows.geometry.height) as y:
                emit_rows([line, y], 1)


def _emit_rows(
    rule: Formulated, target: Target, rows: Rows, keys: Keys, row: list[Value], count: int
) -> None:
    """`row` has the first one's coordinates along the axes before x."""
    geometry, lanes = rows.geometry, formula_llvm.lanes_of(target)
    pitches = [geometry.pitch, geometry.row_pitch][: len(row)]
    offset = sum((at * pitch for at, pitch in zip(row, pitches, strict=True)), rows.code.value(0))
    z = geometry.z + row[0] if len(row) == 2 else rows.code.value(0)
    where = [it.narrowed(WORD) for it in (z, geometry.y + row[-1])]
    keys = {
        number: [key.spread(lanes) for key in chance.folded(pair, *where)]
        for number, pair in keys.items()
    }
    strides = [lane * chance.STRIDE % 2**32 for lane in range(lanes)]

    def states_at(below: int, x: Value) -> Value:
        def draw(number: int) -> Value:
            first = ((geometry.x + x).narrowed(WORD) * chance.STRIDE).spread(lanes)
            places = first + Value(rows.code, ir.Constant(first.type, strides))
            found: Value = chance.drawn(places, keys[number])
            return found

        address, own = rows.source + offset + x, [row[0] + below, *row[1:]]
        place = Place(address, pitches, own, rows.generation, geometry.table, draw, below)
        return formula_llvm.emit(rule.steps, target, place)

    rows.store(offset, lanes, *(functools.partial(states_at, below) for below in range(count)))


def _keys(rule: Formulated, rows: Rows) -> Keys:
    seed, *others = (
        (it >> by).narrowed(WORD) for it in (rows.geometry.seed, rows.generation) for by in (0, 32)
    )
    numbers = [step.data for step in rule.steps if step.operation == "draw"]
    return {it: chance.folded(chance.first_keys(seed), *others, it) for it in numbers}
