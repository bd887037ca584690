"""Take lone spaceships off the tiles, and put them back when anything comes near.

Gliders would otherwise be over half of the work. Nothing here is a guess. Cells with a tile's
width of empty space round them cannot be affected within a stride. So if they are the same a stride
later, and shifted, they are a ship; and while it has that much room, its place can be computed.
"""

import functools
import operator
from typing import Generic, NamedTuple, TypeVar

from llvmlite import ir

from cellwright.compiler.native.code import BIT, BYTE, WORD, Code, Value
from cellwright.engines.unbounded.tiles.finding import GOLDEN_RATIO
from cellwright.engines.unbounded.tiles.layout import Layout
from cellwright.engines.unbounded.tiles.leap_steps import LEAP, PITCH, PLANE_BYTES, ROWS
from cellwright.engines.unbounded.tiles.records import Tile, state_at
from cellwright.searching.soups.native.layout import STRIDE, add_to, fields_at, order_at

Entry = TypeVar("Entry")

MOST_PARKED = 48
MOST_SHIP_CELLS = 40
TILES_FOR_A_SHIP = 16  # those that it may lie on, and their neighbours
FAR = 2**20 * PITCH  # added before dividing, which would round negative places the wrong way


class Ship(NamedTuple, Generic[Entry]):
    """A parked one. The cells of its tile follow these fields."""

    tile_y: Entry  # where that tile's first corner would be now
    tile_x: Entry
    top: Entry  # the box of its cells within that
    left: Entry
    bottom: Entry
    right: Entry
    shift_y: Entry  # in each stride
    shift_x: Entry
    population: Entry
    safe_until: Entry  # the stride before which nothing can have come near


class LoneTile(NamedTuple, Generic[Entry]):
    """What a tile held when it was last seen alone."""

    stride: Entry
    top: Entry
    left: Entry
    digest: Entry


def ship_bytes(layout: Layout) -> int:
    return 8 * len(Ship._fields) + layout.format.bytes


