"""Take lone spaceships off the tiles, and put them back when anything comes near.

Gliders would otherwise be over half of the work. Nothing here is a guess. Cells with a tile's
width of empty space round them cannot be affected within a stride. So if they are the same a stride
later, and shifted, they are a ship; and while it has that much room, its place can be computed.
"""

import functools
import operator
from typing import Generic, NamedTuple, TypeVar

from cellwright.compiler.native.code import BIT, WORD, Code, Value
from cellwright.engines.unbounded.tiles.finding import GOLDEN_RATIO
from cellwright.searching.soups.native.layout import STRIDE, add_to, add_work, fields_at, plot_at
from cellwright.searching.soups.native.leaps import changes
from cellwright.searching.soups.native.leaps.field import (
    LEAP,
    PITCH,
    PLANE_BYTES,
    ROWS,
    SIXTEEN,
    WAYS,
    Field,
    Sizes,
    owner,
)
from cellwright.searching.soups.native.leaps.upkeep import Upkeep

Entry = TypeVar("Entry")

MOST_PARKED = 256
MOST_SHIP_CELLS = 40
# A ship is put back without asking whether there is room, and it may lie on four tiles.
SPARE_TILES = 4 * MOST_PARKED
PLACES_FOR_A_TILE = 512  # reading so many counts as the work of stepping one
FAR = 2**30


class Ship(NamedTuple, Generic[Entry]):
    """A parked one. The cells of its tile follow these fields."""

    tile_y: Entry  # where that tile's first corner would have been at stride 0
    tile_x: Entry
    top: Entry  # the box of its cells within that
    left: Entry
    bottom: Entry
    right: Entry
    shift_y: Entry  # in each stride
    shift_x: Entry
    safe_until: Entry  # the stride before which nothing can have come near


def ship_bytes(sizes: Sizes) -> int:
    return 8 * len(Ship._fields) + sizes.tile_bytes


def _ship(field: Field, number: Value) -> tuple[Ship[Value], Value]:
    """The addresses of its fields, and of its cells."""
    address = plot_at(number.code.parameters[0]).ships.load() + number * ship_bytes(field.sizes)
    return Ship(*fields_at(Ship, address)), address + 8 * len(Ship._fields)


def _corner(ship: Ship[Value]) -> list[Value]:
    """Where its tile's is now."""
    strides = plot_at(ship.top.code.parameters[0]).strides.load()
    return [
        ship.tile_y.load() + ship.shift_y.load() * strides,
        ship.tile_x.load() + ship.shift_x.load() * strides,
    ]


def _box(ship: Ship[Value]) -> list[Value]:
    return [end.load() + at for end, at in zip(ship[2:6], _corner(ship) * 2, strict=True)]


def _gap(one: list[Value], other: list[Value]) -> Value:
    """How much further apart two boxes are than a ship needs."""
    gaps = [a[axis] - b[2 + axis] for a, b in ((one, other), (other, one)) for axis in (0, 1)]
    found: Value = functools.reduce(Value.at_least, gaps) - PITCH
    return found


def _safe_until(ship: Ship[Value], gap: Value) -> Value:
    """Nothing comes nearer faster than light, at a cell a generation."""
    shift = ship.shift_y.load(), ship.shift_x.load()
    speed = functools.reduce(Value.at_least, [it * sign for it in shift for sign in (1, -1)])
    strides = gap.at_least(0).narrowed(WORD) // (speed + STRIDE).narrowed(WORD)
    found: Value = plot_at(gap.code.parameters[0]).strides.load() + strides.widened()
    return found


