"""The base of the families whose rule is a `Formula`, and that formula in NumPy."""

import functools
import operator
from abc import abstractmethod
from typing import Any

import numpy as np

from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.rules import chance
from cellwright.rules.formula import GENERATION, Formula, Step, steps_of
from cellwright.rules.surroundings import States, Surroundings
from cellwright.rules.transition import Transition

TYPES: dict[str, Any] = {"flag": np.bool_, "byte": np.uint8, "wide": np.uint32}


class Formulated(Transition):
    @abstractmethod
    def formula(self) -> Formula: ...

    @property
    def settings(self) -> tuple[int, ...]:
        """Numbers of 32 bits that its kernel reads as data."""
        return ()

    @property
    def template(self) -> "Formulated":
        """One rule to stand for all that share a kernel."""
        return self

    @property
    def steps(self) -> list[Step]:
        return _steps(self)

    def next_states(self, around: Surroundings) -> States:
        steps, values = self.steps, dict[int, Any]()
        last_use = {operand: at for at, step in enumerate(steps) for operand in step.operands}
        for at, step in enumerate(steps):
            found = _evaluated(step, [values[it] for it in step.operands], around, self.settings)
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


def _evaluated(
    step: Step, operands: list[Any], around: Surroundings, settings: tuple[int, ...]
) -> Any:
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
        case "on_x_axis":
            return np.indices(around.cells.shape)[-2] == -around.anchor.origin[-2]
        case "choose":
            return np.where(*operands)
        case "convert":
            return operands[0]
        case "lookup":
            return np.array(step.data, TYPES[step.kind]).take(operands[0])
        case "matches":
            (stretches, table), count = step.data, np.zeros(around.cells.shape, np.uint32)
            seen = around if table is None else around.valued(table)
            for (*row, first), length in stretches:
                for x in range(first, first + length):
                    count += seen.at((*row, x)) == operands[0]
            return count
        case "setting":
            return np.array(settings, np.uint32).take(operands[0])
        case "draw":
            return _draws(step.data, around)
        case name:
            return getattr(operator, name)(*operands)


def _draws(number: int, around: Surroundings) -> Any:
    anchor, shape = around.anchor, around.cells.shape
    (high_seed, seed), (high, low) = (
        divmod(it % 2**64, 2**32) for it in (anchor.seed or 0, anchor.generation)
    )
    places: Any = zip(np.indices(shape, np.uint32, sparse=True), anchor.origin, strict=True)
    *rows, x = (at + np.uint32(start % 2**32) for at, start in places)
    keys = chance.first_keys(np.array([seed], np.uint32))
    keys = chance.folded(keys, high_seed, low, high, number, *[0] * (2 - len(rows)), *rows)
    return chance.drawn(x * np.uint32(chance.STRIDE), keys)
