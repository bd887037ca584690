"""Find, make and wake the tiles that leap."""

from llvmlite import ir

from cellwright.base.box import Point
from cellwright.compiler.native.code import WORD, Code, Value
from cellwright.engines.unbounded.tiles.finding import GOLDEN_RATIO
from cellwright.searching.soups.native.layout import Plot, add_to, plot_at, plot_function
from cellwright.searching.soups.native.leaps import changes, lists
from cellwright.searching.soups.native.leaps.field import (
    LEAP,
    PITCH,
    ROWS,
    SLOTS,
    WAYS,
    Field,
    Sizes,
    owner,
)

# A row of tiles has neighbouring slots, so a probe jumps well clear of them.
PROBE = 40_503
OWN: Point = 0, 0
# The first row of the band that the tile above or below needs, and of its place there.
MARGINS: dict[Point, tuple[int, int]] = {(-1, 0): (LEAP, LEAP + PITCH), (1, 0): (PITCH, 0)}
SPOILT = 1  # the tile that stands in for those that a plot has no room for


class Upkeep:
    """Writes `tile_at(plot, place)`, which makes the tile if need be, and `touch`."""

    def __init__(self, module: ir.Module, sizes: Sizes) -> None:
        self._module, self._sizes = module, sizes
        self.tile_at = self._emit_tile_at()
        self._make_neighbour = self._emit_make_neighbour()
        self.touch = self._emit_touch()

    def function(self, name: str, parameters: int = 0) -> tuple[Code, Plot[Value], Field]:
        """As `plot_function`."""
        code, plot, order = plot_function(self._module, name, parameters)
        return code, plot, Field(self._sizes, order.tiles.load())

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
        code, plot, field = self.function("tile_at", 1)
        slot = self._slot(field, place := code.parameters[1])
        with code.when(field.get("slots", slot).equals(0)):
            number = add_to(plot.used, 1)
            field.set("slots", slot, place << 32 | number)
            field.set("slots_taken", number, slot)
            field.set("places", number, place)
            field.address("between", number).store(code.value(0, ROWS))
            with code.loop(0, len(WAYS)) as way:
                other = field.get("slots", self._slot(field, _beside(place, way))) & 2**32 - 1
                for one, link, two in ((number, way, other), (other, way ^ 7, number)):  # and back
                    (field.address("links", one) + 4 * link).store(two.narrowed(WORD))
        code.finish(field.get("slots", slot) & 2**32 - 1)
        return code

    def _emit_make_neighbour(self) -> Code:
        """`make_neighbour(plot, number, way)` returns its number."""
        code, plot, field = self.function("make_neighbour", 2)
        address, number, way = code.parameters
        with code.when(plot.used.load() >= plot.limit.load()):
            code.finish(SPOILT)
        code.finish(code.call(self.tile_at, address, _beside(field.get("places", number), way)))
        return code

    def _tell(self, field: Field, order: Value, number: Value, way: Point, due: Value) -> None:
        """Make some bands due in the tile that lies one way from a changed one."""
        code, tile = number.code, number
        if way == OWN:
            field.set("stirred", number, 1)
        else:
            found = code.variable(field.link(number, index := WAYS.index(way)))
            with code.when(found.get().equals(0), rarely=True):
                found.set(code.call(self._make_neighbour, owner(order, number), number, index))
            tile = found.get()
        field.set("due", tile, field.get("due", tile) | due)
        if way in MARGINS:
            source, target = MARGINS[way]
            for own, theirs in zip(field.planes(number), field.planes(tile), strict=True):
                (theirs + 4 * target).store((own + 4 * source).load(ir.VectorType(WORD, LEAP)))

    def wake_all(self, field: Field, order: Value, count: Value) -> None:
        """After a leap of so many tiles. Most ways need no message, so each has a list of them."""
        code, room = count.code, count + field.sizes.lanes
        firsts = {way: room * number for number, way in enumerate([OWN, *WAYS])}
        lengths = {way: code.variable(first) for way, first in firsts.items()}
        with lists.each_vector(field, "changes", count) as (first, seen):
            numbers = field.address("sorted", first).load(seen.type) & -(1 << lists.NUMBER_SHIFT)
            for way, length in lengths.items():
                due = changes.due(seen, way)
                lists.append(field, "messages", length, numbers | due, due.differs(0))
        for way, length in lengths.items():
            with code.loop(firsts[way], length.get()) as index:
                entry = field.get("messages", index)
                self._tell(field, order, entry >> lists.NUMBER_SHIFT, way, entry)

    def _emit_touch(self) -> Code:
        """`touch(plot, number, changes)` is for a tile whose cells have been written."""
        code, plot, field = self.function("touch", 2)
        number, seen = code.parameters[1], changes.spread(code.parameters[2])
        for way in [OWN, *WAYS]:
            with code.when((due := changes.due(seen, way)).differs(0)):
                self._tell(field, plot.order.load(), number, way, due)
        code.finish()
        return code


def _beside(place: Value, way: Value) -> Value:
    steps = place.code.words([(y << 16) + x for y, x in WAYS])
    found: Value = place + steps.entry(way, WORD).widened() & 2**32 - 1
    return found
