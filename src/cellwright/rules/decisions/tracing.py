"""Find all that a Python function could do, by calling it with every answer to its questions.

The function never sees a world. It is called again and again with a `Probe`, which repeats the
answers of the last call up to its last open question, and then gives the next one. Only the
questions that are asked multiply.
"""

import numbers
import operator
import reprlib
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError
from cellwright.rules import generators
from cellwright.rules.decisions.diagram import Builder, Node, Question
from cellwright.rules.decisions.possible import is_possible, possible_answers

MOST_CALLS, MOST_QUESTIONS, MOST_SECONDS = 2**18, 512, 8
CALLS_BETWEEN_CHECKS = 64
INSTEAD_OF_RANDOM = "ask cell.chance(p) for anything random, and keep nothing between calls"


class Refusal(BaseException):
    """No `except Exception` in the function can swallow it."""


@dataclass
class Turn:
    """A question on the present path."""

    question: Question
    answers: list[int]  # those that are possible
    outcomes: list[int]  # of the answers that have been followed to their ends

    @property
    def answer(self) -> int:
        return self.answers[len(self.outcomes)]


class Probe:
    """The `cell` that a rule's function is given."""

    __slots__ = ("_draws", "_known", "_tracer")

    def __init__(self, tracer: "Tracer") -> None:
        self._tracer, self._draws, self._known = tracer, 0, dict[Question, int]()

    def _ask(self, question: Question) -> int:
        if question not in self._known:
            self._known[question] = self._tracer.answer(question, self._known)
        return self._known[question]

    @property
    def state(self) -> int:
        """The cell's own state."""
        return self._ask(Question("at", (0,) * self._tracer.ndim))

    @property
    def parity(self) -> int:
        """The sum of the cell's coordinates and the generation, modulo 2."""
        return self._ask(Question("parity"))

    def count(self, states: int | Iterable[int]) -> int:
        """How many neighbours are in a state, or in any of several. The cell never counts."""
        wanted = {
            _whole(it, "a state") for it in (states if isinstance(states, Iterable) else [states])
        }
        # No neighbour is in a state that does not exist, so `cell.count(cell.state + 1)` is safe.
        if not (wanted := wanted & self._tracer.states):
            return 0
        return self._ask(Question("count", tuple(sorted(wanted))))

    def at(self, *offset: int) -> int:
        """The state at an offset, with an argument for each axis in NumPy's order."""
        point, tracer = tuple(_whole(it, "an offset") for it in offset), self._tracer
        if len(point) != tracer.ndim or max(map(abs, point)) > tracer.radius:
            raise Refusal(
                f"asked for cell.at{point}; give {tracer.ndim} offsets, each of at most the "
                f"radius, {tracer.radius}"
            )
        return self._ask(Question("at", point))

    def chance(self, probability: float) -> bool:
        """True with a probability, independently at each call, cell and generation."""
        if not isinstance(probability, numbers.Real) or not 0 <= probability <= 1:
            raise Refusal(f"asked for cell.chance({probability!r}); a probability is from 0 to 1")
        self._draws += 1
        if (threshold := round(float(probability) * 2**32)) in (0, 2**32):
            return threshold > 0
        number = self._tracer.thresholds.setdefault(threshold, len(self._tracer.thresholds))
        return self._ask(Question("chance", (self._draws - 1, number))) == 1


