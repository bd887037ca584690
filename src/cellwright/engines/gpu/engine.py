"""The `gpu` engine: which commands to queue, and when to wait for them."""

from collections.abc import Iterator

import numpy as np
import wgpu
from numpy.typing import NDArray

from cellwright import compiler
from cellwright.base import device, memory
from cellwright.base.anchor import Anchor
from cellwright.base.box import Box, Lattice
from cellwright.base.errors import OutOfRoom
from cellwright.base.grid import Grid
from cellwright.cells.base import Cells, States
from cellwright.cells.soup import Soup
from cellwright.compiler.circuits.decay import plane_count
from cellwright.engines.base import Counts, Engine, Limits, Outlook
from cellwright.engines.gpu import spread_passes
from cellwright.engines.gpu.buffers import ChunkBuffers
from cellwright.engines.gpu.circuit_passes import CircuitPasses
from cellwright.engines.gpu.commands import Command, Dispatch, uniform
from cellwright.engines.gpu.dispatch import adopted, allocated, pipeline, prepared, submit
from cellwright.engines.gpu.layout import HISTORY_LENGTH, SURVEY_WORDS
from cellwright.engines.gpu.plan import plan
from cellwright.engines.gpu.sources import SURVEY_ROWS, source
from cellwright.rules.transition import Transition

# A card's memory cannot be asked for, but no card holds this much.
MOST_BYTES = 2**38


def binding_bytes() -> int:
    limits = device.shared_device().limits
    return int(min(limits["max-storage-buffer-binding-size"], limits["max-buffer-size"]))


