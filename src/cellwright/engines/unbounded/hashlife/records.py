"""Those records, as the machine code that is being written sees them."""

from typing import NamedTuple

from llvmlite import ir

from cellwright.compiler.native.code import LONG, WORD, Operand, Value
from cellwright.engines.unbounded.hashlife.layout import NODE_BYTES, Frame, JumpState, PoolState

CHILDREN = ir.VectorType(WORD, 4)


class Place(NamedTuple):
    """A number in memory, which is 64 bits wide once read, and never negative if it was not."""

    address: Value
    kind: ir.IntType

    def get(self) -> Value:
        value = self.address.load(self.kind)
        return value if self.kind is LONG else value.widened()

    def set(self, operand: Operand) -> None:
        value = self.address.code.value(operand, self.kind)
        self.address.store(value if value.type == self.kind else value.narrowed(self.kind))


def word_at(address: Value, index: Operand) -> Place:
    return Place(address + 4 * index, WORD)


def _places(address: Value, kind: ir.IntType, count: int) -> list[Place]:
    return [Place(address + index * (kind.width // 8), kind) for index in range(count)]


def pool_at(address: Value) -> PoolState[Place]:
    return PoolState(*_places(address, LONG, len(PoolState._fields)))


def jump_at(address: Value) -> JumpState[Place]:
    return JumpState(*_places(address, LONG, len(JumpState._fields)))


def frame_at(address: Value) -> Frame[Place]:
    return Frame(*_places(address, WORD, len(Frame._fields)))


def node_row(nodes: Value, number: Value) -> Value:
    row: Value = nodes + (number if number.type == LONG else number.widened()) * NODE_BYTES
    return row


def leaf_row(leaves: Value, number: Value, size: int) -> Value:
    """The number is 32 bits wide."""
    row: Value = leaves + (number.code.value(0, WORD) - number).widened() * size
    return row
