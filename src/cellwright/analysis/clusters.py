"""Name the objects in clusters: lists of cells that are known to repeat on the infinite grid.

A soup search brings thousands, so they are stepped together, and each leaves once it is known.
"""

from collections.abc import Iterator

import numpy as np

from cellwright.analysis import codes, lanes, stencil
from cellwright.analysis.lanes import Lanes
from cellwright.analysis.stencil import Numbers, refusal
from cellwright.base.errors import CellwrightError
from cellwright.cells.base import States
from cellwright.rules.transition import Transition

__all__ = ["Namer", "refusal"]

# Groups stop merging within a period or two. A cluster in which they do not is one object.
MOST_PERIODS = 16
# Every phase of a batch may be held at once, so this bounds the sum of cells times periods.
MOST_CELL_PHASES = 2**22
MOST_REMEMBERED_BYTES, BYTES_PER_ENTRY = 2**25, 128
# Within these, no phase or orientation is too large for a code, so all of them have the same one.
SMALL_CELLS, SMALL_SIDE, SMALL_PERIOD = 256, 60, 512


class Namer:
    """Finds the objects and codes that a census would, and remembers the codes by shape."""

    def __init__(self, rule: Transition) -> None:
        if reason := refusal(rule):
            raise CellwrightError(f"a census counts objects by apgcode, but {reason}")
        self._rule, self._stencil = rule, stencil.stencil_of(rule)
        # On a flashing background, only even generations can be compared.
        self._stride = max(1, rule.background_period)
        self._known: dict[bytes, str] = {}
        self._known_bytes = 0

    def codes(
        self, cells: Numbers, states: States, firsts: Numbers, periods: Numbers
    ) -> list[tuple[str, ...]]:
        """For each cluster, the apgcode of each of its objects.

        `cells` is indexed [cell, axis], and each cluster is counted from its own corner. Its rows
        begin at its entry in `firsts`, and show an even generation. Its entry in `periods` is a
        multiple of its period. No cluster is empty.
        """
        if not len(firsts):
            return []
        if cells.max() >= lanes.LONGEST_SIDE:
            raise ValueError(f"a cluster is more than {lanes.LONGEST_SIDE:,} cells across")
        sizes = lanes.sizes_from(firsts, len(cells))
        marks = lanes.marks_of(cells, states)
        marks = marks[np.lexsort([marks, np.arange(len(sizes)).repeat(sizes)])]
        marks = lanes.from_first(marks, firsts, sizes)
        found = []
        for part, rows in _batches(sizes, periods):
            found += self._name_batch(marks[rows], sizes[part], periods[part])
        return found

    def _name_batch(
        self, marks: Numbers, sizes: Numbers, periods: Numbers
    ) -> list[tuple[str, ...]]:
        if self._known_bytes > MOST_REMEMBERED_BYTES:
            self._known, self._known_bytes = {}, 0
        shapes, owners = self._separate(Lanes(self._stencil, marks, sizes), periods)
        known, longest = self._known, (MOST_PERIODS * periods).tolist()
        pairs = list(zip(shapes, owners, strict=True))
        strangers = {shape: longest[owner] for shape, owner in pairs if shape not in known}
        for shape, phases, period, moves in self._follow(strangers):
            if shape not in known:  # it may be an image of an earlier stranger
                self._learn(phases, period, moves)
        found: list[list[str]] = [[] for _ in longest]
        for shape, owner in pairs:
            found[owner].append(known[shape])
        return list(map(tuple, found))

    def _separate(self, running: Lanes, periods: Numbers) -> tuple[list[bytes], list[int]]:
        """The shape of each object, and the number of its cluster.

        Once a cluster's cells have come back in the same groups, no groups will ever merge again.
        """
        history: list[set[bytes]] = [set() for _ in periods]
        groups, labels_used = running.groups, 0
        parts = []
        while True:
            labels = groups.labels - groups.labels[running.firsts].repeat(running.sizes)
            looks = lanes.split(np.stack([running.marks, labels], axis=1), running.firsts)
            repeated = []
            for member, look in zip(running.members.tolist(), looks, strict=True):
                repeated.append(look in history[member])
                history[member].add(look)
            overdue = groups.generation >= MOST_PERIODS * periods[running.members]
            if (done := np.array(repeated) | overdue).any():
                labels = groups.labels - labels * overdue.repeat(running.sizes) + labels_used
                owners = running.members.repeat(running.sizes)
                rows = np.flatnonzero(done.repeat(running.sizes))
                rows = rows[labels[rows].argsort(kind="stable")]
                parts.append((running.marks[rows], labels[rows], owners[rows]))
                labels_used += groups.count
                if done.all():
                    break
                running.keep(~done)
            for _ in range(self._stride):
                running.step()
        marks, labels, owners = map(np.concatenate, zip(*parts, strict=True))
        firsts = np.flatnonzero(np.concatenate([[True], labels[1:] != labels[:-1]]))
        marks = lanes.from_first(marks, firsts, lanes.sizes_from(firsts, len(marks)))
        return lanes.split(marks, firsts), owners[firsts].tolist()

    def _follow(self, longest: dict[bytes, int]) -> Iterator[tuple[bytes, list[bytes], int, bool]]:
        """Step objects alone. For each, its shape, its phases, its period and whether it moves."""
        every = list(longest)
        for start in range(0, len(every), lanes.MOST_LANES):
            phases = [[shape] for shape in every[start : start + lanes.MOST_LANES]]
            marks = [np.frombuffer(shape, np.int64) for (shape,) in phases]
            running = Lanes(self._stencil, np.concatenate(marks), np.array([*map(len, marks)]))
            while len(running.members):
                for _ in range(self._stride):
                    running.step()
                age, waiting = running.groups.generation, []
                shapes = lanes.split(running.marks, running.firsts)
                for member, shape, travel in zip(
                    running.members.tolist(), shapes, running.travels.tolist(), strict=True
                ):
                    first = phases[member][0]
                    waiting.append(shape != first)
                    if shape == first:
                        yield first, phases[member], age, travel != 0
                    elif age >= longest[first]:
                        raise ValueError("a cluster does not repeat within its period")
                    else:
                        phases[member].append(shape)
                if not all(waiting):
                    running.keep(np.array(waiting))

    def _learn(self, shapes: list[bytes], period: int, moves: bool) -> None:
        rule = self._rule
        phases = [lanes.cells_of(shape, rule.ndim) for shape in shapes]
        cells = phases[0][0]
        kind, code = codes.kind_of(len(cells), period, moves), None
        if codes.within_limits(cells, period):
            code = codes.code_of_phases(rule, kind, phases)
        alike = {shapes[0]}
        if period <= SMALL_PERIOD and all(_small(cells) for cells, _ in phases):
            for cells, states in phases:
                alike.update(lanes.shapes_of(cells @ stencil.symmetries(rule), states))
        self._known.update(dict.fromkeys(alike, code or codes.oversized(kind)))
        self._known_bytes += sum(map(len, alike)) + BYTES_PER_ENTRY * len(alike)


def _small(cells: Numbers) -> bool:
    return len(cells) <= SMALL_CELLS and np.ptp(cells, axis=0).max() < SMALL_SIDE


def _batches(sizes: Numbers, periods: Numbers) -> Iterator[tuple[slice, slice]]:
    """Runs of clusters to step together, and their rows."""
    costs, ends = (sizes * periods).cumsum(), sizes.cumsum()
    start = 0
    while start < len(sizes):
        fitting = int(costs.searchsorted(costs[start] + MOST_CELL_PHASES))
        stop = min(fitting, start + lanes.MOST_LANES)
        yield slice(start, stop), slice(ends[start] - sizes[start], ends[stop - 1])
        start = stop
