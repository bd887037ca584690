"""Sow, step and count the soups that leap."""

import math
from dataclasses import dataclass

import numpy as np
from llvmlite import ir

from cellwright.base import memory
from cellwright.base.box import Point
from cellwright.cells.tiled.formats import SmallPlaneTiles
from cellwright.compiler.circuits.decay import plane_count
from cellwright.compiler.families import Method
from cellwright.compiler.native import targets
from cellwright.compiler.native.code import BYTE, LONG, WORD, Code, Value
from cellwright.compiler.native.program import function_address
from cellwright.engines.unbounded.tiles import STEPPING_A_CELL
from cellwright.rules.transition import Transition
from cellwright.searching.soups.native.clusters import Clusters
from cellwright.searching.soups.native.ground import BITS, Land, Tending, spans
from cellwright.searching.soups.native.layout import add_to, add_work, busy_plots, order_at, plot_at
from cellwright.searching.soups.native.leaps import changes, gangs, lists, parking, pieces, steps
from cellwright.searching.soups.native.leaps.field import (
    EIGHT,
    FLAGS_AT_ONCE,
    INSIDE,
    LEAP,
    MIDDLE,
    PITCH,
    PLANE_BYTES,
    PLOT_TILES,
    ROWS,
    Field,
    Sizes,
    field_type,
    owner,
)
from cellwright.searching.soups.native.leaps.upkeep import Upkeep


def has_room_for(shape: Point) -> bool:
    """For such a soup to spread."""
    return math.prod(spans(shape, (PITCH, PITCH))) <= PLOT_TILES // 4


