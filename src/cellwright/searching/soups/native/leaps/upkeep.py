"""Find, make and wake the tiles that leap."""

from llvmlite import ir

from cellwright.base.box import Point
from cellwright.compiler.native.code import WORD, Code, Value
from cellwright.engines.unbounded.tiles.finding import GOLDEN_RATIO
from cellwright.searching.soups.native.layout import add_to, plot_at
from cellwright.searching.soups.native.leaps import changes, lists
from cellwright.searching.soups.native.leaps.field import (
    LEAP,
    PITCH,
    PLANE_BYTES,
    ROWS,
    SLOTS,
    WAYS,
    Field,
    owner,
)

# A row of tiles has neighbouring slots, so a probe jumps well clear of them.
PROBE = 40_503
SPOILT = 1  # the tile that stands in for those that a plot has no room for


class Upkeep:
    """Writes `tile_at(plot, place)`, which makes the tile if need be, and `touch`."""

    def __init__(self, module: ir.Module, planes: int, lanes: int) -> None:
        self._module, self._planes, self._lanes = module, planes, lanes
        self.tile_at = self._emit_tile_at()
        self._make_neighbour = self._emit_make_neighbour()
        self.touch = self._emit_touch()

    def function(self, name: str, parameters: int) -> tuple[Code, Field]:
        """It takes a plot first."""
        code = Code(self._module, name, 1 + parameters)
        return code, Field.of(self._planes, self._lanes, plot_at(code.parameters[0]).order.load())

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
            field.address("between", number).store(code.value(0, ROWS))
            with code.loop(0, len(WAYS)) as way:
                other = field.get("slots", self._slot(field, _beside(place, way))) & 2**32 - 1
                for one, link, two in ((number, way, other), (other, way ^ 7, number)):
                    (field.address("links", one) + 4 * link).store(two.narrowed(WORD))
        code.finish(field.get("slots", slot) & 2**32 - 1)
        return code

    def _emit_make_neighbour(self) -> Code:
        """`make_neighbour(plot, number, way)` returns its number."""
        code, field = self.function("make_neighbour", 2)
        address, number, way = code.parameters
        with code.when(plot_at(address).used.load() >= plot_at(address).limit.load()):
            code.finish(SPOILT)
        code.finish(code.call(self.tile_at, address, _beside(field.get("places", number), way)))
        return code

    def _tell(self, field: Field, order: Value, number: Value, way: Point, due: Value) -> None:
        """Make some bands due in the tile that lies one way from a changed one."""
        code, (y, x) = number.code, way
        tile = code.variable(field.link(number, WAYS.index(way)) if any(way) else number)
        if any(way):
            with code.when(tile.get().equals(0), rarely=True):
                tile.set(
                    code.call(self._make_neighbour, owner(order, number), number, WAYS.index(way))
                )
        else:
            field.set("stirred", number, 1)
        field.set("due", tile.get(), field.get("due", tile.get()) | due)
        if y and not x:
            source, target = (PITCH, 0) if y > 0 else (LEAP, LEAP + PITCH)
            for plane in range(0, field.planes * PLANE_BYTES, PLANE_BYTES):
                band = (field.cells(number) + (plane + 4 * source)).load(ir.VectorType(WORD, LEAP))
                (field.cells(tile.get()) + (plane + 4 * target)).store(band)

    def wake_all(self, field: Field, order: Value, count: Value) -> None:
        """After a leap of so many tiles. Few have anything to tell any one neighbour."""
        code = count.code
        lengths = {
            way: code.variable(number * count + number * 16)
            for number, way in enumerate([(0, 0), *WAYS])
        }
        firsts = {way: it.get() for way, it in lengths.items()}
        with lists.each_vector(field, "changes", count) as (first, seen):
            numbers = field.address("sorted", first).load(seen.type) & -(1 << lists.NUMBER_SHIFT)
            for way, length in lengths.items():
                due = changes.due(seen, way)
                lists.append(field, length, due.differs(0), messages=numbers | due)
        for way, length in lengths.items():
            with code.loop(firsts[way], length.get()) as index:
                entry = field.get("messages", index)
                self._tell(field, order, entry >> lists.NUMBER_SHIFT, way, entry)

    def _emit_touch(self) -> Code:
        """`touch(plot, number, changes)` is for a tile whose cells have been written."""
        code, field = self.function("touch", 2)
        address, number, changed = code.parameters
        for way in [(0, 0), *WAYS]:
            with code.when((due := changes.due(changes.spread(changed), way)).differs(0)):
                self._tell(field, plot_at(address).order.load(), number, way, due)
        code.finish()
        return code


def _beside(place: Value, way: Value) -> Value:
    steps = place.code.words([(y << 16) + x for y, x in WAYS])
    found: Value = place + steps.entry(way, WORD).widened() & 2**32 - 1
    return found
