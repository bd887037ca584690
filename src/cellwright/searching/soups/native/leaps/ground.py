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
from cellwright.searching.soups.native.leaps import parking, pieces, steps
from cellwright.searching.soups.native.leaps.field import (
    FLAGS_AT_ONCE,
    INSIDE,
    LEAP,
    LINKS,
    MIDDLE,
    PITCH,
    PLOT_TILES,
    PLOTS,
    ROWS,
    Field,
    field_type,
    owner,
    record_type,
)
from cellwright.searching.soups.native.leaps.upkeep import Upkeep, each_listed, list_flagged


def land(rule: Transition) -> Land:
    ground = LeapingGround(plane_count(rule.states))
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
    leap, plots = LEAP, PLOTS

    @property
    def format(self) -> SmallPlaneTiles:
        return SmallPlaneTiles(2, self.planes)

    @property
    def pitch(self) -> Point:
        return PITCH, PITCH

    def cells(self, order: Value, number: Value) -> Value:
        return Field.of(self.planes, order).cells(number)

    def between(self, order: Value, number: Value, offset: Value) -> Value:
        return (Field.of(self.planes, order).part(number, "between") + offset).load(BITS)

    def own(self, bits: Value, offset: Value) -> Value:
        found: Value = bits & (bits.code.words(INSIDE * 2) + offset).load(BITS)
        return found

    def corner(self, order: Value, number: Value) -> list[Value]:
        return Field.of(self.planes, order).corner(number)

    def emit(self, module: ir.Module, clusters: Clusters) -> Tending:
        upkeep = Upkeep(module, self.planes)
        ships = parking.Parking(upkeep)
        return Tending(
            _emit_sow(upkeep),
            _emit_step(upkeep),
            _emit_end_stride(upkeep, ships),
            _emit_begin_window(upkeep, ships),
            _emit_end_window(upkeep),
            pieces.emit(upkeep, clusters),
        )


def _emit_sow(upkeep: Upkeep) -> Code:
    code, field = upkeep.function("sow", 0)
    plot = plot_at(address := code.parameters[0])
    order, record = order_at(plot.order.load()), record_type(field.planes)
    with code.loop(plot.first.load(), plot.used.load()) as number:
        field.set("slots", field.get("slots_taken", number), 0)
        for array in ("awake", "stirred", "populations", "lone_when"):
            field.set(array, number, 0)
        for offset in range(0, record.itemsize, 64):
            (field.address("records", number) + offset).store(code.value(0, ROWS))
    plot.used.store(plot.first.load())
    count, size = order.place_count.load(), record["buffers"].shape[1]
    with code.loop(0, count) as index:
        y, x = (order.places.load().entry(2 * index + axis) + MIDDLE for axis in (0, 1))
        number = code.call(upkeep.tile_at, address, y << 16 | x)
        source = order.soups.load() + (plot.soup.load() * count + index) * size
        for offset in range(0, size, 64):
            target = field.cells(number) + offset  # its neighbours' rows may be there already
            target.store(target.load(ROWS) | (source + offset).load(ROWS))
        even, odd = field.occupied(number)
        code.call(upkeep.touch, address, number, steps.changes_in(even | odd))
    code.finish()
    return code


def _emit_step(upkeep: Upkeep) -> Code:
    code, field = upkeep.function("step", 2)
    first, plots, leaps = code.parameters
    order = order_at(address := plot_at(first).order.load())
    with code.loop(0, leaps):
        length = code.variable(0)
        with busy_plots(first, plots) as plot:
            before = length.get()
            length.set(list_flagged(field, "awake", plot, before))
            own = plot_at(plot)
            # Reading 512 flags takes about as long as stepping a tile.
            add_to(own.work, length.get() - before + (own.used.load() - own.first.load() >> 9) + 1)
        end = field.address("listed", length.get())
        end.store(end.entry(-1, WORD).spread(8))
        changed = code.call(order.run.load(), address, length.get())
        order.buffer.store(order.buffer.load() ^ 1)
        later = Field.of(field.planes, address)
        with code.loop(0, changed) as turn:
            upkeep.wake(later, address, field.get("changed", turn), field.get("changes", turn))
    code.finish()
    return code


def _emit_end_stride(upkeep: Upkeep, ships: parking.Parking) -> Code:
    code, field = upkeep.function("end_stride", 2)
    first, plots, in_a_window = code.parameters
    order, length = plot_at(first).order.load(), code.variable(0)
    with busy_plots(first, plots) as plot:
        add_to(plot_at(plot).strides, 1)
        length.set(list_flagged(field, "stirred", plot, length.get()))
    with each_listed(field, length.get()) as number:
        halves = (it.viewed(ir.VectorType(LONG, 8)) for it in field.occupied(number))
        even, odd = (code.intrinsic("ctpop.*", it.type, it) for it in halves)
        lanes = (even + odd).narrowed(ir.VectorType(BYTE, 8)).widened(LINKS)
        population = code.intrinsic("vector.reduce.add.*", WORD, lanes).widened()
        growth = population - field.get("populations", number)
        add_to(plot_at(owner(order, number)).population, growth)
        field.set("populations", number, population)
    with code.when(in_a_window.equals(0)):
        with each_listed(field, length.get()) as number:
            ships.park_if_alone(field, order, number)
        with busy_plots(first, plots) as plot:
            ships.unpark_if_crowded(plot)
    code.finish()
    return code


def _emit_begin_window(upkeep: Upkeep, ships: parking.Parking) -> Code:
    code, field = upkeep.function("begin_window", 0)
    with code.loop(0, plot_at(code.parameters[0]).parked_count.load()):
        code.call(ships.unpark, code.parameters[0], 0)
    code.finish(field.buffer)
    return code


def _emit_end_window(upkeep: Upkeep) -> Code:
    """The other plots have stood still, so this one's cells go to the buffer that theirs are in."""
    code, field = upkeep.function("end_window", 1)
    plot, buffer = plot_at(code.parameters[0]), code.parameters[1]
    with code.loop(plot.first.load(), plot.used.load()) as number:
        for offset in range(0, record_type(field.planes)["buffers"].shape[1], 64):
            cells = (field.cells(number) + offset).load(ROWS)
            (field._replace(buffer=buffer).cells(number) + offset).store(cells)
    order_at(plot.order.load()).buffer.store(buffer)
    code.finish()
    return code