def _whole(value: Any, what: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise Refusal(f"gave {value!r} as {what}, which must be a whole number") from None


class Tracer:
    def __init__(
        self,
        function: Callable[[Probe], Any],
        states: int,
        neighbors: frozenset[Point],
        radius: int,
    ) -> None:
        self._function, self._neighbors = function, neighbors
        self.states, self.radius, self.ndim = frozenset(range(states)), radius, len(min(neighbors))
        self.thresholds: dict[int, int] = {}  # each probability × 2^32, and its number
        self._builder, self._path, self._depth = Builder(states), list[Turn](), 0

    def answer(self, question: Question, known: dict[Question, int]) -> int:
        if self._depth == len(self._path):
            if self._depth == MOST_QUESTIONS:
                raise Refusal(f"asked over {MOST_QUESTIONS} questions; is a loop without an end?")
            answers = possible_answers(question, known, len(self.states), self._neighbors)
            self._path.append(Turn(question, answers, []))
        turn = self._path[self._depth]
        if turn.question != question:
            raise Refusal(f"did something else when it was called again; {INSTEAD_OF_RANDOM}")
        self._depth += 1
        return turn.answer

    def trace(self) -> tuple[tuple[Node, ...], int]:
        """The diagram's nodes, and its root."""
        has_drawn, deadline = generators.watch(self._function), time.monotonic() + MOST_SECONDS
        remembered: list[tuple[list[Turn], int | None]] = []
        for calls in range(MOST_CALLS):
            outcome = self._call()
            if calls % CALLS_BETWEEN_CHECKS == 0 or calls < CALLS_BETWEEN_CHECKS:
                path = [Turn(it.question, [it.answer], []) for it in self._path]
                remembered.append((path, outcome))
                if time.monotonic() > deadline:
                    break
            if (root := self._back_up(outcome)) is not None:
                self._replay(remembered)
                if has_drawn():
                    raise CellwrightError(f"the function draws random numbers; {INSTEAD_OF_RANDOM}")
                return self._builder.nodes, root
        raise self._refusal(
            f"has too many cases ({calls + 1:,} so far); ask cell.count rather than cell.at "
            "for many neighbours, and ask only what a cell in that state needs"
        )

    def _replay(self, remembered: list[tuple[list[Turn], int | None]]) -> None:
        """In another order, to catch a function that keeps state."""
        for self._path, outcome in [*remembered[::-1], *remembered[:CALLS_BETWEEN_CHECKS]]:
            length = len(self._path)
            if self._call() != outcome or len(self._path) != length:
                raise self._refusal(
                    f"did something else when it was called again; {INSTEAD_OF_RANDOM}"
                )

    def _call(self) -> int | None:
        """The next state, or None if no neighbourhood gives these answers."""
        self._depth, cause = 0, None
        try:
            result = self._function(Probe(self))
            value = result.item() if isinstance(result, np.generic) else result
            if self._depth < len(self._path):
                fault = f"did something else when it was called again; {INSTEAD_OF_RANDOM}"
            elif isinstance(value, int | float) and value in self.states:
                return int(value)
            else:
                fault = (
                    f"returned {reprlib.repr(value)}; return a state from 0 to {max(self.states)}"
                )
        except Refusal as refusal:
            fault = str(refusal)
        except Exception as error:
            fault, cause = f"raised {type(error).__name__}: {error}", error
        known = {it.question: it.answer for it in self._path[: self._depth]}
        if self._depth == len(self._path) and not is_possible(
            known, len(self.states), self._neighbors
        ):
            return None
        raise self._refusal(fault) from cause

    def _back_up(self, outcome: int | None) -> int | None:
        """Go on to the next path. After the last, return the root."""
        outcome = outcome or 0
        while self._path:
            (turn := self._path[-1]).outcomes.append(outcome)
            if len(turn.outcomes) < len(turn.answers):
                return None
            # An answer that cannot be given may as well lead where the one before it does.
            children, by_answer = (
                [turn.outcomes[0]],
                dict(zip(turn.answers, turn.outcomes, strict=True)),
            )
            for answer in range(self._width(turn.question)):
                children.append(by_answer.get(answer, children[-1]))
            outcome = self._builder.node(self._path.pop().question, children[1:])
        return outcome

    def _width(self, question: Question) -> int:
        return {"at": len(self.states), "count": len(self._neighbors) + 1}.get(question.kind, 2)

    def _refusal(self, fault: str) -> CellwrightError:
        texts = [self._text(it.question, it.answer) for it in self._path[: self._depth]]
        shown = texts if len(texts) <= 12 else [*texts[:10], f"{len(texts) - 10} more answers"]
        name = getattr(self._function, "__name__", "the function")
        return CellwrightError(
            f"{'with ' + ', '.join(shown) + ': ' if shown else ''}{name} {fault}"
        )

    def _text(self, question: Question, answer: int) -> str:
        kind, about = question
        if kind == "chance":
            return f"cell.chance({[*self.thresholds][about[1]] / 2**32:.4g}) = {bool(answer)}"
        if kind == "count":
            return f"cell.count({about[0] if len(about) == 1 else about}) = {answer}"
        asked = f"at({', '.join(map(str, about))})" if any(about) else "state" if about else kind
        return f"cell.{asked} = {answer}"
