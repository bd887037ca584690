"""A rule as the questions that it asks about a cell, and where each answer leads."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

Kind = Literal["at", "count", "parity", "chance"]


class Question(NamedTuple):
    """The answers count from 0.

    `about` is an offset for "at", the states for "count", and for "chance" the number of the draw
    and that of its probability.
    """

    kind: Kind
    about: tuple[Any, ...] = ()


class Node(NamedTuple):
    question: Question
    children: tuple[
        int, ...
    ]  # by answer: a next state, or the number of states plus a node's index


class Builder:
    """Equal nodes are one, and a question whose answer does not matter is left out."""

    def __init__(self, states: int) -> None:
        self._states, self._numbers = states, dict[Node, int]()

    def node(self, question: Question, children: Sequence[int]) -> int:
        if len(set(children)) == 1:
            return children[0]
        new = self._states + len(self._numbers)
        return self._numbers.setdefault(Node(question, tuple(children)), new)

    @property
    def nodes(self) -> tuple[Node, ...]:
        """Each comes after its children."""
        return tuple(self._numbers)
