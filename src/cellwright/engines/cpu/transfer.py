"""Move boxes of cells between arrays of states and the folded planes.

A row's bytes are expanded, eight cells at a time, into a scratch row in folded order. A table then
says where each column lies in it. So the routines know nothing of the layout.
"""

import functools
import operator
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cellwright.base.box import Lattice
from cellwright.compiler.native.code import BIT, BYTE, WORD, Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import host_target
from cellwright.engines.cpu.layout import Indices, Layout

Entry = TypeVar("Entry")
EIGHT_BITS, EIGHT_STATES = ir.VectorType(BIT, 8), ir.VectorType(BYTE, 8)


class Tables(NamedTuple, Generic[Entry]):
    rows: Entry  # the offset of each row in a plane
    row_count: Entry
    offsets: Entry  # the bytes of a row that hold the box's columns
    offset_count: Entry
    places: Entry  # where each column lies in the scratch row
    width: Entry
    scratch: Entry
    in_order: Entry  # whether the columns follow one another there, as in a row of one vector


class Route:
    """The tables for one box of one world, kept alive while their addresses are in use."""

    def __init__(self, layout: Layout, lattice: Lattice) -> None:
        self.lattice, box = lattice, lattice.box
        rows = layout.row_bytes(box.start, box.stop, lattice.step)
        offsets, places = _columns(layout, box.start[-1], box.stop[-1], lattice.step)
        entries = [n for array in (rows, offsets, places) for n in (array.ctypes.data, len(array))]
        scratch, in_order = np.empty_like(offsets), layout.x.slots == lattice.step == 1
        table = np.array([*entries, scratch.ctypes.data, in_order], np.int64)  # `Tables`
        self._arrays = rows, offsets, places, scratch, table
        self.address = table.ctypes.data


@functools.lru_cache(maxsize=4)  # the pieces of a large box have the same columns
def _columns(
    layout: Layout, start: int, stop: int, step: int
) -> tuple[Indices, NDArray[np.uint32]]:
    lanes, slots = layout.x.place(start, stop, step)
    first_byte, first_slot = int(lanes[0]) // 8, int(slots.min())
    byte_range = np.arange(first_byte, int(lanes[-1]) // 8 + 1)
    offsets = np.add.outer(np.arange(first_slot, slots.max() + 1) * layout.x_stride, byte_range)
    places = 8 * len(byte_range) * (slots - first_slot) + lanes - 8 * first_byte
    return offsets.ravel(), places.astype(np.uint32)


@functools.cache
def routine(name: str, planes: int) -> Callable[..., int]:
    """`read` or `write`, taking (tables, states, alive, counter, plane stride)."""
    code = Code(module := ir.Module(), name, 5)
    address, states, alive, counter, stride = code.parameters
    tables = Tables(*(address.entry(index) for index in range(len(Tables._fields))))
    scratch = tables.scratch
    bases = [alive, *(counter + stride * plane for plane in range(planes - 1))]
    with code.loop(0, tables.row_count) as row:
        starts = [base + tables.rows.entry(row) for base in bases]
        cells = states + row * tables.width
        with code.loop(0, tables.offset_count) as index:
            bits = [(start + tables.offsets.entry(index)).load(BYTE) for start in starts]
            (scratch + 8 * index).store(_states_of(bits))
        _permute(tables, cells, inward=name == "write")
        if name == "write":
            with code.loop(0, tables.offset_count) as index:
                bits = _bits_of((scratch + 8 * index).load(EIGHT_STATES), planes)
                for start, byte in zip(starts, bits, strict=True):
                    (start + tables.offsets.entry(index)).store(byte)
    code.finish()
    return Program(module, host_target()).function(name)


def _permute(tables: Tables[Value], cells: Value, inward: bool) -> None:
    def move(x: Value, kind: ir.Type) -> None:
        folded = tables.scratch + tables.places.entry(x, WORD).widened()
        source, target = (cells + x, folded) if inward else (folded, cells + x)
        target.store(source.load(kind))

    code, unrolled = cells.code, tables.width & -8
    with code.when(tables.in_order.differs(0)), code.loop(0, unrolled, 8) as x:
        move(x, EIGHT_STATES)
    with code.when(tables.in_order.equals(0)), code.loop(0, unrolled, 8) as x:
        for step in range(8):
            move(x + step, BYTE)
    with code.loop(unrolled, tables.width) as x:
        move(x, BYTE)


def _states_of(bits: list[Value]) -> Value:
    alive, *counter = (byte.viewed(EIGHT_BITS).widened(EIGHT_STATES) for byte in bits)
    if not counter:
        return alive
    age = functools.reduce(operator.or_, (plane << bit for bit, plane in enumerate(counter)))
    return age.equals(0).choose(alive, age + 1)


def _bits_of(states: Value, planes: int) -> list[Value]:
    age = states.equals(0).choose(states, states - 1)
    counter = [(age & (1 << bit)).differs(0) for bit in range(planes - 1)]
    return [plane.viewed(BYTE) for plane in (states.equals(1), *counter)]
