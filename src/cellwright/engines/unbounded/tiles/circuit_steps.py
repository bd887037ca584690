"""A generation of one tile of bit planes, in vector registers."""

import functools
import operator
from collections.abc import Sequence
from itertools import chain

from llvmlite import ir

from cellwright import compiler
from cellwright.compiler.emitters.llvm import emitter
from cellwright.compiler.native.code import LONG, WORD, Value
from cellwright.compiler.native.targets import Target
from cellwright.engines.unbounded.tiles.records import Tile, any_set, directions_of, lanes_set
from cellwright.rules.transition import Transition

VECTOR, ROWS_3D, VECTOR_BYTES = ir.VectorType(LONG, 8), ir.VectorType(WORD, 16), 64


class CircuitStep:
    def __init__(self, rule: Transition, target: Target, tile: Tile, buffer: Value) -> None:
        self.rule, self.code, self.buffer = rule, buffer.code, buffer
        self.circuit = compiler.compile_rule(rule, target.fan_in, quickly=True)
        self.gate = emitter(self.code, VECTOR, target.fan_in, target.splits_adders)
        self.around, self.target = tile.around(buffer), tile.buffer(buffer ^ 1)
        self.source = tile.buffer(buffer)
        self.plane_bytes = tile.layout.format.cells // 8

    def emit(self) -> Value:
        """Returns the directions to wake."""
        return self._emit_2d() if self.rule.ndim == 2 else self._emit_3d()

    def _true(self, cells: Value, later: int = 0) -> Value:
        """Under B0, tiles hold the difference from the background. This goes either way."""
        if not (period := self.rule.background_period):
            return cells
        odd = self.code.value(0) - ((self.buffer + later) & 1)
        return cells ^ (odd.spread(8) if period == 2 else -1)

    def _along_x(self, west: Value, cells: Value, east: Value) -> list[Value]:
        top = cells.type.element.width - 1
        rows = cells << 1 | west >> top, cells, cells >> 1 | east << top
        return self.circuit.stages[0].apply(
            self.gate, [self._true(it.viewed(VECTOR)) for it in rows]
        )

    def _finish(self, offset: Value | int, sums: Sequence[list[Value]]) -> tuple[Value, Value]:
        """Write a vector of each plane. Gives the changes to the live cells, and to any."""
        offsets = [offset + self.plane_bytes * plane for plane in range(self.circuit.planes)]
        fate = self.circuit.stages[-1].apply(self.gate, list(chain(*sums)))
        state = [self._true((self.source + at).load(VECTOR)) for at in offsets]
        changes = []
        for at, plane in zip(
            offsets, self.circuit.decay.apply(self.gate, fate + state), strict=True
        ):
            changes.append((self.target + at).load(VECTOR) ^ (plane := self._true(plane, later=1)))
            (self.target + at).store(plane)
        return changes[0], functools.reduce(operator.or_, changes)

    def _emit_2d(self) -> Value:
        def row(vector: int) -> list[Value]:
            """Vectors -1 and 8 take one of their rows from the tiles above and below."""
            way, at = divmod(vector, 8)
            found = []
            for x in (-1, 0, 1):
                own, other = (
                    (self.around[y, x] + at * VECTOR_BYTES).load(VECTOR) for y in (0, way)
                )
                order = [15, *range(7)] if way < 0 else range(1, 9)
                found.append(own.shuffled(order, other) if way else own)
            return self._along_x(*found)

        sums, seen, changed = [row(-1), row(0)], [], []
        for vector in range(8):
            sums = [*sums[-2:], row(vector + 1)]
            backward = self.circuit.mirrored and vector % 2
            live, anything = self._finish(vector * VECTOR_BYTES, sums[:: -1 if backward else 1])
            seen.append(live)
            changed.append(anything)
        live = functools.reduce(operator.or_, seen)
        anything = live if self.circuit.planes == 1 else functools.reduce(operator.or_, changed)
        along_y = (lanes_set(seen[0]) & 1).differs(0), (lanes_set(seen[7]) >> 7).differs(0)
        return directions_of(any_set(anything), [along_y, (any_set(live & 1), any_set(live >> 63))])

    def _emit_3d(self) -> Value:
        code = self.code

        def slab(y: Value) -> list[Value]:
            """The sums over x and z, for a y from -1 to 16."""
            raw = {}
            for z, x in ((z, x) for z in (-1, 0, 1) for x in (-1, 0, 1)):
                before, here, after = (self.around[z, way, x] for way in (-1, 0, 1))
                tile = (y < 0).choose(before, (y < 16).choose(here, after))
                raw[z, x] = (tile + (y & 15) * VECTOR_BYTES).load(ROWS_3D)
            orders = {-1: [31, *range(15)], 0: range(16), 1: range(1, 17)}
            rows = (
                self._along_x(*(raw[0, x].shuffled(order, raw[z, x]) for x in (-1, 0, 1)))
                for z, order in orders.items()
            )
            return self.circuit.stages[1].apply(self.gate, list(chain(*rows)))

        count = len(self.circuit.stages[1].outputs)
        kept = [code.variable(0, VECTOR) for _ in range(2 * count)]
        first, last, seen, changed = (code.variable(0, VECTOR) for _ in range(4))
        with code.loop(-1, 17) as y:
            earlier, sums = [it.get() for it in kept], slab(y)
            with code.when(y > 0):
                rows = earlier[:count], earlier[count:], sums
                live, anything = self._finish((y - 1) * VECTOR_BYTES, rows)
                first.set(y.equals(1).choose(live, first.get()))
                last.set(live)
                seen.set(seen.get() | live)
                changed.set(changed.get() | anything)
            for variable, value in zip(kept, earlier[count:] + sums, strict=True):
                variable.set(value)
        live = seen.get().viewed(ROWS_3D)
        faces = [
            ((lanes_set(live) & 1).differs(0), (lanes_set(live) >> 15).differs(0)),
            (any_set(first.get()), any_set(last.get())),
            (any_set(live & 1), any_set(live >> 31)),
        ]
        return directions_of(any_set(changed.get()), faces)
