"""Find, make, wake and list the tiles that leap.

A branch that depends on the cells would be mispredicted at every other tile, so there are hardly
any. Waking sets a flag whether or not it was set, and a table turns the flags into a list.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from llvmlite import ir

from cellwright.compiler.native.code import BYTE, LONG, WORD, Code, Value
from cellwright.engines.unbounded.tiles.finding import GOLDEN_RATIO
from cellwright.engines.unbounded.tiles.records import lanes_set
from cellwright.searching.soups.native.layout import add_to, plot_at
from cellwright.searching.soups.native.leaps.field import (
    FLAGS_AT_ONCE,
    LINKS,
    PLANE_BYTES,
    SLOTS,
    WAYS,
    Field,
    owner,
    record_type,
)
from cellwright.searching.soups.native.leaps.steps import SEEN_FROM

FLAGS = ir.VectorType(BYTE, FLAGS_AT_ONCE)
# For each byte, the numbers of its bits that are set, padded to eight.
BIT_NUMBERS = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype("u1")
# A row of tiles has neighbouring slots, so a probe jumps well clear of them.
PROBE = 40_503
SPOILT = 1  # the tile that stands in for those that a plot has no room for


class Upkeep:
    """Writes `tile_at(plot, place)`, which makes the tile if need be, and `touch`."""

    def __init__(self, module: ir.Module, planes: int) -> None:
        self._module, self._planes = module, planes
        self.tile_at = self._emit_tile_at()
        self._make_neighbours = self._emit_make_neighbours()
        self.touch = self._emit_touch()

    def function(self, name: str, parameters: int) -> tuple[Code, Field]:
        """It takes a plot first."""
        code = Code(self._module, name, 1 + parameters)
        return code, Field.of(self._planes, plot_at(code.parameters[0]).order.load())

    def _slot(self, field: Field, place: Value) -> Value:
        """Its index. It holds a place in its high half and a tile in its low one, or else 0."""
        code = place.code
        table = plot_at(code.parameters[0]).first.load() * 2 & -SLOTS
        probe = code.variable(((place >> 16) * GOLDEN_RATIO >> 40) + place)
        with code.forever() as leave_if:
            index = table + (probe.get() & SLOTS - 1)
            held = field.get("slots", index) >> 32
            leave_if((held * (held ^ place)).equals(0))
            probe.set(probe.get() + PROBE)
        return index

    def _emit_tile_at(self) -> Code:
        code, field = self.function("tile_at", 1)
        plot, place = plot_at(code.parameters[0]), code.parameters[1]
        slot = self._slot(field, place)
        with code.when(field.get("slots", slot).equals(0)):
            number = add_to(plot.used, 1)
            field.set("slots", slot, place << 32 | number)
            field.set("slots_taken", number, slot)
            field.set("places", number, place)
            with code.loop(0, len(WAYS)) as way:
                other = field.get("slots", self._slot(field, _beside(place, way))) & 2**32 - 1
                _link(field, number, way, other)
                _link(field, other, way ^ 7, number)
        code.finish(field.get("slots", slot) & 2**32 - 1)
        return code

    def _emit_make_neighbours(self) -> Code:
        """`make_neighbours(plot, number, a bit for each way)`, as long as there is room."""
        code, field = self.function("make_neighbours", 2)
        address, number, ways = code.parameters
        plot = plot_at(address)
        with code.each_bit(ways) as way:
            with code.when(is_full := plot.used.load() >= plot.limit.load()):
                _link(field, number, way, code.value(SPOILT))
            with code.when(~is_full):
                code.call(self.tile_at, address, _beside(field.get("places", number), way))
        code.finish()
        return code

    def wake(self, field: Field, order: Value, number: Value, changes: Value) -> None:
        """Flag the tiles that can see the changes in one. Tile 0 is flagged for the rest."""
        code, links = number.code, field.part(number, "links")
        woken = (changes.spread(len(WAYS)) & SEEN_FROM).differs(0)
        missing = (woken & links.load(LINKS).equals(0)).viewed(BYTE).widened()
        with code.when(missing.differs(0), rarely=True):
            code.call(self._make_neighbours, owner(order, number), number, missing)
        (room := code.scratch(4 * len(WAYS))).store(woken.choose(links.load(LINKS), 0, LINKS))
        for way in range(len(WAYS)):
            field.set("awake", room.entry(way, WORD).widened(), 1)
        for flags in ("awake", "stirred"):
            field.set(flags, number, 1)
        # If there is no tile above or below, these rows are empty, and so tile 0 stays empty.
        for way, source, target in (((-1, 0), 2, 14), ((1, 0), 12, 0)):
            cells, other = field.cells(number), field.beside(number, way)
            for half in range(0, field.planes * PLANE_BYTES, 64):
                (other + (half + 4 * target)).store((cells + (half + 4 * source)).load())

    def _emit_touch(self) -> Code:
        """`touch(plot, number, changes)` is for a tile whose cells have been written."""
        code, field = self.function("touch", 2)
        self.wake(field, plot_at(code.parameters[0]).order.load(), *code.parameters[1:])
        code.finish()
        return code


def _link(field: Field, number: Value, way: Value, other: Value) -> None:
    for name, size in (("links", 1), ("offsets", record_type(field.planes).itemsize)):
        (field.part(number, name) + 4 * way).store((other * size).narrowed(WORD))


def _beside(place: Value, way: Value) -> Value:
    steps = place.code.words([(y << 16) + x for y, x in WAYS])
    found: Value = place + steps.entry(way, WORD).widened() & 2**32 - 1
    return found


def list_flagged(field: Field, flags: str, plot: Value, length: Value) -> Value:
    """Clear a plot's flags, and put their tiles after so many. Returns the list's new length."""
    code, own = plot.code, plot_at(plot)
    table, count = code.words(BIT_NUMBERS.view("u4").ravel().tolist()), code.variable(length)
    with code.loop(own.first.load(), own.used.load(), FLAGS_AT_ONCE) as first:
        bits = lanes_set(field.address(flags, first).load(FLAGS))
        with code.when(bits.differs(0)):
            field.address(flags, first).store(code.value(0, FLAGS))
            numbers = first.narrowed(WORD).spread(8)
            for shift in range(0, FLAGS_AT_ONCE, 8):
                byte = bits >> shift & 255
                within = (table + 8 * byte).load(ir.VectorType(BYTE, 8)).widened(LINKS)
                field.address("listed", count.get()).store(numbers + shift + within)
                count.set(count.get() + code.intrinsic("ctpop.*", LONG, byte))
    return count.get()


@contextmanager
def each_listed(field: Field, length: Value) -> Iterator[Value]:
    with length.code.loop(0, length) as turn:
        yield field.get("listed", turn)
