"""Cover an envelope's cells with boxes, and find whether the clusters in them have settled."""

import functools
import operator
from collections.abc import Sequence

from llvmlite import ir

from cellwright.compiler.native.code import BIT, LONG, WORD, Code, Value
from cellwright.searching.soups.native.layout import (
    LONGEST_SIDE,
    MOST_CLUSTERS,
    add_to,
    cell_at,
    cluster_at,
    order_at,
)

LANES = 16
ENDS = ir.VectorType(WORD, LANES)
BOX_ARRAY_BYTES = 4 * (MOST_CLUSTERS + 2 * LANES)
NEVER = 2**40


class Boxes:
    """The arrays of their ends. Places are far within 32 bits, since a soup's life is limited."""

    def __init__(self, address: Value, ndim: int) -> None:
        self._code, self._ndim = address.code, ndim
        self._arrays = [address + end * BOX_ARRAY_BYTES for end in range(2 * ndim)]

    def get(self, index: Value) -> list[Value]:
        """The low ends, and then the high ones, which are within the box."""
        signed = self._code.builder.sext
        return [Value(self._code, signed(it.entry(index, WORD).raw, LONG)) for it in self._arrays]

    def set(self, index: Value, ends: Sequence[Value]) -> None:
        for array, end in zip(self._arrays, ends, strict=True):
            (array + 4 * index).store(end.narrowed(WORD))

    def first_near(self, ends: Sequence[Value], distance: Value | int, count: Value) -> Value:
        """The first of so many boxes that is within a distance of this; else `count` or more."""
        code, ndim = self._code, self._ndim
        first, found = code.variable(0), code.variable(0)
        lows = [(it - distance).narrowed(WORD).spread(LANES) for it in ends[:ndim]]
        highs = [(it + distance).narrowed(WORD).spread(LANES) for it in ends[ndim:]]
        with code.forever() as leave_if:
            others = [(array + 4 * first.get()).load(ENDS) for array in self._arrays]
            tests = [
                high >= low
                for high, low in zip(highs + others[ndim:], others[:ndim] + lows, strict=True)
            ]
            near = functools.reduce(operator.and_, tests).viewed(ir.IntType(LANES)).widened()
            found.set(
                first.get() + code.intrinsic("cttz.*", LONG, near | 1 << LANES, code.value(1, BIT))
            )
            first.set(first.get() + LANES)
            leave_if(near.differs(0) | (first.get() >= count))
        return found.get()


