"""A table whose rows are too tangled for one tree, as several trees that are walked in turn.

Rows that ask about different neighbours multiply a tree's size, so a few hundred can need billions
of nodes. Here each state of the cell has its own rows, cut into stretches whose diagrams are small.
A *pass* asks about the cell and then its neighbours, in the next stretch. A match leads to a node
whose branches all lead back to it, and a miss to the start of the next pass. The whole is a `Table`
whose offsets repeat, so the engines walk it as they do any other.
"""

from collections.abc import Sequence

import numpy as np

from cellwright.base.box import Point
from cellwright.rules.files.diagrams import NO_MATCH, Diagrams
from cellwright.rules.files.levels import TooIntricate

MOST_PASSES = 256
MOST_STEPS = 2**26
MOST_BRANCHES = 2**24
# Fewer passes run faster, so they are worth some work beyond that on the rows themselves. Many are
# slow even to compile, and are worth more.
SPARE_STEPS, STEPS_PER_ROW_STEP = 2**22, 4
MANY_PASSES, STEPS_FOR_MANY = 32, 2**24
FIRST_ALLOWANCE = 2**12


def stretches(diagrams: Diagrams, rows: Sequence[list[int]]) -> list[list[int]]:
    """For each state of the cell, its rows' diagrams joined into a few."""
    found = [list(dict.fromkeys(own)) for own in rows]
    enough, allowance = SPARE_STEPS + STEPS_PER_ROW_STEP * diagrams.steps, FIRST_ALLOWANCE
    while (passes := max(map(len, found))) > 1:
        worth = enough + STEPS_FOR_MANY * (passes > MANY_PASSES)
        if passes <= MOST_PASSES and diagrams.steps > min(worth, MOST_STEPS):
            break
        if diagrams.steps > MOST_STEPS:
            raise TooIntricate(
                f"the table is too intricate: after {MOST_STEPS:,} steps its rows still need "
                f"{passes:,} trees, and the limit is {MOST_PASSES}"
            )
        # Only the states with the most stretches hold the others up.
        found = [
            _joined(diagrams, own, allowance) if 2 * len(own) > passes else own for own in found
        ]
        allowance *= 2
    return found


def _joined(diagrams: Diagrams, parts: list[int], allowance: int) -> list[int]:
    """Join pairs, and then pairs of those, for as long as one takes no more than so many steps."""
    joined: list[tuple[int, int]] = []  # each with how many parts it holds
    closed = 0
    for part in parts:
        joined.append((part, 1))
        while len(joined) > closed + 1 and joined[-2][1] <= joined[-1][1]:
            (first, count), (second, more) = joined[-2:]
            if (both := diagrams.either_within(first, second, allowance)) is None:
                closed = len(joined) - 1
            else:
                joined[-2:] = [(both, count + more)]
    return [part for part, _ in joined]


def chained(
    diagrams: Diagrams, found: list[list[int]], neighbors: Sequence[Point]
) -> tuple[tuple[Point, ...], bytes]:
    """A `Table`'s offsets and branches. They are built from the end, since the root comes last."""
    states, every = diagrams.states, np.arange(diagrams.states)
    # Node s holds the next state s. A cell that stays as it is must wait for the last question.
    blocks = [every[:, None].repeat(states, 1), every[None]]
    offsets: list[Point] = [(0, 0)]
    count, missed, staying = states + 1, states, states
    for number in reversed(range(max(map(len, found)))):
        roots = [own[number] if number < len(own) else NO_MATCH for own in found]
        tree = diagrams.levels(roots, len(neighbors))
        numbers = np.array([missed, *every, staying])  # what the level below has become
        for offset, level in reversed(list(zip([(0, 0), *neighbors], tree, strict=True))):
            rows = numbers[level]
            if (rows == rows[:, :1]).all():
                numbers = rows[:, 0]
                continue
            blocks += [np.full((1, states), staying), rows]
            staying, numbers = count, np.arange(len(rows)) + count + 1
            count += 1 + len(rows)
            offsets.insert(0, offset)
        missed = int(numbers[0])
        if count * states > MOST_BRANCHES:
            raise TooIntricate(
                f"the table is too intricate: its trees have over {MOST_BRANCHES:,} branches"
            )
    blocks.append(np.concatenate(blocks)[[missed]])  # a level may have been left out above it
    return tuple(offsets), np.concatenate(blocks).astype("<u4").tobytes()
