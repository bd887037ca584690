"""Combine a table's rows into one decision diagram, without visiting every neighbourhood.

A diagram is a number. `NO_MATCH` is 0, the next state s is s + 1, and larger numbers are nodes,
with a branch for each state of one cell. Equal nodes have one number, so the work is in proportion
to the size of the diagrams: a row under `permute` takes dozens of nodes, not 8! copies.
"""

import functools
from collections.abc import Sequence

import numpy as np

from cellwright.base.errors import CellwrightError
from cellwright.rules.files import levels

Choice = tuple[int, ...]  # the states that a cell may have, in order

NO_MATCH = 0
# A node costs a step for each branch and a few for itself. The limit is a few seconds' work.
STEPS_PER_NODE = 24
MOST_STEPS = 2**25


class Diagrams:
    def __init__(self, states: int) -> None:
        self.states = states
        self._steps = 0
        self._branches = [(number,) * states for number in range(states + 1)]
        self._numbers: dict[tuple[int, ...], int] = {}
        self._complete = set(range(1, states + 1))  # those that match every neighbourhood
        self._either = functools.cache(self._merged)
        self._asking = functools.cache(self._question)
        self._in_any_order = functools.cache(self._permuted)

    def outcome(self, centre: Choice, state: int | None) -> int:
        """The last question, about the cell itself. With no state, the cell stays as it is."""
        branches = [NO_MATCH] * self.states
        for own in centre:
            branches[own] = 1 + (own if state is None else state)
        return self._node(tuple(branches))

    def in_turn(self, neighbors: Sequence[Choice], outcome: int) -> int:
        for choice in reversed(neighbors):
            outcome = self._asking(choice, outcome)
        return outcome

    def in_any_order(self, neighbors: Sequence[Choice], outcome: int) -> int:
        return self._in_any_order(tuple(sorted(neighbors)), outcome)

    def first_of(self, diagrams: Sequence[int]) -> int:
        """What the first one that matches gives. Halving keeps the partial results small."""
        if len(diagrams) == 1:
            return diagrams[0]
        half = len(diagrams) // 2
        return self._either(self.first_of(diagrams[:half]), self.first_of(diagrams[half:]))

    def levels(self, root: int, depth: int) -> list[levels.Level]:
        """A diagram that matches every neighbourhood, as the levels of a tree."""
        found = levels.under(np.array(self._branches, np.uint32), root, depth)
        found[-1] = found[-1] - 1
        return found

    def _merged(self, first: int, second: int) -> int:
        if first == NO_MATCH:
            return second
        if second in (NO_MATCH, first) or first in self._complete:
            return first
        return self._node(tuple(map(self._either, self._branches[first], self._branches[second])))

    def _question(self, choice: Choice, then: int) -> int:
        branches = [NO_MATCH] * self.states
        for state in choice:
            branches[state] = then
        return self._node(tuple(branches))

    def _permuted(self, choices: tuple[Choice, ...], outcome: int) -> int:
        if not choices:
            return outcome
        ways = [
            self._asking(choice, self._in_any_order(choices[:at] + choices[at + 1 :], outcome))
            for at, choice in enumerate(choices)
            if choice not in choices[:at]
        ]
        return self.first_of(ways)

    def _node(self, branches: tuple[int, ...]) -> int:
        self._steps += self.states + STEPS_PER_NODE
        if self._steps > MOST_STEPS:
            raise CellwrightError(
                f"the table is too intricate: making it a tree takes over {MOST_STEPS:,} steps"
            )
        number = self._numbers.setdefault(branches, len(self._branches))
        if number == len(self._branches):
            self._branches.append(branches)
            if self._complete.issuperset(branches):
                self._complete.add(number)
        return number
