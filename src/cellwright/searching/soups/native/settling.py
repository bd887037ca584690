"""Run one soup after another, each until it has settled or shown that it will not."""

import functools
from collections.abc import Callable

from llvmlite import ir

from cellwright.compiler.native.code import Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.engines.unbounded.tiles.finding import GOLDEN_RATIO
from cellwright.searching.soups.native import layout as limits
from cellwright.searching.soups.native.clusters import NEVER, Boxes, Clusters
from cellwright.searching.soups.native.envelopes import Envelopes
from cellwright.searching.soups.native.ground import Ground, Pieces
from cellwright.searching.soups.native.layout import (
    PLOT_BYTES,
    STRIDE,
    Cluster,
    Fate,
    Order,
    Plot,
    add_to,
    busy_plots,
    cell_at,
    cluster_at,
    order_at,
    plot_at,
)

# Periods are in strides. A period counts once the population has followed it twice, and for at
# least this many strides; steady growth must have lasted for the second number.
LEAST_FOR_PERIOD, LEAST_FOR_GROWTH = 8, 64
LONGEST_PERIOD = 512
FIRST_PERIOD_SEARCH = 24
# A level population may hide any period, so failed windows are followed by longer ones, in a cycle.
MOST_MULTIPLE = 16
LAST_WINDOW = 5  # for the settled parts of an unsettled soup: periods of up to 6, and 15 and 30
MOST_WAIT = 64  # for a meeting of ships, in case something else happens first


@functools.lru_cache(maxsize=8)
def sifting_function(ground: Ground, reach: int, target: Target) -> Callable[..., int]:
    """`sift(order, last work, most sightings, most new cells)` does soups until one is passed."""
    return Program(_Writer(ground, reach).module, target).function("sift")


