"""Vector code that turns folded bit planes into rows of states, and back.

Neighbouring cells lie in the same lane of successive slots, so a row is the transpose of what the
planes hold. It is moved in *patches* of 16 or 32 lanes by up to 16 slots. Each slot's bits become a
vector of states. Zipping those vectors together then brings each lane's cells side by side, in
*strips* of 16 bytes, which every instruction set can shuffle within.

A strip is stored whole, even if it is not full, and a patch whole, even if it overhangs the row.
They go from left to right, so what one spills is overwritten by the next. A row whose spill would
land elsewhere takes a detour through a scratch row.
"""

import functools
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from llvmlite import ir

from cellwright.compiler.native.code import BIT, BYTE, LONG, Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target

Entry = TypeVar("Entry")
STRIP = 16


class Order(NamedTuple, Generic[Entry]):
    """One box of one world. Integers when it is written, and IR values when it is read."""

    counter: Entry  # the address of the counter's first plane
    plane_stride: Entry
    slot_stride: Entry
    first_line: Entry  # offsets in a plane
    stop_line: Entry
    line_stride: Entry
    rows: Entry  # the address of each row's offset in its line
    row_count: Entry
    width: Entry
    step: Entry
    first_direct: Entry  # the rows that start in this range of the array need no detour
    direct_bytes: Entry
    scratch: Entry
    move_bytes: Entry  # the address of `memmove`
    patches: Entry  # the addresses between which lie the patches of each of the recipe's depths
    shallow_patches: Entry
    patches_end: Entry


class Patch(NamedTuple, Generic[Entry]):
    """In a table, it is followed by a mask for each slot: the lanes that lie in the box."""

    offset: Entry  # of its first byte, from the start of the row in a plane
    shift: Entry  # the bits of that byte to skip
    column: Entry  # of its first cell, from the box's left edge
    stretch: Entry  # the columns from one lane to the next


@dataclass(frozen=True)
class Recipe:
    """All that a routine's code depends on."""

    inward: bool
    planes: int
    lanes: int  # of a patch
    depths: tuple[int, ...]  # the slots of a patch in the long lanes, and if fewer in the short
    target: Target


@functools.lru_cache(maxsize=128)
def routine(recipe: Recipe) -> Callable[..., int]:
    """Takes the addresses of an `Order`, the array of states and the alive plane."""
    return Program(module_for(recipe), recipe.target).function("transpose")


def module_for(recipe: Recipe) -> ir.Module:
    code = Code(module := ir.Module(), "transpose", 3)
    address, states, alive = code.parameters
    order = Order(*(address.entry(index) for index in range(len(Order._fields))))
    counter = [order.counter + order.plane_stride * plane for plane in range(recipe.planes - 1)]
    ends = order.patches, order.shallow_patches, order.patches_end
    with _each_row(order, states, recipe.inward) as (row, cells):
        for depth, first, stop in zip(recipe.depths, ends, ends[1:], strict=False):
            with code.loop(first, stop, 8 * (len(Patch._fields) + depth)) as entry:
                patch = Patch(*(entry.entry(index) for index in range(len(Patch._fields))))
                slots = _steps(row + patch.offset, order.slot_stride, depth)
                mover = _Mover(recipe, depth, patch, cells, [alive, *counter], slots)
                if recipe.inward:
                    mover.write(masks=entry + 8 * len(Patch._fields))
                else:
                    mover.read()
    code.finish()
    return module


@contextmanager
def _each_row(order: Order[Value], states: Value, inward: bool) -> Iterator[tuple[Value, Value]]:
    """Yields a row's offset in a plane, and the address of its states."""
    code = states.code
    done = code.variable(0)
    lines = order.first_line, order.stop_line, order.line_stride
    with code.loop(*lines) as line, code.loop(0, order.row_count) as index:
        cells = states + done.get()
        direct = (done.get() - order.first_direct).below(order.direct_bytes)
        done.set(done.get() + order.width)
        if inward:
            with code.when(~direct):
                code.call(order.move_bytes, order.scratch, cells, order.width)
        yield line + order.rows.entry(index), direct.choose(cells, order.scratch)
        if not inward:
            with code.when(~direct):
                with code.when(order.step.equals(1)):
                    code.call(order.move_bytes, cells, order.scratch, order.width)
                with code.when(order.step > 1), code.loop(0, order.width) as x:
                    (cells + x).store((order.scratch + x * order.step).load(BYTE))


def lanes_per_strip(depth: int) -> int:
    """Zipping doubles, so a lane takes up a power of two of a strip's bytes."""
    return STRIP >> (depth - 1).bit_length()