class Clusters:
    """Writes `cover`, `judge` and `meeting`, each of which takes the order first."""

    def __init__(self, module: ir.Module, ndim: int, reach: int) -> None:
        self._module, self._ndim, self.reach = module, ndim, reach
        self.clearance = 2 * reach  # cells that are further apart have no neighbour in common
        self.cover, self.judge = self._emit_cover(), self._emit_judge()
        self.meeting = self._emit_meeting()

    def _emit_cover(self) -> Code:
        """`cover(order, distance)` joins cells within that. It returns 0 for too many boxes."""
        code, ndim = Code(self._module, "cover", 2), self._ndim
        order, distance = order_at(code.parameters[0]), code.parameters[1]
        boxes, count, cells = Boxes(order.boxes.load(), ndim), code.variable(0), order.cells.load()
        cell_count, index = order.cell_count.load(), code.variable(0)
        with code.forever() as finish_if:
            finish_if((index.get() >= cell_count) | (count.get() >= MOST_CLUSTERS))
            place = [it.load() for it in cell_at(cells, index.get())[:ndim]]
            ends = [code.variable(it) for it in place * 2]
            with code.forever() as leave_if:  # take in the close cells that follow in the same row
                index.set(index.get() + 1)
                *row, x = (it.load() for it in cell_at(cells, index.get())[:ndim])
                same = functools.reduce(operator.and_, map(Value.equals, row, place))
                close = (x - ends[-1].get()).below(distance + 1)
                leave_if(~(same & close & (index.get() < cell_count)))
                ends[-1].set(x)
            with code.forever() as leave_if:  # and every box that is near, as this one grows
                other = boxes.first_near([it.get() for it in ends], distance, count.get())
                leave_if(other >= count.get())
                for number, (end, theirs) in enumerate(zip(ends, boxes.get(other), strict=True)):
                    end.set(
                        theirs.at_most(end.get()) if number < ndim else theirs.at_least(end.get())
                    )
                count.set(count.get() - 1)
                boxes.set(other, boxes.get(count.get()))
            boxes.set(count.get(), [it.get() for it in ends])
            count.set(count.get() + 1)
        order.cluster_count.store(count.get())
        code.finish((count.get() < MOST_CLUSTERS).widened())
        return code

    def _power(self, powers: Value, exponents: Sequence[Value]) -> Value:
        entries = (
            powers.entry((it & LONGEST_SIDE - 1) + axis * LONGEST_SIDE)
            for axis, it in enumerate(exponents)
        )
        return functools.reduce(operator.mul, entries)

    def _emit_judge(self) -> Code:
        """Mark the clusters that have repeated, and return whether all have.

        The hash is a polynomial in each coordinate, so a shift only multiplies it by a power.
        """
        code, ndim = Code(self._module, "judge", 1), self._ndim
        order = order_at(code.parameters[0])
        boxes, powers = Boxes(order.boxes.load(), ndim), order.powers.load()
        count, clusters, cells = (
            order.cluster_count.load(),
            order.clusters.load(),
            order.cells.load(),
        )
        with code.loop(0, count) as number:
            for field in cluster_at(clusters, number):
                field.store(code.value(0))
        with code.loop(0, order.cell_count.load()) as index:
            cell = cell_at(cells, index)
            place, before, after = (
                [it.load() for it in cell[:ndim]],
                cell.before.load(),
                cell.after.load(),
            )
            cell.cluster.store(number := boxes.first_near(place * 2, 0, count))
            cluster = cluster_at(clusters, number)
            within = [at - low for at, low in zip(place, boxes.get(number), strict=False)]
            power, was, has_become = (
                self._power(powers, within),
                before.at_most(1),
                after.at_most(1),
            )
            for axis, at in enumerate(within):
                add_to(cluster[axis], at * (has_become - was))
            add_to(cluster.before, was)
            add_to(cluster.after, has_become)
            add_to(cluster.key, power * (before * 2 + 1))
            add_to(cluster.hash_before, power * before)
            add_to(cluster.hash_after, power * after)
        every = code.variable(1)
        with code.loop(0, count) as number:
            cluster, ends = cluster_at(clusters, number), boxes.get(number)
            population, sums = cluster.before.load(), [it.load() for it in cluster[:ndim]]
            with code.when(functools.reduce(operator.or_, sums).differs(0)):
                for field, total in zip(cluster, sums, strict=False):
                    field.store(total // population.at_least(1))
            shift = [it.load() for it in cluster[:ndim]]
            forward = self._power(powers, [it.at_least(0) for it in shift])
            backward = self._power(powers, [(it * -1).at_least(0) for it in shift])
            repeats = (cluster.hash_before.load() * forward).equals(
                cluster.hash_after.load() * backward
            )
            repeats &= population.equals(cluster.after.load()) & (population > 0)
            for low, high in zip(ends[:ndim], ends[ndim:], strict=True):
                repeats &= high - low < LONGEST_SIDE
            cluster.repeats.store(repeats.widened())
            every.set(every.get() & repeats.widened())
        code.finish(every.get())
        return code

    def _emit_meeting(self) -> Code:
        """In how many windows two clusters' boxes will first be near, or NEVER."""
        code, ndim = Code(self._module, "meeting", 1), self._ndim
        order = order_at(code.parameters[0])
        boxes, count = Boxes(order.boxes.load(), ndim), order.cluster_count.load()
        clusters, soonest = order.clusters.load(), code.variable(NEVER)
        with code.loop(0, count) as ship:
            own, ours = [it.load() for it in cluster_at(clusters, ship)[:ndim]], boxes.get(ship)
            moves = functools.reduce(operator.or_, own).differs(0)
            with code.loop(0, moves.choose(count, 0)) as other:
                theirs, ranges = boxes.get(other), []
                shifts = zip(own, cluster_at(clusters, other), strict=False)
                # Those that move alike repeat together, however near they are.
                possible = functools.reduce(operator.or_, [a.differs(b.load()) for a, b in shifts])
                for axis, field in enumerate(cluster_at(clusters, other)[:ndim]):
                    closing = own[axis] - field.load()
                    # Along this axis, they are near between two distances moved.
                    low = theirs[axis] - ours[ndim + axis] - self.clearance
                    high = theirs[ndim + axis] - ours[axis] + self.clearance
                    back = closing < 0
                    low, high = back.choose(high * -1, low), back.choose(low * -1, high)
                    speed = back.choose(closing * -1, closing)
                    possible &= (high >= 0) & ((speed > 0) | (low < 1))
                    ranges.append((low.at_least(0), high, speed))
                with code.when(possible):
                    first, last = code.value(0), code.value(NEVER)
                    for low, high, speed in ranges:
                        divisor = speed.at_least(1)
                        first = first.at_least((low + divisor - 1) // divisor)
                        last = last.at_most((speed > 0).choose(high // divisor, NEVER))
                    soonest.set(soonest.get().at_most((first > last).choose(NEVER, first)))
        code.finish(soonest.get())
        return code