class GpuEngine(Engine):
    name = "gpu"

    def __init__(self, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor) -> None:
        super().__init__(rule, grid, limits, anchor)
        adapter = device.best_adapter()
        self._planes = plane_count(rule.states)
        circuit = compiler.has_circuit(rule)
        spread_bytes = 0 if circuit else spread_passes.check(rule, grid, binding_bytes())
        least = self.box.volume * self._planes // 4
        refusal = f"needs {memory.size_text(least)} on {adapter.name}, which has less free"
        if least > MOST_BYTES:
            raise OutOfRoom(str(grid), refusal)
        chunks, self._depth, line_bytes = plan(
            grid, self._planes, binding_bytes(), adapter.software, circuit
        )
        if not adapter.discrete:
            memory.require(2 * line_bytes * grid.shape[0] + spread_bytes, str(grid))
        self._side = 0  # the buffer of each pair that holds the cells
        self._passes: dict[tuple[int, int], list[Command]] = {}
        self._surveys: dict[tuple[int, bool], list[Command]] = {}
        self._stepper: CircuitPasses | spread_passes.SpreadPasses
        try:
            self._chunks = [ChunkBuffers(chunk, self.box, self._planes) for chunk in chunks]
            if circuit:
                # NVIDIA's compiler turns each three-input gate back into one instruction.
                fan_in = 3 if "NVIDIA" in adapter.name else 2
                self._stepper = CircuitPasses(rule, grid, self._chunks, anchor, fan_in)
            else:
                self._stepper = spread_passes.SpreadPasses(rule, grid, self._chunks, anchor)
                self._pass(1, self._side)  # allocates
            if adapter.discrete:  # compile now, while `auto` can still turn to another engine
                for depth in {1, self._depth}:
                    self._pass(depth, self._side)
                prepared(self._survey(self._side, recorded=True))
                pipeline(source(self._planes, "soup"), "sow")
        except wgpu.GPUError:
            raise OutOfRoom(str(grid), refusal) from None

    def load(self, cells: Cells) -> None:
        if not isinstance(cells, Soup):
            super().load(cells)
        elif cells.threshold:
            start, stop = [*cells.box.start[::-1], 0][:3], [*cells.box.stop[::-1], 1][:3]
            recipe = uniform(
                [*cells.axis_seeds, cells.threshold - 1, *start, self.grid.ndim, *stop]
            )
            code = source(self._planes, "soup")
            for it in self._chunks:
                buffers = {0: it.uniform, 1: it.cells[self._side], 2: recipe}
                submit([Dispatch(code, "sow", buffers, it.chunk.rows * it.chunk.cell_words)])
                self._wait()

    def read_inside(self, box: Box) -> States:
        states = np.empty(box.shape, np.uint8)
        for chunk, piece in self._pieces_of(box):
            chunk.read(self._side, piece, states[piece.within(box)])
        return states

    def sample_on_device(self, lattice: Lattice, buffer: wgpu.GPUBuffer) -> bool:
        code, step = source(self._planes, "sample"), lattice.step
        commands = []
        for it in self._chunks:
            part = lattice.lines_within(it.box)
            lines, *rows, width = part.shape
            if lines:
                first = (part.start[0] - lattice.start[0]) // step
                start = (
                    part.start[-1],
                    part.start[1] if rows else 0,
                    part.start[0] - it.box.start[0],
                )
                shape = width, rows[0] if rows else 1, lines
                buffers = {0: it.uniform, 1: it.cells[self._side], 2: adopted(buffer)}
                buffers[3] = uniform([*start, step, *shape, first])
                tasks = -(-width // 4) * shape[1] * shape[2]
                commands.append(Dispatch(code, "take_samples", buffers, tasks))
        try:
            submit(commands)
        except device.ShaderRejected:  # the cells can still be read back
            return False
        return True

    def write(self, box: Box, states: States) -> None:
        for chunk, piece in self._pieces_of(box):
            chunk.write(self._side, piece, states[piece.within(box)])
        submit([])  # or the staged copies of a large load would pile up

    def _pieces_of(self, box: Box) -> Iterator[tuple[ChunkBuffers, Box]]:
        return ((it, piece) for it in self._chunks for piece in box.overlap(it.box).pieces())

    def prepare(self, outlook: Outlook) -> int:
        generations = min(outlook.burst, HISTORY_LENGTH)
        depth = self._depth if generations >= self._depth else 1
        self._pass(depth, self._side)  # compiles
        return generations - generations % depth

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        side, commands, end = self._side, [], self._generation + generations
        while generations:
            depth = self._depth if counts is None and generations >= self._depth else 1
            commands += self._pass(depth, side)
            side, generations = side ^ 1, generations - depth
            if counts is not None:
                commands += self._survey(side, recorded=True)
        if counts is None:
            submit(commands)
            self._wait()
        else:
            history = self._surveyed(commands)[:, SURVEY_WORDS:]
            counts += history[:, : len(counts)].sum(axis=0)
        self._side, self._generation = side, end

    def population(self) -> int:
        return int(self._surveyed(self._survey(self._side))[:, 0].sum())

    def bounds(self) -> Box | None:
        found = None
        axes = [0, 1, 2] if self.grid.ndim == 3 else [0, 2]
        for chunk, words in zip(
            self._chunks, self._surveyed(self._survey(self._side)), strict=True
        ):
            if words[0]:
                start, stop = (2**32 - 1 - words[1:4])[axes], (words[4:7] + 1)[axes]
                found = (
                    Box.between(start.tolist(), stop.tolist()).moved(chunk.box.start).union(found)
                )
        return found

    def _wait(self) -> None:
        device.shared_device().queue.on_submitted_work_done_sync()

    def _pass(self, depth: int, side: int) -> list[Command]:
        """The commands that take the cells on one side `depth` generations on, to the other."""
        if (depth, side) not in self._passes:
            self._passes[depth, side] = prepared(self._stepper.commands(depth, side))
        return self._passes[depth, side]

    def _survey(self, side: int, recorded: bool = False) -> list[Command]:
        if (side, recorded) not in self._surveys:
            code = source(self._planes, "survey")
            commands: list[Command] = []
            for it in self._chunks:
                tasks = it.chunk.cell_words * -(-it.chunk.rows // SURVEY_ROWS)
                buffers = {0: it.uniform, 1: it.cells[side], 2: it.survey}
                commands.append(Dispatch(code, "survey", buffers, tasks))
                if recorded:
                    commands.append(Dispatch(code, "record", {2: it.survey}, 1))
            self._surveys[side, recorded] = commands
        return self._surveys[side, recorded]

    def _surveyed(self, commands: list[Command]) -> NDArray[np.int64]:
        """Each chunk's `Survey` after the commands."""
        queue = device.shared_device().queue
        buffers = [allocated(chunk.survey) for chunk in self._chunks]
        for buffer in buffers:
            queue.write_buffer(buffer, 0, bytes(4 * SURVEY_WORDS))
        submit(commands)
        surveys = [np.frombuffer(queue.read_buffer(it), np.uint32) for it in buffers]
        return np.array(surveys, np.int64)
