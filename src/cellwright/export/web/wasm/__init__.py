"""Kernels in WebAssembly, for a browser without WebGPU. scripts/wasm_steps.js calls them.

They keep cells as the gpu engine does. A rule without a circuit is first spread out, again as on
the GPU, but to a byte for each cell.
"""

from cellwright import compiler
from cellwright.base.anchor import Anchor
from cellwright.compiler.emitters import wasm_binary
from cellwright.engines.gpu.layout import ChunkLayout
from cellwright.export.web.archive import Archive, Json
from cellwright.export.web.wasm import circuits, formulas, ranges, trees
from cellwright.export.web.wasm.spread import Spread
from cellwright.rules.decisions.tables import for_crowds
from cellwright.rules.transition import Transition

Method = compiler.families.Method
# Each writes a generation's step, and gives the words that it expects from address 0 on.
SPREAD_STEPS = {Method.FORMULA: formulas.emit, Method.TAPS: ranges.emit, Method.TREE: trees.emit}


def program(
    rule: Transition, chunk: ChunkLayout, anchor: Anchor, fan_in: int, archive: Archive
) -> Json:
    """`Program` in scripts/types.js."""
    if compiler.has_circuit(rule):
        module = circuits.module(compiler.template(rule), fan_in)
        return {"module": archive.data(module), "spread": None}
    form = for_crowds(rule)
    spread = Spread(form, chunk, anchor)
    tables = SPREAD_STEPS[compiler.method_of(form)](form, spread)  # type: ignore[index,operator]
    functions = {"unpack": spread.unpacking(), "pack": spread.packing(), "advance": spread.code}
    return {
        "module": archive.data(wasm_binary.module(functions)),
        "spread": {
            "tables": archive.data(tables.astype("<u4").tobytes()),
            "bytes": spread.size,
            "scratchBytes": spread.scratch_bytes,
        },
    }
