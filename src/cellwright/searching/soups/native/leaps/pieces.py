"""Cut an envelope into pieces that do not touch, a whole piece at a time.

Nearly all the pieces of ash fit in a small view. One is found by flooding the view from its first
cell. Nothing outside it can reach it, so its cells and envelope fix what it does in a window, and
only a piece that has not been met lately is judged cell by cell.
"""

import functools
import operator
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from llvmlite import ir

from cellwright.compiler.native.code import LONG, WORD, Code, Value
from cellwright.engines.unbounded.tiles.finding import GOLDEN_RATIO
from cellwright.engines.unbounded.tiles.records import any_set, lanes_set
from cellwright.searching.soups.native.clusters import Boxes, Clusters
from cellwright.searching.soups.native.ground import Pieces
from cellwright.searching.soups.native.layout import (
    MOST_CLUSTERS,
    Cluster,
    add_to,
    cell_at,
    cluster_at,
    fields_at,
    order_at,
)
from cellwright.searching.soups.native.leaps.field import (
    LEAP,
    PITCH,
    PLANE_BYTES,
    ROWS,
    SIXTEEN,
    VERDICTS,
    Field,
)
from cellwright.searching.soups.native.leaps.upkeep import Upkeep

Entry = TypeVar("Entry")

VECTOR = ir.VectorType(LONG, 8)
# A view is 16 rows of 24 cells. A piece's first cell is in its second row.
FIRST_COLUMN = 11
FIRST = 1 << FIRST_COLUMN
SEED, BEFORE_SEED = [0, FIRST, *[0] * 14], [-1, FIRST - 1, *[0] * 14]
RIM = [2**PITCH - 1, *[1 | 1 << PITCH - 1] * 14, 2**PITCH - 1]


class Verdict(NamedTuple, Generic[Entry]):
    """What `judge` made of a piece. Its box is within its view."""

    digest: Entry
    key: Entry  # 0 if it does not repeat
    shift_y: Entry
    shift_x: Entry
    top: Entry
    left: Entry
    bottom: Entry
    right: Entry


class View:
    """Reads the cells round one, from the four tiles that they may lie on."""

    def __init__(self, field: Field, number: Value, row: Value, column: Value) -> None:
        top, left = row - 1, column - FIRST_COLUMN
        self.corner = [at + by for at, by in zip(field.corner(number), (top, left), strict=True)]
        before = [(it < LEAP).widened() for it in (top, left)]
        self._row, self._column = top + before[0] * PITCH, left + before[1] * PITCH - LEAP
        rows = self._row.narrowed(WORD).spread(16) + row.code.value([*range(16)], SIXTEEN)
        self._lower = rows >= LEAP + PITCH

        def tile(down: int, across: int) -> Value:
            way = (before[0] * -3 - before[1]) + (4 + 3 * down + across)
            link = field.link(number, way - (way > 4).widened())
            return way.equals(4).choose(number, link)

        self._tiles = [[tile(down, across) for down in (0, 1)] for across in (0, 1)]

    def read(self, plane_of: Callable[[Value], Value]) -> Value:
        def rows(number: Value, first: Value) -> Value:
            return (plane_of(number) + 4 * first).load(SIXTEEN) >> LEAP

        left, right = (
            self._lower.choose(rows(lower, self._row - PITCH), rows(upper, self._row))
            for upper, lower in self._tiles
        )
        by = self._column.narrowed(WORD).spread(16)
        found: Value = (left >> by | right << (by.code.value(PITCH, SIXTEEN) - by)) & 2**PITCH - 1
        return found


def emit(upkeep: Upkeep, clusters: Clusters) -> Code:
    """`find_pieces(plot, strides)` lists them as if they were clusters, and returns `Pieces`."""
    take = _emit_take(upkeep, clusters)
    code, plot, _ = upkeep.function("find_pieces", 1)
    order, room = order_at(plot.order.load()), code.scratch(PLANE_BYTES)
    with code.loop(0, order.watched.load()) as index:
        envelope = order.envelopes.load() + index * PLANE_BYTES
        rows, above = ((envelope - it).load(ROWS) for it in (0, 4))
        # A first cell has no neighbour before it. Some others pass this test too.
        room.store(firsts := rows & ~(rows << 1 | above << 1 | above | above >> 1))
        with (
            code.each_bit(lanes_set(firsts).widened()) as row,
            code.each_bit(room.entry(row, WORD).widened()) as column,
        ):
            place = plot.first.load() + index, row, column
            result = code.call(take, *code.parameters, *place)
            with code.when(result.differs(int(Pieces.ALL_REPEAT))):
                code.finish(result)
    code.finish(int(Pieces.ALL_REPEAT))
    return code


