"""Run worlds on a GPU, one in each bit. shaders/group.wgsl describes the buffers."""

import functools

import jinja2
import numpy as np
import wgpu

from cellwright.base import device, memory
from cellwright.base.errors import OutOfRoom
from cellwright.base.grid import Grid
from cellwright.compiler.circuits.decay import plane_count
from cellwright.compiler.emitters import wgsl
from cellwright.engines.batch.circuits import Design
from cellwright.engines.batch.edges import neighbors
from cellwright.engines.batch.sharing import spans
from cellwright.engines.batch.worlds import Numbers, Words, plane_words, widened
from cellwright.engines.gpu.commands import Buffer, Command, Copy, Dispatch, storage, uniform
from cellwright.engines.gpu.dispatch import allocated, submit
from cellwright.engines.gpu.engine import binding_bytes
from cellwright.engines.gpu.sources import GROUP_SIZE, STAGE_NAMES

LANES = 128
STRIP_ROWS, STRETCH = 8, 255
# A larger batch passes through the device a part at a time.
MOST_PART_BYTES = 2**26
GENERATIONS_A_SUBMISSION = 256
# For costs: a dispatch, and a bit of a world on software and on hardware.
DISPATCH_SECONDS, BIT_SECONDS = 3e-5, {True: 2e-10, False: 1e-12}


class GpuLanes:
    name = "gpu"

    def __init__(self, design: Design, grid: Grid) -> None:
        self._design, self._grid, self._adapter = design, grid, device.best_adapter()
        self._part: _Part | None = None

    def seconds(self, count: int, generations: int) -> float:
        bits = max(count, LANES) * self._grid.box.volume * plane_count(self._design.rule.states)
        return generations * (DISPATCH_SECONDS + bits * BIT_SECONDS[self._adapter.software])

    def advance(self, words: Words, generations: int, counts: Numbers | None = None) -> Words:
        """As `Lanes.advance`."""
        device.refuse_after_fork()
        height, count = words.shape
        memory.require(words.nbytes, f"running {count:,} worlds on {self._grid}")
        later = np.empty(words.shape, np.uint64)
        try:
            if self._part is None:
                rows = max(height, GENERATIONS_A_SUBMISSION // 2)  # the history must fit too
                most = max(1, min(binding_bytes(), MOST_PART_BYTES) // (8 * rows * LANES))
                groups = -(-count // LANES)
                parts = -(-groups // most)
                # NVIDIA's compiler turns each three-input gate back into one instruction.
                fan_in = 3 if "NVIDIA" in self._adapter.name else 2
                self._part = _Part(self._design, fan_in, self._grid, height, -(-groups // parts))
            for span in spans(count, self._part.size):
                own = None if counts is None else counts[:, span]
                later[:, span] = self._part.run(words[:, span], generations, own)
        except wgpu.GPUError:
            subject = f"a batch on {self._grid}"
            raise OutOfRoom(subject, f"needs more than {self._adapter.name} has free") from None
        return later


class _Part:
    """The buffers and commands for so many groups of worlds."""

    def __init__(self, design: Design, fan_in: int, grid: Grid, height: int, groups: int) -> None:
        self.size, planes, bits = groups * LANES, plane_count(design.rule.states), 64 * height
        depth, rows, width = (1, *grid.shape)[-3:]
        plane_bits = 64 * plane_words(grid)
        batch = uniform([groups, plane_bits, bits, depth, rows, width])
        self._words, *sides = (Buffer(8 * height * self.size) for _ in range(3))
        self._totals, self._zeros = Buffer(4 * self.size), Buffer(4 * self.size)
        self._history = Buffer(4 * self.size * GENERATIONS_A_SUBMISSION)
        edges, across = storage(neighbors(grid)), 4 * groups
        moving, counting = _source("transposition", planes), _source("populations", planes)
        stepping = _generation_source(design, fan_in)

        def moves(entry_point: str) -> list[Command]:
            buffers = ({0: batch, 1: self._words, 2: side} for side in sides)
            return [Dispatch(moving, entry_point, it, across * bits // 32) for it in buffers]

        # Both sides take the worlds in, since both need the settings.
        self._entering, self._leaving = moves("enter_lanes"), moves("leave_lanes")
        strips = groups * depth * -(-rows // STRIP_ROWS) * width
        self._steps = [
            Dispatch(stepping, "advance_worlds", {0: batch, 1: old, 2: new, 3: edges}, strips)
            for old, new in (sides, sides[::-1])
        ]
        stretches = across * -(-plane_bits // STRETCH)
        self._counts = [
            Dispatch(counting, "count_cells", {0: batch, 1: side, 2: self._totals}, stretches)
            for side in sides
        ]

    def run(self, words: Words, generations: int, counts: Numbers | None) -> Words:
        queue, count, row_bytes = device.shared_device().queue, words.shape[1], 4 * self.size
        queue.write_buffer(allocated(self._words), 0, widened(words, self.size).data)
        submit(self._entering)
        for span in spans(generations, GENERATIONS_A_SUBMISSION):
            commands: list[Command] = []
            for row, generation in enumerate(range(span.start, span.stop)):
                commands.append(self._steps[generation % 2])
                if counts is not None:
                    commands += [
                        Copy(self._zeros, 0, self._totals, 0, row_bytes),
                        self._counts[1 - generation % 2],
                        Copy(self._totals, 0, self._history, row * row_bytes, row_bytes),
                    ]
            submit(commands)
            if counts is not None:
                size = (span.stop - span.start) * row_bytes
                history = queue.read_buffer(allocated(self._history), 0, size)
                counts[span] = np.frombuffer(history, np.uint32).reshape(-1, self.size)[:, :count]
        submit([self._leaving[generations % 2]])
        later = np.frombuffer(queue.read_buffer(allocated(self._words)), np.uint64)
        return later.reshape(-1, self.size)[:, :count]


@functools.cache
def _files() -> jinja2.Environment:
    loader = jinja2.PackageLoader(__package__, "shaders")
    return jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined)


def _source(name: str, planes: int, **values: object) -> str:
    values |= {"planes": planes, "group_size": GROUP_SIZE}
    values |= {"strip_rows": STRIP_ROWS, "stretch": STRETCH}
    files = (_files().get_template(f"{each}.wgsl") for each in ("group", name))
    return "".join(f"{file.render(values)}\n\n" for file in files)


def _generation_source(design: Design, fan_in: int) -> str:
    circuit = design.circuit(fan_in)
    deciding, decaying = len(circuit.deciding), len(circuit.decaying)
    sums = [f"array<Bits, {len(stage.outputs)}>" for stage in circuit.stages[:-1]]
    parts = [_source("generation", circuit.planes, sums=sums, deciding=deciding, decaying=decaying)]
    width = 1
    for name, stage in zip(STAGE_NAMES[len(circuit.stages)], circuit.stages, strict=True):
        inputs = dict.fromkeys(("before", "here", "after"), width)
        if deciding and stage is circuit.stages[-1]:
            inputs["settings"] = deciding
        parts.append(wgsl.function(name, stage, inputs))
        width = len(stage.outputs)
    inputs = {"fate": 1, "state": circuit.planes} | ({"settings": decaying} if decaying else {})
    return "\n".join([*parts, wgsl.function("decay", circuit.decay, inputs)])
