"""Run soups, each until it has settled or shown that it will not."""

import functools
from collections.abc import Callable

from llvmlite import ir

from cellwright.compiler.native.code import Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.searching.soups.native import layout as limits
from cellwright.searching.soups.native.clusters import NEVER, Clusters
from cellwright.searching.soups.native.ground import Ground
from cellwright.searching.soups.native.layout import (
    PLOT_BYTES,
    STRIDE,
    Fate,
    Order,
    Plot,
    add_to,
    busy_plots,
    note_population,
    order_at,
    plot_at,
    plot_function,
)
from cellwright.searching.soups.native.watching import FAILED, Watching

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
    """`sift(order, last work, most sightings, most new cells)` does soups within those limits.

    It returns whether the work stopped it. The next call goes on with the soups that were running.
    """
    return Program(_Writer(ground, reach).module, target).function("sift")


class _Writer:
    def __init__(self, ground: Ground, reach: int) -> None:
        self.module, self._ground = ir.Module(), ground
        self._clusters = Clusters(self.module, len(ground.pitch), reach)
        self._tending = ground.emit(self.module, self._clusters)
        self._watching = Watching(self.module, ground, self._tending, self._clusters)
        self._period, self._finish = self._emit_period(), self._emit_finish()
        self._emit_sift()

    def _emit_period(self) -> Code:
        """The least period of the latest populations; -1 if they rise steadily; or else 0."""
        code, plot, _ = plot_function(self.module, "period")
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
        plot.level_failures.store(level.choose(plot.level_failures.load(), 0))
        plot.next_window.store(
            (level | (plot.period.load() > 1)).choose(plot.next_window.load(), 0)
        )
        found, fate, window = code.variable(level.widened()), code.variable(-1), code.variable(0)
        searched = plot.last_search.load()
        next_search = (searched + (searched >> 3) + 4).at_least(FIRST_PERIOD_SEARCH)
        with code.when(~level & (count >= next_search)):
            plot.last_search.store(count)
            found.set(code.call(self._period, address))
        tired = (count >= limits.MOST_STRIDES) | (plot.work.load() > order.most_work.load())
        # An eighth of the room is kept for the last window.
        cramped = (plot.limit.load() - plot.used.load()) * 8 < plot.limit.load() - plot.first.load()
        for condition, result in (
            (tired | cramped, Fate.RESTLESS),
            (found.get() < 0, Fate.GROWS),
            (now > limits.MOST_POPULATION, Fate.EXPLODES),
        ):
            fate.set(condition.choose(int(result), fate.get()))
        with code.when((fate.get() < 0) & (found.get() > 0) & (count >= plot.next_window.load())):
            plot.period.store(period := found.get())
            failures = level.choose(plot.level_failures, plot.period_failures)
            multiple = failures.load() % MOST_MULTIPLE + 1
            window.set(period * multiple.at_most(code.value(LONGEST_PERIOD) // period))
            meeting = code.call(self._watching.prove, address, window.get(), failures.load())
            add_to(failures, meeting.equals(FAILED).widened())
            plot.next_window.store(
                plot.strides.load() + (meeting * window.get()).at_most(MOST_WAIT)
            )
            fate.set(meeting.equals(NEVER).choose(int(Fate.SETTLES), -1))
        with code.when(fate.get() >= 0):
            code.call(self._finish, address, fate.get(), window.get())

    def _emit_finish(self) -> Code:
        """`finish(plot, fate, the last window's strides)` notes the result, and frees the plot."""
        code, plot, order = plot_function(self.module, "finish", 2)
        address, fate, last_window = code.parameters
        window = code.variable(last_window)
        with code.when(fate.differs(int(Fate.SETTLES))):
            window.set(fate.equals(int(Fate.EXPLODES)).choose(1, LAST_WINDOW))
            code.call(self._watching.salvage, address, window.get())
        history, period = plot.history.load(), plot.period.load()
        start = code.variable(plot.strides.load() - 1 - period)
        with code.forever() as leave_if:
            unlike = history.entry(start.get()).differs(history.entry(start.get() + period))
            leave_if((start.get() < 0) | unlike)
            start.set(start.get() - 1)
        record = order.fates.load() + 16 * plot.soup.load()
        record.store(fate)
        (record + 8).store(start.get() + 1)
        code.call(self._watching.report, address, window.get())
        add_to(order.done, 1)
        plot.soup.store(code.value(-1))
        code.finish()
        return code

    def _emit_sift(self) -> None:
        code, plots = Code(self.module, "sift", 4), self._ground.plots
        address, last_work, most_sightings, most_new_cells = code.parameters
        first = (order := order_at(address)).plots.load()
        with code.forever() as leave_if:
            leave_if(order.done.load() >= order.soup_count.load())
            leave_if(order.sighting_count.load() > most_sightings)
            leave_if(order.new_cell_count.load() > most_new_cells)
            with code.when(order.work.load() > last_work):
                code.finish(1)
            running = order.sown.load() - order.done.load()
            with code.when((running < plots) & (order.sown.load() < order.soup_count.load())):
                self._sow_idle(order, first)
            code.call(self._tending.step, first, plots, STRIDE // self._ground.leap, 0)
            code.call(self._tending.end_stride, first, plots, 0)
            with busy_plots(first, plots) as plot:
                note_population(plot_at(plot))
                self._decide(plot)
        code.finish()

    def _sow_idle(self, order: Order[Value], first: Value) -> None:
        code = first.code
        with code.loop(first, first + self._ground.plots * PLOT_BYTES, PLOT_BYTES) as address:
            plot = plot_at(address)
            with code.when((plot.soup.load() < 0) & (order.sown.load() < order.soup_count.load())):
                for field in plot[Plot._fields.index("soup") + 1 :]:
                    field.store(code.value(0))
                plot.soup.store(add_to(order.sown, 1))
                code.call(self._tending.sow, address)
