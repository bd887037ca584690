"""A .rule file's @TABLE: rows of states and variables, of which the first to match applies."""

import itertools
import math
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cellwright.base.box import Point
from cellwright.base.errors import CellwrightError, errors_of
from cellwright.rules.families.table import Table
from cellwright.rules.files import levels, passes, sections
from cellwright.rules.files.diagrams import MOST_STEPS, Choice, Diagrams
from cellwright.rules.files.sections import Section
from cellwright.rules.neighborhoods import MOORE
from cellwright.rules.notations import counts
from cellwright.rules.tilings import HEXAGONS, SQUARES

NW, N, NE, W, E, SW, S, SE = MOORE.offsets
# A row lists the cell, these neighbours, and the next state.
RINGS: dict[str, tuple[Point, ...]] = {
    "vonNeumann": (N, E, S, W),
    "Moore": (N, NE, E, SE, S, SW, W, NW),
    "hexagonal": (N, E, SE, S, W, NW),
    "oneDimensional": (W, E),
}
# How many rotations each has, and whether it has their reflections. All have `permute` too.
SQUARE = {"rotate4": (4, False), "rotate4reflect": (4, True), "reflect_horizontal": (1, True)}
SYMMETRIES = {
    "vonNeumann": SQUARE,
    "Moore": {**SQUARE, "rotate8": (8, False), "rotate8reflect": (8, True)},
    "hexagonal": {**{f"rotate{n}": (n, False) for n in (2, 3, 6)}, "rotate6reflect": (6, True)},
    "oneDimensional": {"reflect": (2, False)},
}
SETTINGS = ("n_states", "neighborhood", "symmetries")
# Rows, once each has been repeated for every value of its bound variables.
MOST_ROWS = 2**18

VARIABLE = re.compile(r"var\s+([^\s={},]+)(?:[\s=]+|(?=[{,]))(.*)", re.IGNORECASE)
ENTRY = re.compile(r"\{[^{}]*\}|[^\s,]+")
# Golly reads a number's leading digits and ignores the rest, so tables with such slips circulate.
LEADING_DIGITS = re.compile(r"\+?([0-9]+)(.*)")


@dataclass(frozen=True, slots=True)
class Row:
    centre: Choice
    neighbors: tuple[Choice, ...]
    outcome: int | None  # None if the cell stays as it is


def read(section: Section, name: str) -> Table:
    table, noted = TableText(), False
    for number, statement in section.statements():
        with errors_of(f"line {number}"):
            table.add(statement)
        if table.doubt and not noted:
            noted = True
            warnings.warn(f"the rule {name}: line {number}: {table.doubt}", stacklevel=1)
    with errors_of(f"line {section.line}"):
        return table.table(name)


