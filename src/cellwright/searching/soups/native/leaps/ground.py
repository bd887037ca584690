"""Sow, step and count the soups that leap."""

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
from cellwright.searching.soups.native.ground import BITS, Land, Tending
from cellwright.searching.soups.native.layout import add_to, busy_plots, order_at, plot_at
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
    PLOTS,
    ROWS,
    Field,
    field_type,
    owner,
)
from cellwright.searching.soups.native.leaps.upkeep import Upkeep


def land(rule: Transition) -> Land:
    ground = LeapingGround(plane_count(rule.states), steps.lanes_of(targets.host_target()))
    field = memory.aligned_zeros(field_type(ground.planes).itemsize)
    ships = np.zeros((PLOTS, parking.MOST_PARKED * parking.ship_bytes(ground.planes)), np.uint8)
    leap = steps.leaping_function(rule.compiled_as, targets.host_target())
    plots = [
        {
            "ships": own.ctypes.data,
            "first": number * PLOT_TILES + FLAGS_AT_ONCE,
            "limit": (number + 1) * PLOT_TILES - parking.SPARE_TILES,
        }
        for number, own in enumerate(ships)
    ]
    order = {"tiles": field.ctypes.data, "run": function_address(leap)}
    seconds = STEPPING_A_CELL[Method.CIRCUIT] * ground.format.cells * LEAP
    return Land(ground, seconds, PLOT_TILES, order, plots, (field, ships, leap))


@dataclass(frozen=True)
class LeapingGround:
    planes: int
    lanes: int
    leap, plots = LEAP, PLOTS

    @property
    def format(self) -> SmallPlaneTiles:
        return SmallPlaneTiles(2, self.planes)

    @property
    def pitch(self) -> Point:
        return PITCH, PITCH

    def cells(self, order: Value, number: Value) -> Value:
        return Field.of(self.planes, self.lanes, order).cells(number)

    def between(self, order: Value, number: Value, offset: Value) -> Value:
        return (Field.of(self.planes, self.lanes, order).address("between", number) + offset).load(
            BITS
        )

    def own(self, bits: Value, offset: Value) -> Value:
        found: Value = bits & (bits.code.words(INSIDE) + offset).load(BITS)
        return found

    def corner(self, order: Value, number: Value) -> list[Value]:
        return Field.of(self.planes, self.lanes, order).corner(number)

    def emit(self, module: ir.Module, clusters: Clusters) -> Tending:
        upkeep = Upkeep(module, self.planes, self.lanes)
        ships = parking.Parking(upkeep)
        return Tending(
            _emit_sow(upkeep),
            _emit_step(upkeep, gangs.Gangs(module, self.planes, self.lanes).leap_tiles),
            _emit_end_stride(upkeep, ships),
            _emit_begin_window(upkeep, ships),
            pieces.emit(upkeep, clusters),
        )


def _emit_sow(upkeep: Upkeep) -> Code:
    code, field = upkeep.function("sow", 0)
    plot = plot_at(address := code.parameters[0])
    order, size = order_at(plot.order.load()), field.planes * PLANE_BYTES
    with code.loop(plot.first.load(), plot.used.load()) as number:
        field.set("slots", field.get("slots_taken", number), 0)
        for array in ("due", "stirred", "populations", "lone_when"):
            field.set(array, number, 0)
        for offset in range(0, size, PLANE_BYTES):
            (field.cells(number) + offset).store(code.value(0, ROWS))
    plot.used.store(plot.first.load())
    count = order.place_count.load()
    with code.loop(0, count) as index:
        y, x = (order.places.load().entry(2 * index + axis) + MIDDLE for axis in (0, 1))
        number = code.call(upkeep.tile_at, address, y << 16 | x)
        source = order.soups.load() + (plot.soup.load() * count + index) * size
        for offset in range(0, size, PLANE_BYTES):
            target = field.cells(number) + offset  # its neighbours' rows may be there already
            target.store(target.load(ROWS) | (source + offset).load(ROWS))
        code.call(upkeep.touch, address, number, changes.of_rows(field.occupied(number)))
    code.finish()
    return code


def _emit_step(upkeep: Upkeep, leap_tiles: Code) -> Code:
    code, field = upkeep.function("step", 3)
    first, plots, leaps, in_a_window = code.parameters
    order = plot_at(first).order.load()
    with code.loop(0, leaps):
        length = code.variable(0)
        with busy_plots(first, plots) as plot:
            before = length.get()
            lists.append_flagged(field, length, "due", plot)
            own = plot_at(plot)
            # Reading 512 flags takes about as long as stepping a tile.
            add_to(own.work, length.get() - before + (own.used.load() - own.first.load() >> 9) + 1)
        code.call(leap_tiles, order, length.get(), in_a_window)
        upkeep.wake_all(field, order, length.get())
    code.finish()
    return code


def _emit_end_stride(upkeep: Upkeep, ships: parking.Parking) -> Code:
    code, field = upkeep.function("end_stride", 2)
    first, plots, in_a_window = code.parameters
    order, length = plot_at(first).order.load(), code.variable(0)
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
    code, field = upkeep.function("begin_window", 0)
    plot = plot_at(address := code.parameters[0])
    with code.loop(0, plot.parked_count.load()):
        code.call(ships.unpark, address, 0)
    with code.loop(plot.first.load(), plot.used.load()) as number:
        field.address("between", number).store(code.value(0, ROWS))
        with code.when(field.get("populations", number).differs(0)):
            code.call(upkeep.touch, address, number, changes.of_rows(field.occupied(number)))
    code.finish()
    return code
