"""The kernel for large neighbourhoods. compiler/taps.py explains the method, and `squares` has
a quicker one for the commonest shape.

A band's scratch holds a row for each sum, and then, for each direction, a ring of its last rows of
running sums. Each row of cells that enters adds a row to every ring, and finishes the sums of the
row `reach` above it.
"""

import functools
import operator
from typing import TypeVar

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from cellwright.base.box import Point
from cellwright.compiler.native.code import BIT, BYTE, LONG, Value
from cellwright.compiler.native.targets import Target
from cellwright.compiler.taps import Taps, compile_taps
from cellwright.engines.cpu.bytes import squares
from cellwright.engines.cpu.bytes.rows import Rows
from cellwright.rules.families.ranged import Ranged, Spans
from cellwright.rules.tilings import TRIANGLES

Length = TypeVar("Length", int, Value)

TAPS_AT_ONCE = 4
TAP_FIELDS = 4  # its ring's first row, dy, dx and factor
GROUP_FIELDS = 1 + TAPS_AT_ONCE * TAP_FIELDS  # the sum's row comes first
GUARD = 64  # entries at each end of a scratch row, which diagonals and whole vectors run into


def _ring_rows(rule: Ranged) -> int:
    return 2 * rule.reach + 3


def _scratch_rows(rule: Ranged, taps: Taps) -> int:
    return len(taps.sums) + len(taps.directions) * _ring_rows(rule)


def scratch_bytes(rule: Ranged, width: int) -> int:
    taps = compile_taps(rule)
    return _scratch_rows(rule, taps) * _row_bytes(rule, taps, width)