class TableText:
    """Gathers a table's statements one by one, and then turns its rows into a `Table`."""

    def __init__(self) -> None:
        self.settings: dict[str, str] = {}
        self.variables: dict[str, Choice] = {}
        self.rows: list[Row] = []
        self.statements: list[str] = []
        self.doubt = ""  # about a slip that may not be harmless

    @property
    def states(self) -> int:
        return int(self.settings["n_states"])

    @property
    def ring(self) -> tuple[Point, ...]:
        return RINGS[self.settings["neighborhood"]]

    def add(self, statement: str) -> None:
        self.statements.append(statement)
        if setting := sections.SETTING.fullmatch(statement):
            self._set(setting[1].lower().replace("neighbour", "neighbor"), setting[2])
            return
        self._check_settings()
        if variable := VARIABLE.fullmatch(statement):
            self.variables[variable[1]] = self._listed(variable[2])
        else:
            self.rows += self._rows(self._entries(statement))

    def table(self, name: str) -> Table:
        self._check_settings()
        with suppress(levels.TooIntricate):
            return self._as_one_tree(name)
        return self._in_passes(name)

    def _as_one_tree(self, name: str) -> Table:
        diagrams, offsets = self._diagrams(MOST_STEPS), levels.in_order(self.ring)
        every = tuple(range(self.states))
        rows = [*self.rows, Row(every, (every,) * len(self.ring), None)]
        matching = self._matcher(diagrams, offsets[:-1])
        matches = []
        for row in rows:
            matches += matching(row.neighbors, diagrams.outcome(row.centre, row.outcome))
        root = diagrams.whole(list(dict.fromkeys(matches)))
        *found, last = diagrams.levels(
            diagrams.branches(root), len(self.ring) - 1, then_centre=True
        )
        return levels.tree(name, offsets, [*found, last - 1], self._on_hexagons)

    def _in_passes(self, name: str) -> Table:
        diagrams = self._diagrams(passes.MOST_STEPS)
        matching = self._matcher(diagrams, self.ring)
        by_centre: list[list[int]] = [[] for _ in range(self.states)]
        for row in self.rows:
            matches = matching(row.neighbors, diagrams.leaf(row.outcome))
            for state in row.centre:
                by_centre[state] += matches
        stretches = passes.stretches(diagrams, by_centre)
        offsets, branches = passes.chained(diagrams, stretches, self.ring)
        tiling, text = HEXAGONS if self._on_hexagons else SQUARES, "\n".join(self.statements)
        return Table(name, self.states, offsets, branches, tiling=tiling, rows=text)

    def _diagrams(self, most_steps: int) -> Diagrams:
        choices = dict.fromkeys(choice for row in self.rows for choice in row.neighbors)
        return Diagrams(self.states, choices, most_steps)

    @property
    def _on_hexagons(self) -> bool:
        return self.settings["neighborhood"] == "hexagonal"

    def _matcher(
        self, diagrams: Diagrams, order: Sequence[Point]
    ) -> Callable[[Sequence[Choice], int], list[int]]:
        """What gives a row's diagrams, which ask in that order and lead to an outcome."""
        if self.settings["symmetries"] == "permute":
            return lambda neighbors, outcome: [diagrams.in_any_order(neighbors, outcome)]
        images = [[image[self.ring.index(it)] for it in order] for image in self._images()]
        return lambda neighbors, outcome: [
            diagrams.in_turn([neighbors[place] for place in image], outcome) for image in images
        ]

    def _set(self, key: str, value: str) -> None:
        if key == "n_states":
            value = str(sections.whole_number(self._digits(value), key, 2, counts.MOST_STATES))
        elif key == "neighborhood":
            value = _one_of(list(RINGS), value, "the neighborhood")
        elif key != "symmetries":
            raise CellwrightError(f"a table sets {', '.join(SETTINGS)}, not {key[:20]!r}")
        elif (neighborhood := self.settings.get("neighborhood")) is None:
            raise CellwrightError("neighborhood comes before symmetries")
        else:
            known = ["none", *SYMMETRIES[neighborhood], "permute"]
            value = _one_of(known, value, f"with {neighborhood}, symmetries")
        # Golly lets the last symmetries apply to every row, even those above it.
        if key != "symmetries" and self.settings.get(key, value) != value:
            raise CellwrightError(f"{key} is already {self.settings[key]}")
        self.settings[key] = value

    def _check_settings(self) -> None:
        if missing := [key for key in SETTINGS if key not in self.settings]:
            raise CellwrightError(f"the table must first set {' and '.join(missing)}")

    def _images(self) -> Iterator[list[int]]:
        """Where each neighbour goes under each rotation and reflection."""
        known = SYMMETRIES[self.settings["neighborhood"]]
        rotations, reflected = known.get(self.settings["symmetries"], (1, False))
        size = len(self.ring)
        for turn in range(0, size, size // rotations):
            for way in (1, -1) if reflected else (1,):
                yield [(turn + way * place) % size for place in range(size)]

    def _entries(self, statement: str) -> list[str]:
        entries, needed = ENTRY.findall(statement), len(self.ring) + 2
        if self.states <= 10 and "," not in statement and len(entries[0]) >= needed:
            entries = list(entries[0]) if entries[0].isdigit() else entries
        if len(entries) < needed:
            raise CellwrightError(
                f"a {self.settings['neighborhood']} row has {needed} entries, not {len(entries)}"
            )
        return entries[:needed]  # Golly ignores what follows

    def _rows(self, entries: list[str]) -> Iterator[Row]:
        """A row for each value of the variables that come twice, in Golly's order."""
        *inputs, output = entries
        choices = {entry: self._choice(entry) for entry in entries}
        # The commonest binding, which leaves the cell as it is, needs no repeats.
        stays = output == inputs[0] and output in self.variables and entries.count(output) == 2
        repeated = (name for name in choices if name in self.variables and entries.count(name) > 1)
        bound = sorted((name for name in repeated if not (stays and name == output)), reverse=True)
        if not stays and output not in bound and len(choices[output]) > 1:
            raise CellwrightError(
                f"the next state, {output[:20]}, has several values and is not among the inputs"
            )
        values = [self.variables[name] for name in bound]
        if len(self.rows) + math.prod(map(len, values)) > MOST_ROWS:
            raise CellwrightError(
                f"a table has at most {MOST_ROWS:,} rows, counting one for each value of a "
                "variable that comes twice in a row"
            )
        for chosen in itertools.product(*values):
            choices |= {name: (state,) for name, state in zip(bound, chosen, strict=True)}
            centre, *neighbors = (choices[entry] for entry in inputs)
            yield Row(centre, tuple(neighbors), None if stays else choices[output][0])

    def _choice(self, entry: str) -> Choice:
        if entry in self.variables:
            return self.variables[entry]
        if entry.startswith("{") and entry.endswith("}"):
            return self._listed(entry)
        if not LEADING_DIGITS.match(entry):
            raise CellwrightError(f"{entry[:20]!r} is neither a state nor a variable defined above")
        return (sections.whole_number(self._digits(entry), "a state", 0, self.states - 1),)

    def _digits(self, text: str) -> str:
        if not (found := LEADING_DIGITS.match(text)):
            return text
        if re.search(r"\w", found[2]):  # `2]` is plain, but `1-3` and `1a` are not
            self.doubt = f"{text[:20]!r} is read as {found[1][:20]}, as in Golly"
        return found[1]

    def _listed(self, text: str) -> Choice:
        if not (items := re.findall(r"[^\s={},]+", text)):
            raise CellwrightError("a list of states is empty")
        choices = map(self._choice, dict.fromkeys(items))
        return tuple(dict.fromkeys(itertools.chain.from_iterable(choices)))


def _one_of(names: list[str], value: str, what: str) -> str:
    for name in names:
        if name.lower() == "".join(value.lower().split()):
            return name
    raise CellwrightError(f"{what} is one of {', '.join(names)}, not {value[:20]!r}")
