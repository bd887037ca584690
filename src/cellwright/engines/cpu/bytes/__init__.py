"""The `cpu` engine for rules that suit circuits badly, with a byte for each cell."""

from typing import Any

from cellwright.compiler.families import Method
from cellwright.engines.cpu.bytes import formulas, ranges, trees

# Each has a rule's `table` of data, the `scratch_bytes` that a thread needs, and `emit_step`.
KERNELS: dict[Method | None, Any] = {
    Method.TAPS: ranges,
    Method.TREE: trees,
    Method.FORMULA: formulas,
}