def _row_bytes(rule: Ranged, taps: Taps, width: Length) -> Length:
    return (width + 2 * (rule.reach + 1) + 3 * GUARD & -GUARD) * (taps.bits // 8)


def table(rule: Ranged) -> NDArray[np.int64]:
    """The number of groups of taps, each state's value, and the groups."""
    taps, groups = compile_taps(rule), []
    for number, planes in enumerate(taps.sums):
        parts = []
        for direction, found in planes.items():
            ring = len(taps.sums) + taps.directions.index(direction) * _ring_rows(rule)
            parts.append(np.insert(found, 0, ring, axis=1))
        listed = np.concatenate(parts)
        if taps.bits == 8:
            listed = _alternating(listed)
        listed = np.pad(listed, ((0, -len(listed) % TAPS_AT_ONCE), (0, 0)))  # these add nothing
        groups.append(np.insert(listed.reshape(-1, GROUP_FIELDS - 1), 0, number, axis=1))
    every = np.concatenate(groups)
    return np.concatenate([[len(every)], rule.values, every.ravel()])


def _alternating(taps: NDArray[np.int64]) -> NDArray[np.int64]:
    """The same sum from taps that are added and subtracted in turn. Factors always total 0."""
    single = taps.repeat(abs(taps[:, -1]), axis=0)
    return np.hstack([single[single[:, -1] > 0], single[single[:, -1] < 0]]).reshape(-1, TAP_FIELDS)


def emit_step(rule: Ranged, target: Target, rows: Rows) -> None:
    _StepEmitter(rule, target.vector_bits, rows).emit()


class _StepEmitter:
    def __init__(self, rule: Ranged, vector_bits: int, rows: Rows) -> None:
        self.rule, self.rows, self.code, self.taps = rule, rows, rows.code, compile_taps(rule)
        self.size, self.lanes = self.taps.bits // 8, vector_bits // self.taps.bits
        self.sums = ir.VectorType(ir.IntType(self.taps.bits), self.lanes)
        self.states = ir.VectorType(BYTE, self.lanes)
        self.row_bytes = _row_bytes(rule, self.taps, rows.geometry.width)
        self.scratch = rows.geometry.scratch + rows.band * rows.geometry.scratch_stride

    def emit(self) -> None:
        code, rows, reach = self.code, self.rows, self.rule.reach
        if squares.suits(self.rule, self.lanes):
            squares.emit(self.rule, rows, self.sums, self._fate)
            return
        length = self.row_bytes * _scratch_rows(self.rule, self.taps)
        with code.loop(self.scratch, self.scratch + length, self.size * self.lanes) as address:
            address.store(code.value(0, self.sums))
        with code.loop(rows.first - reach, rows.stop + reach) as entering:
            for number, direction in enumerate(self.taps.directions):
                self._extend(
                    len(self.taps.sums) + number * _ring_rows(self.rule), direction, entering
                )
            self._add_taps(y := entering - reach)
            with code.when(y >= rows.first):
                self._decide(y)

    def _row(self, number: Value | int) -> Value:
        """Where column `-reach - 1` lies in a scratch row."""
        return self.scratch + self.row_bytes * number + GUARD * self.size

    def _ring_row(self, ring: Value | int, y: Value) -> Value:
        count = _ring_rows(self.rule)
        return self._row((y + 2 * count) % count + ring)

    def _values(self, states: Value) -> Value:
        if not self.rule.state_values:
            return states.equals(1).widened(self.sums)
        kept = self.code.variable(0, self.sums)
        with self.code.loop(0, self.rule.states) as state:
            found = states.equals(state.narrowed(BYTE).spread(self.lanes))
            value = self._spread(self.rows.geometry.table + 8 * (state + 1))
            kept.set(found.choose(value, kept.get()))
        return kept.get()

    def _spread(self, address: Value) -> Value:
        return address.load(self.sums.element).spread(self.lanes)

    def _extend(self, ring: int, direction: Point, y: Value) -> None:
        geometry, margin = self.rows.geometry, self.rule.reach + 1
        cells = self.rows.source + y * geometry.pitch - margin
        row, above = self._ring_row(ring, y), self._ring_row(ring, y - 1)
        carry = self.code.variable(0, self.sums)
        with self.code.loop(0, geometry.width + 2 * margin, self.lanes) as x:
            sums = self._values((cells + x).load(self.states))
            if direction == self.taps.directions[0]:
                # Fetch the rows that come next now, while there is arithmetic to hide the wait.
                (cells + geometry.pitch + x).prefetch()
                (self.rows.target + (y - self.rule.reach) * geometry.pitch + x).prefetch()
            if direction == (0, 1):
                sums, total = self._running(sums)
                sums += carry.get()
                carry.set(carry.get() + total)
            elif direction[0]:
                sums += (above + (x - direction[1]) * self.size).load(self.sums)
            (row + x * self.size).store(sums)

    def _running(self, values: Value) -> tuple[Value, Value]:
        """The running sums within a vector, and its total in every lane.

        Moving less than a whole word across a vector is slow, so each word is summed first.
        """
        word = 8 // self.size
        words = ir.VectorType(LONG, self.lanes // word)
        for power in range(word.bit_length() - 1):
            values += (values.viewed(words) << (self.taps.bits << power)).viewed(self.sums)
        totals = own = values.shuffled([lane | word - 1 for lane in range(self.lanes)])
        for power in range(words.count.bit_length() - 1):
            totals += totals.viewed(words).slid(1 << power).viewed(self.sums)
        last = totals.viewed(words).shuffled([words.count - 1] * words.count)
        return values + totals - own, last.viewed(self.sums)

    def _add_taps(self, y: Value) -> None:
        code, geometry = self.code, self.rows.geometry
        with code.loop(0, geometry.table.entry(0)) as number:
            group = geometry.table + 8 * (1 + self.rule.states + number * GROUP_FIELDS)
            taps = []
            for tap in (group + 8 * (1 + n * TAP_FIELDS) for n in range(TAPS_AT_ONCE)):
                ring, dy, dx = (tap.entry(field) for field in range(3))
                start = self._ring_row(ring, y + dy) + (dx + self.rule.reach + 1) * self.size
                taps.append((start, self._spread(tap + 24)))
            sums = self._row(group.entry(0))
            with code.loop(0, geometry.width * self.size, self.lanes * self.size) as offset:
                total = (sums + offset).load(self.sums)
                for index, (start, factor) in enumerate(taps):
                    term = (start + offset).load(self.sums)
                    if self.size == 1:
                        total = total - term if index % 2 else total + term
                    else:
                        total += term * factor
                (sums + offset).store(total)

    def _decide(self, y: Value) -> None:
        geometry, states = self.rows.geometry, self.states
        rows = [self._row(number) for number in range(len(self.taps.sums))]
        first_odd = (y & 1).narrowed(BYTE).spread(self.lanes).differs(0)
        odd = first_odd ^ Value(self.code, ir.Constant(first_odd.type, [0, 1] * (self.lanes // 2)))

        def states_at(x: Value) -> Value:
            found = [(row + x * self.size).load(self.sums) for row in rows]
            total = odd.choose(*found[::-1]) if self.rule.tiling == TRIANGLES else found[0]
            return self._fate(total, (self.rows.source + y * geometry.pitch + x).load(states))

        self.rows.store(y * geometry.pitch, self.lanes, states_at)

    def _fate(self, total: Value, old: Value) -> Value:
        born = old.equals(0) & self._within(total, self.taps.birth)
        lives = born | old.equals(1) & self._within(total, self.taps.survival)
        gone = old.equals(0) | old.equals(self.rule.states - 1)
        aged = 0 if self.rule.states == 2 else gone.choose(0, old + 1, self.states)
        return lives.choose(1, aged, self.states)

    def _within(self, total: Value, spans: Spans) -> Value:
        tests = (~self.code.value(high - low, self.sums).below(total - low) for low, high in spans)
        return functools.reduce(
            operator.or_, tests, self.code.value(0, ir.VectorType(BIT, self.lanes))
        )
