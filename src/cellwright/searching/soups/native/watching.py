"""Watch a soup through a window, judge its clusters, and report those that repeat."""

from llvmlite import ir

from cellwright.compiler.native.code import Code, Value
from cellwright.engines.unbounded.tiles.finding import GOLDEN_RATIO
from cellwright.searching.soups.native import layout as limits
from cellwright.searching.soups.native.clusters import NEVER, Boxes, Clusters
from cellwright.searching.soups.native.envelopes import Envelopes
from cellwright.searching.soups.native.ground import Ground, Pieces, Tending
from cellwright.searching.soups.native.layout import (
    STRIDE,
    Cluster,
    add_to,
    cell_at,
    cluster_at,
    note_population,
    order_at,
    plot_at,
    plot_function,
)

MOST_WIDENING = 32
FAILED = -1


class Watching:
    """Writes `prove`, `salvage` and `report`. The first two leave the clusters for the third."""

    def __init__(
        self, module: ir.Module, ground: Ground, tending: Tending, clusters: Clusters
    ) -> None:
        self._module, self._tending, self._clusters = module, tending, clusters
        self._ndim, self._steps = len(ground.pitch), STRIDE // ground.leap
        self._envelopes, self._entry = Envelopes(module, ground), self._emit_entry()
        self._watch, self._repeats = self._emit_watch(), self._emit_repeats()
        self.prove, self.salvage = self._emit_prove(), self._emit_salvage()
        self.report = self._emit_report()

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
        """`watch(plot, strides)` runs a window, and returns whether the plot had room for it."""
        code, plot, order = plot_function(self._module, "watch", 1)
        (address, strides), tending = code.parameters, self._tending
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
        code.finish((plot.used.load() < plot.limit.load()).widened())
        return code

    def _emit_repeats(self) -> Code:
        """`repeats(plot, distance)` joins cells within that, and says if all clusters repeat."""
        code, plot, order = plot_function(self._module, "repeats", 1)
        address, distance = code.parameters
        with (
            code.when(code.call(self._envelopes.list_cells, address).differs(0)),
            code.when(code.call(self._clusters.cover, plot.order.load(), distance).differs(0)),
        ):
            code.finish(code.call(self._clusters.judge, plot.order.load()))
        order.cluster_count.store(code.value(0))  # there are too many
        code.finish(0)
        return code

    def _emit_prove(self) -> Code:
        """`prove(plot, strides, failures)` returns FAILED, or else what `meeting` does.

        The answer should not depend on which pieces are known, since other soups decide that.
        """
        code, plot, order = plot_function(self._module, "prove", 2)
        (address, strides, failures), clusters = code.parameters, self._clusters
        with code.when(code.call(self._watch, address, strides).equals(0)):
            code.finish(FAILED)
        pieces = code.variable(int(Pieces.TOO_LARGE))
        if self._tending.find_pieces:
            pieces.set(code.call(self._tending.find_pieces, address, strides))
        with code.when(pieces.get().equals(int(Pieces.TOO_LARGE))):
            pieces.set(code.call(self._repeats, address, clusters.reach))
        with code.when(pieces.get().equals(int(Pieces.ALL_REPEAT))):
            with code.when((meeting := code.call(clusters.meeting, plot.order.load())) < NEVER):
                code.finish(meeting)
            with code.when(self._note_pieces(address).differs(0)):
                order.piece_count.store(code.value(0))  # they are the clusters already
                code.finish(NEVER)
            # This fails only until each ship has left the boxes of the clusters that it passes.
            code.finish(
                code.call(self._repeats, address, clusters.clearance).differs(0).choose(NEVER, 0)
            )
        # A ship's dying exhaust may lie well behind it in every phase, and repeats only with it.
        widening = failures.at_most(MOST_WIDENING) * 2
        with code.loop(0, 1 + failures.at_most(1)) as again:
            distance = (again * widening).at_least(1) * clusters.clearance
            with code.when(code.call(self._repeats, address, distance).differs(0)):
                code.finish(code.call(clusters.meeting, plot.order.load()))
        code.finish(FAILED)
        return code

    def _note_pieces(self, address: Value) -> Value:
        """List the present clusters as pieces, and return whether all are known.

        Close objects come in endless arrangements. But pieces that do not touch need not be taken
        together, if each has been seen alone before, doing just the same.
        """
        code, order = address.code, order_at(plot_at(address).order.load())
        boxes, every = Boxes(order.boxes.load(), self._ndim), code.variable(1)
        with code.loop(0, order.cluster_count.load()) as number:
            entry = code.call(self._entry, address, _key(cluster_at(order.clusters.load(), number)))
            corner = boxes.get(number)[: limits.PIECE_FIELDS - 1]
            _append(order.pieces, order.piece_count, [entry, *corner])
            every.set(every.get() & entry.load().differs(0).widened())
        return every.get()

    def _emit_salvage(self) -> Code:
        """`salvage(plot, strides)` finds the clusters that repeat in an unsettled soup."""
        code, _, _ = plot_function(self._module, "salvage", 1)
        with code.when(code.call(self._watch, *code.parameters).differs(0)):
            code.call(self._repeats, code.parameters[0], self._clusters.clearance)
        code.finish()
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
