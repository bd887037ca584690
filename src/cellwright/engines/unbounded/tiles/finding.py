"""Native code that finds the tile at a place, makes it if need be, and wakes tiles."""

from collections.abc import Sequence

from llvmlite import ir

from cellwright.compiler.native.code import WORD, Code, Value
from cellwright.engines.unbounded.tiles import edges
from cellwright.engines.unbounded.tiles.layout import Layout, State
from cellwright.engines.unbounded.tiles.records import Tile, lanes_set, state_at

GOLDEN_RATIO = 0x9E3779B97F4A7C15 - 2**64  # multiplying by it stirs the low bits into the high


def push(items: Value, count: Value, tile: Tile) -> None:
    """Add to a list, given the addresses of the state's fields for it."""
    length = count.load()
    (items.load() + 4 * length).store(tile.number.narrowed(WORD))
    count.store(length + 1)


def wake_up(state: State[Value], tile: Tile) -> None:
    with tile.address.code.when(tile.get("awake").equals(0)):
        tile.set("awake", 1)
        push(state.awake, state.awake_count, tile)


class Finder:
    """Writes `slot`, `tile_at`, `index` and `wake`, each of which takes the state first."""

    def __init__(self, module: ir.Module, layout: Layout) -> None:
        self._module, self._layout, self._ndim = module, layout, len(layout.extents)
        self._slot = self._emit_slot()
        self._tile_at = self._emit_tile_at()
        self._emit_index()
        self._emit_edit()
        self.wake = self._emit_wake()

    def _function(self, name: str, parameters: int) -> tuple[Code, State[Value], Tile]:
        code = Code(self._module, name, 1 + parameters)
        state = state_at(code.parameters[0])
        return code, state, Tile.numbered(self._layout, state.records.load(), 0)

    def _emit_slot(self) -> Code:
        """The address of the entry for a place: its tile's number, or 0."""
        code, state, null = self._function("slot", self._ndim)
        place, mixed = code.parameters[1:], code.value(0)
        for at in place:
            mixed = (mixed + at ^ mixed >> 29) * GOLDEN_RATIO
        probe = code.variable(mixed >> 32)
        with code.forever() as leave_if:
            entry = state.slots.load() + 4 * (probe.get() & state.slot_mask.load())
            tile = null.sibling(entry.load(WORD).widened())
            differences = code.value(0)
            for axis, at in enumerate(place):
                differences |= tile.get("place", axis) ^ at
            leave_if(tile.number.equals(0) | differences.equals(0))
            probe.set(probe.get() + 1)
        code.finish(entry)
        return code

    def _beside(self, tile: Tile, direction: Value) -> tuple[list[Value], Value]:
        """The next place in a direction, and whether it is on the grid."""
        place, inside = [], direction >= 0
        for axis, extent in enumerate(self._layout.extents):
            at = tile.get("place", axis) + direction // 3 ** (self._ndim - 1 - axis) % 3 - 1
            if extent and self._layout.wraps:
                at = (at + extent) % extent
            elif extent:
                inside &= at.below(extent)
            place.append(at)
        return place, inside

    def _emit_tile_at(self) -> Code:
        """There must be room for one more."""
        code, state, null = self._function("tile_at", self._ndim)
        entry = code.call(self._slot, *code.parameters)
        with code.when(entry.load(WORD).equals(0)):
            tile = null.sibling(state.used.load())
            state.used.store(tile.number + 1)
            entry.store(tile.number.narrowed(WORD))
            for axis, at in enumerate(code.parameters[1:]):
                tile.set("place", at, axis)
            if any(self._layout.extents):
                tile.set("edge", edges.emit_kind(tile, state.edges.load()))
            with code.loop(0, count := len(self._layout.directions)) as direction:
                place, _ = self._beside(tile, direction)
                found = code.call(self._slot, code.parameters[0], *place).load(WORD).widened()
                tile.set("links", found, direction)
                with code.when(found.differs(0)):
                    null.sibling(found).set("links", tile.number, code.value(count - 1) - direction)
        code.finish(entry.load(WORD).widened())
        return code

    def _place_of(self, tile: Tile) -> Sequence[Value]:
        return [tile.get("place", axis) for axis in range(self._ndim)]

    def _emit_index(self) -> None:
        """Fill an empty hash table."""
        code, state, null = self._function("index", 0)
        with code.loop(self._layout.first_tile, state.used.load()) as number:
            place = self._place_of(null.sibling(number))
            code.call(self._slot, code.parameters[0], *place).store(number.narrowed(WORD))
        code.finish()

    def _emit_edit(self) -> None:
        """`edit(state, places, count, numbers)` gets tiles ready to be written, and lists them."""
        code, state, null = self._function("edit", 3)
        address, places, count, numbers = code.parameters
        with code.loop(0, count) as index:
            place = (places.entry(index * self._ndim + axis) for axis in range(self._ndim))
            tile = null.sibling(code.call(self._tile_at, address, *place))
            (numbers + 8 * index).store(tile.number)
            tile.set("wakes", self._layout.everywhere)
            tile.set("edited", 1)
            wake_up(state, tile)
            mark_uncounted(state, tile)
        code.finish()

    def _emit_wake(self) -> Code:
        """Wake the tiles that can see a change. It returns 0 if it ran out of room to make them."""
        code, state, null = self._function("wake", 0)
        awake, succeeded = state.awake.load(), code.variable(1)
        with code.loop(0, state.awake_count.load()) as index:
            tile = null.sibling(awake.entry(index, WORD).widened())
            wanted = tile.get("wakes") & ~(1 << self._layout.centre)
            if self._layout.leap > 1:
                links = (tile.address + self._layout.offset("links")).load(ir.VectorType(WORD, 16))
                wanted &= ~lanes_set(links).widened()
            with code.each_bit(wanted) as direction:
                with code.when(tile.get("links", direction).equals(0)):
                    place, inside = self._beside(tile, direction)
                    has_room = state.used.load() < state.capacity.load()
                    succeeded.set(succeeded.get() & has_room.widened())
                    with code.when(inside & has_room):
                        code.call(self._tile_at, code.parameters[0], *place)
                # Tile 0 is marked as awake, so it is never listed.
                wake_up(state, null.sibling(tile.get("links", direction)))
            if self._layout.leap > 1:
                self._wake_without_branches(state, tile)
        code.finish(succeeded.get())
        return code

    def _wake_without_branches(self, state: State[Value], tile: Tile) -> None:
        """A leap wakes so many neighbours that guessing which would cost more than trying all."""
        wakes, awake, count = tile.get("wakes"), state.awake.load(), state.awake_count.load()
        for way in {*range(len(self._layout.directions))} - {self._layout.centre}:
            other = tile.sibling(tile.get("links", way))
            was = other.get("awake")
            other.set("awake", is_now := was | wakes >> way & 1)
            (awake + 4 * count).store(other.number.narrowed(WORD))
            count += is_now - was
        state.awake_count.store(count)


def mark_uncounted(state: State[Value], tile: Tile) -> None:
    with tile.address.code.when(tile.get("uncounted").equals(0)):
        tile.set("uncounted", 1)
        push(state.uncounted, state.uncounted_count, tile)
