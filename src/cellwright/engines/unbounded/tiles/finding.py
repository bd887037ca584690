"""Native code that finds the tile at a place, makes it if need be, and wakes tiles."""

from collections.abc import Sequence

from llvmlite import ir

from cellwright.compiler.native.code import WORD, Code, Value
from cellwright.engines.unbounded.tiles import edges
from cellwright.engines.unbounded.tiles.layout import Layout, State
from cellwright.engines.unbounded.tiles.records import Tile, state_at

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
    """Writes `slot` and `tile_at`, and others when asked. Each takes the state first."""

    def __init__(self, module: ir.Module, layout: Layout) -> None:
        self._module, self.layout, self._ndim = module, layout, len(layout.extents)
        self._slot = self._emit_slot()
        self.tile_at = self._emit_tile_at()

    def _function(self, name: str, parameters: int) -> tuple[Code, State[Value], Tile]:
        code = Code(self._module, name, 1 + parameters)
        state = state_at(code.parameters[0])
        return code, state, Tile.numbered(self.layout, state.records.load(), 0)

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

    def beside(self, tile: Tile, direction: Value) -> tuple[list[Value], Value]:
        """The next place in a direction, and whether it is on the grid."""
        place, inside = [], direction >= 0
        for axis, extent in enumerate(self.layout.extents):
            at = tile.get("place", axis) + direction // 3 ** (self._ndim - 1 - axis) % 3 - 1
            if extent and self.layout.wraps:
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
            if any(self.layout.extents):
                tile.set("edge", edges.emit_kind(tile, state.edges.load()))
            with code.loop(0, count := len(self.layout.directions)) as direction:
                place, _ = self.beside(tile, direction)
                found = code.call(self._slot, code.parameters[0], *place).load(WORD).widened()
                tile.set("links", found, direction)
                with code.when(found.differs(0)):
                    null.sibling(found).set("links", tile.number, code.value(count - 1) - direction)
        code.finish(entry.load(WORD).widened())
        return code

    def _place_of(self, tile: Tile) -> Sequence[Value]:
        return [tile.get("place", axis) for axis in range(self._ndim)]

    def emit_index(self) -> None:
        """Fill an empty hash table."""
        code, state, null = self._function("index", 0)
        with code.loop(self.layout.first_tile, state.used.load()) as number:
            place = self._place_of(null.sibling(number))
            code.call(self._slot, code.parameters[0], *place).store(number.narrowed(WORD))
        code.finish()

    def emit_edit(self) -> None:
        """`edit(state, places, count, numbers)` gets tiles ready to be written, and lists them."""
        code, state, null = self._function("edit", 3)
        address, places, count, numbers = code.parameters
        with code.loop(0, count) as index:
            place = (places.entry(index * self._ndim + axis) for axis in range(self._ndim))
            tile = null.sibling(code.call(self.tile_at, address, *place))
            (numbers + 8 * index).store(tile.number)
            tile.set("wakes", self.layout.everywhere)
            tile.set("edited", 1)
            wake_up(state, tile)
            mark_uncounted(state, tile)
        code.finish()

    def emit_wake(self) -> Code:
        """Wake the tiles that can see a change. It returns 0 if it ran out of room to make them."""
        code, state, null = self._function("wake", 0)
        awake, succeeded = state.awake.load(), code.variable(1)
        with code.loop(0, state.awake_count.load()) as index:
            tile = null.sibling(awake.entry(index, WORD).widened())
            with code.each_bit(tile.get("wakes") & ~(1 << self.layout.centre)) as direction:
                with code.when(tile.get("links", direction).equals(0)):
                    place, inside = self.beside(tile, direction)
                    has_room = state.used.load() < state.capacity.load()
                    succeeded.set(succeeded.get() & has_room.widened())
                    with code.when(inside & has_room):
                        code.call(self.tile_at, code.parameters[0], *place)
                # Tile 0 is marked as awake, so it is never listed.
                wake_up(state, null.sibling(tile.get("links", direction)))
        code.finish(succeeded.get())
        return code


def mark_uncounted(state: State[Value], tile: Tile) -> None:
    with tile.address.code.when(tile.get("uncounted").equals(0)):
        tile.set("uncounted", 1)
        push(state.uncounted, state.uncounted_count, tile)
