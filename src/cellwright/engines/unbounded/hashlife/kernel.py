"""All the machine code that depends on the kind of leaves, and not on the rule."""

import functools
import operator
from collections.abc import Callable
from typing import NamedTuple

from llvmlite import ir

from cellwright.cells.quadtree.leaves import LeafFormat, PlaneLeaves
from cellwright.compiler.native.code import BYTE, LONG, WORD, Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.engines.unbounded.hashlife import hashing
from cellwright.engines.unbounded.hashlife.layout import (
    CHILDREN_BYTES,
    NODE_BYTES,
    POPULATION,
    TOO_MANY,
)
from cellwright.engines.unbounded.hashlife.records import leaf_row, node_row, word_at
from cellwright.engines.unbounded.hashlife.recursion import Recursion


class Kernel(NamedTuple):
    add_nodes: Callable[..., int]
    add_leaves: Callable[..., int]
    index_nodes: Callable[..., int]
    index_leaves: Callable[..., int]
    resume: Callable[..., int]
    count: Callable[..., int]


@functools.cache
def kernel_for(format: LeafFormat, target: Target) -> Kernel:
    module = ir.Module()
    sizes = {"nodes": (CHILDREN_BYTES, NODE_BYTES), "leaves": (format.bytes, format.bytes)}
    adding = [hashing.emit_add(module, f"add_{name}", *it) for name, it in sizes.items()]
    for name, it in sizes.items():
        hashing.emit_index(module, f"index_{name}", *it)
    Recursion(module, format, *adding).emit()
    _emit_count(module, format)
    return Kernel(*map(Program(module, target).function, Kernel._fields))


def _emit_count(module: ir.Module, format: LeafFormat) -> None:
    """(node rows, leaf rows, node): its population, up to `TOO_MANY`. It calls itself."""
    code = Code(module, "count", 3)
    nodes, leaves, node = code.parameters
    kept = word_at(row := node_row(nodes, node), POPULATION)
    with code.when(kept.get().equals(0) & node.differs(0)):
        total = code.variable(0)
        with code.loop(0, 4) as index:
            child = row.entry(index, WORD)
            with code.when(child > 0):
                total.set(total.get() + code.call(code, nodes, leaves, child.widened()))
            with code.when(child < 0):
                total.set(total.get() + _population(leaf_row(leaves, child, format.bytes), format))
        kept.set(total.get().at_most(TOO_MANY))
    code.finish(kept.get())


def _population(leaf: Value, format: LeafFormat) -> Value:
    code = leaf.code
    if not isinstance(format, PlaneLeaves):
        alive = leaf.load(ir.VectorType(BYTE, format.bytes)).differs(0)
        bits = alive.viewed(ir.IntType(format.bytes))
        return code.intrinsic("ctpop.*", LONG, bits.widened())
    total, plane_bytes = code.variable(0), format.bytes // format.planes
    with code.loop(0, plane_bytes, 8) as at:
        planes = [(leaf + at + plane * plane_bytes).load() for plane in range(format.planes)]
        occupied = functools.reduce(operator.or_, planes)
        total.set(total.get() + code.intrinsic("ctpop.*", LONG, occupied))
    return total.get()
