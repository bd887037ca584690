"""The kernel for rules that are formulas."""

import numpy as np
from numpy.typing import NDArray

from cellwright.compiler.emitters import formula_llvm
from cellwright.compiler.native.code import Value
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu.bytes.rows import Rows
from cellwright.rules.families.formulated import Formulated


def table(rule: Formulated) -> NDArray[np.uint8]:
    return np.zeros(0, np.uint8)  # its tables are constants in the code


def scratch_bytes(rule: Formulated, width: int) -> int:
    return 0


def emit_step(rule: Formulated, target: Target, rows: Rows) -> None:
    pitch = rows.geometry.pitch
    with rows.code.loop(rows.first, rows.stop) as y:

        def states_at(x: Value) -> Value:
            place = formula_llvm.Place(rows.source + y * pitch + x, pitch, y, rows.generation)
            return formula_llvm.emit(rule.steps, target, place)

        rows.store(y, formula_llvm.lanes_of(target), states_at)
