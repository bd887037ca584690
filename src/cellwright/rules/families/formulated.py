"""The base of the families whose rule is a `Formula`, and that formula in NumPy."""

import functools
import operator
from abc import abstractmethod
from typing import Any

import numpy as np

from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.rules.formula import GENERATION, Formula, Step, steps_of
from cellwright.rules.surroundings import States, Surroundings
from cellwright.rules.transition import Transition

TYPES: dict[str, Any] = {"flag": np.bool_, "byte": np.uint8, "wide": np.uint32}


class Formulated(Transition):
    @abstractmethod
    def formula(self) -> Formula: ...

    @property
    def steps(self) -> list[Step]:
        return _steps(self)

    def next_states(self, around: Surroundings) -> States:
        steps, values = self.steps, dict[int, Any]()
        last_use = {operand: at for at, step in enumerate(steps) for operand in step.operands}
        for at, step in enumerate(steps):
            found = _evaluated(step, [values[it] for it in step.operands], around)
            values = {number: it for number, it in values.items() if last_use[number] > at}
            values[at] = np.asarray(found, TYPES[step.kind])
        return np.array(np.broadcast_to(values[at], around.cells.shape))

    @property
    def fills_the_void(self) -> bool:
        return False

    @property
    def survives_the_crowd(self) -> bool:
        return False

    @property
    def decays(self) -> bool:
        return False

    def check_grid(self, grid: Grid) -> None:
        if self.reach > 1 and not (grid.plain or grid.walled):
            raise CellwrightError(f"a range of more than 1 needs a torus or a plane, not {grid}")


@functools.lru_cache(maxsize=16)
def _steps(rule: Formulated) -> list[Step]:
    return steps_of(rule.formula())


def _evaluated(step: Step, operands: list[Any], around: Surroundings) -> Any:
    match step.operation:
        case "cell":
            return around.at(step.data)
        case "constant":
            return step.data
        case "is_odd" if step.data == GENERATION:
            return around.anchor.generation % 2
        case "is_odd":
            return (
                np.indices(around.cells.shape)[step.data] + around.anchor.origin[step.data] % 2
            ) % 2
        case "choose":
            return np.where(*operands)
        case "convert":
            return operands[0]
        case "lookup":
            return np.array(step.data, np.uint8).take(operands[0])
        case "matches":
            count, rows = np.zeros(around.cells.shape, np.uint32), len(step.data) // 2
            for y, width in enumerate(step.data, -rows):
                for x in range(-width, width + 1):
                    count += around.at((y, x)) == operands[0]
            return count
        case name:
            return getattr(operator, name)(*operands)
