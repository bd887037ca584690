"""A generation of one 3D tile of bytes. As in `byte_steps`, the dense engine's kernel runs it."""

from llvmlite import ir

from cellwright.base.box import Point
from cellwright.compiler.native.code import BYTE, Value
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu.bytes import formulas
from cellwright.engines.cpu.bytes.rows import Geometry, Rows
from cellwright.engines.unbounded.tiles.records import Tile, directions_of, lanes_set
from cellwright.rules.families.formulated import Formulated


def scratch_bytes(rule: Formulated, shape: Point) -> int:
    """For two arrays, which hold the tile and all within its reach, in rows of three tiles."""
    side, _, width = shape
    return 2 * (side + 2 * rule.reach) ** 2 * 3 * width


def emit(
    rule: Formulated, machine: Target, tile: Tile, buffer: Value, table: Value, scratch: Value
) -> Value:
    """Returns the directions to wake."""
    code, shape, reach = buffer.code, tile.layout.format.shape, rule.reach
    side, _, width = shape
    row, row_pitch = ir.VectorType(BYTE, width), 3 * width
    pitch = row_pitch * (side + 2 * reach)
    before = scratch + (reach * (pitch + row_pitch) + width)
    after = before + scratch_bytes(rule, shape) // 2
    with code.loop(-reach, side + reach) as z, code.loop(-reach, side + reach) as y:
        west = (z + side) // side * 9 + (y + side) // side * 3
        for x in range(3):
            source = tile.sibling(tile.get("links", west + x)).buffer(buffer)
            cells = (source + ((z & side - 1) * side + (y & side - 1)) * width).load(row)
            (before + z * pitch + y * row_pitch + (x - 1) * width).store(cells)

    known = {"pitch": pitch, "row_pitch": row_pitch, "height": side, "width": width, "table": table}
    geometry = Geometry(*(code.value(known.get(name, 0)) for name in Geometry._fields))
    first, stop = code.value(0), code.value(side)
    formulas.emit_step(
        rule, machine, Rows(code, geometry, before, after, first, stop, first, buffer)
    )

    changed = [code.variable(0) for _ in shape]  # for each axis, a bit for each coordinate
    with code.loop(0, side) as z, code.loop(0, side) as y:
        new = (after + z * pitch + y * row_pitch).load(row)
        target = tile.buffer(buffer ^ 1) + (z * side + y) * width
        columns = lanes_set(target.load(row) ^ new)
        target.store(new)
        seen = columns.differs(0).widened()
        for variable, bits in zip(changed, (seen << z, seen << y, columns), strict=True):
            variable.set(variable.get() | bits)
    faces = [
        ((it.get() & 2**reach - 1).differs(0), (it.get() >> length - reach).differs(0))
        for it, length in zip(changed, shape, strict=True)
    ]
    return directions_of(changed[0].get().differs(0), faces)
