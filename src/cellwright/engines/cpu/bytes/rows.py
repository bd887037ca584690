"""What the byte kernels share: their geometry, counting, the halo, and the driver."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from llvmlite import ir

from cellwright.compiler.native.code import BYTE, LONG, WORD, Code, Value
from cellwright.engines.cpu.bytes import halo_runs
from cellwright.engines.cpu.schedule import emit_run

Entry = TypeVar("Entry")

# Rows end with up to this many spare bytes, so that whole vectors can be read and written, and
# every row starts on a cache line.
SPARE_BYTES = 192
COUNTING_LANES = 32


class Geometry(NamedTuple, Generic[Entry]):
    cells: Entry  # the address of cell (0, 0) in the first buffer
    buffer_stride: Entry
    pitch: Entry
    width: Entry
    rows: Entry  # or slabs
    lines: (
        Entry  # of the schedule. Each has as many rows as the rule's reach, and the last the rest
    )
    runs: Entry  # the addresses of the `HaloRuns`
    run_starts: Entry
    is_twisted: Entry  # whether the halo must wait for the end of a pass
    table: Entry  # the rule's own data
    scratch: Entry
    scratch_stride: Entry  # from one band's to the next
    height: Entry  # in 3D, `pitch` leads to the next slab, which has so many rows
    row_pitch: Entry
    seed: Entry
    z: Entry  # the world's coordinates of the first cell
    y: Entry
    x: Entry
    first_generation: Entry  # modulo 2^64


class Rows(NamedTuple):
    """A function being written, over the rows from `first` to `stop` of one buffer."""

    code: Code
    geometry: Geometry[Value]
    source: Value
    target: Value
    first: Value
    stop: Value
    band: Value
    generation: Value  # of the source

    @classmethod
    def function(cls, module: ir.Module, name: str, reach: int) -> "Rows":
        """With the parameters that `schedule.emit_run` describes."""
        code = Code(module, name, 5 + (name == "step"))
        address, buffer, *lines, band = code.parameters[:5]
        geometry = Geometry(*(address.entry(index) for index in range(len(Geometry._fields))))
        source, target = (
            geometry.cells + geometry.buffer_stride * it for it in (buffer, buffer ^ 1)
        )
        first, stop = ((it < geometry.lines).choose(it * reach, geometry.rows) for it in lines)
        generation = geometry.first_generation + (code.parameters[5] if name == "step" else 0)
        return cls(code, geometry, source, target, first, stop, band, generation)

    def inside(self, x: Value, lanes: int) -> Value:
        """Which of the cells from x on are within the grid's width."""
        left = (self.geometry.width - x).at_most(lanes).narrowed(BYTE).spread(lanes)
        before: Value = Value(self.code, ir.Constant(left.type, list(range(lanes)))) < left
        return before

    def store(self, offset: Value, lanes: int, *rows: Callable[[Value], Value]) -> None:
        """Write one row's new states or several's, so many at a time, and leave the halo as it was.

        Each of `rows` gives the states from an x on.
        """
        width, pitch = self.geometry.width, self.geometry.pitch
        starts = [self.target + offset + pitch * number for number in range(len(rows))]
        halos = [(start + width).load(ir.VectorType(BYTE, lanes)) for start in starts]
        with self.code.loop(0, width, lanes) as x:
            for start, states in zip(starts, [states_at(x) for states_at in rows], strict=True):
                (start + x).store(states)
        for start, halo in zip(starts, halos, strict=True):
            (start + width).store(halo)


def module_with(emit_step: Callable[[Rows], None], reach: int) -> ir.Module:
    module = ir.Module()
    emit_step(step := Rows.function(module, "step", reach))
    geometry, (first, stop) = step.geometry, step.code.parameters[2:4]
    with step.code.when(geometry.is_twisted.equals(0)):
        halo_runs.emit_copies(step.target, geometry.runs, geometry.run_starts, first, stop)
    step.code.finish()
    emit_run(module, step.code, _count(module, reach), _copy_halo(module, reach))
    return module


def _count(module: ir.Module, reach: int) -> Code:
    code, geometry, source, *_ = rows = Rows.function(module, "count", reach)
    total = code.variable(0)
    with (
        code.loop(rows.first, rows.stop) as line,
        code.loop(0, geometry.height) as y,
        code.loop(0, geometry.width, COUNTING_LANES) as x,
    ):
        states = (source + line * geometry.pitch + y * geometry.row_pitch + x).load(
            ir.VectorType(BYTE, COUNTING_LANES)
        )
        occupied = (states.differs(0) & rows.inside(x, COUNTING_LANES)).viewed(WORD)
        total.set(total.get() + code.intrinsic("ctpop.*", WORD, occupied).widened(LONG))
    code.finish(total.get())
    return code


def _copy_halo(module: ir.Module, reach: int) -> Code:
    code, geometry, cells, *_ = Rows.function(module, "copy_halo", reach)
    first, stop = code.parameters[2:4]
    stop = geometry.is_twisted.differs(0).choose(geometry.lines, stop)
    halo_runs.emit_copies(cells, geometry.runs, geometry.run_starts, first, stop)
    code.finish()
    return code
