"""Step the listed tiles in gangs, with a row of each tile in each lane of a vector.

So no row has to change lanes, and only the bands that are due are stepped. Tiles are sorted by how
many those are, so that a gang's are much alike. No tile is written until all have been read.
"""

import functools
import itertools
import operator
from typing import NamedTuple

from llvmlite import ir

from cellwright.compiler.native.code import BIT, LONG, WORD, Code, Value
from cellwright.searching.soups.native.layout import order_at
from cellwright.searching.soups.native.leaps import changes, lists
from cellwright.searching.soups.native.leaps.changes import ALL_BANDS
from cellwright.searching.soups.native.leaps.field import (
    BANDS,
    COLUMNS,
    EIGHT,
    LEAP,
    PITCH,
    PLANE_BYTES,
    ROWS,
    SIDE,
    WAYS,
    Field,
    Sizes,
)

BAND_BYTES = 4 * LEAP


class Gang(NamedTuple):
    rows: Value  # the address of `[plane, row, tile]`, with margins and then a plane for `between`
    bands: Value  # how many it steps
    starts: Value  # for each tile, the first of them
    numbers: Value


class Gangs:
    """Writes `leap_tiles(order, count, in a window)`. It leaves them `sorted`, with `changes`."""

    def __init__(self, module: ir.Module, sizes: Sizes) -> None:
        self.leap_tiles = self._code = code = Code(module, "leap_tiles", 3)
        order, count, in_a_window = code.parameters
        self._field = field = Field.of(sizes, order)
        self._lanes, self._vector = sizes.lanes, ir.VectorType(WORD, sizes.lanes)
        self._planes = range(sizes.planes)
        self._sort(count, in_a_window.differs(0).choose(ALL_BANDS, 0))
        with code.loop(0, count, sizes.lanes) as first:
            self._read(gang := self._gang(first))
            later = field.address("scratch", 0)
            code.call(order_at(order).run.load(), gang.rows, later, gang.bands * LEAP)
            with code.when(in_a_window.differs(0)):
                self._trace(gang)
            field.address("changes", first).store(changes.spread(self._take_result(gang)))
        with code.loop(0, count, sizes.lanes) as first:
            self._write(self._gang(first), in_a_window + sizes.planes)
        code.finish()

    def _spread(self, value: Value) -> Value:
        return value.narrowed(WORD).spread(self._lanes)

    def _row(self, rows: Value, row: Value, further: int, plane: int = 0) -> Value:
        """Its address."""
        found: Value = rows + row * (4 * self._lanes) + (further + plane * SIDE) * 4 * self._lanes
        return found

    def _sort(self, count: Value, also_due: Value) -> None:
        """Tallest first. The last entry is repeated to fill its gang, which does no harm."""
        code, field, length = self._code, self._field, self._code.variable(0)
        field.address("listed", count).store(code.value(0, self._vector))
        with code.loop(0, BANDS) as fewer, code.loop(0, count, self._lanes) as first:
            listed = field.address("listed", first).load(self._vector)
            due = (entries := listed | self._spread(also_due)) & ALL_BANDS
            highest = _lowest(due) << self._spread(code.value(BANDS - 1) - fewer)  # at this height
            chosen = (due - highest).below(highest) & listed.differs(0)
            lists.append(field, "sorted", length, entries, chosen)
        end = field.address("sorted", count)
        end.store(end.entry(-1, WORD).spread(self._lanes))

    def _gang(self, first: Value) -> Gang:
        code, field = self._code, self._field
        entries = field.address("sorted", first).load(self._vector)
        tallest, defined = field.get("sorted", first) & ALL_BANDS, code.value(1, BIT)
        above, below = (code.intrinsic(it, LONG, tallest, defined) for it in ("ctlz.*", "cttz.*"))
        bands = code.value(64) - above - below
        starts = code.intrinsic("ctpop.*", self._vector, _lowest(entries & ALL_BANDS) - 2)
        starts = starts.at_most(self._spread(code.value(BANDS) - bands))
        return Gang(field.address("staged", first), bands, starts, entries >> lists.NUMBER_SHIFT)

    def _read(self, gang: Gang) -> None:
        """Take 32 rows from each tile's start, wherever they end, and turn those needed."""
        code, field, lanes = self._code, self._field, self._lanes
        (room := code.scratch(8 * lanes)).store(gang.numbers.joined(gang.starts * BAND_BYTES))
        tiles = [field.address("scratch", 0) + it * lanes * PLANE_BYTES for it in self._planes]
        with code.loop(0, lanes, 8) as first:
            for lane in (first + it for it in range(8)):
                number, start = (room.entry(lane + it, WORD).widened() for it in (0, lanes))
                west, east = (field.link(number, WAYS.index((0, x))) for x in (-1, 1))
                moved = field._replace(start=field.start + start)
                for target, *sources in zip(
                    tiles, *map(moved.planes, (west, number, east)), strict=True
                ):
                    left, own, right = (it.load(ROWS) for it in sources)
                    (target + lane * PLANE_BYTES).store(left >> PITCH | own | right << PITCH)
        with code.loop(0, (gang.bands + 2) * LEAP, 8) as row:
            for plane, source in enumerate(tiles):
                eights = [(source + 4 * row + it * PLANE_BYTES).load(EIGHT) for it in range(lanes)]
                vectors = [functools.reduce(Value.joined, eights[it::8]) for it in range(8)]
                for further, vector in enumerate(_transposed(vectors)):
                    self._row(gang.rows, row, further, plane).store(vector)

    def _later(self, generation: int, row: Value, further: int, plane: int) -> Value:
        """A row that has been stepped, counted from the first band."""
        rows = self._field.address("scratch", generation - 1)
        return self._row(rows, row, further + LEAP - generation, plane).load(self._vector)

    def _trace(self, gang: Gang) -> None:
        """In a window, every band is stepped."""
        with self._code.loop(0, PITCH) as row:
            cells = (self._later(it, row, 0, n) for it in range(1, LEAP) for n in self._planes)
            between = self._row(gang.rows, row, LEAP, len(self._planes))
            between.store(functools.reduce(operator.or_, cells))

    def _take_result(self, gang: Gang) -> Value:
        """Put it in the old rows' place, and return the changes."""
        code = self._code
        found = code.variable(0, self._vector)
        with code.loop(0, gang.bands) as done:
            row, differences = (gang.bands - 1 - done) * LEAP, code.value(0, self._vector)
            for plane, further in itertools.product(self._planes, range(LEAP)):
                place = self._row(gang.rows, row, LEAP + further, plane)
                new = self._later(LEAP, row, further, plane)
                differences |= new ^ place.load(self._vector)
                place.store(new)
            found.set((found.get() | changes.bytes_set(differences & COLUMNS)) << 1)
        result: Value = found.get() << gang.starts
        return result

    def _write(self, gang: Gang, planes: Value) -> None:
        """Eight rows at a time. Any of those that were not stepped are as they were."""
        code, field = self._code, self._field
        offsets = gang.numbers * field.sizes.tile_bytes + (gang.starts + 1) * BAND_BYTES
        (room := code.scratch(4 * self._lanes)).store(offsets)
        with code.loop(0, planes) as plane, code.loop(0, gang.bands * LEAP, 8) as row:
            places = (self._row(gang.rows, plane * SIDE + row, LEAP + it) for it in range(8))
            vectors = _transposed([it.load(self._vector) & COLUMNS for it in places])
            cells, between = field.address("cells", 0), field.address("between", 0)
            target = (plane < len(self._planes)).choose(cells + plane * PLANE_BYTES, between)
            for lane in range(self._lanes):
                rows = vectors[lane % 8].shuffled(range(lane & -8, (lane & -8) + 8))
                (target + 4 * row + room.entry(lane, WORD).widened()).store(rows)


def _lowest(bits: Value) -> Value:
    found: Value = bits & bits * -1
    return found


def _transposed(vectors: list[Value]) -> list[Value]:
    """Each square of eight lanes of these eight. Every shuffle is one instruction on x86."""

    def mixed(distance: int, low: list[int], high: list[int]) -> list[Value]:
        # The lanes to take for each group of lanes. Those of the second vector follow the first's.
        count, size = vectors[0].type.count, len(low)
        groups = range(0, count, size)
        orders = [
            [first + it % size + it // size * count for first in groups for it in lanes]
            for lanes in (low, high)
        ]
        pairs = [(vectors[it], vectors[it + distance]) for it in range(8) if not it & distance]
        return [one.shuffled(order, other) for one, other in pairs for order in orders]

    vectors = mixed(1, [0, 4, 1, 5], [2, 6, 3, 7])
    vectors = mixed(2, [0, 1, 4, 5], [2, 3, 6, 7])
    halves = mixed(4, [0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15])
    return halves[::2] + halves[1::2]
