"""Watch a soup through a window, and list the cells of its envelope."""

import functools
import operator

from llvmlite import ir

from cellwright.cells.tiled.formats import PlaneTiles
from cellwright.compiler.native.code import BYTE, LONG, WORD, Code, Value
from cellwright.engines.unbounded.tiles.layout import Layout
from cellwright.engines.unbounded.tiles.records import Tile, lanes_set, state_at
from cellwright.searching.soups.native.layout import MOST_CELLS, cell_at, order_at

BITS, BITS_BYTES = ir.VectorType(LONG, 4), 32  # every tile's cells are a multiple of these


class Envelopes:
    """Writes `extend` and `list_cells`, each of which takes the order first."""

    def __init__(self, module: ir.Module, layout: Layout) -> None:
        self._module, self._layout, self._format = module, layout, layout.format
        self._size = self._format.cells // 8
        self.extend = self._emit_extend()
        self.list_cells = self._emit_list()

    def _occupied(self, cells: Value, offset: Value) -> Value:
        """The bits of the envelope at an offset."""
        if isinstance(self._format, PlaneTiles):
            planes = range(0, self._format.bytes, self._size)
            return functools.reduce(
                operator.or_, [(cells + offset + it).load(BITS) for it in planes]
            )
        return (cells + offset * 8).load(ir.VectorType(BYTE, 256)).differs(0).viewed(BITS)

    def _value(self, cells: Value, index: Value) -> Value:
        """A cell's state, or its bit of each plane."""
        if not isinstance(self._format, PlaneTiles):
            return (cells + index).load(BYTE).widened()
        bits = (
            ((cells + plane * self._size + (index >> 3)).load(BYTE).widened() >> (index & 7) & 1)
            << plane
            for plane in range(self._format.planes)
        )
        return functools.reduce(operator.or_, bits)

    def _emit_extend(self) -> Code:
        """`extend(order, age)` takes in the step that is so far into the window."""
        code = Code(self._module, "extend", 2)
        order, age = order_at(code.parameters[0]), code.parameters[1]
        state, size = state_at(order.state.load()), self._format.bytes
        null, buffer = Tile.numbered(self._layout, state.records.load(), 0), state.clock.load() & 1
        envelopes, used = order.envelopes.load(), state.used.load()
        with code.loop(age.equals(0).choose(1, order.watched.load()), used) as number:
            # A tile that has been made since the window began was empty then, as tile 0 is.
            source = null.sibling(age.equals(0).choose(number, 0)).buffer(buffer)
            with code.loop(0, size, BITS_BYTES) as offset:
                (order.earlier.load() + number * size + offset).store((source + offset).load(BITS))
            with code.loop(0, self._size, BITS_BYTES) as offset:
                (envelopes + number * self._size + offset).store(self._occupied(source, offset))
        order.watched.store(used)
        with code.loop(1, age.equals(0).choose(0, used)) as number:
            cells, envelope = null.sibling(number).buffer(buffer), envelopes + number * self._size
            with code.loop(0, self._size, BITS_BYTES) as offset:
                leaps = self._layout.leap > 1  # then the hint has the generations between, too
                hint = null.sibling(number).buffer(offset >> 6) + size
                new = (hint + (offset & 63)).load(BITS) if leaps else self._occupied(cells, offset)
                (envelope + offset).store((envelope + offset).load(BITS) | new)
        code.finish()
        return code

    def _emit_list(self) -> Code:
        """It returns 0 if there are too many."""
        code = Code(self._module, "list_cells", 1)
        order = order_at(code.parameters[0])
        state, ndim = state_at(order.state.load()), len(self._format.shape)
        null, buffer = Tile.numbered(self._layout, state.records.load(), 0), state.clock.load() & 1
        count, cells, offsets = code.variable(0), order.cells.load(), order.offsets.load()
        with code.loop(1, order.watched.load()) as number:
            tile, envelope = null.sibling(number), order.envelopes.load() + number * self._size
            earlier = order.earlier.load() + number * self._format.bytes
            corner = [
                tile.get("place", axis) * side for axis, side in enumerate(self._layout.pitch)
            ]
            span = min(self._size, 512)  # bytes, whose words are tested at once
            with code.loop(0, self._size, span) as first:
                words = lanes_set((envelope + first).load(ir.VectorType(LONG, span // 8)))
                with (
                    code.each_bit(words.widened()) as word,
                    code.each_bit((envelope + first).entry(word)) as bit,
                ):
                    index = first * 8 + word * 64 + bit
                    cell = cell_at(cells, count.get().at_most(MOST_CELLS))
                    for axis, start in enumerate(corner):
                        offset = offsets.entry(index * ndim + axis, WORD).widened()
                        cell[axis].store(start + offset)
                    cell.before.store(self._value(earlier, index))
                    cell.after.store(self._value(tile.buffer(buffer), index))
                    count.set(count.get() + 1)
        order.cell_count.store(count.get())
        code.finish((count.get() < MOST_CELLS).widened())
        return code
