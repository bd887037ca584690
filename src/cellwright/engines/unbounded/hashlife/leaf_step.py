"""The base case, compiled for each rule: four leaves in, and their middle some generations on.

The function takes (nw, ne, sw, se, result, generations, scratch). There may be from 0 generations
up to half a leaf's side.
"""

import functools
from collections.abc import Callable
from itertools import chain

import numpy as np
from llvmlite import ir

from cellwright import compiler
from cellwright.cells.base import States
from cellwright.cells.quadtree.leaves import ByteLeaves, LeafFormat, PlaneLeaves
from cellwright.compiler.circuits.decay import plane_count
from cellwright.compiler.emitters.llvm import emitter
from cellwright.compiler.native.code import LONG, WORD, Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu.bytes import trees
from cellwright.rules.families.table import Table
from cellwright.rules.transition import Transition

# 64 rows of 64 cells are eight vectors: row y is lane y // 8 of vector y % 8.
VECTORS = 8
ROWS, LEAF_ROWS = ir.VectorType(LONG, 8), ir.VectorType(WORD, 4)
# A table's scratch is two squares of 16×16 bytes with room to overrun, and then its nodes.
PITCH, SQUARE_BYTES = 16, 512


def leaf_format(rule: Transition) -> LeafFormat:
    # A table costs the same for every cell, so it gains more from sharing small leaves.
    return PlaneLeaves(plane_count(rule.states)) if compiler.has_circuit(rule) else ByteLeaves()


def scratch_for(rule: Transition) -> States:
    nodes = trees.table(rule).tobytes() if isinstance(rule, Table) else b""
    return np.frombuffer(bytearray(2 * SQUARE_BYTES) + nodes, np.uint8)


@functools.lru_cache(maxsize=32)
def leaf_step(rule: Transition, target: Target) -> Callable[..., int]:
    code = Code(module := ir.Module(), "leaf_step", 7)
    if isinstance(rule, Table):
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
    *leaves, result, generations, scratch = code.parameters
    for (top, left), leaf in zip(((0, 0), (0, 8), (8, 0), (8, 8)), leaves, strict=True):
        for y in range(8):
            (scratch + (top + y) * PITCH + left).store(leaf.entry(y))
    with code.loop(0, generations) as age:
        source, target = (scratch + (it & 1) * SQUARE_BYTES for it in (age, age + 1))
        margin = generations - age - 1  # what later generations still need round the middle
        first, stop = code.value(4) - margin, margin + 12
        with code.loop(first, stop) as row, code.loop(first, stop, trees.LANES) as x:
            place = row * PITCH + x
            states = trees.next_states(rule, scratch + 2 * SQUARE_BYTES, source + place, PITCH)
            (target + place).store(states)
    middle = scratch + (generations & 1) * SQUARE_BYTES + 4 * PITCH + 4
    for y in range(8):
        (result + 8 * y).store((middle + y * PITCH).load())
