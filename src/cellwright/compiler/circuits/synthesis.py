"""A small formula for any partly specified function, in the target's gates."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from cellwright.compiler.circuits import three_input_search, two_input_search
from cellwright.compiler.circuits.formulas import Formula, Goal, cost
from cellwright.compiler.circuits.network import AND, AND_NOT, CHOOSE, COLUMNS, NOT, OR, XOR


def _searched(goal: Goal, fan_in: int, most_gates: int = 99) -> Formula | None:
    """A formula from the target's search, if it finds one."""
    if not (goal.on and goal.off):
        return int(bool(goal.on)), ()
    for index, rows in enumerate(goal.inputs):
        if rows & (goal.on | goal.off) == goal.on:
            return index
    if fan_in == 3 and len(goal.inputs) >= 3:
        return three_input_search.search(goal, most_gates)
    if (found := two_input_search.search(goal)) is not None:
        return found
    found = two_input_search.search(replace(goal, on=goal.off, off=goal.on))
    return None if found is None else (NOT, (found,))


def quickly_synthesized(goal: Goal, fan_in: int, budget: int = 99) -> Formula | None:
    """A formula if one is easily found. Searching stops where it cannot meet the budget."""
    found = _searched(goal, fan_in, budget)
    if found is None and fan_in == 2 and budget > two_input_search.MOST_GATES:
        return min(_easy_splits(goal), key=cost, default=None)
    return found


def synthesize(goal: Goal, fan_in: int) -> Formula:
    """Search, and where that fails, split the rows on an input."""
    if (found := quickly_synthesized(goal, fan_in)) is not None:
        return found
    index = _varying_inputs(goal)[-1]
    clear, chosen = (_within(goal, rows) for rows in (~goal.inputs[index], goal.inputs[index]))
    base = synthesize(clear, fan_in)
    if fan_in == 3:
        return CHOOSE, (index, base, synthesize(chosen, fan_in))
    return XOR, (base, (AND, (synthesize(_difference(chosen, base), fan_in), index)))


def _varying_inputs(goal: Goal) -> list[int]:
    cared = goal.on | goal.off
    return [index for index, rows in enumerate(goal.inputs) if 0 != rows & cared != cared]


def _easy_splits(goal: Goal) -> Iterator[Formula]:
    """Solve the rows on one side of an input, and then correct the result on the other side."""
    for index in _varying_inputs(goal):
        for gate, side in ((AND, goal.inputs[index]), (AND_NOT, ~goal.inputs[index])):
            if (base := _searched(_within(goal, ~side), 2)) is not None:
                correction = _searched(_difference(_within(goal, side), base), 2)
                if correction is not None:
                    change = (gate, (correction, index))
                    yield change if base == (0, ()) else (XOR, (base, change))


def _within(goal: Goal, rows: int) -> Goal:
    return replace(goal, on=goal.on & rows, off=goal.off & rows)


def _difference(goal: Goal, base: Formula) -> Goal:
    wrong = goal.rows_of(base) ^ goal.on
    cared = goal.on | goal.off
    return replace(goal, on=wrong & cared, off=~wrong & cared)


@functools.cache
def in_two_input_gates(table: int, operands: int) -> Formula:
    """One gate as a formula of NOT, AND, OR, XOR and AND_NOT, for targets that have only those."""
    if (operands, table) in ((1, NOT), (2, AND), (2, OR), (2, XOR), (2, AND_NOT)):
        return table, tuple(range(operands))
    everything = (1 << (1 << operands)) - 1
    return synthesize(Goal(tuple(COLUMNS[operands]), table, everything & ~table), 2)
