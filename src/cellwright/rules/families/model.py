"""Rules that were traced from a Python function. They are data, and hold none of its code."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError, whole_number
from cellwright.base.pickles import Stored
from cellwright.rules.decisions.diagram import Node, Question
from cellwright.rules.decisions.lowering import PerCell, lowered
from cellwright.rules.families.formulated import Formulated
from cellwright.rules.formula import GENERATION, Formula, cell, draw, is_odd
from cellwright.rules.tilings import CHECKS, HEXAGONS, SQUARES, Tiling
from cellwright.rules.transition import Color

SHAPES = ("moore", "von-neumann", "hexagonal")
MOST_NEIGHBORS, MOST_NODES = 2**12, 2**16


@dataclass(frozen=True)
class Surround(Stored):
    """A neighbourhood of any radius."""

    shape: str
    radius: int
    ndim: int

    @classmethod
    def checked(cls, neighborhood: object, radius: Any, ndim: Any) -> "Surround":
        shapes = {name.replace("-", ""): name for name in SHAPES}
        if (shape := shapes.get(re.sub(r"[\s_-]", "", str(neighborhood)).lower())) is None:
            raise CellwrightError(
                f"the neighborhood is one of {', '.join(SHAPES)}, not {neighborhood!r}"
            )
        radius, ndim = whole_number(radius, "the radius", least=1), whole_number(ndim, "ndim")
        if ndim not in ((2,) if shape == "hexagonal" else (1, 2, 3)):
            raise CellwrightError(f"a rule on the {shape} neighborhood cannot have ndim={ndim}")
        if (2 * radius + 1) ** ndim > MOST_NEIGHBORS:
            raise CellwrightError(f"a radius of {radius} spans more than {MOST_NEIGHBORS:,} cells")
        return cls(shape, radius, ndim)

    def holds(self, offset: Point) -> bool:
        if self.shape == "hexagonal":
            return abs(offset[0] - offset[1]) <= self.radius
        return self.shape == "moore" or sum(map(abs, offset)) <= self.radius

    @property
    def offsets(self) -> tuple[Point, ...]:
        """With the cell itself."""
        span = range(-self.radius, self.radius + 1)
        return tuple(filter(self.holds, itertools.product(span, repeat=self.ndim)))


@dataclass(frozen=True)
class Model(Formulated):
    family = "rules written in Python"

    name: str
    states: int
    surround: Surround
    # Each node is a question's kind, what it is about, and its children: see `decisions.diagram`.
    diagram: tuple[tuple[str, tuple[int, ...], tuple[int, ...]], ...] = field(repr=False)
    root: int
    thresholds: tuple[int, ...] = field(default=(), repr=False)
    colors: tuple[Color | None, ...] = field(default=(), compare=False)

    @property
    def nodes(self) -> list[Node]:
        return [Node(Question(kind, about), children) for kind, about, children in self.diagram]  # type: ignore[arg-type]

    def formula(self) -> Formula:
        return lowered(self.nodes, self.root, self.states, self._answer)

    def _answer(self, questions: Sequence[Question], own: PerCell) -> Formula:
        kind, about = questions[0]
        if kind == "at":
            return cell(about)
        if kind == "parity":
            odd = is_odd(GENERATION)
            for axis in range(self.ndim):
                odd ^= is_odd(axis)
            return odd.choose(1, 0)
        if kind == "chance":
            threshold = own([it.about[1] for it in questions]).setting(len(self.thresholds))
            return draw(about[0]).below(threshold).choose(1, 0)
        table = None if len(about) == 1 else [state in about for state in range(self.states)]
        wanted = own([1 if table else it.about[0] for it in questions])
        return wanted.matches([it for it in self.surround.offsets if any(it)], table)

    @property
    def template(self) -> "Model":
        """Probabilities are settings, so a change of temperature compiles nothing."""
        return replace(self, name="", thresholds=(0,) * len(self.thresholds))

    @property
    def settings(self) -> tuple[int, ...]:
        return self.thresholds

    def _asks(self, kind: str) -> bool:
        return any(it == kind for it, _, _ in self.diagram)

    @property
    def ndim(self) -> int:
        return self.surround.ndim

    @property
    def reach(self) -> int:
        return self.surround.radius

    @property
    def has_chance(self) -> bool:
        return self._asks("chance")

    @property
    def phases(self) -> int:
        return 1 + self._asks("parity")

    @property
    def tiling(self) -> Tiling:
        if self._asks("parity"):
            return CHECKS
        return HEXAGONS if self.surround.shape == "hexagonal" else SQUARES

    @property
    def fills_the_void(self) -> bool:
        reached = {self.root}
        for number in range(self.root, self.states - 1, -1):
            if number in reached:
                kind, about, children = self.diagram[number - self.states]
                empty = children[-1 if kind == "count" and 0 in about else 0]
                reached |= {empty} if kind in ("at", "count") else {*children}
        return any(0 < it < self.states for it in reached)

    @property
    def background_period(self) -> int:
        return 0

    @property
    def needs_file(self) -> bool:
        return True

    def __str__(self) -> str:
        return self.name