def land(rule: Transition) -> Land:
    target = targets.host_target()
    sizes = Sizes(plane_count(rule.states), max(8, target.vector_bits // 32))
    ground, field = LeapingGround(sizes), memory.sparse_zeros(field_type(sizes).itemsize)
    ships = np.zeros((sizes.plots, parking.MOST_PARKED * parking.ship_bytes(sizes)), np.uint8)
    leap = steps.leaping_function(rule.compiled_as, sizes.lanes, target)
    plots = []
    for number, own in enumerate(ships):
        first = number * PLOT_TILES + FLAGS_AT_ONCE
        limit = (number + 1) * PLOT_TILES - parking.SPARE_TILES
        plots.append({"ships": own.ctypes.data, "first": first, "limit": limit})
    order = {"tiles": field.ctypes.data, "run": function_address(leap)}
    seconds = STEPPING_A_CELL[Method.CIRCUIT] * ground.format.cells * LEAP
    return Land(ground, seconds, PLOT_TILES, order, plots, (field, ships, leap))


@dataclass(frozen=True)
class LeapingGround:
    sizes: Sizes
    leap = LEAP

    @property
    def plots(self) -> int:
        return self.sizes.plots

    @property
    def format(self) -> SmallPlaneTiles:
        return SmallPlaneTiles(2, self.sizes.planes)

    @property
    def pitch(self) -> Point:
        return PITCH, PITCH

    def cells(self, order: Value, number: Value) -> Value:
        return Field.of(self.sizes, order).address("cells", number)

    def between(self, order: Value, number: Value, offset: Value) -> Value:
        return (Field.of(self.sizes, order).address("between", number) + offset).load(BITS)

    def own(self, bits: Value, offset: Value) -> Value:
        found: Value = bits & (bits.code.words(INSIDE) + offset).load(BITS)
        return found

    def corner(self, order: Value, number: Value) -> list[Value]:
        return Field.of(self.sizes, order).corner(number)

    def emit(self, module: ir.Module, clusters: Clusters) -> Tending:
        upkeep = Upkeep(module, self.sizes)
        ships = parking.Parking(upkeep)
        return Tending(
            _emit_sow(upkeep),
            _emit_step(upkeep, gangs.Gangs(module, self.sizes).leap_tiles),
            _emit_end_stride(upkeep, ships),
            _emit_begin_window(upkeep, ships),
            pieces.emit(upkeep, clusters),
        )


def _emit_sow(upkeep: Upkeep) -> Code:
    code, plot, field = upkeep.function("sow")
    address, order = code.parameters[0], order_at(plot.order.load())
    with code.loop(plot.first.load(), plot.used.load()) as number:
        field.set("slots", field.get("slots_taken", number), 0)
        for array in ("due", "stirred", "populations", "lone_when"):
            field.set(array, number, 0)
        for plane in field.planes(number):
            plane.store(code.value(0, ROWS))
    plot.used.store(plot.first.load())
    with code.loop(0, count := order.place_count.load()) as index:
        y, x = (order.places.load().entry(2 * index + axis) + MIDDLE for axis in (0, 1))
        number = code.call(upkeep.tile_at, address, y << 16 | x)
        source = order.soups.load() + (plot.soup.load() * count + index) * field.sizes.tile_bytes
        for turn, plane in enumerate(field.planes(number)):  # its margin may have been written
            plane.store(plane.load(ROWS) | (source + turn * PLANE_BYTES).load(ROWS))
        code.call(upkeep.touch, address, number, changes.of_rows(field.occupied(number)))
    code.finish()
    return code


def _emit_step(upkeep: Upkeep, leap_tiles: Code) -> Code:
    code, leader, field = upkeep.function("step", 3)
    first, plots, leaps, in_a_window = code.parameters
    order = leader.order.load()
    with code.loop(0, leaps):
        length = code.variable(0)
        with busy_plots(first, plots) as plot:
            before = length.get()
            lists.append_flagged(field, length, "due", plot)
            own = plot_at(plot)
            flags = own.used.load() - own.first.load()
            add_work(own, length.get() - before + (flags >> 12) + 1)  # reading them is work too
        code.call(leap_tiles, order, length.get(), in_a_window)
        upkeep.wake_all(field, order, length.get())
    code.finish()
    return code


def _emit_end_stride(upkeep: Upkeep, ships: parking.Parking) -> Code:
    code, leader, field = upkeep.function("end_stride", 2)
    first, plots, in_a_window = code.parameters
    order, length = leader.order.load(), code.variable(0)
    with busy_plots(first, plots) as plot:
        add_to(plot_at(plot).strides, 1)
        lists.append_flagged(field, length, "stirred", plot)
    steady = code.variable(0)  # those that may hold a ship
    with lists.each_tile(field, "listed", length.get()) as (index, number):
        rows = field.occupied(number).viewed(ir.VectorType(LONG, 16))
        counts = code.intrinsic("ctpop.*", rows.type, rows)
        halves = counts.shuffled(range(8)) + counts.shuffled(range(8, 16))
        lanes = halves.narrowed(ir.VectorType(BYTE, 8)).widened(EIGHT)
        population = code.intrinsic("vector.reduce.add.*", WORD, lanes).widened()
        growth = population - field.get("populations", number)
        add_to(plot_at(owner(order, number)).population, growth)
        field.set("populations", number, population)
        field.set("sorted", steady.get(), field.get("listed", index))
        steady.set(steady.get() + growth.equals(0).widened())
    with code.when(in_a_window.equals(0)):
        with lists.each_tile(field, "sorted", steady.get()) as (_, number):
            ships.park_if_alone(field, order, number)
        with busy_plots(first, plots) as plot:
            ships.unpark_if_crowded(plot)
    code.finish()
    return code


def _emit_begin_window(upkeep: Upkeep, ships: parking.Parking) -> Code:
    """Even the tiles that sleep must leap once, to show the generations between."""
    code, plot, field = upkeep.function("begin_window")
    address = code.parameters[0]
    with code.loop(0, plot.parked_count.load()):
        code.call(ships.unpark, address, 0)
    with code.loop(plot.first.load(), plot.used.load()) as number:
        field.address("between", number).store(code.value(0, ROWS))
        with code.when(field.get("populations", number).differs(0)):
            code.call(upkeep.touch, address, number, changes.of_rows(field.occupied(number)))
    code.finish()
    return code
