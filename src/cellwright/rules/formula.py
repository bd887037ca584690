"""A cell's next state as an expression in its neighbours' states.

A family writes its rule once, with Python's operators. NumPy then evaluates that for the reference
engine, and the compiler turns it into vector code and shaders.
"""

import functools
import operator
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from cellwright.base.box import Point

# True or false; a number that wraps round at 256; or one that does at 2^32.
Kind = Literal["flag", "byte", "wide"]
GENERATION = -1  # for `is_odd`, in place of an axis


@dataclass(frozen=True, eq=False)
class Formula:
    operation: str
    kind: Kind
    operands: tuple["Formula", ...] = ()
    data: Any = None

    def _with(self, operation: str, other: "Formula | int", kind: Kind | None = None) -> "Formula":
        return Formula(operation, kind or self.kind, (self, _formula(other, self.kind)))

    def __add__(self, other: "Formula | int") -> "Formula":
        if (self.operation, self.data) == ("constant", 0):
            return _formula(other, self.kind)
        return self._with("add", other)

    def __mul__(self, factor: int) -> "Formula":
        return self._with("mul", factor)

    def __and__(self, other: "Formula | int") -> "Formula":
        return self._with("and_", other)

    def __or__(self, other: "Formula | int") -> "Formula":
        return self._with("or_", other)

    def __xor__(self, other: "Formula | int") -> "Formula":
        return self._with("xor", other)

    def __rshift__(self, bits: int) -> "Formula":
        return self._with("rshift", bits)

    def __invert__(self) -> "Formula":
        return Formula("invert", "flag", (self,))

    def equals(self, other: "Formula | int") -> "Formula":
        return self._with("eq", other, "flag")

    def below(self, other: "Formula | int") -> "Formula":
        return self._with("lt", other, "flag")

    def has(self, bits: "Formula | int") -> "Formula":
        """Whether any of those is set."""
        return ~(self & bits).equals(0)

    def choose(self, yes: "Formula | int", no: "Formula | int", kind: Kind = "byte") -> "Formula":
        kind = next((it.kind for it in (yes, no) if isinstance(it, Formula)), kind)
        return Formula("choose", kind, (self, _formula(yes, kind), _formula(no, kind)))

    def widened(self) -> "Formula":
        return self if self.kind == "wide" else Formula("convert", "wide", (self,))

    def narrowed(self) -> "Formula":
        return self if self.kind == "byte" else Formula("convert", "byte", (self,))

    def entry_in(self, table: Iterable[int]) -> "Formula":
        """This must be less than the table's length."""
        entries = tuple(map(int, table))
        if len(set(entries)) == 1:
            return constant(entries[0])
        if self.kind == "byte" and entries == tuple(range(len(entries))):
            return self
        return Formula("lookup", "byte" if max(entries) < 256 else "wide", (self,), entries)

    def setting(self, count: int) -> "Formula":
        """The one with this number, of the rule's `settings`, of which there are so many."""
        return Formula("setting", "wide", (self,), count)

    def among(self, values: Container[int], limit: int) -> "Formula":
        """This byte must be less than the limit."""
        return ~self.entry_in(value in values for value in range(limit)).equals(0)

    def matches(self, offsets: Iterable[Point], table: Iterable[int] | None = None) -> "Formula":
        """How many cells at some offsets are in this state, or have this entry in a table."""
        stretches: list[tuple[Point, int]] = []  # along x: a first offset, and a length
        for *row, x in sorted(offsets):
            if stretches and stretches[-1][0] == (*row, x - stretches[-1][1]):
                stretches[-1] = stretches[-1][0], stretches[-1][1] + 1
            else:
                stretches.append(((*row, x), 1))
        entries = None if table is None else tuple(map(int, table))
        return Formula("matches", "wide", (self,), (tuple(stretches), entries))


def _formula(value: Formula | int, kind: Kind) -> Formula:
    return value if isinstance(value, Formula) else Formula("constant", kind, (), value % 2**32)


def constant(value: int) -> Formula:
    return _formula(value, "byte" if value < 256 else "wide")


def cell(offset: Point = (0, 0)) -> Formula:
    """The state at an offset."""
    return Formula("cell", "byte", (), offset)


def is_odd(which: int) -> Formula:
    """Of the cell's coordinate along an axis, or of the GENERATION."""
    return Formula("is_odd", "flag", (), which)


# Whether the cell's y in the world is 0.
ON_X_AXIS = Formula("on_x_axis", "flag")


def draw(number: int) -> Formula:
    """One of the cell's random numbers for this generation: see chance.py."""
    return Formula("draw", "wide", (), number)


def total(terms: Iterable[Formula]) -> Formula:
    return functools.reduce(operator.add, terms)


def union(terms: Iterable[Formula]) -> Formula:
    return functools.reduce(operator.or_, terms)


def first_of(*cases: tuple[Formula, Formula | int], otherwise: Formula | int) -> Formula:
    """The value that goes with the first condition to hold."""
    found = _formula(otherwise, "byte")
    for condition, value in reversed(cases):
        found = condition.choose(value, found)
    return found


class Step(NamedTuple):
    """One operation of a formula. Its operands are the numbers of earlier steps."""

    operation: str
    kind: Kind
    operands: tuple[int, ...]
    data: Any


def steps_of(formula: Formula) -> list[Step]:
    """In order, and each only once. The last gives the result."""
    steps: dict[Step, int] = {}
    numbers: dict[Formula, int] = {}
    waiting = [formula]
    while waiting:  # a long sum is too deep for recursion
        if missing := [it for it in waiting[-1].operands if it not in numbers]:
            waiting += reversed(missing)
            continue
        done = waiting.pop()
        step = Step(
            done.operation, done.kind, tuple(numbers[it] for it in done.operands), done.data
        )
        numbers[done] = steps.setdefault(step, len(steps))
    return list(steps)
