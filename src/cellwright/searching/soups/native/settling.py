"""Run one soup after another, each until it has settled or shown that it will not."""

import functools
from collections.abc import Callable

from llvmlite import ir

from cellwright.compiler.native.code import BYTE, WORD, Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.engines.unbounded.tiles.finding import GOLDEN_RATIO
from cellwright.engines.unbounded.tiles.layout import Layout
from cellwright.engines.unbounded.tiles.records import Tile, state_at
from cellwright.searching.soups.native import layout as limits
from cellwright.searching.soups.native.clusters import NEVER, Boxes, Clusters
from cellwright.searching.soups.native.envelopes import Envelopes
from cellwright.searching.soups.native.layout import (
    STRIDE,
    Cluster,
    Fate,
    Order,
    add_to,
    cell_at,
    cluster_at,
    order_at,
)
from cellwright.searching.soups.native.parking import Parking

# Periods are in strides. A period counts once the population has followed it twice, and for at
# least this many strides; steady growth must have lasted for the second number.
LEAST_FOR_PERIOD, LEAST_FOR_GROWTH = 8, 64
LONGEST_PERIOD = 512
FIRST_PERIOD_SEARCH = 24
# A level population may hide any period, so failed windows are followed by longer ones, in a cycle.
MOST_MULTIPLE = 16
LAST_WINDOW = 5  # for the settled parts of an unsettled soup: periods of up to 6, and 15 and 30
MOST_WAIT = 64  # for a meeting of ships, in case something else happens first
VECTOR = ir.VectorType(BYTE, 32)


@functools.lru_cache(maxsize=8)
def sifting_function(layout: Layout, reach: int, target: Target) -> Callable[..., int]:
    """`sift(order, last work, most sightings, most new cells)` does soups until one is passed."""
    return Program(_Writer(layout, reach).module, target).function("sift")


