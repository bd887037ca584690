"""The gpu engine's commands and cells as data, for scripts/gpu_world.js and wasm_world.js."""

import numpy as np

from cellwright import compiler
from cellwright.base.anchor import Anchor
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells
from cellwright.compiler.circuits.decay import plane_count
from cellwright.engines.gpu import layout
from cellwright.engines.gpu.circuit_passes import CircuitPasses
from cellwright.engines.gpu.commands import Buffer, Command, Copy, Dispatch
from cellwright.engines.gpu.layout import ChunkLayout
from cellwright.engines.gpu.plan import plan
from cellwright.engines.gpu.sources import source
from cellwright.engines.gpu.spread_passes import SpreadPasses
from cellwright.export.web import wasm
from cellwright.export.web.archive import Archive, Json
from cellwright.export.web.fitting import BINDING_BYTES
from cellwright.rules.families.lifted import Lifted
from cellwright.rules.transition import Transition

FAN_IN = 2  # a page cannot know its visitor's GPU


def _layout(rule: Transition, grid: Grid) -> tuple[ChunkLayout, int]:
    planes = plane_count(rule.states)
    [chunk], depth, _ = plan(grid, planes, BINDING_BYTES, False, compiler.has_circuit(rule))
    return ChunkLayout(chunk, grid.box, planes), depth


def kernel(rule: Transition, grid: Grid, archive: Archive) -> Json:
    """What advances a world. Under B0, its side 0 must hold the even generations."""
    chunk, depth = _layout(rule, grid)
    # The page makes these buffers itself, and finds them first in the list.
    numbers = {it: number for number, it in enumerate([chunk.uniform, *chunk.cells])}
    anchor = Anchor(
        0, rule.first_corner(grid.shape) if isinstance(rule, Lifted) else grid.box.start
    )
    passes: CircuitPasses | SpreadPasses
    if compiler.has_circuit(rule):
        passes = CircuitPasses(rule, grid, [chunk], anchor, FAN_IN)
        if passes.rule_words:
            numbers[passes.rule_words] = len(numbers)
    else:
        passes = SpreadPasses(rule, grid, [chunk], anchor)

    def number(buffer: Buffer) -> int:
        return numbers.setdefault(buffer, len(numbers))

    def described(command: Command) -> Json:
        if isinstance(command, Copy):
            ends = number(command.source), command.source_offset, number(command.target)
            return {"copy": [*ends, command.target_offset, command.size]}
        return {
            "source": archive.text(command.source),
            "entryPoint": command.entry_point,
            "buffers": {binding: number(it) for binding, it in command.buffers.items()},
            "tasks": command.tasks,
        }

    steps: list[Json] = [
        {
            "depth": generations,
            "sides": [list(map(described, passes.commands(generations, side))) for side in (0, 1)],
        }
        for generations in sorted({depth, 1}, reverse=True)
    ]
    dispatches = {it.entry_point: it for it in passes.commands(1, 0) if isinstance(it, Dispatch)}

    def last_buffer(entry_point: str) -> Buffer | None:
        found = dispatches.get(entry_point)
        return found.buffers[max(found.buffers)] if found else None

    clock, pairs = last_buffer("tick"), last_buffer("copy_halo")
    backgrounds = [rule.background(it) for it in (0, 1)] if grid.boundary == "background" else None
    return {
        "planes": chunk.planes,
        "clock": clock and number(clock),
        "chunk": chunk.chunk,
        "steps": steps,
        "buffers": [
            {"size": it.size, "data": archive.data(it.data), "isUniform": it.is_uniform}
            for it in numbers
        ],
        "tools": {
            name: archive.text(source(chunk.planes, name)) for name in ("soup", "sample", "survey")
        },
        "program": wasm.program(rule, chunk, anchor, FAN_IN, archive),
        "halo": {"pairs": pairs and archive.data(pairs.data), "backgrounds": backgrounds},
    }


def packed_cells(cells: Cells, rule: Transition, grid: Grid) -> bytes:
    """What the kernel's buffer of cells holds."""
    chunk, _ = _layout(rule, grid)
    ghost_lines, (lines, *middle, width) = chunk.chunk.ghost_lines, grid.shape
    shape = lines + 2 * ghost_lines, *middle, chunk.planes, 4 * chunk.chunk.pitch
    packed = np.zeros(shape, np.uint8)
    columns, _ = layout.span(grid.box)
    for piece in grid.box.pieces():  # of whole rows, since no side is as long as a piece
        if piece.overlap(cells.box).volume:
            rows = packed[ghost_lines:][piece.within(grid.box)[:-1]]
            target = rows.reshape(-1, *shape[-2:])[..., columns]
            layout.pack(cells.read(piece).reshape(-1, width), target)
    return packed.tobytes()
