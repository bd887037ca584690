"""The public face of a rule."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.base.pickles import Stored
from cellwright.rules.families.margolus import Margolus
from cellwright.rules.files.folders import Folders, rule_folders
from cellwright.rules.functions import Function, tabulated
from cellwright.rules.notations import wolfram_codes
from cellwright.rules.parsing import open_rule_file, parse_rule, rule_text, with_suffix
from cellwright.rules.transition import Transition

FILE_AND_SUFFIX = re.compile(r"(.*\.(?:rule|table|tree))(:[^:/\\]*)?", re.IGNORECASE)
WOLFRAM = re.compile("W([0-9]{1,3})", re.IGNORECASE)


class Rule(Stored):
    """An immutable rule, from any of its spellings: `"B3/S23"`, `"345/2/4"`, `"4/4/5/M"`.

    It also takes a well-known name, the name of a .rule file in `rule_dir`, the path of such a
    file, or a two-state function (see `from_function`).

    `str()` gives the canonical spelling, with the grid suffix if the text had one. Rules are equal
    when their canonical spellings are, and their tables too if they have any.
    """

    __slots__ = ("_grid", "_transition")

    _transition: Transition
    _grid: Grid | None

    def __new__(
        cls,
        rule: "Rule | str | os.PathLike[str] | Function",
        *,
        rule_dir: str | os.PathLike[str] | None = None,
    ) -> "Rule":
        folders = rule_folders(rule_dir)
        if isinstance(rule, Rule):
            return rule
        if isinstance(rule, os.PathLike):
            return cls._of(_in_file(os.fsdecode(rule), folders))
        if callable(rule):
            return cls.from_function(rule)
        if not isinstance(rule, str):
            raise CellwrightError(f"a rule is text such as 'B3/S23', not {type(rule).__name__}")
        if found := FILE_AND_SUFFIX.fullmatch(rule.strip()):
            return cls._of(*with_suffix(_in_file(found[1], folders), found[2] or ""))
        return cls._of(*parse_rule(rule, folders))

    @classmethod
    def from_function(
        cls,
        function: Function,
        *,
        states: int = 2,
        neighborhood: str = "moore",
        name: str | None = None,
    ) -> "Rule":
        """A 2D rule from a function that takes a cell's 3×3 `uint8` array and gives its next state.

        The function is called here, once for each arrangement of states, and never again.
        `neighborhood` is `moore`, `von-neumann` or `hexagonal`, which allow up to 5, 18 and 8
        states; cells outside it are 0. `name` is what files call a rule of more than two states.
        """
        return cls._of(tabulated(function, states, neighborhood, name))

    @classmethod
    def _of(cls, transition: Transition, grid: Grid | None = None) -> "Rule":
        """The first release's pickles call this."""
        if isinstance(transition, Margolus):  # where the blocks lie is a world's own business
            transition = replace(transition, shift=(0, 0))
        rule = object.__new__(cls)
        rule.__setstate__((transition, grid))
        return rule

    @property
    def ndim(self) -> int:
        """1, 2 or 3."""
        return self._transition.ndim

    @property
    def states(self) -> int:
        """How many states a cell has, dead and alive included."""
        return self._transition.states

    def __str__(self) -> str:
        # Files leave it out, but here no suffix would mean keeping the source's grid.
        infinite = ":T0,0" if self._grid == Grid.infinite(self.ndim) else ""
        return rule_text(self._transition, self._grid) + infinite

    def __repr__(self) -> str:
        return f"Rule({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rule):
            return NotImplemented
        return (self._transition, self._grid) == (other._transition, other._grid)

    def __hash__(self) -> int:
        return hash((self._transition, self._grid))

    def __getstate__(self) -> tuple[Transition, Grid | None]:
        return self._transition, self._grid

    def __setstate__(self, state: tuple[Transition, Grid | None]) -> None:
        object.__setattr__(self, "_transition", state[0])
        object.__setattr__(self, "_grid", state[1])

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Rule cannot be changed")

    __delattr__ = __setattr__


def rule_for(ndim: int, given: Rule | str | Function) -> Rule:
    """The rule for cells of so many dimensions. In 1D, `W30` means `E30`."""
    text = str(given) if isinstance(given, Rule | str) and ndim == 1 else ""
    found = WOLFRAM.fullmatch(text.strip())
    return Rule._of(wolfram_codes.elementary(int(found[1]))) if found else Rule(given)


def _in_file(path: str, folders: Folders) -> Transition:
    places = [Path(os.path.expanduser(path)), *(folder / path for folder in folders)]  # noqa: PTH111
    return open_rule_file(next(filter(os.path.exists, places), places[0]))
