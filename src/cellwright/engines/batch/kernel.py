"""The machine code that takes groups of worlds into the lanes, runs them, and takes them out."""

import functools
from collections.abc import Callable
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from llvmlite import ir

from cellwright.compiler.native.code import LONG, Code, Value, Variable
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.engines.batch.circuits import Design
from cellwright.engines.batch.counting import count
from cellwright.engines.batch.layout import Geometry
from cellwright.engines.batch.step import GenerationEmitter
from cellwright.engines.batch.transposition import transpose

Entry = TypeVar("Entry")


class Report(Enum):
    """What a kernel writes besides the cells. It is rows of a number for each world."""

    NOTHING = auto()
    POPULATIONS = auto()  # a row for each generation
    REPEATS = auto()  # the two rows of `Lanes.watch`


class Order(NamedTuple, Generic[Entry]):
    source: Entry  # the addresses of words, which may be the same
    target: Entry
    report: Entry
    row_bytes: Entry  # of all three
    cell_words: Entry
    all_words: Entry  # with the settings
    generations: Entry
    window: Entry  # how many of them are compared with the first


@functools.lru_cache(maxsize=128)
def kernel_for(design: Design, report: Report, lanes: int, target: Target) -> Callable[..., int]:
    """Takes the address of an `Order` and a `Geometry`, a range of worlds, and zeroed sides."""
    code = Code(module := ir.Module(), "run", 4)
    table, first, stop, sides = code.parameters
    entries = map(table.entry, range(len(Order._fields) + len(Geometry._fields)))
    order = Order(*(next(entries) for _ in Order._fields))
    geometry = Geometry(*entries)
    with code.loop(first, stop, lanes) as world:
        _Group(design, lanes, target.fan_in, order, geometry, sides, world).run(report)
    code.finish()
    return Program(module, target).function("run")


class _Group:
    def __init__(
        self,
        design: Design,
        lanes: int,
        fan_in: int,
        order: Order[Value],
        geometry: Geometry[Value],
        sides: Value,
        world: Value,
    ) -> None:
        self.code, self.circuit, self.fan_in = sides.code, design.circuit(fan_in), fan_in
        self.vector, self.size = ir.VectorType(LONG, lanes // 64), lanes // 8
        self.order, self.geometry, self.sides, self.column = order, geometry, sides, world * 8

    def run(self, report: Report) -> None:
        code, order = self.code, self.order
        self._move(order.source, order.all_words, self._side(0), inward=True)
        if report is Report.REPEATS:
            last = self._watch()
        else:
            with code.loop(0, last := order.generations) as generation:
                self._step(generation)
                if report is Report.POPULATIONS:
                    row = order.report + self.column + order.row_bytes * generation
                    side = self._side(generation + 1 & 1)
                    count(self.vector, self.fan_in, self.circuit.planes, self.geometry, side, row)
        self._move(order.target, order.cell_words, self._side(last & 1), inward=False)

    def _side(self, number: Value | int) -> Value:
        return self.sides + self.geometry.side_bytes * number

    def _move(self, words: Value, height: Value, side: Value, inward: bool) -> None:
        with self.code.loop(0, height) as word:
            row = words + self.column + self.order.row_bytes * word
            places = self.geometry.places + word * (8 * 64)
            ends = (lambda n: row + n * self.size), (lambda n: side + places.entry(n))
            transpose(self.code, self.vector, self.fan_in, *(ends if inward else ends[::-1]))

    def _step(self, generation: Value, *compared: tuple[Value, Variable]) -> None:
        sides = self._side(generation & 1), self._side(generation + 1 & 1)
        setting = self.code, self.circuit, self.vector, self.fan_in, self.geometry
        GenerationEmitter(*setting, *sides, self.sides + self.geometry.settings, compared).emit()

    def _watch(self) -> Value:
        """Returns the generation to take out. A third side keeps the first, to compare with."""
        code, vector, start = self.code, self.vector, self._side(2)
        with code.loop(0, self.geometry.settings, self.size) as place:
            (start + place).store((self.sides + place).load(vector))
        running, clock = code.variable(-1, vector), code.variable(0)
        with code.forever() as leave_if:
            generation = clock.get()
            # A step overwrites the generation before last, except that the first has none.
            changed = code.variable(generation.equals(0).choose(-1, 0, vector))
            away = code.variable(0, vector)
            # Past the window, the second comparison repeats the first, whose cells are at hand.
            older = self._side(generation + 1 & 1)
            first = (generation < self.order.window).choose(start, older)
            self._step(generation, (older, changed), (first, away))
            self._note(0, running.get() & ~changed.get(), generation + 1)
            self._note(1, running.get() & ~away.get(), generation + 1)
            running.set(running.get() & changed.get() & away.get())
            leave_if(generation >= self.order.generations)
            clock.set(generation + 1)
            leave_if(self._none(running.get()))
        return clock.get()

    def _none(self, lanes: Value) -> Value:
        return self.code.intrinsic("vector.reduce.or.*", LONG, lanes).equals(0)

    def _note(self, row: int, lanes: Value, generation: Value) -> None:
        code, elements = self.code, self.vector.count
        report = self.order.report + self.column + self.order.row_bytes * row
        with code.when(~self._none(lanes)):
            (masks := code.scratch(self.size)).store(lanes)
            with code.loop(0, elements) as element, code.each_bit(masks.entry(element)) as bit:
                (report + (bit * elements + element) * 8).store(generation)
