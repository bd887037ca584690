"""The kernel for rule tables: every cell walks down the tree, unless all around it is empty."""

import functools
import operator

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cellwright.compiler.native.code import BYTE, WORD, Value
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu.bytes.rows import Rows
from cellwright.rules.families.table import Table

# Cells walk side by side, so that each one's wait for memory overlaps the others'.
LANES = 8
STATES = ir.VectorType(BYTE, LANES)


def table(rule: Table) -> NDArray[np.uint32]:
    """The nodes, with each branch already multiplied by a node's length."""
    return rule.nodes * np.uint32(rule.states)


def scratch_bytes(rule: Table, width: int) -> int:
    return 0


def emit_step(rule: Table, target: Target, rows: Rows) -> None:
    code, geometry = rows.code, rows.geometry
    with code.loop(rows.first, rows.stop) as y:
        cells = rows.source + y * geometry.pitch
        rows.store(
            y * geometry.pitch,
            LANES,
            lambda x: next_states(rule, geometry.table, cells + x, geometry.pitch),
        )


def next_states(rule: Table, table: Value, cells: Value, pitch: Value | int) -> Value:
    """For the `LANES` cells from an address on."""
    code, around = cells.code, [cells + pitch * dy + dx for dy, dx in rule.offsets]
    anything = functools.reduce(operator.or_, [address.load() for address in around])
    result = code.variable(0)
    with code.when((anything | int(rule.fills_the_void)).differs(0)):
        nodes = [code.value((len(rule.nodes) - 1) * rule.states)] * LANES
        for address in around:
            states = ((address + lane).load(BYTE).widened() for lane in range(LANES))
            nodes = [table.entry(n + s, WORD).widened() for n, s in zip(nodes, states, strict=True)]
        found = (node // rule.states << 8 * lane for lane, node in enumerate(nodes))
        result.set(functools.reduce(operator.or_, found))
    return result.get().viewed(STATES)
