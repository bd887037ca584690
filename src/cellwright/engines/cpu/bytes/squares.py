"""The sums of a square neighbourhood that is narrower than a vector, in one pass along each row.

A row of scratch holds each column's sum over the square's height. Those are added along the row in
registers, by doubling: sums of 2 columns, then of 4, and so on.
"""

import functools
import operator
from collections.abc import Callable

from llvmlite import ir

from cellwright.compiler.native.code import BYTE, Value
from cellwright.engines.cpu.bytes.rows import Rows
from cellwright.rules.families.ranged import Ranged


def suits(rule: Ranged, lanes: int) -> bool:
    """The cell itself is always counted, as in `compile_taps`."""
    weights, middle = rule.weights, rule.weights[rule.reach, rule.reach]
    is_full = middle in (0, 1) and (weights == 1).sum() - middle == weights.size - 1
    return bool(is_full) and not rule.state_values and 2 * rule.reach < lanes


def emit(
    rule: Ranged, rows: Rows, kind: ir.VectorType, fate: Callable[[Value, Value], Value]
) -> None:
    """`kind` holds sums, and `fate` gives new states from those and the old states."""
    code, geometry, reach, lanes = rows.code, rows.geometry, rule.reach, kind.count
    states, size = ir.VectorType(BYTE, lanes), kind.element.width // 8
    # The columns from -reach on have the first vector. The rest begin at reach, the square's right
    # side for the cell at 0.
    leftmost = geometry.scratch + rows.band * geometry.scratch_stride
    columns = leftmost + lanes * size

    def alive(y: Value, x: Value | int) -> Value:
        cells = (rows.source + y * geometry.pitch + x).load(states)
        return (cells if rule.states == 2 else cells.equals(1)).widened(kind)

    with code.loop(-lanes, geometry.width, lanes) as x:
        total, start = code.variable(0, kind), (x < 0).choose(-reach, x + reach)
        with code.loop(rows.first - reach, rows.first + reach) as y:
            total.set(total.get() + alive(y, start))
        (columns + x * size).store(total.get())

    with code.loop(rows.first, rows.stop) as y:

        def moved_down(address: Value, x: Value | int) -> Value:
            whole: Value = address.load(kind) + alive(y + reach, x)
            address.store(whole - alive(y - reach, x))
            return whole

        window = _Window(2 * reach + 1, moved_down(leftmost, -reach).slid(lanes - 2 * reach))

        def states_at(x: Value) -> Value:
            (rows.source + (y + reach + 1) * geometry.pitch + x).prefetch()
            old = (rows.source + y * geometry.pitch + x).load(states)
            return fate(window.sums(moved_down(columns + x * size, x + reach)), old)

        rows.store(y * geometry.pitch, lanes, states_at)


class _Window:
    """Sums of so many lanes, over one vector after another."""

    def __init__(self, length: int, first: Value) -> None:
        self._length, code = length, first.code
        # For each power of 2, the last vector's sums of so many lanes.
        self._before = [code.variable(0, first.type) for _ in range(length.bit_length())]
        self.sums(first)

    def sums(self, values: Value) -> Value:
        """Each lane's ends with that lane."""
        lanes, parts = values.type.count, []
        for power, before in enumerate(self._before):
            span, earlier = 1 << power, before.get()
            before.set(values)
            if self._length & span:
                behind = self._length & span - 1  # the shorter parts come after this one
                parts.append(earlier.shuffled(range(lanes - behind, 2 * lanes - behind), values))
            values += earlier.shuffled(range(lanes - span, 2 * lanes - span), values)
        return functools.reduce(operator.add, parts)
