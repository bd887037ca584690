"""Watch a soup through a window, judge its clusters, and report those that repeat."""

from llvmlite import ir

from cellwright.compiler.native.code import Code, Value
from cellwright.engines.unbounded.tiles.finding import GOLDEN_RATIO
from cellwright.searching.soups.native import layout as limits
from cellwright.searching.soups.native.clusters import Boxes, Clusters
from cellwright.searching.soups.native.envelopes import Envelopes
from cellwright.searching.soups.native.ground import Ground, Pieces, Tending
from cellwright.searching.soups.native.layout import (
    STRIDE,
    Cluster,
    add_to,
    cell_at,
    cluster_at,
    note_population,
    plot_function,
)

MOST_WIDENING = 32


class Watching:
    """Writes `watch` and `report`."""

    def __init__(
        self, module: ir.Module, ground: Ground, tending: Tending, clusters: Clusters
    ) -> None:
        self._module, self._tending, self._clusters = module, tending, clusters
        self._ndim, self._steps = len(ground.pitch), STRIDE // ground.leap
        self._envelopes, self._entry = Envelopes(module, ground), self._emit_entry()
        self.watch, self.report = self._emit_watch(), self._emit_report()

    def _emit_entry(self) -> Code:
        """`entry(plot, key)` is the address of the key, or of a 0, in the table of those known."""
        code, _, order = plot_function(self._module, "entry", 1)
        probe = code.variable((key := code.parameters[1]) * GOLDEN_RATIO >> 40)
        with code.forever() as leave_if:
            entry = order.known.load() + 16 * (probe.get() & limits.KNOWN_SLOTS - 1)
            leave_if(entry.load().equals(0) | entry.load().equals(key))
            probe.set(probe.get() + 1)
        code.finish(entry)
        return code

    def _emit_watch(self) -> Code:
        """`watch(plot, strides, failures)` returns whether every cluster repeats."""
        code, plot, order = plot_function(self._module, "watch", 2)
        (address, strides, failures), tending = code.parameters, self._tending
        if tending.begin_window:
            code.call(tending.begin_window, address)
        code.call(self._envelopes.extend, address, 0)
        with code.loop(0, strides):
            with code.loop(0, self._steps):
                code.call(tending.step, address, 1, 1, 1)
                code.call(self._envelopes.extend, address, 1)
            code.call(tending.end_stride, address, 1, 1)
            note_population(plot)
        for count in (order.cluster_count, order.piece_count):
            count.store(code.value(0))
        with code.when(plot.used.load() >= plot.limit.load()):
            code.finish(0)
        listed = code.variable(0)

        def repeats(distance: Value | int) -> Value:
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
            known.set(repeats(self._clusters.reach))
        boxes = Boxes(order.boxes.load(), self._ndim)
        with code.loop(0, order.cluster_count.load() * known.get()) as number:
            entry = code.call(self._entry, address, _key(cluster_at(order.clusters.load(), number)))
            corner = boxes.get(number)[: limits.PIECE_FIELDS - 1]
            _append(order.pieces, order.piece_count, [entry, *corner])
            known.set(known.get() & entry.load().differs(0).widened())
        with code.when(known.get().differs(0)):
            order.piece_count.store(code.value(0))  # they are the clusters already
            code.finish(1)
        with code.when(
            (every := repeats(self._clusters.clearance)).differs(0) | failures.equals(0)
        ):
            code.finish(every)
        # A ship's dying exhaust may lie well behind it in every phase, and repeats only with it.
        code.finish(repeats(failures.at_most(MOST_WIDENING) * (2 * self._clusters.clearance)))
        return code

    def _emit_report(self) -> Code:
        """`report(plot, strides)` lists the clusters that repeat, and the cells of new ones."""
        code, plot, order = plot_function(self._module, "report", 1)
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


def _key(cluster: Cluster[Value]) -> Value:
    return cluster.key.load() * 2 + 1  # never 0


def _append(rows: Value, count: Value, row: list[Value]) -> None:
    """Given the addresses of the order's fields for a list."""
    address = rows.load() + add_to(count, 1) * (8 * len(row))
    for index, value in enumerate(row):
        (address + 8 * index).store(value)
