"""The native loop for tiles that leap, on one thread and the infinite plane.

Each leap has two passes: one steps the listed tiles, and one lists those for the next leap, with
few branches to mispredict. In a single pass, each tile would wait for the one before to be listed.
"""

import functools
import operator
from collections.abc import Callable
from typing import NamedTuple

from llvmlite import ir

from cellwright.compiler.native.code import BIT, BYTE, LONG, WORD, Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.engines.unbounded.tiles import leap_steps
from cellwright.engines.unbounded.tiles.finding import Finder, mark_uncounted
from cellwright.engines.unbounded.tiles.layout import Layout, State
from cellwright.engines.unbounded.tiles.records import Tile, lanes_set, state_at
from cellwright.rules.transition import Transition

# A tile has one population. In the other's place is 1 + the clock of the last leap that it was
# listed for. Its `wakes` stays 0, and so serves as a tenth link, to tile 0.
LISTED = "populations", 1
NO_DIRECTION = 9
USUAL_WAKES = 4  # a tile itself, and three neighbours
ABREAST = 3  # the tiles that are stepped together, if each fits in two vectors


class LeapKernel(NamedTuple):
    """As in `Kernel`, but `run` heeds only the number of leaps."""

    run: Callable[..., int]
    recount: Callable[..., int]
    edit: Callable[..., int]
    slot: Callable[..., int]


@functools.lru_cache(maxsize=8)
def leap_kernel_for(rule: Transition, layout: Layout, target: Target) -> LeapKernel:
    module = ir.Module()
    finder = Finder(module, layout)
    _emit_run(Code(module, "run", 7), finder, rule, target)
    _emit_recount(Code(module, "recount", 1), layout)
    _emit_edit(Code(module, "edit", 4), finder)
    return LeapKernel(*map(Program(module, target).function, LeapKernel._fields))


def _start(code: Code, layout: Layout) -> tuple[State[Value], Tile]:
    state = state_at(code.parameters[0])
    return state, Tile.numbered(layout, state.records.load(), 0)


def _listed(tiles: list[Tile], stamp: Value, end: Value) -> Value:
    """Put distinct tiles at the end of a list unless they are there, and give the new end."""
    # All the loads come first, since each would wait for the addresses of the stores before it.
    for tile, is_new in [(it, it.get(*LISTED).differs(stamp).widened()) for it in tiles]:
        tile.set(LISTED[0], stamp, LISTED[1])
        end.store(tile.number.narrowed(WORD))
        end += 4 * is_new
    return end


def _woken(tile: Tile, directions: Value, stamp: Value, first_end: Value) -> Value:
    """List the tiles that lie in some directions, and give the list's new end."""
    code, usual = directions.code, []
    end = code.variable(first_end)
    for _ in range(USUAL_WAKES):
        way = code.intrinsic("cttz.*", LONG, directions | 1 << NO_DIRECTION, code.value(1, BIT))
        usual.append(tile.sibling(tile.get("links", way)))
        directions &= directions - 1
    end.set(_listed(usual, stamp, end.get()))
    with code.each_bit(directions) as way:
        end.set(_listed([tile.sibling(tile.get("links", way))], stamp, end.get()))
    return end.get()


def _make_neighbours(finder: Finder, tile: Tile, directions: Value) -> None:
    code = directions.code
    links = (tile.address + tile.layout.offset("links")).load(ir.VectorType(WORD, 16))
    with code.each_bit(directions & ~lanes_set(links).widened()) as direction:
        code.call(finder.tile_at, code.parameters[0], *finder.beside(tile, direction)[0])


def _emit_run(code: Code, finder: Finder, rule: Transition, target: Target) -> None:
    state, null = _start(code, finder.layout)
    start, abreast = state.clock.load(), ABREAST if target.vector_bits == 512 else 1
    with code.forever() as finish_if:
        clock, count, awake = state.clock.load(), state.awake_count.load(), state.awake.load()
        finish_if(clock - start >= code.parameters[1])
        finish_if(state.used.load() + 8 * count > state.capacity.load())
        following, uncounted, stamp = state.spare.load(), state.uncounted.load(), clock + 2
        end, uncounted_end = (
            code.variable(following),
            code.variable(uncounted + 4 * state.uncounted_count.load()),
        )
        null.set(LISTED[0], stamp, LISTED[1])
        stop = awake + 4 * count
        with code.loop(awake, stop, 4 * abreast) as first:
            # The last tile stands in for any that are lacking, since doing it twice does no harm.
            entries = ((first + 4 * it).at_most(stop - 4) for it in range(abreast))
            tiles = [null.sibling(entry.load(WORD).widened()) for entry in entries]
            woken = leap_steps.emit(rule, target, tiles, clock & 1)
            for tile, wakes in zip(tiles, woken, strict=True):
                tile.set("leap_wakes", wakes)
        with code.loop(awake, stop, 4) as entry:
            tile = null.sibling(entry.load(WORD).widened())
            wakes, was = tile.get("leap_wakes"), tile.get("uncounted")
            _make_neighbours(finder, tile, wakes)
            end.set(_woken(tile, wakes, stamp, end.get()))
            tile.set("uncounted", is_now := was | wakes >> finder.layout.centre & 1)
            uncounted_end.get().store(tile.number.narrowed(WORD))
            uncounted_end.set(uncounted_end.get() + 4 * (is_now - was))
        state.awake.store(following)
        state.spare.store(awake)
        state.awake_count.store(end.get() - following >> 2)
        state.uncounted_count.store(uncounted_end.get() - uncounted >> 2)
        state.clock.store(clock + 1)
        state.work.store(state.work.load() + count + 1)
    code.finish(state.clock.load() - start)


def _emit_recount(code: Code, layout: Layout) -> None:
    (state, null), vector = _start(code, layout), ir.VectorType(BYTE, leap_steps.PLANE_BYTES)
    total, buffer = code.variable(state.even_population.load()), state.clock.load() & 1
    with code.loop(0, state.uncounted_count.load()) as index:
        tile = null.sibling(state.uncounted.load().entry(index, WORD).widened())
        planes = range(0, layout.format.bytes, leap_steps.PLANE_BYTES)
        cells = functools.reduce(
            operator.or_, [(tile.buffer(buffer) + it).load(vector) for it in planes]
        )
        counts = code.intrinsic("ctpop.*", vector, cells)
        halves = counts.shuffled(range(64)) + counts.shuffled(range(64, 128))
        wide = halves.widened(ir.VectorType(WORD, 64))
        population = code.intrinsic("vector.reduce.add.*", WORD, wide).widened()
        total.set(total.get() + population - tile.get("populations"))
        tile.set("populations", population)
        tile.set("uncounted", 0)
    state.even_population.store(total.get())
    state.uncounted_count.store(code.value(0))
    code.finish()


def _emit_edit(code: Code, finder: Finder) -> None:
    state, null = _start(code, finder.layout)
    address, places, count, numbers = code.parameters
    with code.loop(0, count) as index:
        place = (places.entry(2 * index + axis) for axis in (0, 1))
        tile = null.sibling(code.call(finder.tile_at, address, *place))
        (numbers + 8 * index).store(tile.number)
        mark_uncounted(state, tile)
        _make_neighbours(finder, tile, code.value(finder.layout.everywhere))
        end = state.awake.load() + 4 * state.awake_count.load()
        for way in range(len(finder.layout.directions)):
            end = _listed([null.sibling(tile.get("links", way))], state.clock.load() + 1, end)
        state.awake_count.store(end - state.awake.load() >> 2)
    code.finish()
