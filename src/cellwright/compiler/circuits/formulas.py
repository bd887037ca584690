"""What a search for a small circuit is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cellwright.compiler.circuits.network import Signal, cases, evaluate, table_for

# The index of an input, or a gate's truth table followed by its operands.
Formula = int | tuple[int, tuple["Formula", ...]]


@dataclass(frozen=True)
class Goal:
    """A partly specified function. Each integer is a set of rows, a row being one possible case.

    `inputs[i]` holds the rows where input i is set. The result must be set in the rows `on` and
    clear in the rows `off`. Other rows are free, which is what makes small circuits possible.
    """

    inputs: tuple[int, ...]
    on: int
    off: int

    def rows_of(self, formula: Formula) -> int:
        return instantiate(formula, evaluate, self.inputs)

    def gate_over(self, operands: Sequence[Formula]) -> Formula:
        """The one gate over `operands` that meets the goal. The caller knows that it exists."""
        rows = [self.rows_of(operand) for operand in operands]
        return table_for(cases(rows), self.on), tuple(operands)


def instantiate(
    formula: Formula, emit: Callable[[int, Sequence[Signal]], Signal], inputs: Sequence[Signal]
) -> Signal:
    if isinstance(formula, int):
        return inputs[formula]
    table, operands = formula
    return emit(table, [instantiate(operand, emit, inputs) for operand in operands])


def cost(formula: Formula) -> int:
    """The number of gates, counting equal ones once."""
    gates, waiting = set(), [formula]
    while waiting:
        if not isinstance(part := waiting.pop(), int) and part[1] and part not in gates:
            gates.add(part)
            waiting += part[1]
    return len(gates)
