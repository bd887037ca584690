"""Which answers a neighbourhood could give together. A function need not cope with the others."""

import itertools
from collections.abc import Mapping

from cellwright.base.box import Point
from cellwright.rules.decisions.diagram import Question

Known = Mapping[Question, int]
Counts = dict[frozenset[int], int]

MOST_TRIES = 2**16


def _unseen(known: Known, neighbors: frozenset[Point]) -> tuple[list[int], Counts]:
    """The states of the neighbours that were asked for, and the counts among the others."""
    seen = [state for (kind, about), state in known.items() if kind == "at" and about in neighbors]
    counts = {frozenset(about): count for (kind, about), count in known.items() if kind == "count"}
    return seen, {states: n - sum(it in states for it in seen) for states, n in counts.items()}


def possible_answers(
    question: Question, known: Known, states: int, neighbors: frozenset[Point]
) -> list[int]:
    """It is quick, and may let an impossible one through."""
    if question.kind != "count":
        return list(range(states if question.kind == "at" else 2))
    (seen, counts), wanted = _unseen(known, neighbors), frozenset(question.about)
    total, bounds = len(neighbors) - len(seen), []
    for side in (wanted, frozenset(range(states)) - wanted):
        least, left = 0, side
        for group, count in counts.items():
            for part, amount in ((group, count), (frozenset(range(states)) - group, total - count)):
                if part <= left:
                    least, left = least + amount, left - part
        bounds.append((least, not left))
    (inside, all_inside), (outside, all_outside) = bounds
    low, high = (
        total - outside if all_outside else inside,
        inside if all_inside else total - outside,
    )
    already = sum(it in wanted for it in seen)
    return [n + already for n in range(max(0, low), min(total, high) + 1)] or [already]


def is_possible(known: Known, states: int, neighbors: frozenset[Point]) -> bool:
    """It is exact, unless that would take long; then it says yes."""
    seen, counts = _unseen(known, neighbors)
    # States are alike if they are in the same groups. The last group is that of them all.
    kinds = sorted({(*(state in it for it in counts), True) for state in range(states)})
    lacking = {(*counts.values(), len(neighbors) - len(seen))}
    for kind in kinds:
        options = (
            tuple(left - taken * within for left, within in zip(it, kind, strict=True))
            for it in lacking
            for taken in range(min(itertools.compress(it, kind)) + 1)
        )
        if len(lacking := set(itertools.islice(options, 16 * MOST_TRIES))) > MOST_TRIES:
            return True
    return any(not any(it) for it in lacking)