class Parking:
    """Writes `unpark(plot, number)`. A parked ship's cells still count in its plot's population."""

    def __init__(self, upkeep: Upkeep) -> None:
        self._upkeep = upkeep
        self.unpark, self._park = self._emit_unpark(), self._emit_park()
        self._check = self._emit_check(self._emit_crowded())

    def park_if_alone(self, field: Field, order: Value, number: Value) -> None:
        # One number, so that there is one branch, and it is seldom taken.
        unfit = (~(field.get("populations", number) - 1).below(MOST_SHIP_CELLS)).widened()
        for way in range(len(WAYS)):
            unfit |= field.get("populations", field.link(number, way))
        with number.code.when(unfit.equals(0), rarely=True):
            number.code.call(self._park, owner(order, number), number)

    def unpark_if_crowded(self, address: Value) -> None:
        plot = plot_at(address)
        with address.code.when(plot.strides.load() >= plot.safe_until.load()):
            address.code.call(self._check, address)

    def _emit_unpark(self) -> Code:
        code, plot, field = self._upkeep.function("unpark", 1)
        address, (ship, cells) = code.parameters[0], _ship(field, code.parameters[1])
        corner = _corner(ship)
        with code.loop(ship.top.load(), ship.bottom.load() + 1) as row:
            planes = range(0, field.sizes.tile_bytes, PLANE_BYTES)
            words = [(cells + it).entry(row, WORD).widened() for it in planes]
            bits = functools.reduce(operator.or_, words)
            with code.each_bit(bits) as bit:
                y, x = corner[0] + row - LEAP, corner[1] + bit - LEAP
                number = code.call(self._upkeep.tile_at, address, y // PITCH << 16 | x // PITCH)
                y, x = y % PITCH + LEAP, x % PITCH + LEAP
                for plane, word in zip(field.planes(number), words, strict=True):
                    cell = ((word >> bit & 1) << x).narrowed(WORD)
                    (plane + 4 * y).store(plane.entry(y, WORD) | cell)
                field.set("populations", number, field.get("populations", number) + 1)
                code.call(self._upkeep.touch, address, number, changes.of_cell(y, x))
        last, _ = _ship(field, add_to(plot.parked_count, -1) - 1)
        for offset in range(0, ship_bytes(field.sizes), 8):
            (ship[0] + offset).store((last[0] + offset).load())
        plot.last_unparked.store(plot.strides.load())
        code.finish()
        return code

    def _emit_park(self) -> Code:
        """`park(plot, number)` looks at a tile that is alone, and parks what has proved a ship."""
        code, plot, field = self._upkeep.function("park", 1)
        address, number = code.parameters
        planes, rows = field.planes(number), field.occupied(number)
        sides = rows.differs(0).viewed(WORD), code.intrinsic("vector.reduce.or.*", WORD, rows)
        top, left, below, beyond = (
            code.intrinsic(name, WORD, it, code.value(1, BIT)).widened()
            for name in ("cttz.*", "ctlz.*")
            for it in sides
        )
        bottom, right, digest = below ^ 31, beyond ^ 31, code.variable(0)
        with code.loop(top, bottom + 1) as y:
            for plane in planes:
                row = plane.entry(y, WORD).widened() >> left
                digest.set(((digest.get() ^ digest.get() >> 32) + row) * GOLDEN_RATIO)
        # When the tile was last seen alone, and its cells' top and left then.
        last, now = field.get("lone_when", number), plot.strides.load()
        shift = [top - (last >> 8 & 255), left - (last & 255)]
        again = (last >> 16).equals(now - 1) & (plot.last_unparked.load() < now - 1)
        again &= field.get("lone_digest", number).equals(digest.get())
        again &= (shift[0] | shift[1]).differs(0) & (plot.parked_count.load() < MOST_PARKED)
        field.set("lone_when", number, now << 16 | top << 8 | left)
        field.set("lone_digest", number, digest.get())
        with code.when(again):
            ship, copy = _ship(field, add_to(plot.parked_count, 1))
            corner = [at - by * now for at, by in zip(field.corner(number), shift, strict=True)]
            values = *corner, top, left, bottom, right, *shift, now
            for place, value in zip((*ship, plot.safe_until), (*values, now), strict=True):
                place.store(value)
            for index, plane in enumerate(planes):
                (copy + index * PLANE_BYTES).store(plane.load(ROWS))
                plane.store(code.value(0, ROWS))
            field.set("populations", number, 0)
            code.call(self._upkeep.touch, address, number, changes.of_rows(rows))
        code.finish()
        return code

    def _emit_crowded(self) -> Code:
        """`crowded(plot, number)`: whether another cell may be within a tile's width of a ship."""
        code, plot, field = self._upkeep.function("crowded", 1)
        ship, _ = _ship(field, number := code.parameters[1])
        box, gaps = _box(ship), code.variable(FAR, SIXTEEN)
        spread = [it.narrowed(WORD).spread(16) for it in box]
        with code.loop(plot.first.load(), plot.used.load(), 16) as first:
            places = field.address("places", first).load(SIXTEEN)
            lows = [it * PITCH + LEAP for it in (places >> 16, places & 0xFFFF)]
            gap = _gap(spread, lows + [it + (PITCH - 1) for it in lows])
            empty = field.address("populations", first).load(SIXTEEN).equals(0)
            gaps.set(empty.choose(gaps.get(), gap.at_most(gaps.get())))
        add_work(plot, (plot.used.load() - plot.first.load()) // PLACES_FOR_A_TILE)
        nearest = code.intrinsic("vector.reduce.smin.*", WORD, gaps.get())
        least = code.variable(nearest.at_least(0).widened())
        shift = ship.shift_y.load(), ship.shift_x.load()
        with code.loop(0, plot.parked_count.load()) as other:
            theirs, _ = _ship(field, other)
            gap = _gap(box, _box(theirs)).at_least(0)
            alike = theirs.shift_y.load().equals(shift[0]) & theirs.shift_x.load().equals(shift[1])
            harmless = other.equals(number) | alike & (gap > 0)
            least.set(harmless.choose(least.get(), gap.at_most(least.get())))
        ship.safe_until.store(_safe_until(ship, least.get()))
        code.finish(least.get().equals(0).widened())
        return code

    def _emit_check(self, crowded: Code) -> Code:
        code, plot, field = self._upkeep.function("check_ships")
        address, checked, soonest = code.parameters[0], code.variable(0), code.variable(FAR)
        with code.forever() as leave_if:
            leave_if((present := checked.get()) >= plot.parked_count.load())
            ship, _ = _ship(field, present)
            checked.set(present + 1)
            with (
                code.when(plot.strides.load() >= ship.safe_until.load()),
                code.when(code.call(crowded, address, present).differs(0)),
            ):
                # Those that moved alike have not allowed for it, and now it may do anything.
                box = _box(ship)
                with code.loop(0, plot.parked_count.load()) as number:
                    other, _ = _ship(field, number)
                    until = _safe_until(other, _gap(box, _box(other)))
                    other.safe_until.store(until.at_most(other.safe_until.load()))
                code.call(self.unpark, address, present)
                checked.set(code.value(0))
            soonest.set(soonest.get().at_most(ship.safe_until.load()))
        plot.safe_until.store(soonest.get())
        code.finish()
        return code
