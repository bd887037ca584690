"""A generation of one tile of bytes: its neighbourhood is copied into one array, and run there."""

import functools
import operator

from llvmlite import ir

from cellwright.base.box import Point
from cellwright.compiler.families import method_of
from cellwright.compiler.native.code import BIT, BYTE, LONG, Value
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu.bytes import KERNELS
from cellwright.engines.cpu.bytes.rows import SPARE_BYTES, Geometry, Rows
from cellwright.engines.unbounded.tiles.records import Tile, directions_of, lanes_set
from cellwright.rules.transition import Transition

CHUNK = 64  # cells


def _pitch(rule: Transition, side: int) -> int:
    return side + 2 * (rule.reach + CHUNK) + SPARE_BYTES & -CHUNK


def _array_bytes(rule: Transition, side: int) -> int:
    return _pitch(rule, side) * (side + 2 * rule.reach + 2)


def rows_scratch_bytes(rule: Transition, side: int) -> int:
    own: int = KERNELS[method_of(rule)].scratch_bytes(rule, side)
    return 2 * _array_bytes(rule, side) + own


def _doubtful_rows(around: dict[Point, Value], side: int, reach: int) -> tuple[Value, Value]:
    """The first row that can see a change, and the one after the last.

    A tile's hint has a bit for each row that changed: at its west side, anywhere, and at its east.
    """
    code = around[0, 0].code
    if side > CHUNK:
        return code.value(0), code.value(side)
    first, stop = code.value(side), code.value(0)
    for y in (-1, 0, 1):
        rows = functools.reduce(
            operator.or_, [(around[y, x] + side**2).entry(1 - x) for x in (-1, 0, 1)]
        )
        top, bottom = (
            code.intrinsic(it, LONG, rows, code.value(0, BIT)) for it in ("cttz.*", "ctlz.*")
        )
        low, high = top + (y * side - reach), code.value((y + 1) * side + reach) - bottom
        seen = rows.differs(0) & (low < side) & (high > 0)
        first, stop = seen.choose(low.at_most(first), first), seen.choose(high.at_least(stop), stop)
    return first.at_least(0), stop.at_most(side)


def emit_rows(
    rule: Transition, machine: Target, tile: Tile, buffer: Value, table: Value, scratch: Value
) -> Value:
    """The dense engine's kernel does the work. Returns the directions to wake."""
    code, around, target = buffer.code, tile.around(buffer), tile.buffer(buffer ^ 1)
    side, reach, chunk = tile.layout.format.shape[0], rule.reach, ir.VectorType(BYTE, CHUNK)
    pitch, size = _pitch(rule, side), _array_bytes(rule, side)
    margin = reach + 1 + -(reach + 1) % CHUNK
    before, after = (scratch + (it + (reach + 1) * pitch + margin) for it in (0, size))
    top, stop = _doubtful_rows(around, side, reach)

    def background(later: int) -> Value:
        """Under B0, tiles hold the difference from it."""
        odd = (buffer + later) & 1 if rule.background_period == 2 else rule.background_period
        return code.value(odd).narrowed(BYTE).spread(CHUNK)

    with code.loop(top - reach, stop + reach) as y:
        for x, first, end in ((-1, -margin, 0), (0, 0, side), (1, side, side + margin - 1)):
            address = (y < 0).choose(around[-1, x], (y < side).choose(around[0, x], around[1, x]))
            for column in range(first, end, CHUNK):
                row = (address + (y & side - 1) * side + column % side).load(chunk)
                (before + y * pitch + column).store(row ^ background(0))

    known = {"pitch": pitch, "width": side, "table": table, "scratch": scratch + 2 * size}
    geometry = Geometry(*(code.value(known.get(name, 0)) for name in Geometry._fields))
    with code.when(top < stop):
        rows = Rows(code, geometry, before, after, top, stop, code.value(0), buffer)
        KERNELS[method_of(rule)].emit_step(rule, machine, rows)

    # A bit for each changed row, at the west side, anywhere and at the east; and then any at all in
    # the north and in the south.
    found = [code.variable(0) for _ in range(5)]
    with code.loop(top, stop) as line, code.loop(0, side, CHUNK) as left:
        new = (after + line * pitch + left).load(chunk) ^ background(1)
        changes = lanes_set((target + line * side + left).load(chunk) ^ new)
        (target + line * side + left).store(new)
        # For a range beyond a chunk, any change in the chunks that it reaches counts.
        beyond = CHUNK - min(reach, CHUNK)
        seen = [
            (left < reach).choose(changes << beyond, 0),
            changes,
            (left > side - reach - CHUNK).choose(changes >> beyond, 0),
            (line < reach).choose(changes, 0),
            (line >= side - reach).choose(changes, 0),
        ]
        for variable, bits in zip(found, seen, strict=True):
            variable.set(variable.get() | bits.differs(0).widened() << (line & CHUNK - 1))
    for number, variable in enumerate(found[:3]):
        (target + side**2 + 8 * number).store(variable.get() | code.value(0) - tile.get("edited"))
    west, changed, east, north, south = (it.get().differs(0) for it in found)
    return directions_of(changed, [(north, south), (west, east)])
