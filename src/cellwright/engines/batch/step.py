"""One generation of a group of worlds. A cell's neighbours are whole vectors, so nothing shifts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from llvmlite import ir

from cellwright.compiler.circuits.circuit import Circuit
from cellwright.compiler.emitters.llvm import emitter
from cellwright.compiler.native.code import Code, Value, Variable
from cellwright.engines.batch.layout import Geometry

AROUND = (-1, 0, 1)
OR_DIFFERENCE = 0b10111110  # the first operand, or the XOR of the other two
MOST_GATES_UNROLLED = 100


@dataclass(frozen=True)
class GenerationEmitter:
    code: Code
    circuit: Circuit
    vector: ir.VectorType
    fan_in: int
    geometry: Geometry[Value]
    source: Value  # the sides
    target: Value
    settings: Value
    # Other sides, each with a variable for the lanes in which the new cells differ from it.
    compared: Sequence[tuple[Value, Variable]] = ()

    def emit(self) -> None:
        code, geometry = self.code, self.geometry
        with code.loop(geometry.halo, geometry.halo_end, 16) as pair:
            (self.source + pair.load()).store((self.source + pair.entry(1)).load(self.vector))
        with code.loop(geometry.columns, geometry.columns_end, 8) as column:
            self._walk(start := column.load(), start + geometry.column_bytes)

    def _walk(self, start: Value, stop: Value) -> None:
        """Along y, with the last two rows' sums in registers."""
        code, size = self.code, 8 * self.vector.count
        kept = [list(map(code.variable, self._row(place))) for place in (start - size, start)]
        position = code.variable(start)
        with code.forever() as leave_if:
            rows, here = [[variable.get() for variable in row] for row in kept], position.get()
            # After three rows, each is back in the registers that it started in.
            for _ in range(3 if self.circuit.gates <= MOST_GATES_UNROLLED else 1):
                rows = [*rows[-2:], self._row(below := here + size)]
                self._decide(here, list(chain(*rows)))
                leave_if(below.equals(stop))
                here = below
            position.set(here)
            for variable, value in zip(chain(*kept), chain(*rows[1:]), strict=True):
                variable.set(value)

    def _row(self, place: Value) -> list[Value]:
        """The inputs that one row gives to the last stage."""
        if len(self.circuit.stages) == 2:
            return self._across(place)
        slabs = (self._across(place + self.geometry.z_stride * step) for step in AROUND)
        gate = emitter(self.code, self.vector, self.fan_in)
        return self.circuit.stages[1].apply(gate, list(chain(*slabs)))

    def _across(self, place: Value) -> list[Value]:
        cells = (self.source + place + self.geometry.x_stride * step for step in AROUND)
        gate = emitter(self.code, self.vector, self.fan_in)
        return self.circuit.stages[0].apply(gate, [cell.load(self.vector) for cell in cells])

    def _decide(self, here: Value, sums: list[Value]) -> None:
        circuit, size = self.circuit, 8 * self.vector.count
        plain_gate = emitter(self.code, self.vector, self.fan_in)

        def loaded(signal: Value) -> Value:
            """Settings are addresses until a gate needs them, since there may be hundreds."""
            return signal if signal.type == self.vector else signal.load(self.vector)

        def gate(table: int, operands: Sequence[Value]) -> Value:
            return plain_gate(table, list(map(loaded, operands)))

        first_decaying = len(circuit.deciding)
        settings = [self.settings + size * n for n in range(first_decaying + len(circuit.decaying))]
        places = [here + self.geometry.plane_stride * plane for plane in range(circuit.planes)]
        state = [(self.source + place).load(self.vector) for place in places]
        fate = circuit.stages[-1].apply(gate, sums + settings[:first_decaying])
        result = circuit.decay.apply(gate, fate + state + settings[first_decaying:])
        for place, value in zip(places, map(loaded, result), strict=True):
            for side, differing in self.compared:
                differing.set(gate(OR_DIFFERENCE, [differing.get(), side + place, value]))
            (self.target + place).store(value)
