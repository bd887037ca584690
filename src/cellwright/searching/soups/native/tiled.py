"""The `tiles` engine as a ground, for the rules that cannot leap. It has one plot."""

import math
from dataclasses import dataclass

from llvmlite import ir

from cellwright.base.box import Point
from cellwright.base.grid import Grid
from cellwright.cells.tiled.formats import TileFormat
from cellwright.compiler.native.code import WORD, Code, Value
from cellwright.compiler.native.program import function_address
from cellwright.engines.unbounded.tiles.layout import Layout, State
from cellwright.engines.unbounded.tiles.records import Tile, state_at
from cellwright.engines.unbounded.tiles.stepper import Stepper
from cellwright.rules.transition import Transition
from cellwright.searching.soups.native.clusters import Clusters
from cellwright.searching.soups.native.ground import BITS, BITS_BYTES, Land, Tending, spans
from cellwright.searching.soups.native.layout import (
    add_to,
    add_work,
    order_at,
    plot_function,
)

SOUP_BYTES, LEAST_TILES = 2**25, 64  # the room for a soup; the second is for each of its own


def land(rule: Transition, shape: Point) -> Land:
    stepper = Stepper(rule, Grid.infinite(rule.ndim), 1)
    layout, scratch = stepper.layout, stepper.scratch()
    own = math.prod(spans(shape, layout.format.shape))
    pool = stepper.pool(0, max(SOUP_BYTES // layout.record.itemsize, LEAST_TILES * own))
    order = {"tiles": pool.address, "scratch": scratch.ctypes.data}
    for name in ("run", "recount", "edit", "slot"):
        order[name] = function_address(getattr(stepper.kernel, name))
    capacity = pool.state.capacity
    plots = [{"first": 1, "limit": capacity + 1}]
    kept = stepper, pool, scratch
    return Land(TiledGround(layout), stepper.tile_seconds, capacity, order, plots, kept)


@dataclass(frozen=True)
class TiledGround:
    layout: Layout
    leap = plots = 1

    @property
    def format(self) -> TileFormat:
        return self.layout.format

    @property
    def pitch(self) -> Point:
        return self.format.shape

    def _tile(self, order: Value, number: Value | int) -> Tile:
        return Tile.numbered(self.layout, _state(order).records.load(), number)

    def cells(self, order: Value, number: Value) -> Value:
        return self._tile(order, number).buffer(_state(order).clock.load() & 1)

    def between(self, order: Value, number: Value, offset: Value) -> Value:
        return order.code.value(0, BITS)

    def own(self, bits: Value, offset: Value) -> Value:
        return bits

    def corner(self, order: Value, number: Value) -> list[Value]:
        tile = self._tile(order, number)
        return [tile.get("place", axis) * side for axis, side in enumerate(self.pitch)]

    def emit(self, module: ir.Module, clusters: Clusters) -> Tending:
        return Tending(self._emit_sow(module), _emit_step(module), _emit_end_stride(module))

    def _emit_sow(self, module: ir.Module) -> Code:
        code, plot, order = plot_function(module, "sow")
        address, size = order.tiles.load(), self.format.bytes
        state, null = state_at(address), self._tile(plot.order.load(), 0)
        # The hash table's entries can be found only if they go in the reverse of their order.
        with code.loop(1, used := state.used.load()) as age:
            tile = null.sibling(used - age)
            place = (tile.get("place", axis) for axis in range(len(self.pitch)))
            code.call(order.slot.load(), address, *place).store(code.value(0, WORD))
            with code.loop(0, self.layout.record.itemsize, BITS_BYTES) as offset:
                (tile.address + offset).store(code.value(0, BITS))
        state.used.store(code.value(1))
        populations = state.even_population, state.odd_population
        for field in (*populations, state.awake_count, state.uncounted_count, state.clock):
            field.store(code.value(0))
        count = order.place_count.load()
        code.call(order.edit.load(), address, order.places.load(), count, order.numbers.load())
        with code.loop(0, count) as index:
            source = order.soups.load() + (plot.soup.load() * count + index) * size
            target = null.sibling(order.numbers.load().entry(index)).buffer(code.value(0))
            with code.loop(0, size, BITS_BYTES) as offset:
                (target + offset).store((source + offset).load(BITS))
            for hint in range(size, self.layout.buffer_bytes, BITS_BYTES):
                (target + hint).store(code.value(-1, BITS))
        code.finish()
        return code


def _state(order: Value) -> State[Value]:
    return state_at(order_at(order).tiles.load())


def _emit_step(module: ir.Module) -> Code:
    code, plot, order = plot_function(module, "step", 3)
    state, steps = _state(plot.order.load()), code.parameters[2]
    state.work.store(code.value(0))
    done = code.call(
        order.run.load(), order.tiles.load(), steps, 0, order.scratch.load(), 2**62, 0, 2**62
    )
    add_work(plot, state.work.load())
    plot.used.store((done < steps).choose(plot.limit.load(), state.used.load()))
    code.finish()
    return code


def _emit_end_stride(module: ir.Module) -> Code:
    code, plot, order = plot_function(module, "end_stride", 2)
    code.call(order.recount.load(), order.tiles.load())
    add_to(plot.strides, 1)
    plot.population.store(_state(plot.order.load()).even_population.load())
    code.finish()
    return code
