"""A world of a fixed size with a byte for each cell, and a halo round it.

Its shape is that of engines/gpu/shaders/spread.wgsl, so the same list fills the halo.
"""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from cellwright.base.anchor import Anchor
from cellwright.base.grid import Grid
from cellwright.compiler.emitters import formula_wasm
from cellwright.compiler.emitters.formula_wasm import LANES, Lanes
from cellwright.compiler.emitters.wasm_binary import Code, Value
from cellwright.engines.gpu.layout import ChunkLayout
from cellwright.engines.gpu.spread_passes import spread_shape
from cellwright.rules.formula import Step
from cellwright.rules.transition import Transition


class Spread:
    def __init__(self, rule: Transition, chunk: ChunkLayout, anchor: Anchor) -> None:
        self._chunk, self.origin, self.sides = chunk, anchor.origin, chunk.box.shape
        shape = spread_shape(rule, Grid(self.sides, "dead"))
        self.size, self.width = math.prod(shape), self.sides[-1]
        self.pitches = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
        margins = ((whole - side) // 2 for whole, side in zip(shape, self.sides, strict=True))
        self.first = sum(map(operator.mul, margins, self.pitches))  # the first cell's offset
        self.tables: list[int] = []
        self.scratch_bytes = 0  # which start as zeros

        self.code = Code(7)  # of `advance`
        self.source, self.target, self.scratch, *clock = self.code.parameters
        self.generation, self.seed = clock[:2], clock[2:]  # each a low word and a high one

    @contextmanager
    def rows(self, code: Code) -> Iterator[list[Value]]:
        """Loop over their coordinates."""
        with ExitStack() as loops:
            yield [loops.enter_context(code.loop(0, side)) for side in self.sides[:-1]]

    def offset(self, row: Sequence[Value]) -> Value:
        return sum(map(operator.mul, row, self.pitches), row[0].code.value(self.first))

    def inside(self, x: Value) -> Value:
        """Which of the lanes from x on are cells."""
        left = (x.code.value(self.width) - x).at_most(LANES)
        return x.code.vector(range(LANES)).below(left.spread("i8x16"))

    def store(self, row_address: Value, x: Value, states: Value) -> None:
        address = row_address + x
        address.store(self.inside(x).choose(states, address.load("i8x16")))

    def apply(
        self,
        steps: Sequence[Step],
        row: Sequence[Value],
        supplied: Mapping[str, Callable[[Value, Any], Lanes]],
        settings: Sequence[int] = (),
    ) -> None:
        """Advance a row by a formula. Each of `supplied` takes an x, and its step's data."""
        offset = self.offset(row)
        source, target = self.source + offset, self.target + offset
        with self.code.loop(0, self.width, LANES) as x:
            here = {name: partial(function, x) for name, function in supplied.items()}
            place = formula_wasm.Place(
                source + x, self.pitches, row, self.generation[0], settings, self.tables, here
            )
            self.store(target, x, formula_wasm.emit(steps, place))

    @contextmanager
    def _vectors(self, code: Code) -> Iterator[tuple[Value, Value, list[Value]]]:
        """Loop over a row's address, an x, and the address of those cells in each plane."""
        (packed, spread), chunk = code.parameters, self._chunk
        with self.rows(code) as row:
            number = row[0] * chunk.chunk.rows_per_line + row[1] if row[1:] else row[0]
            start, address = packed + number * chunk.row_bytes + 4, spread + self.offset(row)
            with code.loop(0, self.width, LANES) as x:
                first, pitch = start + (x >> 3), 4 * chunk.chunk.pitch
                yield address, x, [first + plane * pitch for plane in range(chunk.planes)]

    def unpacking(self) -> Code:
        """From the planes at one address to the bytes at another."""
        code = Code(2)
        which, bits = code.vector([0] * 8 + [1] * 8), code.vector([1 << n for n in range(8)] * 2)
        with self._vectors(code) as (address, x, planes):
            pairs = (it.load("i8x16", "load16_splat") for it in planes)
            copies = (code.result("i8x16", "i8x16.swizzle", it, which) for it in pairs)
            occupied, *counter = ((it & bits).equals(bits) for it in copies)
            age = code.value(0, "i8x16")
            for bit, flags in enumerate(counter):
                age, occupied = age | flags & 1 << bit, occupied | flags
            self.store(address, x, age - occupied)  # a true flag is -1
        return code

    def packing(self) -> Code:
        code = Code(2)
        with self._vectors(code) as (address, x, planes):
            states = (address + x).load("i8x16") & self.inside(x)
            age = states + ~states.equals(0)
            tops = [states.equals(1), *(age << 7 - bit for bit in range(len(planes) - 1))]
            for plane, top in zip(planes, tops, strict=True):
                plane.store(code.result("i32", "i8x16.bitmask", top), "store16")
        return code
