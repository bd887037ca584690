"""Vector code that turns folded bit planes into rows of states, and back.

Neighbouring cells lie in the same lane of successive slots, so a row is the transpose of what the
planes hold. It is moved in *patches* of 16 or 32 lanes by up to 16 slots. Each slot's bits become a
vector of states. Zipping those vectors together then brings each lane's cells side by side, in
*strips* of 16 bytes, which every instruction set can shuffle within.

A strip is stored whole, even if it is not full, and a patch whole, even if it overhangs the row.
`routes` orders them so that what one spills to its right is overwritten by a later one. A row whose
spill would land elsewhere takes a detour through a scratch row.
"""

import functools
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from llvmlite import ir

from cellwright.compiler.native.code import BIT, BYTE, Code, Value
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
    second_patches: Entry
    patches_end: Entry


@dataclass(frozen=True)
class Recipe:
    """All that a routine's code depends on.

    A patch's entries in a table are the place of its first bit, from the start of the row; for each
    slot, a mask of the lanes that lie in the box; and the column of its first cell in the box.
    """

    inward: bool
    planes: int
    lanes: int  # of a patch
    depths: tuple[int, ...]  # the slots of each kind of patch, of which there are one or two
    # Whether the table has a column for every lane. Otherwise a patch's cells follow one another,
    # and the second kind is for the short lanes, which may start in the middle of a byte.
    by_lane: bool
    target: Target

    def padded(self, depth: int) -> int:
        """The bytes that a lane takes up in a strip. Zipping doubles, so it is a power of two."""
        return max(1 << (depth - 1).bit_length(), 4 * self.by_lane)


@functools.lru_cache(maxsize=128)
def routine(recipe: Recipe) -> Callable[..., int]:
    """Takes the addresses of an `Order`, the array of states and the alive plane."""
    return Program(module_for(recipe), recipe.target).function("transpose")


def module_for(recipe: Recipe) -> ir.Module:
    code = Code(module := ir.Module(), "transpose", 3)
    address, states, alive = code.parameters
    order = Order(*(address.entry(index) for index in range(len(Order._fields))))
    counter = [order.counter + order.plane_stride * plane for plane in range(recipe.planes - 1)]
    ends = order.patches, order.second_patches, order.patches_end
    with _each_row(order, states, recipe.inward) as (row, cells):
        for kind, depth in enumerate(recipe.depths):
            entries = 1 + depth + (recipe.lanes if recipe.by_lane else 1)
            with code.loop(ends[kind], ends[kind + 1], 8 * entries) as table:
                bit = table.load()
                slots = [row + (bit >> 3) + order.slot_stride * slot for slot in range(depth)]
                words = [[plane + slot for plane in (alive, *counter)] for slot in slots]
                patch = _Patch(recipe, words, cells, columns=table + 8 * (1 + depth))
                if recipe.inward:
                    patch.write(masks=table + 8)
                else:
                    patch.read(shift=bit & 7 if kind and not recipe.by_lane else None)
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


