"""Step the listed tiles in gangs, with a row of each tile in each lane of a vector.

So no row has to change lanes, and only the bands that are due are stepped. Tiles are sorted by how
many those are, so that a gang's are much alike. No tile is written until all have been read.
"""

import functools
import operator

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
    MOST_LANES,
    PITCH,
    PLANE_BYTES,
    ROWS,
    WAYS,
    Field,
)

BAND_BYTES = 4 * LEAP


class Gangs:
    """Writes `leap_tiles(order, count, in a window)`. It leaves them `sorted`, with `changes`."""

    def __init__(self, module: ir.Module, planes: int, lanes: int) -> None:
        self._code = code = Code(module, "leap_tiles", 3)
        self._field, self._lanes = Field.of(planes, lanes, code.parameters[0]), lanes
        self._vector, self._row_bytes = ir.VectorType(WORD, lanes), 4 * lanes
        self._planes = range(0, planes * lanes * PLANE_BYTES, lanes * PLANE_BYTES)
        order, count, in_a_window = code.parameters
        later = code.scratch(LEAP * self._planes.stop)
        self._sort(count, in_a_window.differs(0).choose(ALL_BANDS, 0))
        with code.loop(0, count, lanes) as first:
            rows, (bands, starts, numbers) = self._rows(first), self._gang(first)
            self._read(rows, bands, starts, numbers)
            code.call(order_at(order).run.load(), rows, later, bands * LEAP)
            with code.when(in_a_window.differs(0)):
                self._trace(rows, later)
            found = self._take_result(rows, later + (LEAP - 1) * self._planes.stop, bands)
            self._field.address("changes", first).store(changes.spread(found << starts))
        with code.loop(0, count, lanes) as first:
            self._write(first, in_a_window + planes)
        code.finish()
        self.leap_tiles = code

    def _sort(self, count: Value, also_due: Value) -> None:
        """Tallest first. The last entry is repeated to fill its gang, which does no harm."""
        code, field, length = self._code, self._field, self._code.variable(0)
        also = also_due.narrowed(WORD).spread(self._lanes)
        field.address("listed", count).store(code.value(0, self._vector))
        with code.loop(0, BANDS) as fewer, code.loop(0, count, self._lanes) as first:
            entries = field.address("listed", first).load(self._vector)
            due = (entries | also) & ALL_BANDS
            # Their top band, if it is so many from their lowest one.
            top = _lowest(due) << (code.value(BANDS - 1) - fewer).narrowed(WORD).spread(self._lanes)
            chosen = (due - top).below(top) & entries.differs(0)
            lists.append(field, length, chosen, sorted=entries | also)
        end = field.address("sorted", count)
        end.store(end.entry(-1, WORD).spread(MOST_LANES))

    def _gang(self, first: Value) -> tuple[Value, Value, Value]:
        """How many bands it steps; and for each tile the first of them, and its number."""
        entries = self._field.address("sorted", first).load(self._vector)
        code, due = self._code, entries & ALL_BANDS
        starts = code.intrinsic("ctpop.*", self._vector, _lowest(due) - 2)
        tallest = self._field.get("sorted", first) & ALL_BANDS
        zeros = (
            code.intrinsic(it, LONG, tallest, code.value(1, BIT)) for it in ("ctlz.*", "cttz.*")
        )
        bands = code.value(64) - next(zeros) - next(zeros)
        latest = (code.value(BANDS) - bands).narrowed(WORD).spread(self._lanes)
        return bands, starts.at_most(latest), entries >> lists.NUMBER_SHIFT

    def _rows(self, first: Value) -> Value:
        """Where a gang's are, with their margins, and then a plane for `between`."""
        return self._field.address("staged", first)

    def _read(self, rows: Value, bands: Value, starts: Value, numbers: Value) -> None:
        code, field, lanes = self._code, self._field, self._lanes
        offsets, tiles = code.scratch(8 * lanes), code.scratch(self._planes.stop)
        offsets.store(numbers.joined(starts * BAND_BYTES))
        for lane in range(lanes):
            number, start = (offsets.entry(lane + it, WORD).widened() for it in (0, lanes))
            west, east = (field.link(number, WAYS.index((0, x))) for x in (-1, 1))
            for index, plane in enumerate(self._planes):
                cells = field.start + start
                left, own, right = (
                    (field._replace(start=cells).cells(it) + index * PLANE_BYTES).load(ROWS)
                    for it in (west, number, east)
                )
                (tiles + (plane + lane * PLANE_BYTES)).store(left >> PITCH | own | right << PITCH)
        with code.loop(0, bands * LEAP + 2 * LEAP, 8) as row:
            for plane in self._planes:
                eights = [
                    (tiles + 4 * row + (plane + it * PLANE_BYTES)).load(EIGHT)
                    for it in range(lanes)
                ]
                vectors = [functools.reduce(Value.joined, eights[it::8]) for it in range(8)]
                for number, vector in enumerate(_transposed(vectors)):
                    self._row(rows, row, number, plane).store(vector)

    def _row(self, rows: Value, row: Value, further: int = 0, plane: int = 0) -> Value:
        found: Value = rows + row * self._row_bytes + (further * self._row_bytes + plane)
        return found

    def _trace(self, rows: Value, later: Value) -> None:
        """In a window, every band is stepped."""
        with self._code.loop(0, PITCH) as row:
            cells = (
                self._row(later, row, LEAP - 1 - it, it * self._planes.stop + plane).load(
                    self._vector
                )
                for it in range(LEAP - 1)
                for plane in self._planes
            )
            self._row(rows, row, LEAP, self._planes.stop).store(
                functools.reduce(operator.or_, cells)
            )

    def _take_result(self, rows: Value, result: Value, bands: Value) -> Value:
        """Put it in the old rows' place. Returns the changes, counted from the first band."""
        code = self._code
        found = code.variable(0, self._vector)
        with code.loop(0, bands) as done:
            row, differences = (bands - 1 - done) * LEAP, code.value(0, self._vector)
            for plane in self._planes:
                for further in range(LEAP):
                    new = self._row(result, row, further, plane).load(self._vector)
                    place = self._row(rows, row, LEAP + further, plane)
                    differences |= new ^ place.load(self._vector)
                    place.store(new)
            found.set((found.get() | changes.bytes_set(differences & COLUMNS)) << 1)
        return found.get()

    def _write(self, first: Value, planes: Value) -> None:
        """Eight rows at a time. Any of those that were not stepped are as they were."""
        code, (bands, starts, numbers) = self._code, self._gang(first)
        (offsets := code.scratch(4 * self._lanes)).store(
            numbers * (self._field.planes * PLANE_BYTES) + (starts + 1) * BAND_BYTES
        )
        with code.loop(0, planes) as plane, code.loop(0, bands * LEAP, 8) as row:
            rows = self._rows(first) + plane * self._planes.step
            vectors = [
                self._row(rows, row, LEAP + it).load(self._vector) & COLUMNS for it in range(8)
            ]
            own, between = (
                self._field.cells(0) + plane * PLANE_BYTES,
                self._field.address("between", 0),
            )
            cells = (plane < self._field.planes).choose(own, between) + 4 * row
            for number, vector in enumerate(_transposed(vectors)):
                for lane in range(0, self._lanes, 8):
                    place = cells + offsets.entry(number + lane, WORD).widened()
                    place.store(vector.shuffled(range(lane, lane + 8)))


def _lowest(bits: Value) -> Value:
    found: Value = bits & bits * -1
    return found


def _transposed(vectors: list[Value]) -> list[Value]:
    """Each square of eight lanes of these eight. Every shuffle is one instruction on x86."""

    def mixed(distance: int, low: list[int], high: list[int]) -> list[Value]:
        # The lanes to take for each group of lanes. Those of the second vector follow the first's.
        count, size = vectors[0].type.count, len(low)
        orders = [
            [
                group + it % size + it // size * count
                for group in range(0, count, size)
                for it in lanes
            ]
            for lanes in (low, high)
        ]
        pairs = [(vectors[it], vectors[it + distance]) for it in range(8) if not it & distance]
        return [one.shuffled(order, other) for one, other in pairs for order in orders]

    vectors = mixed(1, [0, 4, 1, 5], [2, 6, 3, 7])
    vectors = mixed(2, [0, 1, 4, 5], [2, 3, 6, 7])
    halves = mixed(4, [0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15])
    return halves[::2] + halves[1::2]
