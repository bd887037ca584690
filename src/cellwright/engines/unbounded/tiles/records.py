"""A tile's record and a run's state, as the native code that is being written sees them."""

from collections.abc import Sequence
from typing import NamedTuple

from cellwright.base.box import Point
from cellwright.compiler.native.code import BYTE, LONG, WORD, Operand, Value
from cellwright.engines.unbounded.tiles.layout import Layout, State


def state_at(address: Value) -> State[Value]:
    """The address of each field."""
    return State(*(address + 8 * index for index in range(len(State._fields))))


class Tile(NamedTuple):
    layout: Layout
    records: Value
    number: Value
    address: Value

    @classmethod
    def numbered(cls, layout: Layout, records: Value, number: Operand) -> "Tile":
        number = records.code.value(number)
        return cls(layout, records, number, records + number * layout.record.itemsize)

    def sibling(self, number: Operand) -> "Tile":
        return self.numbered(self.layout, self.records, number)

    def get(self, field: str, index: Operand = 0) -> Value:
        kind = self._kind(field)
        value = (self.address + self.layout.offset(field)).entry(index, kind)
        return value if kind is LONG else value.widened()

    def set(self, field: str, value: Operand, index: Operand = 0) -> None:
        kind, value = self._kind(field), self.address.code.value(value)
        address = self.address + self.layout.offset(field) + index * (kind.width // 8)
        address.store(value if kind is LONG else value.narrowed(kind))

    def _kind(self, field: str) -> Operand:
        return {1: BYTE, 4: WORD, 8: LONG}[self.layout.record[field].base.itemsize]

    def buffer(self, which: Value) -> Value:
        return self.address + (which * self.layout.buffer_bytes + self.layout.offset("buffers"))

    def around(self, which: Value) -> dict[Point, Value]:
        """That buffer of the tile in each direction."""
        first = self.sibling(0).buffer(which)
        return {
            way: first + self.get("links", index) * self.layout.record.itemsize
            if any(way)
            else self.buffer(which)
            for index, way in enumerate(self.layout.directions)
        }


def directions_of(changed: Value, faces: Sequence[tuple[Value, Value]]) -> Value:
    """What a step wakes, from whether anything changed, and anything at each end of each axis."""
    found = changed.widened()
    for power, (low, high) in enumerate(reversed(faces)):
        stride = 3**power
        found *= low.widened() | 1 << stride | high.widened() << 2 * stride
    return found


def any_set(vector: Value) -> Value:
    """Whether any bit is."""
    return lanes_set(vector).differs(0)


def lanes_set(vector: Value) -> Value:
    """A bit for each lane that is not zero."""
    return vector.differs(0).viewed(type(LONG)(vector.type.count))