class _Patch:
    """The code for one patch. `words` has the address of its bits for each slot and plane."""

    def __init__(
        self, recipe: Recipe, words: list[list[Value]], cells: Value, columns: Value
    ) -> None:
        self.code, self.recipe, self.words, self.cells = cells.code, recipe, words, cells
        self.columns, self.depth, self.padded = columns, len(words), recipe.padded(len(words))
        self.vector, self.word = ir.VectorType(BYTE, recipe.lanes), ir.IntType(recipe.lanes)
        self.has_gaps = self.depth < self.padded < STRIP and not recipe.by_lane
        self.part_bytes = self.padded if recipe.by_lane else STRIP

    def read(self, shift: Value | None) -> None:
        depth, padded = self.depth, self.padded
        vectors = [self._states([self._load(it, shift) for it in slot]) for slot in self.words]
        vectors += [self.code.value(0, self.vector)] * (padded - depth)
        vectors = _zipped(vectors, rounds=padded.bit_length() - 1)
        if self.has_gaps:
            order = sorted(range(STRIP), key=lambda n: n % padded >= depth)
            vectors = [_within_strips(vector, order) for vector in vectors]
        for address, index, start in self._parts():
            address.store(vectors[index].shuffled(range(start, start + self.part_bytes)))

    def write(self, masks: Value) -> None:
        depth, padded = self.depth, self.padded
        parts: list[list[Value]] = [[] for _ in range(padded)]
        for address, index, _ in self._parts():
            parts[index].append(address.load(ir.VectorType(BYTE, self.part_bytes)))
        vectors = list(map(_joined, parts))
        if self.has_gaps:
            order = [n // padded * depth + n % padded for n in range(STRIP)]
            vectors = [_within_strips(vector, order) for vector in vectors]
        # A zip rotates the bits of each byte's index by one. Four more complete the reader's turn.
        vectors = _zipped(vectors, rounds=4 * (padded > 1))
        for number, (slot, states) in enumerate(zip(self.words, vectors, strict=False)):
            mask = masks.entry(number).narrowed(self.word)
            for address, flags in zip(slot, _flags_of(states, len(slot)), strict=True):
                old = address.load(self.word)
                address.store(old ^ (old ^ flags.viewed(self.word)) & mask)

    def _parts(self) -> Iterator[tuple[Value, int, int]]:
        """What moves in one piece: its address, and which zipped vector has it at which byte."""
        first = self.cells + self.columns.load()
        for lane in range(0, self.recipe.lanes, self.part_bytes // self.padded):
            strip, within = divmod(lane, STRIP)
            index, start = divmod(within * self.padded, STRIP)
            by_lane = self.recipe.by_lane
            address = (
                self.cells + self.columns.entry(lane) if by_lane else first + lane * self.depth
            )
            yield address, index, STRIP * strip + start

    def _load(self, address: Value, shift: Value | None) -> Value:
        if shift is None:
            return address.load(self.word)
        return (address.load() >> shift).narrowed(self.word)

    def _states(self, words: list[Value]) -> Value:
        """A byte for each lane, from its bit in each plane's word."""
        lanes, size = self.recipe.lanes, self.recipe.lanes // 8
        if self.recipe.target.vector_bits == 512:  # it has registers for such bits
            return _states_of([it.viewed(ir.VectorType(BIT, lanes)) for it in words], self.vector)

        def tested(copies: Value, bits: list[int]) -> Value:
            mask = Value(self.code, ir.Constant(self.vector, [1 << bit for bit in bits]))
            return (copies & mask).equals(mask)

        copies = [word.spread(8).viewed(self.vector) for word in words]
        if len(copies) == 1:
            own_byte = copies[0].shuffled([(lane & -STRIP) + lane // 8 for lane in range(lanes)])
            return tested(own_byte, [lane % 8 for lane in range(lanes)]).widened(self.vector)
        # Copy n gives bit n of its bytes. The lanes are then sorted once, and not for each plane.
        flags = [tested(it, [n // size for n in range(lanes)]) for it in copies]
        order = [lane % 8 * size + lane // 8 for lane in range(lanes)]
        return _states_of(flags, self.vector).shuffled(order)


def _joined(parts: list[Value]) -> Value:
    middle = len(parts) // 2
    return _joined(parts[:middle]).joined(_joined(parts[middle:])) if middle else parts[0]


def _within_strips(vector: Value, order: list[int], other: Value | None = None) -> Value:
    """The same shuffle of each strip. The bytes of `other`'s strip are numbered from 16."""
    count = vector.type.count
    starts = range(0, count, STRIP)
    whole = [start + n % STRIP + n // STRIP * count for start in starts for n in order]
    return vector.shuffled(whole, other)


def _zipped(vectors: list[Value], rounds: int) -> list[Value]:
    middle = len(vectors) // 2
    halves = [[start + n // 2 + n % 2 * STRIP for n in range(STRIP)] for start in (0, STRIP // 2)]
    for _ in range(rounds):
        pairs = zip(vectors[:middle], vectors[middle:], strict=True)
        vectors = [_within_strips(left, half, right) for left, right in pairs for half in halves]
    return vectors


def _states_of(flags: list[Value], vector: ir.VectorType) -> Value:
    alive, *counter = flags
    if not counter:
        return alive.widened(vector)
    ages = (plane.choose(1 << bit, 0, vector) for bit, plane in enumerate(counter))
    age, one = functools.reduce(operator.or_, ages), alive.code.value(1, vector)
    states: Value = age + alive.code.intrinsic("umin.*", vector, age, one) + alive.widened(vector)
    return states


def _flags_of(states: Value, planes: int) -> list[Value]:
    one = states.code.value(1, states.type)
    age = states.code.intrinsic("usub.sat.*", states.type, states, one)
    return [states.equals(one), *((age & 1 << bit).differs(0) for bit in range(planes - 1))]
