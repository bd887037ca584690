"""A generation of one tile under a rule table. Only the cells that see a change walk the tree."""

import functools
import operator

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cellwright.compiler.native.code import BYTE, LONG, WORD, Value
from cellwright.engines.cpu.bytes import trees
from cellwright.engines.unbounded.tiles.records import Tile, directions_of, lanes_set
from cellwright.rules.families.table import Table

# A tile's hint is a bit for each cell that differs from two generations before.
HALF_WORD = ir.IntType(16)
HINT, HINT_BYTES = ir.VectorType(HALF_WORD, 16), 32
ROW, QUARTER = ir.VectorType(BYTE, 16), ir.VectorType(BYTE, 64)
PITCH = 32
SCRATCH_BYTES = 19 * PITCH
# With so many cells to walk in a quarter of a tile, it pays to number all their neighbourhoods.
CELLS_WORTH_NUMBERING = 6


def _levels_skipped(rule: Table) -> int:
    """The states of so many neighbours make a number of 16 bits."""
    return max(it for it in range(len(rule.offsets[:16]) + 1) if rule.states**it <= 2**16)


def table(rule: Table) -> NDArray[np.uint32]:
    """The dense kernel's table, and then the node that each such number leads to."""
    reached = np.array([len(rule.nodes) - 1])
    for _ in range(_levels_skipped(rule)):
        reached = rule.nodes[reached].ravel()
    return np.concatenate([trees.table(rule).ravel(), reached.astype(np.uint32) * rule.states])


def emit(rule: Table, tile: Tile, buffer: Value, nodes: Value, scratch: Value) -> Value:
    """Returns the directions to wake."""
    code, around, target = buffer.code, tile.around(buffer), tile.buffer(buffer ^ 1)
    hints = {way: (address + 256).load(HINT) for way, address in around.items()}
    orders = {-1: [31, *range(15)], 0: range(16), 1: range(1, 17)}

    def hints_at(y: int, x: int) -> Value:
        own, beside = (hints[0, way].shuffled(orders[y], hints[y, way]) for way in (0, x))
        return [own, own >> 1 | beside << 15, own << 1 | beside >> 15][x]

    doubtful = functools.reduce(operator.or_, [hints_at(*it) for it in {*rule.offsets, (0, 0)}])
    cells = scratch + PITCH + 8
    for y in range(-1, 17):
        for x in {0, *(dx for dy, dx in rule.offsets if 0 <= y - dy < 16)}:
            kind, column = (BYTE, -1 if x < 0 else 16) if x else (ROW, 0)
            row = (around[y // 16, x] + (y % 16 * 16 + column % 16)).load(kind)
            (cells + (y * PITCH + column)).store(row)

    before = [(target + 64 * quarter).load(QUARTER) for quarter in range(4)]
    for quarter in range(4):
        bits = doubtful.viewed(ir.VectorType(LONG, 4)).shuffled([quarter]).viewed(LONG)
        _walk(rule, nodes, bits, cells + 4 * quarter * PITCH, target + 64 * quarter)
    words = [lanes_set(old ^ (target + 64 * n).load(QUARTER)) for n, old in enumerate(before)]
    edited = code.value(0) - tile.get("edited")
    for quarter, word in enumerate(words):
        (target + 256 + 8 * quarter).store(word | edited)
    merged, column = functools.reduce(operator.or_, words), 0x0001000100010001
    along_y = (words[0] & 0xFFFF).differs(0), (words[3] >> 48).differs(0)
    along_x = (merged & column).differs(0), (merged >> 15 & column).differs(0)
    return directions_of(merged.differs(0), [along_y, along_x])


def _walk(rule: Table, nodes: Value, bits: Value, cells: Value, target: Value) -> None:
    """Step those of four rows' cells that have their bits set."""
    code, skipped = bits.code, _levels_skipped(rule)

    def finish(index: Value, node: Value, level: int) -> None:
        cell = cells + index + (index & -16)
        for y, x in rule.offsets[level:]:
            node = nodes.entry(node + (cell + (y * PITCH + x)).load(BYTE).widened(), WORD).widened()
        (target + index).store((node.narrowed(WORD) // rule.states).narrowed(BYTE))

    are_few = code.intrinsic("ctpop.*", LONG, bits) < CELLS_WORTH_NUMBERING
    with code.each_bit(are_few.choose(bits, 0)) as index:
        finish(index, code.value((len(rule.nodes) - 1) * rule.states), 0)
    with code.when(~are_few):
        numbers = code.scratch(2 * 64)
        for row in range(4):
            number = code.value(0, HINT)
            for y, x in rule.offsets[:skipped]:
                states = (cells + ((row + y) * PITCH + x)).load(ROW)
                number = number * rule.states + states.widened(HINT)
            (numbers + 32 * row).store(number)
        with code.each_bit(bits) as index:
            entry = numbers.entry(index, HALF_WORD).widened() + rule.nodes.size
            finish(index, nodes.entry(entry, WORD).widened(), skipped)