def _emit_take(upkeep: Upkeep, clusters: Clusters) -> Code:
    """`take_piece(plot, strides, tile, row, column)` lists any piece that begins there.

    It returns ALL_REPEAT if there is no reason to stop.
    """
    code, plot, field = upkeep.function("take_piece", 4)
    order, view = order_at(plot.order.load()), View(field, *code.parameters[2:])
    strides, planes = code.parameters[1], range(0, field.sizes.tile_bytes, PLANE_BYTES)

    def watched(array: Value, size: int) -> Callable[[Value], Value]:
        return lambda number: array + (number - plot.first.load()).at_least(-1) * size

    envelope = view.read(watched(order.envelopes.load(), PLANE_BYTES))
    piece = _flooded(code.value(SEED, SIXTEEN), envelope)
    with code.when(any_set(piece & BEFORE_SEED)):
        code.finish(int(Pieces.ALL_REPEAT))
    count = order.cluster_count.load()
    with code.when(any_set(piece & RIM) | (count >= MOST_CLUSTERS - 1)):
        code.finish(int(Pieces.TOO_LARGE))
    before = [view.read(watched(order.earlier.load() + it, planes.stop)) & piece for it in planes]
    digest = _digest([piece, *before]) + strides
    address = field.address("verdicts", digest >> 20 & VERDICTS - 1)
    verdict = Verdict(*fields_at(Verdict, address))
    cluster, boxes = cluster_at(order.clusters.load(), count), Boxes(order.boxes.load(), 2)
    with code.when(verdict.digest.load().differs(digest)):
        fields = (field._replace(start=field.start + it) for it in planes)
        after = [view.read(functools.partial(it.address, "cells")) for it in fields]
        _judge(clusters, plot.order.load(), piece, before, after)
        key = cluster.repeats.load() * cluster.key.load()
        values = digest, key, cluster.shift.load(), cluster.second_axis.load(), *boxes.get(count)
        for place, value in zip(verdict, values, strict=True):
            place.store(value)
    boxes.set(count, [it.load() + at for it, at in zip(verdict[4:], view.corner * 2, strict=True)])
    cluster.shift.store(verdict.shift_y.load())
    cluster.second_axis.store(verdict.shift_x.load())
    cluster.key.store(key := verdict.key.load())
    cluster.repeats.store(code.value(1))
    cluster.pieces.store(code.value(0))
    order.cluster_count.store(count + 1)
    code.finish(key.differs(0).choose(int(Pieces.ALL_REPEAT), int(Pieces.SOME_CHANGE)))
    return code


def _flooded(seed: Value, envelope: Value) -> Value:
    def grown(cells: Value) -> Value:
        wide = cells << 1 | cells | cells >> 1
        above, below = wide.slid(1), wide.shuffled(range(1, 17), seed.code.value(0, SIXTEEN))
        found: Value = (above | wide | below) & envelope
        return found

    piece = seed.code.variable(seed)
    with seed.code.forever() as leave_if:
        nearly = grown(grown(grown(piece.get())))
        piece.set(grown(nearly))
        leave_if(~any_set(piece.get() ^ nearly))
    return piece.get()


def _digest(views: list[Value]) -> Value:
    code = views[0].code
    total = code.value(0, VECTOR)
    for number, view in enumerate(views):
        salts = [GOLDEN_RATIO * (8 * number + lane + 1) % 2**63 for lane in range(8)]
        mixed = view.viewed(VECTOR) ^ salts
        for _ in range(2):
            mixed = (mixed ^ mixed >> 32) * GOLDEN_RATIO
        total += mixed ^ mixed >> 29
    return code.intrinsic("vector.reduce.add.*", LONG, total)


def _judge(
    clusters: Clusters, address: Value, piece: Value, before: list[Value], after: list[Value]
) -> None:
    """As the one cluster of its cells, but in the place after those that are listed."""
    code, order, views = address.code, order_at(address), [piece, *before, *after]
    room, count = code.scratch(64 * len(views)), order.cluster_count.load()
    for number, view in enumerate(views):
        (room + 64 * number).store(view)
    order.cell_count.store(code.value(0))
    with code.loop(0, 16) as y, code.each_bit(room.entry(y, WORD).widened()) as x:
        bits = [room.entry(y + 16 * it, WORD).widened() >> x & 1 for it in range(1, len(views))]
        cell = cell_at(order.cells.load(), add_to(order.cell_count, 1))
        cell.place.store(y)
        cell.second_axis.store(x)
        for place, own in ((cell.before, bits[: len(before)]), (cell.after, bits[len(before) :])):
            place.store(functools.reduce(operator.or_, [it << n for n, it in enumerate(own)]))
    sizes = (order.boxes, 4), (order.clusters, 8 * len(Cluster._fields))
    firsts = [(place, add_to(place, count * size)) for place, size in sizes]
    code.call(clusters.cover, address, PITCH)
    code.call(clusters.judge, address)
    for place, first in firsts:
        place.store(first)