class _Writer:
    def __init__(self, layout: Layout, reach: int) -> None:
        self.module, self._layout, self._ndim = ir.Module(), layout, len(layout.extents)
        self._envelopes = Envelopes(self.module, layout)
        self._clusters = Clusters(self.module, self._ndim, reach)
        self._parking = Parking(self.module, layout) if layout.leap > 1 else None
        self._reach, self._entry = reach, self._emit_entry()
        self._stride = self._emit_stride()
        self._watch, self._period = self._emit_watch(), self._emit_period()
        self._emit_sift(self._emit_sow(), self._emit_settle(), self._emit_report())

    def _function(self, name: str, parameters: int = 0) -> tuple[Code, Order[Value]]:
        code = Code(self.module, name, 1 + parameters)
        return code, order_at(code.parameters[0])

    def _emit_sow(self) -> Code:
        """Empty the pool, and put the next soup in it."""
        code, order = self._function("sow")
        address, size = order.state.load(), self._layout.format.bytes
        state = state_at(address)
        null, used = Tile.numbered(self._layout, state.records.load(), 0), state.used.load()
        # The hash table's entries can be found only if they go in the reverse of their order.
        with code.loop(1, used) as age:
            tile = null.sibling(used - age)
            place = (tile.get("place", axis) for axis in range(self._ndim))
            code.call(order.slot.load(), address, *place).store(code.value(0, WORD))
            with code.loop(0, self._layout.record.itemsize, 32) as offset:
                (tile.address + offset).store(code.value(0, VECTOR))
        state.used.store(code.value(1))
        order.boxed.store(code.value(1))
        add_to(order.all_strides, 1)  # so that no tile seems to have been alone a stride ago
        counts = (
            state.awake_count,
            state.uncounted_count,
            state.even_population,
            state.odd_population,
        )
        for field in (*counts, state.clock, order.strides):
            field.store(code.value(0))
        count = order.place_count.load()
        code.call(order.edit.load(), address, order.places.load(), count, order.numbers.load())
        with code.loop(0, count) as index:
            source = order.soups.load() + (order.done.load() * count + index) * size
            target = null.sibling(order.numbers.load().entry(index)).buffer(code.value(0))
            with code.loop(0, size, 32) as offset:
                (target + offset).store((source + offset).load(VECTOR))
            for hint in range(size, self._layout.buffer_bytes, 32):
                (target + hint).store(code.value(-1, VECTOR))
        code.finish()
        return code

    def _emit_stride(self) -> Code:
        """`stride(order, age)` is so far into a window, or -1. It returns 0 if tiles ran out."""
        code, order = self._function("stride", 1)
        address, age = order.state.load(), code.parameters[1]
        steps = STRIDE // self._layout.leap
        each, done = (age < 0).choose(steps, 1), code.variable(0)
        with code.loop(0, steps, each) as passed:
            run = address, each, 0, order.scratch.load(), 2**62, 0, 2**62
            done.set(done.get() + code.call(order.run.load(), *run))
            with code.when(age >= 0):
                code.call(self._envelopes.extend, code.parameters[0], age + passed + 1)
        code.call(order.recount.load(), address)
        if self._parking:
            with code.when(age < 0):
                code.call(self._parking.tend, code.parameters[0])
        population = state_at(address).even_population.load()
        place = order.history.load() + 8 * add_to(order.strides, 1)
        place.store(population + order.parked_population.load())
        code.finish(done.get().equals(steps).widened())
        return code

    def _emit_entry(self) -> Code:
        """`entry(order, key)` is the address of the key, or of a 0, in the table of those known."""
        code, order = self._function("entry", 1)
        probe = code.variable((key := code.parameters[1]) * GOLDEN_RATIO >> 40)
        with code.forever() as leave_if:
            entry = order.known.load() + 16 * (probe.get() & limits.KNOWN_SLOTS - 1)
            leave_if(entry.load().equals(0) | entry.load().equals(key))
            probe.set(probe.get() + 1)
        code.finish(entry)
        return code

    def _emit_watch(self) -> Code:
        """`watch(order, strides)` returns whether every cluster repeats. It may find none."""
        code, order = self._function("watch", 1)
        (address, strides), listed = code.parameters, code.variable(1)
        if self._parking:
            add_to(order.all_strides, 1)
            with code.loop(0, order.parked_count.load()):
                code.call(self._parking.unpark, address, 0)
        code.call(self._envelopes.extend, address, 0)
        with code.loop(0, strides) as stride:
            listed.set(listed.get() & code.call(self._stride, address, stride * STRIDE))
        with code.when(listed.get().differs(0)):
            listed.set(code.call(self._envelopes.list_cells, address))
        order.cluster_count.store(code.value(0))
        order.piece_count.store(code.value(0))

        def repeats(distance: int) -> Value:
            with code.when(
                covered := code.call(self._clusters.cover, address, distance).differs(0)
            ):
                result.set(code.call(self._clusters.judge, address))
            order.cluster_count.store(covered.choose(order.cluster_count.load(), 0))
            return result.get()

        # Close objects come in endless arrangements. But pieces that do not touch need not be
        # taken together, if each has been seen alone before, doing just the same.
        result = code.variable(0)
        with code.when(listed.get().differs(0)):
            known, boxes = (
                code.variable(repeats(self._reach)),
                Boxes(order.boxes.load(), self._ndim),
            )
            with code.loop(0, order.cluster_count.load() * known.get()) as number:
                entry = code.call(
                    self._entry, address, _key(cluster_at(order.clusters.load(), number))
                )
                _append(
                    order.pieces,
                    order.piece_count,
                    [entry, *boxes.get(number)[: limits.PIECE_FIELDS - 1]],
                )
                known.set(known.get() & entry.load().differs(0).widened())
            with code.when(known.get().differs(0)):
                order.piece_count.store(code.value(0))  # they are the clusters already
            with code.when(known.get().equals(0)):
                result.set(code.value(0))
                repeats(self._clusters.clearance)
        code.finish(result.get())
        return code

    def _emit_period(self) -> Code:
        """The least period of the latest populations; -1 if they rise steadily; or else 0."""
        code, order = self._function("period")
        count, found, period = order.strides.load(), code.variable(0), code.variable(0)
        latest = order.history.load() + 8 * (count - 1)
        with code.forever() as finish_if:
            period.set(lag := period.get() + 1)
            finish_if(found.get().differs(0) | (lag > (count // 3).at_most(LONGEST_PERIOD)))
            before = latest - 8 * lag
            rise, back = latest.load() - before.load(), code.variable(1)
            needed = (2 * lag).at_least((rise > 0).choose(LEAST_FOR_GROWTH, LEAST_FOR_PERIOD))
            with code.when((rise >= 0) & (needed + lag < count)):
                with code.forever() as leave_if:
                    ago = back.get() * -1
                    leave_if(
                        (back.get() >= needed)
                        | (latest.entry(ago) - before.entry(ago)).differs(rise)
                    )
                    back.set(back.get() + 1)
                found.set((back.get() >= needed).choose((rise > 0).choose(-1, lag), 0))
        code.finish(found.get())
        return code

    def _emit_settle(self) -> Code:
        """Note the soup's fate, and judge its clusters. Returns the last window's strides."""
        code, order = self._function("settle")
        address, state, history = (
            code.parameters[0],
            state_at(order.state.load()),
            order.history.load(),
        )
        last_work = state.work.load() + order.most_work.load()
        fate, window, period = code.variable(-1), code.variable(0), code.variable(0)
        failures, next_try = code.variable(0), code.variable(0)
        next_search = code.variable(FIRST_PERIOD_SEARCH)
        with code.forever() as leave_if:
            has_room = code.call(self._stride, address, -1).differs(0)
            count = order.strides.load()
            now, before, earlier = (history.entry(count - n) for n in (1, 2, 3))
            level = now.equals(before) & now.equals(earlier) | state.awake_count.load().equals(0)
            with code.when(~level & (period.get() < 2)):
                failures.set(code.value(0))
                next_try.set(code.value(0))
            found = code.variable(level.widened())
            with code.when(~level & (count >= next_search.get())):
                next_search.set(count + (count >> 3) + 4)
                found.set(code.call(self._period, address))
            tired = (count >= limits.MOST_STRIDES) | (state.work.load() > last_work) | ~has_room
            for condition, result in (
                (tired, Fate.RESTLESS),
                (found.get() < 0, Fate.GROWS),
                (now > limits.MOST_POPULATION, Fate.EXPLODES),
            ):
                fate.set(condition.choose(int(result), fate.get()))
            with code.when((fate.get() < 0) & (found.get() > 0) & (count >= next_try.get())):
                period.set(found.get())
                multiple = failures.get() % MOST_MULTIPLE + 1
                window.set(
                    (period.get() * multiple).at_most(
                        period.get() * (code.value(LONGEST_PERIOD) // period.get())
                    )
                )
                repeats = code.call(self._watch, address, window.get())
                failures.set(failures.get() + (repeats ^ 1))
                with code.when(repeats.differs(0)):
                    meeting = code.call(self._clusters.meeting, address)
                    next_try.set(order.strides.load() + (meeting * window.get()).at_most(MOST_WAIT))
                    fate.set(meeting.equals(NEVER).choose(int(Fate.SETTLES), -1))
            leave_if(fate.get() >= 0)
        with code.when(fate.get().differs(int(Fate.SETTLES))):
            window.set(fate.get().equals(int(Fate.EXPLODES)).choose(1, LAST_WINDOW))
            code.call(self._watch, address, window.get())

        start = code.variable(order.strides.load() - 1 - period.get())
        with code.forever() as leave_if:
            leave_if(
                (start.get() < 0)
                | history.entry(start.get()).differs(history.entry(start.get() + period.get()))
            )
            start.set(start.get() - 1)
        record = order.fates.load() + 16 * order.done.load()
        record.store(fate.get())
        (record + 8).store(start.get() + 1)
        code.finish(window.get())
        return code

    def _emit_report(self) -> Code:
        """`report(order, strides)` lists the clusters that repeat, and the cells of new ones."""
        code, order = self._function("report", 1)
        boxes, count = Boxes(order.boxes.load(), self._ndim), order.cluster_count.load()

        def sight(entry: Value) -> None:
            _append(
                order.sightings, order.sighting_count, [entry.entry(1) << 32 | order.done.load()]
            )

        # First mark each piece's cluster. Those that hold only known pieces are listed as those.
        with (
            code.loop(0, 2) as again,
            code.loop(0, order.piece_count.load() * count.at_most(1)) as number,
        ):
            entry, *place = (
                order.pieces.load().entry(number * limits.PIECE_FIELDS + n)
                for n in range(1 + self._ndim)
            )
            marks = cluster_at(order.clusters.load(), boxes.first_near(place * 2, 0, count)).pieces
            marks.store(marks.load() | entry.load().differs(0).choose(limits.KNOWN, limits.UNKNOWN))
            with code.when(again.equals(1) & marks.load().equals(limits.KNOWN)):
                sight(entry)
        with code.loop(0, order.cluster_count.load()) as number:
            cluster = cluster_at(order.clusters.load(), number)
            with code.when(
                cluster.repeats.load().differs(0) & cluster.pieces.load().differs(limits.KNOWN)
            ):
                key = _key(cluster)
                entry = code.call(self._entry, code.parameters[0], key)
                with code.when(entry.load().equals(0)):
                    entry.store(key)
                    (entry + 8).store(add_to(order.known_count, 1))
                    news = [code.parameters[1] * STRIDE, order.new_cell_count.load()]
                    _append(order.news, order.news_count, news)
                    with code.loop(0, order.cell_count.load()) as index:
                        cell = cell_at(order.cells.load(), index)
                        with code.when(
                            cell.cluster.load().equals(number) & (cell.before.load() > 0)
                        ):
                            _append(
                                order.new_cells,
                                order.new_cell_count,
                                [it.load() for it in cell[:4]],
                            )
                sight(entry)
        code.finish()
        return code

    def _emit_sift(self, sow: Code, settle: Code, report: Code) -> None:
        code, order = self._function("sift", 3)
        address, last_work, most_sightings, most_new_cells = code.parameters
        with code.forever() as leave_if:
            leave_if(order.done.load() >= order.soup_count.load())
            leave_if(state_at(order.state.load()).work.load() > last_work)
            leave_if(order.sighting_count.load() > most_sightings)
            leave_if(order.new_cell_count.load() > most_new_cells)
            code.call(sow, address)
            code.call(report, address, code.call(settle, address))
            add_to(order.done, 1)
        code.finish()


def _key(cluster: Cluster[Value]) -> Value:
    return cluster.key.load() * 2 + 1  # never 0


def _append(rows: Value, count: Value, row: list[Value]) -> None:
    """Given the addresses of the order's fields for a list."""
    address = rows.load() + add_to(count, 1) * (8 * len(row))
    for index, value in enumerate(row):
        (address + 8 * index).store(value)
