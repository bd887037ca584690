"""The base case, compiled for each rule: four leaves in, and their middle some generations on.

The function takes (nw, ne, sw, se, result, generations, rule table). There may be from 0
generations up to half a leaf's side.
"""

import functools
from collections.abc import Callable
from itertools import chain

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cellwright import compiler
from cellwright.cells.quadtree.leaves import ByteLeaves, LeafFormat, PlaneLeaves
from cellwright.compiler.circuits.decay import plane_count
from cellwright.compiler.emitters import formula_llvm
from cellwright.compiler.emitters.llvm import emitter
from cellwright.compiler.native.code import BYTE, LONG, WORD, Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu.bytes import trees
from cellwright.rules.families.formulated import Formulated
from cellwright.rules.families.table import Table
from cellwright.rules.transition import Transition

# 64 rows of 64 cells are eight vectors: row y is lane y // 8 of vector y % 8.
VECTORS = 8
ROWS, LEAF_ROWS = ir.VectorType(LONG, 8), ir.VectorType(WORD, 4)
# A table costs the same for every cell, so it gains more from sharing small leaves.
TABLE_LEAVES = ByteLeaves(2)


def leaf_format(rule: Transition) -> LeafFormat:
    return PlaneLeaves(plane_count(rule.states)) if compiler.has_circuit(rule) else TABLE_LEAVES


def rule_table(rule: Transition) -> NDArray[np.uint32]:
    return trees.table(rule) if isinstance(rule, Table) else np.zeros(0, np.uint32)


@functools.lru_cache(maxsize=32)
def leaf_step(rule: Transition, target: Target) -> Callable[..., int]:
    code = Code(module := ir.Module(), "leaf_step", 7)
    if isinstance(rule, Formulated):
        _emit_formula(code, rule, target)
    elif isinstance(rule, Table):
        _emit_table(code, rule)
    else:
        _emit_circuit(code, rule, target.fan_in)
    code.finish()
    return Program(module, target).function("leaf_step")


def _emit_circuit(code: Code, rule: Transition, fan_in: int) -> None:
    *leaves, result, generations, _ = code.parameters
    circuit, gate = compiler.compile_rule(rule, fan_in), emitter(code, ROWS, fan_in)
    # Under B0, a tree holds the difference from a background that is always alive.
    background = -rule.background_period
    offsets = [range(16 * n, 128 * circuit.planes, 128) for n in range(VECTORS)]

    def gathered(offset: int) -> Value:
        nw, ne, sw, se = ((leaf + offset).load(LEAF_ROWS) for leaf in leaves)
        west, east = (north.joined(south).widened(ROWS) for north, south in ((nw, sw), (ne, se)))
        return (west | east << 32) ^ background

    kept = [[code.variable(gathered(offset)) for offset in planes] for planes in offsets]
    with code.loop(0, generations):
        states = [[variable.get() for variable in planes] for planes in kept]
        sums = [circuit.stages[0].apply(gate, [it[0] << 1, it[0], it[0] >> 1]) for it in states]
        # The rows beyond the top and the bottom are wrong, but their effect never gets far enough.
        above, below = (
            [it.shuffled([(n + by) % 8 for n in range(8)]) for it in sums[end]]
            for by, end in ((-1, -1), (1, 0))
        )
        sums = [above, *sums, below]
        for number, (variables, state) in enumerate(zip(kept, states, strict=True)):
            rows = sums[number : number + 3][:: -1 if circuit.mirrored and number % 2 else 1]
            fate = circuit.stages[1].apply(gate, list(chain(*rows)))
            for variable, value in zip(
                variables, circuit.decay.apply(gate, fate + state), strict=True
            ):
                variable.set(value)
    for variable, offset in zip(chain(*kept), chain(*offsets), strict=True):
        middle = ((variable.get() ^ background) >> 16).shuffled(range(2, 6))
        (result + offset).store(middle.narrowed(LEAF_ROWS))


def _emit_table(code: Code, rule: Table) -> None:
    *leaves, result, generations, table = code.parameters
    side = TABLE_LEAVES.side
    pitch = 2 * side
    squares = code.scratch(2 * (size := pitch**2))
    _join_leaves(leaves, squares)
    # The last generation makes the middle. Each before it makes one ring more, for the next.
    source = code.variable(squares)
    for later in reversed(range(side // 2)):
        first, stop = side // 2 - later, side * 3 // 2 + later
        with code.when(generations > later):
            cells = source.get()
            source.set(target := (cells.equals(squares)).choose(squares + size, squares))
            with code.loop(first * pitch + first, stop * pitch, pitch) as place:
                _walk(rule, table, cells + place, pitch, target + place, stop - first)
    _store_middle(source.get(), result)


def _join_leaves(leaves: list[Value], square: Value) -> None:
    side, leaf = TABLE_LEAVES.side, ir.VectorType(BYTE, TABLE_LEAVES.bytes)
    rows = [it for y in range(side) for it in (y, y + side)]
    lanes = [side * y + x for y in rows for x in range(side)]
    for half, (west, east) in enumerate((leaves[:2], leaves[2:])):
        (square + half * len(lanes)).store(west.load(leaf).shuffled(lanes, east.load(leaf)))


def _store_middle(square: Value, result: Value) -> None:
    side = TABLE_LEAVES.side
    middle, row = square + side // 2 * (2 * side + 1), ir.VectorType(BYTE, side)
    for y in range(side):
        (result + side * y).store((middle + y * 2 * side).load(row))


def _emit_formula(code: Code, rule: Formulated, target: Target) -> None:
    """The four leaves are one row of cells, in which the wrong ones never reach the middle."""
    *leaves, result, generations, _ = code.parameters
    pitch, size = 2 * TABLE_LEAVES.side, 4 * TABLE_LEAVES.bytes
    square = code.scratch(3 * size) + size
    for guard in (-size, size):
        (square + guard).store(code.value(0, ir.VectorType(BYTE, size)))
    _join_leaves(leaves, square)
    starts, unused = range(0, size, formula_llvm.lanes_of(target)), code.value(0)
    with code.loop(0, generations):
        places = [formula_llvm.Place(square + it, [pitch], [unused], unused) for it in starts]
        parts = [formula_llvm.emit(rule.steps, target, place) for place in places]
        for place, states in zip(places, parts, strict=True):
            place.address.store(states)
    _store_middle(square, result)


def _walk(rule: Table, table: Value, cells: Value, pitch: int, target: Value, count: int) -> None:
    """Cells walk down the tree side by side, so that their waits for memory overlap."""
    nodes = [cells.code.value((len(rule.nodes) - 1) * rule.states)] * count
    for y, x in rule.offsets:
        for lane in range(count):
            state = (cells + (y * pitch + x + lane)).load(BYTE).widened()
            nodes[lane] = table.entry(nodes[lane] + state, WORD).widened()
    for lane, node in enumerate(nodes):
        (target + lane).store((node // rule.states).narrowed(BYTE))