class _Mover:
    """The code for one patch."""

    def __init__(
        self,
        recipe: Recipe,
        depth: int,
        patch: Patch[Value],
        cells: Value,
        planes: list[Value],
        slots: list[Value],
    ) -> None:
        self.code, self.recipe, self.shift = cells.code, recipe, patch.shift
        self.depth, self.planes, self.slots = depth, planes, slots
        self.vector = ir.VectorType(BYTE, recipe.lanes)
        together = lanes_per_strip(depth)
        self.padded_depth = STRIP // together
        apart = patch.stretch if depth == STRIP else self.code.value(together * depth)
        self.strips = _steps(cells + patch.column, apart, recipe.lanes // together)

    def read(self) -> None:
        depth, padded = self.depth, self.padded_depth
        vectors = [
            _states_of([self._flags(plane + slot) for plane in self.planes], self.vector)
            for slot in self.slots
        ]
        vectors += [self.code.value(0, self.vector)] * (padded - depth)
        vectors = _zipped(vectors, rounds=padded.bit_length() - 1)
        if depth < padded < STRIP:
            vectors = [_closed_up(vector, depth, padded) for vector in vectors]
        for number, address in enumerate(self.strips):
            half, index = divmod(number, padded)
            address.store(vectors[index].shuffled(range(STRIP * half, STRIP * (half + 1))))

    def write(self, masks: Value) -> None:
        depth, padded = self.depth, self.padded_depth
        strips = [address.load(ir.VectorType(BYTE, STRIP)) for address in self.strips]
        vectors = [functools.reduce(Value.joined, strips[index::padded]) for index in range(padded)]
        if depth < padded < STRIP:
            vectors = [_opened_up(vector, depth, padded) for vector in vectors]
        # A zip rotates the bits of each byte's index by one. Four more complete the reader's turn.
        vectors = _zipped(vectors, rounds=4 * (padded > 1))
        word = ir.IntType(self.recipe.lanes)
        for number, (slot, states) in enumerate(zip(self.slots, vectors, strict=False)):
            mask = masks.entry(number).narrowed(word)
            for plane, flags in zip(self.planes, _flags_of(states, len(self.planes)), strict=True):
                old = (address := plane + slot).load(word)
                address.store(old ^ (old ^ flags.viewed(word)) & mask)

    def _flags(self, address: Value) -> Value:
        """One plane's bits in one slot, as a vector of truth values."""
        lanes, word = self.recipe.lanes, address.load(LONG)
        if self.recipe.target.vector_bits == 512:  # it has registers for just that
            return (
                (word >> self.shift).narrowed(ir.IntType(lanes)).viewed(ir.VectorType(BIT, lanes))
            )
        copies = (word.spread(lanes // 8) >> self.shift.spread(lanes // 8)).viewed(self.vector)
        own_byte = copies.shuffled([(lane & -STRIP) + lane // 8 for lane in range(lanes)])
        own_bit = Value(self.code, ir.Constant(self.vector, [1 << n % 8 for n in range(lanes)]))
        return (own_byte & own_bit).equals(own_bit)


def _steps(first: Value, apart: Value, count: int) -> list[Value]:
    return [first + apart * number for number in range(count)]


def _within_strips(vector: Value, order: list[int], other: Value | None = None) -> Value:
    """The same shuffle of each strip. The bytes of `other`'s strip are numbered from 16."""
    count = vector.type.count
    starts = range(0, count, STRIP)
    return vector.shuffled(
        [at + n % STRIP + n // STRIP * count for at in starts for n in order], other
    )


def _zipped(vectors: list[Value], rounds: int) -> list[Value]:
    middle = len(vectors) // 2
    halves = [[start + n // 2 + n % 2 * STRIP for n in range(STRIP)] for start in (0, STRIP // 2)]
    for _ in range(rounds):
        pairs = zip(vectors[:middle], vectors[middle:], strict=True)
        vectors = [_within_strips(left, half, right) for left, right in pairs for half in halves]
    return vectors


def _closed_up(vector: Value, depth: int, padded: int) -> Value:
    """Each strip without the gaps between its lanes."""
    order = [n for n in range(STRIP) if n % padded < depth]
    return _within_strips(vector, order + list(range(len(order), STRIP)))


def _opened_up(vector: Value, depth: int, padded: int) -> Value:
    return _within_strips(vector, [n // padded * depth + n % padded for n in range(STRIP)])


def _states_of(flags: list[Value], vector: ir.VectorType) -> Value:
    alive, *counter = flags
    if not counter:
        return alive.widened(vector)
    ages = (plane.choose(1 << bit, 0, vector) for bit, plane in enumerate(counter))
    age = functools.reduce(operator.or_, ages)
    one = age.code.value(1, vector)
    return alive.choose(one, age + age.code.intrinsic("umin.*", vector, age, one))


def _flags_of(states: Value, planes: int) -> list[Value]:
    one = states.code.value(1, states.type)
    age = states.code.intrinsic("usub.sat.*", states.type, states, one)
    return [states.equals(one), *((age & 1 << bit).differs(0) for bit in range(planes - 1))]