class _Writer:
    def __init__(self, ground: Ground, reach: int) -> None:
        self.module, self._ground, self._ndim = ir.Module(), ground, len(ground.pitch)
        self._envelopes = Envelopes(self.module, ground)
        self._clusters = Clusters(self.module, self._ndim, reach)
        self._tending, self._steps = ground.emit(self.module, self._clusters), STRIDE // ground.leap
        self._reach, self._entry = reach, self._emit_entry()
        self._watch, self._period = self._emit_watch(), self._emit_period()
        self._finish = self._emit_finish(self._emit_report())
        self._emit_sift()

    def _function(self, name: str, parameters: int = 0) -> tuple[Code, Plot[Value], Order[Value]]:
        code = Code(self.module, name, 1 + parameters)
        plot = plot_at(code.parameters[0])
        return code, plot, order_at(plot.order.load())

    def _emit_entry(self) -> Code:
        """`entry(plot, key)` is the address of the key, or of a 0, in the table of those known."""
        code, _, order = self._function("entry", 1)
        probe = code.variable((key := code.parameters[1]) * GOLDEN_RATIO >> 40)
        with code.forever() as leave_if:
            entry = order.known.load() + 16 * (probe.get() & limits.KNOWN_SLOTS - 1)
            leave_if(entry.load().equals(0) | entry.load().equals(key))
            probe.set(probe.get() + 1)
        code.finish(entry)
        return code

    def _emit_watch(self) -> Code:
        """`watch(plot, strides)` returns whether every cluster repeats. It may find none."""
        code, plot, order = self._function("watch", 1)
        (address, strides), tending = code.parameters, self._tending
        if tending.begin_window:
            code.call(tending.begin_window, address)
        code.call(self._envelopes.extend, address, 0)
        with code.loop(0, strides):
            with code.loop(0, self._steps):
                code.call(tending.step, address, 1, 1, 1)
                code.call(self._envelopes.extend, address, 1)
            code.call(tending.end_stride, address, 1, 1)
            _note_population(plot)
        for count in (order.cluster_count, order.piece_count):
            count.store(code.value(0))
        with code.when(plot.used.load() >= plot.limit.load()):
            code.finish(0)
        listed = code.variable(0)

        def repeats(distance: int) -> Value:
            with code.when(listed.get().equals(0)):
                listed.set(code.call(self._envelopes.list_cells, address))
            covered = code.variable(0)
            with code.when(listed.get().differs(0)):
                covered.set(code.call(self._clusters.cover, plot.order.load(), distance))
            with code.when(covered.get().equals(0)):
                order.cluster_count.store(code.value(0))
                code.finish(0)
            return code.call(self._clusters.judge, plot.order.load())

        # Close objects come in endless arrangements. But pieces that do not touch need not be
        # taken together, if each has been seen alone before, doing just the same.
        known = code.variable(int(Pieces.TOO_LARGE))
        if tending.find_pieces:
            known.set(code.call(tending.find_pieces, address, strides))
        with code.when(known.get().equals(int(Pieces.TOO_LARGE))):
            known.set(repeats(self._reach))
        boxes = Boxes(order.boxes.load(), self._ndim)
        with code.loop(0, order.cluster_count.load() * known.get()) as number:
            entry = code.call(self._entry, address, _key(cluster_at(order.clusters.load(), number)))
            corner = boxes.get(number)[: limits.PIECE_FIELDS - 1]
            _append(order.pieces, order.piece_count, [entry, *corner])
            known.set(known.get() & entry.load().differs(0).widened())
        with code.when(known.get().differs(0)):
            order.piece_count.store(code.value(0))  # they are the clusters already
            code.finish(1)
        code.finish(repeats(self._clusters.clearance))
        return code

    def _emit_period(self) -> Code:
        """The least period of the latest populations; -1 if they rise steadily; or else 0."""
        code, plot, _ = self._function("period")
        count, found, period = plot.strides.load(), code.variable(0), code.variable(0)
        latest = plot.history.load() + 8 * (count - 1)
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

    def _decide(self, address: Value) -> None:
        """After a stride, see whether a plot's soup has come to its fate."""
        code, plot = address.code, plot_at(address)
        order, count = order_at(plot.order.load()), plot.strides.load()
        now, before, earlier = (plot.history.load().entry(count - n) for n in (1, 2, 3))
        level = ((now ^ before) | (now ^ earlier)).equals(0)
        afresh = ~level & (plot.period.load() < 2)
        for field in (plot.failures, plot.next_window):
            field.store(afresh.choose(0, field.load()))
        found, fate, window = code.variable(level.widened()), code.variable(-1), code.variable(0)
        searched = plot.last_search.load()
        next_search = (searched + (searched >> 3) + 4).at_least(FIRST_PERIOD_SEARCH)
        with code.when(~level & (count >= next_search)):
            plot.last_search.store(count)
            found.set(code.call(self._period, address))
        tired = (count >= limits.MOST_STRIDES) | (plot.work.load() > order.most_work.load())
        for condition, result in (
            (tired | (plot.used.load() >= plot.limit.load()), Fate.RESTLESS),
            (found.get() < 0, Fate.GROWS),
            (now > limits.MOST_POPULATION, Fate.EXPLODES),
        ):
            fate.set(condition.choose(int(result), fate.get()))
        with code.when((fate.get() < 0) & (found.get() > 0) & (count >= plot.next_window.load())):
            plot.period.store(period := found.get())
            multiple = plot.failures.load() % MOST_MULTIPLE + 1
            window.set(period * multiple.at_most(code.value(LONGEST_PERIOD) // period))
            repeats = code.call(self._watch, address, window.get())
            add_to(plot.failures, repeats ^ 1)
            with code.when(repeats.differs(0)):
                meeting = code.call(self._clusters.meeting, plot.order.load())
                wait = (meeting * window.get()).at_most(MOST_WAIT)
                plot.next_window.store(plot.strides.load() + wait)
                fate.set(meeting.equals(NEVER).choose(int(Fate.SETTLES), -1))
        with code.when(fate.get() >= 0):
            code.call(self._finish, address, fate.get(), window.get())

    def _emit_finish(self, report: Code) -> Code:
        """`finish(plot, fate, the last window's strides)` notes the result, and frees the plot."""
        code, plot, order = self._function("finish", 2)
        address, fate, window = (
            code.parameters[0],
            code.parameters[1],
            code.variable(code.parameters[2]),
        )
        with code.when(fate.differs(int(Fate.SETTLES))):
            window.set(fate.equals(int(Fate.EXPLODES)).choose(1, LAST_WINDOW))
            code.call(self._watch, address, window.get())
        history, period = plot.history.load(), plot.period.load()
        start = code.variable(plot.strides.load() - 1 - period)
        with code.forever() as leave_if:
            unlike = history.entry(start.get()).differs(history.entry(start.get() + period))
            leave_if((start.get() < 0) | unlike)
            start.set(start.get() - 1)
        record = order.fates.load() + 16 * plot.soup.load()
        record.store(fate)
        (record + 8).store(start.get() + 1)
        code.call(report, address, window.get())
        add_to(order.work, plot.work.load())
        add_to(order.done, 1)
        plot.soup.store(code.value(-1))
        code.finish()
        return code

    def _emit_report(self) -> Code:
        """`report(plot, strides)` lists the clusters that repeat, and the cells of new ones."""
        code, plot, order = self._function("report", 1)
        boxes, count = Boxes(order.boxes.load(), self._ndim), order.cluster_count.load()

        def sight(entry: Value) -> None:
            _append(
                order.sightings, order.sighting_count, [entry.entry(1) << 32 | plot.soup.load()]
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

    def _emit_sift(self) -> None:
        code, plots = Code(self.module, "sift", 4), self._ground.plots
        address, last_work, most_sightings, most_new_cells = code.parameters
        first = (order := order_at(address)).plots.load()
        with code.forever() as leave_if:
            leave_if(order.done.load() >= order.soup_count.load())
            leave_if(order.work.load() > last_work)
            leave_if(order.sighting_count.load() > most_sightings)
            leave_if(order.new_cell_count.load() > most_new_cells)
            running = order.sown.load() - order.done.load()
            with code.when((running < plots) & (order.sown.load() < order.soup_count.load())):
                self._sow_idle(order, first)
            code.call(self._tending.step, first, plots, self._steps, 0)
            code.call(self._tending.end_stride, first, plots, 0)
            with busy_plots(first, plots) as plot:
                _note_population(plot_at(plot))
                self._decide(plot)
        code.finish()

    def _sow_idle(self, order: Order[Value], first: Value) -> None:
        code = first.code
        with code.loop(first, first + self._ground.plots * PLOT_BYTES, PLOT_BYTES) as address:
            plot = plot_at(address)
            with code.when((plot.soup.load() < 0) & (order.sown.load() < order.soup_count.load())):
                for field in plot[Plot._fields.index("soup") :]:
                    field.store(code.value(0))
                plot.soup.store(add_to(order.sown, 1))
                code.call(self._tending.sow, address)


def _note_population(plot: Plot[Value]) -> None:
    (plot.history.load() + 8 * (plot.strides.load() - 1)).store(plot.population.load())


def _key(cluster: Cluster[Value]) -> Value:
    return cluster.key.load() * 2 + 1  # never 0


def _append(rows: Value, count: Value, row: list[Value]) -> None:
    """Given the addresses of the order's fields for a list."""
    address = rows.load() + add_to(count, 1) * (8 * len(row))
    for index, value in enumerate(row):
        (address + 8 * index).store(value)
