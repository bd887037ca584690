"""Combine a table's rows into one decision diagram, without visiting every neighbourhood.

A diagram is a number. `NO_MATCH` is 0, the next state s is s + 1, and the number after those leaves
the cell as it is. Larger numbers are nodes, with a branch for each state of one cell. Equal nodes
have one number, so the work is in proportion to the size of the diagrams: a row under `permute`
takes dozens of nodes, not 8! copies.
"""

import functools
from collections.abc import Iterable, Sequence

import numpy as np

from cellwright.rules.files.levels import Level, TooIntricate

Choice = tuple[int, ...]  # the states that a cell may have, in order

NO_MATCH = 0
# A node costs a step for each branch and a few for itself. The limit is a few seconds' work.
STEPS_PER_NODE = 24
MOST_STEPS = 2**25
# How far the work may run ahead of its share, before one tree is given up as hopeless.
HEAD_START = 2**21


class Diagrams:
    """A question about a neighbour has one branch for all the states that no choice tells apart."""

    def __init__(self, states: int, choices: Iterable[Choice], most_steps: int) -> None:
        self.states, self.steps, self._most_steps = states, 0, most_steps
        self._groups = _groups_of(states, choices)
        self._width = max(self._groups) + 1
        self._branches = [(number,) * self._width for number in range(states + 2)]
        self._numbers: dict[tuple[int, ...], int] = {}
        self._complete = set(range(1, states + 2))  # those that match every neighbourhood
        self._either = functools.cache(self._merged)
        self._asking = functools.cache(self._question)
        self._in_any_order = functools.cache(self._permuted)

    def outcome(self, centre: Choice, state: int | None) -> int:
        """The last question, about the cell itself. With no state, the cell stays as it is."""
        branches = [NO_MATCH] * self.states
        for own in centre:
            branches[own] = 1 + (own if state is None else state)
        return self._node(tuple(branches))

    def leaf(self, state: int | None) -> int:
        """Like `outcome`, where the cell itself has been asked about already."""
        return 1 + (self.states if state is None else state)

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

    def whole(self, diagrams: Sequence[int]) -> int:
        """Like `first_of`, but it stops as soon as its pace shows that it would hit the limit."""
        most, start = self._most_steps, self.steps + HEAD_START

        def among(low: int, high: int) -> int:
            if high - low == 1:
                return diagrams[low]
            first, second = among(low, middle := (low + high) // 2), among(middle, high)
            self._most_steps = min(most, start + most * high // len(diagrams))
            return self._either(first, second)

        return among(0, len(diagrams))

    def either_within(self, first: int, second: int, steps: int) -> int | None:
        """None if it takes longer. What was worked out is kept for another try."""
        most, self._most_steps = self._most_steps, min(self._most_steps, self.steps + steps)
        try:
            return self._either(first, second)
        except TooIntricate:
            return None
        finally:
            self._most_steps = most

    def branches(self, node: int) -> list[int]:
        """By state."""
        return [self._branches[node][group] for group in self._groups]

    def levels(self, top: list[int], neighbors: int, then_centre: bool = False) -> list[Level]:
        """A root with these branches, and the levels under it. The last holds diagrams' numbers."""
        found: list[Level] = [np.array([top])]
        for columns in [self._groups] * neighbors + [[*range(self.states)]] * then_centre:
            children, renumbered = np.unique(found[-1], return_inverse=True)
            found[-1] = renumbered.reshape(found[-1].shape)
            found.append(np.array([self._branches[it] for it in children], np.uint32)[:, columns])
        return found

    def _merged(self, first: int, second: int) -> int:
        if first == NO_MATCH:
            return second
        if second in (NO_MATCH, first) or first in self._complete:
            return first
        return self._node(tuple(map(self._either, self._branches[first], self._branches[second])))

    def _question(self, choice: Choice, then: int) -> int:
        branches = [NO_MATCH] * self._width
        for state in choice:
            branches[self._groups[state]] = then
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
        self.steps += self.states + STEPS_PER_NODE
        if self.steps > self._most_steps:
            raise TooIntricate(
                f"the table is too intricate: it takes over {self._most_steps:,} steps"
            )
        number = self._numbers.setdefault(branches, len(self._branches))
        if number == len(self._branches):
            self._branches.append(branches)
            if self._complete.issuperset(branches):
                self._complete.add(number)
        return number


def _groups_of(states: int, choices: Iterable[Choice]) -> list[int]:
    """A number for each state, shared by those that none of the choices tells apart."""
    groups = [0] * states
    for choice in map(set, choices):
        numbers: dict[tuple[int, bool], int] = {}
        marks = ((group, state in choice) for state, group in enumerate(groups))
        groups = [numbers.setdefault(mark, len(numbers)) for mark in marks]
    return groups
