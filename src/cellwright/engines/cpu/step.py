"""The inner loop: one generation of a range of lines. It knows nothing of edges."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from llvmlite import ir

from cellwright.compiler.circuits.circuit import Circuit, Setting
from cellwright.compiler.emitters.llvm import emitter
from cellwright.compiler.native.code import Code, Value
from cellwright.engines.cpu.geometry import Geometry

Signals = list[Value]
AROUND = (-1, 0, 1)


@dataclass(frozen=True)
class StepEmitter:
    """Walks along y through one x slot at a time, with the last two rows' sums in registers.

    Walks may go abreast, in adjacent slots in 2D and in adjacent slabs in 3D. They then share their
    loads and their first sums.
    """

    code: Code
    circuit: Circuit
    vector: ir.VectorType
    fan_in: int
    geometry: Geometry[Value]
    source: Value  # the alive plane's buffers
    target: Value
    abreast: tuple[int, ...] = (1,)  # how many walks go together; then how many for what is left
    splits_adders: bool = False

    def _gate(self) -> Callable[[int, Sequence[Value]], Value]:
        return emitter(self.code, self.vector, self.fan_in, self.splits_adders)

    @property
    def _flat(self) -> bool:
        return len(self.circuit.stages) == 2

    @property
    def _x_stride(self) -> Value:
        return self.code.value(8 * self.vector.count) if self._flat else self.geometry.x_stride

    @property
    def _beside(self) -> Value:
        """From one walk to the next of those abreast."""
        return self._x_stride if self._flat else self.geometry.line_bytes

    def emit(self, first: Value, stop: Value) -> None:
        """Lines are given as the offsets of their first bytes."""
        code, geometry, size = self.code, self.geometry, 8 * self.vector.count
        columns = self._x_stride, self._x_stride * (geometry.x_slots + 1)
        if self._flat:
            for column, count in self._groups(*columns):
                self._walk(first + column, stop + column, geometry.line_bytes, count)
            return
        for line, count in self._groups(first, stop):
            with code.loop(*columns, self._x_stride) as column:
                start = line + column + size
                self._walk(start, start + geometry.y_slots * size, code.value(size), count)

    def _groups(self, start: Value, stop: Value) -> Iterator[tuple[Value, int]]:
        """A loop for each size of group. It yields the first walk's offset, and the size."""
        position = self.code.variable(start)
        for count in self.abreast:
            with self.code.forever() as leave_if:
                leave_if((here := position.get()) + self._beside * (count - 1) >= stop)
                yield here, count
                position.set(here + self._beside * count)

    def _walk(self, start: Value, stop: Value, stride: Value, count: int) -> None:
        """Several rows a turn, so that the kept rows need not be moved between registers."""
        code = self.code
        kept = [
            [list(map(code.variable, walk)) for walk in self._rows(place, count)]
            for place in (start - stride, start)
        ]
        position = code.variable(start)
        with code.forever() as leave_if:
            rows = [[[variable.get() for variable in walk] for walk in row] for row in kept]
            here = position.get()
            # Three-input gates write each new row over the oldest, so after three rows each is back
            # in its first registers. With two-input gates, a turn is a pair that shares some gates.
            for number in range(self.fan_in):
                rows = [*rows[-2:], self._rows(below := here + stride, count)]
                sharing = self.circuit.mirrored and self.fan_in == 2 and number == 1
                for index, own in enumerate(zip(*rows, strict=True)):
                    self._decide(here + self._beside * index, own[::-1] if sharing else own)
                leave_if(below.equals(stop))
                here = below
            position.set(here)
            pairs = zip(chain(*chain(*kept)), chain(*chain(*rows[1:])), strict=True)
            for variable, value in pairs:
                variable.set(value)

    def _stage(self, number: int, inputs: Sequence[Signals]) -> Signals:
        return self.circuit.stages[number].apply(self._gate(), list(chain(*inputs)))

    def _rows(self, offset: Value, count: int) -> list[Signals]:
        """For each walk, the inputs that one row gives to the last stage."""
        places = [offset + self._beside * step for step in range(-1, count + 1)]
        if self._flat:
            inputs = [[(self.source + place).load(self.vector)] for place in places]
        else:
            inputs = list(map(self._across, places))
        stage = len(self.circuit.stages) - 2
        return [self._stage(stage, inputs[walk : walk + 3]) for walk in range(count)]

    def _across(self, offset: Value) -> Signals:
        addresses = (self.source + offset + self._x_stride * step for step in AROUND)
        return self._stage(0, [[address.load(self.vector)] for address in addresses])

    def _settings(self, settings: Sequence[Setting]) -> Signals:
        size, table = 8 * self.vector.count, self.geometry.settings
        return [(table + (32 * word + bit) * size).load(self.vector) for word, bit in settings]

    def _decide(self, offset: Value, rows: Sequence[Signals]) -> None:
        geometry, gate = self.geometry, self._gate()
        counter = [
            geometry.planes + geometry.plane_stride * (1 + plane) + offset
            for plane in range(1, self.circuit.planes)
        ]
        state = [address.load(self.vector) for address in (self.source + offset, *counter)]
        fate = self._stage(-1, [*rows, self._settings(self.circuit.deciding)])
        result = self.circuit.decay.apply(
            gate, fate + state + self._settings(self.circuit.decaying)
        )
        (self.target + offset).store(result[0])
        for address, old, new in zip(counter, state[1:], result[1:], strict=True):
            if new is not old:
                address.store(new)
