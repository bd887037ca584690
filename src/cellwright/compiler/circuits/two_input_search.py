"""Find a formula of up to seven two-input gates, by meeting in the middle.

A library lists every function of at most three gates. The answer is one of them, or one gate
over two of them. The gates are those that every vector unit has: and, or, xor and and-not.
"""

import functools
import operator
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from cellwright.compiler.circuits.formulas import Formula, Goal
from cellwright.compiler.circuits.network import AND, AND_NOT, OR, XOR

Rows = NDArray[np.uint64]
Indices = NDArray[np.intp]

LIBRARY_GATES = 3
MOST_GATES = 2 * LIBRARY_GATES + 1
# Pairs are tried among this many of the cheapest candidates for each operand.
MOST_CANDIDATES = 160
OPERATIONS: dict[int, Callable[[Rows, Rows], Rows]] = {
    AND: np.bitwise_and,
    OR: np.bitwise_or,
    XOR: np.bitwise_xor,
    AND_NOT: lambda left, right: left & ~right,
}


class Library:
    """Distinct functions in order of cost. Entry n is `recipes[n]`: a table and two entries."""

    def __init__(self, inputs: tuple[int, ...]) -> None:
        self.inputs = len(inputs)
        self.rows = np.array(inputs, np.uint64)
        self.costs = np.zeros(len(inputs), np.intp)
        self.recipes = np.zeros((len(inputs), 3), np.intp)
        for cost in range(1, LIBRARY_GATES + 1):
            self._extend(cost)
        self.distinct = functools.lru_cache(maxsize=16)(self._distinct)

    def _extend(self, cost: int) -> None:
        rows, recipes = [self.rows], [self.recipes]
        for left_cost in range(cost):
            sides = [np.flatnonzero(self.costs == n) for n in (left_cost, cost - 1 - left_cost)]
            left, right = (side.ravel() for side in np.meshgrid(*sides))
            for table, operation in OPERATIONS.items():
                if table == AND_NOT or 2 * left_cost < cost:  # the others are symmetric
                    rows.append(operation(self.rows[left], self.rows[right]))
                    recipes.append(np.stack([np.full_like(left, table), left, right], axis=1))
        every = np.concatenate(rows)
        first = np.sort(np.unique(every, return_index=True)[1])
        kept = np.concatenate([np.arange(len(self.rows)), first[first >= len(self.rows)]])
        self.costs = np.pad(self.costs, (0, len(kept) - len(self.rows)), constant_values=cost)
        self.rows, self.recipes = every[kept], np.concatenate(recipes)[kept]

    def formula(self, entry: int) -> Formula:
        if entry < self.inputs:
            return entry
        table, left, right = self.recipes[entry].tolist()
        return table, (self.formula(left), self.formula(right))

    def _distinct(self, cared: int) -> tuple[Rows, Indices]:
        """The values that entries take on some rows, in order, and the cheapest entry of each."""
        return np.unique(self.rows & np.uint64(cared), return_index=True)

    def between(self, on: int, off: int) -> Indices:
        """The entries that are set in all of `on` and clear in all of `off`."""
        return np.flatnonzero(self.rows & np.uint64(on | off) == np.uint64(on))[:MOST_CANDIDATES]


library_of = functools.lru_cache(maxsize=8)(Library)


def search(goal: Goal) -> Formula | None:
    library = library_of(goal.inputs)
    if (direct := library.between(goal.on, goal.off)).size:
        return library.formula(int(direct[0]))
    if goal.on & ~functools.reduce(operator.or_, goal.inputs):
        return None  # these gates give zero where every input is zero
    best: tuple[int, Formula] | None = None
    for table, left, right in _pairs(library, goal):
        if left.size:
            costs = library.costs[left] + library.costs[right]
            at = int(costs.argmin())
            if best is None or costs[at] < best[0]:
                operands = (library.formula(int(left[at])), library.formula(int(right[at])))
                best = int(costs[at]), (table, operands)
    return best and best[1]


def _pairs(library: Library, goal: Goal) -> Iterator[tuple[int, Indices, Indices]]:
    """For each kind of gate, the pairs of entries over which it meets the goal."""
    on, cared = np.uint64(goal.on), np.uint64(goal.on | goal.off)
    values, cheapest = library.distinct(goal.on | goal.off)
    partner = np.searchsorted(values, values ^ on) % len(values)
    matched = values[partner] == values ^ on
    yield XOR, cheapest[matched], cheapest[partner[matched]]

    covering, inside = library.between(goal.on, 0), library.between(0, goal.off)
    avoiding = library.between(0, goal.on)
    for table, left, right in (
        (AND, covering, covering),
        (OR, inside, inside),
        (AND_NOT, covering, avoiding),
    ):
        results = OPERATIONS[table](library.rows[left, None], library.rows[right])
        left_at, right_at = np.divmod(np.flatnonzero(results & cared == on), len(right))
        yield table, left[left_at], right[right_at]
