"""1D rules by Wolfram's numbers. Each digit of the number, in base `states`, is a next state."""

from dataclasses import dataclass

from cellwright.rules.families.formulated import Formulated
from cellwright.rules.formula import Formula, cell, total


@dataclass(frozen=True)
class WolframCode(Formulated):
    """The cells in range, read as a number or else added up, say which digit applies."""

    family = "1D rules"

    number: int
    states: int = 2
    range: int = 1
    totalistic: bool = False

    @property
    def cases(self) -> int:
        width = 2 * self.range + 1
        return (self.states - 1) * width + 1 if self.totalistic else int(self.states**width)

    def formula(self) -> Formula:
        cells = [cell((x,)) for x in range(self.range, -self.range - 1, -1)]
        if self.cases > 256:
            cells = [it.widened() for it in cells]
        if not self.totalistic:
            cells = [it * self.states**power for power, it in enumerate(cells)]
        digits, rest = [], self.number
        for _ in range(self.cases):
            rest, digit = divmod(rest, self.states)
            digits.append(digit)
        return total(cells).entry_in(digits)

    @property
    def ndim(self) -> int:
        return 1

    @property
    def reach(self) -> int:
        return self.range

    @property
    def fills_the_void(self) -> bool:
        return self.number % self.states != 0

    def __str__(self) -> str:
        if (self.states, self.range, self.totalistic) == (2, 1, False):
            return f"E{self.number}"
        return f"{'ET'[self.totalistic]}{self.number},K{self.states},R{self.range}"
