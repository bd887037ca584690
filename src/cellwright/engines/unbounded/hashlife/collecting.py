"""Find what is not garbage, and forget the results that are."""

from collections.abc import Sequence

import numpy as np

from cellwright.cells.quadtree.tree import Nodes
from cellwright.engines.unbounded.hashlife.layout import (
    FULL_RESULT,
    LEAST_NUMBER,
    REST_RESULT,
    UNKNOWN,
)
from cellwright.engines.unbounded.hashlife.pool import Marks

NUMBERS_AT_ONCE = 2**16


def marked(nodes: Nodes, leaf_count: int, roots: Sequence[int], results_too: bool) -> list[Marks]:
    """The nodes, and the leaves, that the roots reach."""
    marks = [np.zeros(len(nodes), bool), np.zeros(leaf_count, bool)]
    marks[0][0] = marks[1][0] = True
    waiting = [np.array(roots, np.int32)]
    while waiting:
        numbers = waiting.pop()
        marks[1][-numbers[(numbers < 0) & (numbers >= LEAST_NUMBER)]] = True
        numbers = np.sort(numbers[~marks[0].take(numbers, mode="clip")])
        numbers = numbers[np.diff(numbers, prepend=0) != 0]
        marks[0][numbers] = True
        reached = nodes.take(numbers, axis=0)[:, : FULL_RESULT + results_too].ravel()
        starts = range(0, len(reached), NUMBERS_AT_ONCE)
        waiting += [reached[at : at + NUMBERS_AT_ONCE] for at in starts]
    return marks


def forget_unmarked_results(nodes: Nodes, entries: np.ndarray, marks: Sequence[Marks]) -> None:
    for field in (FULL_RESULT, REST_RESULT):
        results = nodes[entries, field]
        # Clipping sends a number of the other kind to entry 0, which is always marked.
        kept = marks[0].take(results, mode="clip") & marks[1].take(-results, mode="clip")
        nodes[entries[~kept & (results >= LEAST_NUMBER)], field] = UNKNOWN
