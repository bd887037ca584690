"""Everything that a file, a Pattern or a paused world holds."""

from dataclasses import dataclass, replace

from cellwright.base.box import Box, Point
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.base.pickles import Stored
from cellwright.cells.base import Cells
from cellwright.cells.soup import checked_seed
from cellwright.rules.families.totalistic import LIFE
from cellwright.rules.transition import Transition


@dataclass(frozen=True)
class Notes(Stored):
    """What travels with the cells without affecting them."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    seed: int | None = None  # of the soup that the cells started from
    chance_seed: int | None = None  # for a rule with chance


@dataclass(frozen=True)
class Content(Stored):
    """On a bounded grid, the cells count from its corner and lie within it."""

    cells: Cells
    grid: Grid
    rule: Transition | None = None  # None when the source names no rule
    generation: int = 0
    notes: Notes = Notes()
    # What the file called a bounded grid's corner. Made infinite, a world keeps those coordinates.
    file_corner: Point | None = None
    has_position: bool = False  # whether the source says where the cells are

    @property
    def frame(self) -> Box:
        """The box that `to_numpy` shows."""
        return self.grid.frame(self.cells.box)

    @property
    def states(self) -> int:
        """The rule's or, with no rule, as many as the cells need."""
        return max(2, self.cells.top_state() + 1) if self.rule is None else self.rule.states

    def holding(self, cells: Cells, notes: Notes) -> "Content":
        """Other cells, which are just where they say. `replace` takes three times as long."""
        return Content(cells, self.grid, self.rule, self.generation, notes, self.file_corner, True)

    def rule_or_default(self) -> Transition:
        """The rule, or Life if there is none and Life can run these cells."""
        if self.rule is not None:
            return self.rule
        if (ndim := self.grid.ndim) != 2:
            example = "E30" if ndim == 1 else "4/4/5/M"
            raise CellwrightError(
                f"{ndim}D cells need a {ndim}D rule, such as {example}; none was given"
            )
        if (top := self.cells.top_state()) >= LIFE.states:
            raise CellwrightError(
                f"the cells include state {top}, so they need a rule with more states than Life; "
                "none was given"
            )
        return LIFE

    def with_chance_seed(self, seed: int | None = None) -> "Content":
        """That seed; or its own, or its soup's, or a random one. Only chance needs any."""
        notes = self.notes
        if seed is None and (
            notes.chance_seed is not None or not self.rule_or_default().has_chance
        ):
            return self
        found = checked_seed(notes.seed if seed is None else seed)
        return replace(self, notes=replace(notes, chance_seed=found))

    def check_rule(self, rule: Transition) -> None:
        """Raise unless `rule` can describe these cells."""
        if rule.ndim != self.grid.ndim:
            raise CellwrightError(
                f"{rule} is a {rule.ndim}D rule, but the cells are {self.grid.ndim}D"
            )
        if (top := self.cells.top_state()) >= rule.states:
            raise CellwrightError(
                f"the cells include state {top}, but {rule} has only states 0 to {rule.states - 1}"
            )