class Parking:
    """Writes `tend(order)`, for the end of a stride, and `unpark(order, number)`."""

    def __init__(self, module: ir.Module, layout: Layout) -> None:
        self._module, self._layout = module, layout
        self.unpark, self._park, self._crowded = (
            self._emit_unpark(),
            self._emit_park(),
            self._emit_crowded(),
        )
        self.tend = self._emit_tend()

    def _function(self, name: str, parameters: int) -> tuple[Code, Tile, Value]:
        """With tile 0, and the buffer of the present generation."""
        code = Code(self._module, name, 1 + parameters)
        state = state_at(order_at(code.parameters[0]).state.load())
        return code, Tile.numbered(self._layout, state.records.load(), 0), state.clock.load() & 1

    def _ship(self, code: Code, number: Value) -> tuple[Ship[Value], Value]:
        """The addresses of its fields, and of its cells."""
        address = order_at(code.parameters[0]).ships.load() + number * ship_bytes(self._layout)
        return Ship(*fields_at(Ship, address)), address + 8 * len(Ship._fields)

    def _box(self, code: Code, number: Value) -> list[Value]:
        ship, _ = self._ship(code, number)
        return [end.load() + ship[axis % 2].load() for axis, end in enumerate(ship[2:6])]

    def _edited(self, code: Code, null: Tile, place: list[Value]) -> Tile:
        order = order_at(code.parameters[0])
        numbers = order.numbers.load()
        for axis, at in enumerate(place):
            (numbers + 8 * (1 + axis)).store(at)
        code.call(order.edit.load(), order.state.load(), numbers + 8, 1, numbers)
        return null.sibling(numbers.load())

    def _emit_unpark(self) -> Code:
        code, null, buffer = self._function("unpark", 1)
        order, (ship, cells) = order_at(code.parameters[0]), self._ship(code, code.parameters[1])
        with (
            code.loop(0, self._layout.format.bytes // 4) as word,
            code.each_bit(cells.entry(word, WORD).widened()) as bit,
        ):
            row = (word & 15) * 2 + (word >> 4 & 1)
            y, x = (
                it + (FAR - LEAP) for it in (ship.tile_y.load() + row, ship.tile_x.load() + bit)
            )
            tile = self._edited(code, null, [it // PITCH - FAR // PITCH for it in (y, x)])
            y, x = y % PITCH + LEAP, x % PITCH + LEAP
            target = tile.buffer(buffer) + 4 * ((word & -32) + (y & 1) * 16 + (y >> 1))
            target.store(target.load(WORD) | (code.value(1) << x).narrowed(WORD))
        add_to(order.parked_population, ship.population.load() * -1)
        last, _ = self._ship(code, add_to(order.parked_count, -1) - 1)
        whole = ir.VectorType(BYTE, ship_bytes(self._layout))
        ship[0].store(last[0].load(whole))
        code.finish()
        return code

    def _emit_park(self) -> Code:
        """`park(order, number)` looks at a tile that is alone, and parks what has proved a ship."""
        code, null, buffer = self._function("park", 1)
        order, tile = order_at(code.parameters[0]), null.sibling(code.parameters[1])
        cells, planes = tile.buffer(buffer), range(0, self._layout.format.bytes, PLANE_BYTES)
        even, odd = (
            functools.reduce(operator.or_, [(cells + it + half).load(ROWS) for it in planes])
            for half in (0, 64)
        )
        rows = (
            even.shuffled([n // 2 + 16 * (n % 2) for n in range(32)], odd).differs(0).viewed(WORD)
        )
        columns = code.intrinsic("vector.reduce.or.*", WORD, even | odd)
        top, left = (
            code.intrinsic("cttz.*", WORD, it, code.value(1, BIT)).widened()
            for it in (rows, columns)
        )
        bottom, right = (
            code.intrinsic("ctlz.*", WORD, it, code.value(1, BIT)).widened() ^ 31
            for it in (rows, columns)
        )
        digest = code.variable(0)
        with code.loop(top, bottom + 1) as y:
            for plane in planes:
                row = (cells + plane).entry((y & 1) * 16 + (y >> 1), WORD).widened() >> left
                digest.set(((digest.get() ^ digest.get() >> 32) + row) * GOLDEN_RATIO)
        last = LoneTile(*fields_at(LoneTile, order.lone_tiles.load() + tile.number * 32))
        shift = top - last.top.load(), left - last.left.load()
        again = last.stride.load().equals(order.all_strides.load() - 1) & last.digest.load().equals(
            digest.get()
        )
        with code.when(again & (shift[0] | shift[1]).differs(0)):
            ship, copy = self._ship(code, add_to(order.parked_count, 1))
            place, population = (
                [tile.get("place", axis) for axis in (0, 1)],
                tile.get("populations"),
            )
            corner = (it * PITCH for it in place)
            for field, value in zip(
                ship,
                (*corner, top, left, bottom, right, *shift, population, code.value(0)),
                strict=True,
            ):
                field.store(value)
            add_to(order.parked_population, population)
            self._edited(code, null, place)
            for offset in range(0, self._layout.format.bytes, 64):
                (copy + offset).store((cells + offset).load(ROWS))
                (cells + offset).store(code.value(0, ROWS))
        for field, value in zip(
            last, (order.all_strides.load(), top, left, digest.get()), strict=True
        ):
            field.store(value)
        code.finish()
        return code

    def _emit_crowded(self) -> Code:
        """`crowded(order, number)`: whether any other cell is within a tile's width of a ship."""
        code, null, _ = self._function("crowded", 1)
        order, number = order_at(code.parameters[0]), code.parameters[1]
        box, found = self._box(code, number), code.variable(0)
        lows, highs = [it - PITCH for it in box[:2]], [it + PITCH for it in box[2:]]

        def gap(theirs: list[Value]) -> Value:
            """Between another box and the room that this ship needs; positive if they are apart."""
            gaps = [it for n in (0, 1) for it in (theirs[n] - highs[n], lows[n] - theirs[2 + n])]
            return functools.reduce(Value.at_least, gaps)

        ship, _ = self._ship(code, number)
        speed = functools.reduce(
            Value.at_least,
            [it.load() * sign for it in (ship.shift_y, ship.shift_x) for sign in (1, -1)],
        )
        tiles = [(order.tile_box.load().entry(end) + end // 2) * PITCH + LEAP for end in range(4)]
        least = code.variable(gap(tiles))
        with code.loop(0, order.parked_count.load()) as other:
            theirs, their_ship = gap(self._box(code, other)), self._ship(code, other)[0]
            found.set(found.get() | (other.differs(number) & (theirs < 1)).widened())
            alike = their_ship.shift_y.load().equals(
                ship.shift_y.load()
            ) & their_ship.shift_x.load().equals(ship.shift_x.load())
            least.set(alike.choose(least.get(), theirs.at_most(least.get())))
        # Nothing comes nearer faster than light, at a cell a generation.
        strides = least.get().at_least(0).narrowed(WORD) // (speed + STRIDE).narrowed(WORD)
        ship.safe_until.store(order.all_strides.load() + strides.widened())
        # Only the tiles within the box of all the tiles so far need looking up.
        firsts, lasts = (
            [(it + (FAR - LEAP)) // PITCH - FAR // PITCH for it in ends] for ends in (lows, highs)
        )
        ys, xs = (
            (
                first.at_least(order.tile_box.load().entry(axis)),
                last.at_most(order.tile_box.load().entry(2 + axis)) + 1,
            )
            for axis, (first, last) in enumerate(zip(firsts, lasts, strict=True))
        )
        with code.loop(*ys) as y, code.loop(*xs) as x:
            tile = null.sibling(
                code.call(order.slot.load(), order.state.load(), y, x).load(WORD).widened()
            )
            found.set(found.get() | tile.get("populations"))
        code.finish(found.get())
        return code

    def _emit_tend(self) -> Code:
        code, null, _ = self._function("tend", 0)
        address = code.parameters[0]
        order = order_at(address)
        state = state_at(order.state.load())
        add_to(order.all_strides, 1)
        with code.loop(0, order.parked_count.load()) as number:
            ship, _ = self._ship(code, number)
            add_to(ship.tile_y, ship.shift_y.load())
            add_to(ship.tile_x, ship.shift_x.load())
        with code.loop(0, state.awake_count.load()) as index:
            tile = null.sibling(state.awake.load().entry(index, WORD).widened())
            small = (tile.get("populations") - 1).below(MOST_SHIP_CELLS)
            others = code.value(0)
            for way in {*range(9)} - {self._layout.centre}:
                others |= null.sibling(tile.get("links", way)).get("populations")
            # One number, so that there is one branch, and it is seldom taken.
            unfit = others | (~small | (order.parked_count.load() >= MOST_PARKED)).widened()
            with code.when(unfit.equals(0)):
                code.call(self._park, address, tile.number)
        checked = code.variable(0)
        with code.forever() as leave_if:
            leave_if(checked.get() >= order.parked_count.load())
            with code.when(checked.get().equals(0)):
                code.call(order.recount.load(), order.state.load())
                self._widen_box(code, null)
            ship, _ = self._ship(code, present := checked.get())
            checked.set(present + 1)
            with (
                code.when(order.all_strides.load() >= ship.safe_until.load()),
                code.when(code.call(self._crowded, address, present).differs(0)),
            ):
                code.call(self.unpark, address, present)
                checked.set(code.value(0))  # it may now crowd any of the others
                with code.loop(0, order.parked_count.load()) as number:
                    self._ship(code, number)[0].safe_until.store(code.value(0))
        code.call(order.recount.load(), order.state.load())
        code.finish()
        return code

    def _widen_box(self, code: Code, null: Tile) -> None:
        """To take in the tiles that have been made since."""
        order = order_at(code.parameters[0])
        used, box = state_at(order.state.load()).used.load(), order.tile_box.load()
        with code.loop(order.boxed.load(), used) as number:
            for axis in (0, 1):
                at, low, high = (
                    null.sibling(number).get("place", axis),
                    box + 8 * axis,
                    box + 8 * (2 + axis),
                )
                low.store(number.equals(1).choose(at, at.at_most(low.load())))
                high.store(number.equals(1).choose(at, at.at_least(high.load())))
        order.boxed.store(used)
