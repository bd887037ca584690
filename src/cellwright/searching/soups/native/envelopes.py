"""Watch a soup through a window, and list the cells of its envelope."""

import functools
import operator

from llvmlite import ir

from cellwright.cells.tiled.formats import PlaneTiles
from cellwright.compiler.native.code import BYTE, LONG, WORD, Code, Value
from cellwright.engines.unbounded.tiles.records import lanes_set
from cellwright.searching.soups.native.ground import BITS, BITS_BYTES, Ground
from cellwright.searching.soups.native.layout import MOST_CELLS, add_work, cell_at, plot_function

TILES_FOR_A_STEP = 8  # taking in so many counts as the work of stepping one


class Envelopes:
    """Writes `extend` and `list_cells`, each of which takes a plot first."""

    def __init__(self, module: ir.Module, ground: Ground) -> None:
        self._module, self._ground, self._format = module, ground, ground.format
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
        """`extend(plot, 0)` begins a window, and `extend(plot, 1)` takes in the last step."""
        code, plot, order = plot_function(self._module, "extend", 1)
        address, first, size = plot.order.load(), plot.first.load(), self._format.bytes
        begins = code.parameters[1].equals(0)
        envelopes, count = order.envelopes.load(), plot.used.load() - first
        with code.loop(begins.choose(0, order.watched.load()), count) as index:
            # A tile that has been made since the window began was empty then, as tile 0 is.
            source = self._ground.cells(address, begins.choose(first + index, 0))
            with code.loop(0, size, BITS_BYTES) as offset:
                (order.earlier.load() + index * size + offset).store((source + offset).load(BITS))
            with code.loop(0, self._size, BITS_BYTES) as offset:
                own = self._ground.own(self._occupied(source, offset), offset)
                (envelopes + index * self._size + offset).store(own)
        order.watched.store(count)
        add_work(plot, count // TILES_FOR_A_STEP)
        with code.loop(0, begins.choose(0, count)) as index:
            cells = self._ground.cells(address, first + index)
            with code.loop(0, self._size, BITS_BYTES) as offset:
                new = self._ground.between(address, first + index, offset)
                new = self._ground.own(new | self._occupied(cells, offset), offset)
                envelope = envelopes + index * self._size + offset
                envelope.store(envelope.load(BITS) | new)
        code.finish()
        return code

    def _emit_list(self) -> Code:
        """It returns 0 if there are too many."""
        code, plot, order = plot_function(self._module, "list_cells")
        address, ndim = plot.order.load(), len(self._format.shape)
        count, cells, offsets = code.variable(0), order.cells.load(), order.offsets.load()
        with code.loop(0, order.watched.load()) as turn:
            number, envelope = plot.first.load() + turn, order.envelopes.load() + turn * self._size
            earlier = order.earlier.load() + turn * self._format.bytes
            corner, later = (
                self._ground.corner(address, number),
                self._ground.cells(address, number),
            )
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
                    cell.after.store(self._value(later, index))
                    count.set(count.get() + 1)
        order.cell_count.store(count.get())
        code.finish((count.get() < MOST_CELLS).widened())
        return code
