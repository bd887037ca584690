"""Fill the ghosts of freshly computed lines. This is all that a kernel knows of edges."""

from collections.abc import Callable, Iterator

from llvmlite import ir

from cellwright.compiler.native.code import LONG, Code, Value
from cellwright.engines.cpu.geometry import Geometry, Masks, Mould, read_masks
from cellwright.engines.cpu.layout import Lanes

# Gives each lane the value of the lane that is `by` (1 or -1) further on, round the ends.
Rotation = Callable[[Value, int], Value]
MOST_UNROLLED = 8


class Ghosts:
    """Writes the code that refills the ghost vectors, which `layout` describes."""

    def __init__(
        self, code: Code, lanes: Lanes, ndim: int, geometry: Geometry[Value], mould: Mould | None
    ) -> None:
        self.code, self.lanes, self.ndim, self.geometry = code, lanes, ndim, geometry
        self.mould = mould
        self.vector = ir.VectorType(LONG, lanes.bytes // 8)

    def emit(self, plane: Value, first: Value, stop: Value) -> None:
        """Lines are given as the offsets of their first bytes."""
        code, geometry, size = self.code, self.geometry, self.code.value(self.lanes.bytes)
        x_masks, y_masks = read_masks(geometry, self.vector, self.mould)
        along_x = geometry.x_stride, geometry.x_slots, geometry.x_uneven, x_masks, self._rotate_x
        along_y = size, geometry.y_slots, geometry.y_uneven, y_masks, self._rotate_y
        with code.loop(plane + first, plane + stop, geometry.line_bytes) as line:
            if self.ndim == 2:
                self._fill_ends(line, *along_x)
            else:
                for slot in self._each(geometry.x_slots):
                    self._fill_ends(line + (slot + 1) * geometry.x_stride, *along_y)
                for slot in self._each(geometry.y_slots, 2):
                    self._fill_ends(line + slot * size, *along_x)

        end = geometry.line_bytes * (geometry.lines + 1)
        with code.when(geometry.wraps.differs(0)):
            with code.when(first.equals(geometry.line_bytes)):
                self._copy_line(plane + first, plane + end)
            with code.when(stop.equals(end)):
                self._copy_line(plane + end - geometry.line_bytes, plane)

    def _each(self, slots: Value, ghosts: int = 0) -> Iterator[Value]:
        """A loop over so many slots. A short one of known length is written out."""
        if isinstance(slots.raw, ir.Constant) and slots.raw.constant <= MOST_UNROLLED:
            yield from map(self.code.value, range(slots.raw.constant + ghosts))
        else:
            with self.code.loop(0, slots + ghosts) as slot:
                yield slot

    def _copy_line(self, source: Value, target: Value) -> None:
        with self.code.loop(0, self.geometry.line_bytes, self.lanes.bytes) as offset:
            (target + offset).store((source + offset).load(self.vector))

    def _fill_ends(
        self,
        start: Value,
        stride: Value,
        slots: Value,
        uneven: Value,
        masks: Masks[Value],
        rotate: Rotation,
    ) -> None:
        end = start + stride * slots
        after = rotate((start + stride).load(self.vector), 1) & masks.with_after
        last = self.code.variable(stored := end.load(self.vector))
        with self.code.when(uneven.differs(0)):
            last.set(stored & masks.long | (end - stride).load(self.vector) & ~masks.long)
            end.store(stored & masks.long | after & ~masks.long)
        (end + stride).store(after)
        start.store(rotate(last.get(), -1) & masks.with_before)

    def _elements(self, vector: Value) -> Value:
        bits = min(64, self.lanes.group_bits)
        return vector.viewed(ir.VectorType(ir.IntType(bits), 8 * self.lanes.bytes // bits))

    def _rotate_x(self, vector: Value, by: int) -> Value:
        if self.lanes.x == 1:
            return vector
        own = self._elements(vector)
        count, one = own.type.count, self.code.value(1, own.type)
        other = own.shuffled([(n + by) % count for n in range(count)]) if self.lanes.x > 64 else own
        name, pair = ("fshr.*", (other, own)) if by == 1 else ("fshl.*", (own, other))
        return self.code.intrinsic(name, own.type, *pair, one).viewed(self.vector)

    def _rotate_y(self, vector: Value, by: int) -> Value:
        groups = self._elements(vector)
        order = [(group + by) % self.lanes.y for group in range(groups.type.count)]
        return groups.shuffled(order).viewed(self.vector)
