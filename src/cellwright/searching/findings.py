"""What a search says about each rule."""

from dataclasses import dataclass, field

from cellwright.base.box import Point
from cellwright.base.pickles import Stored
from cellwright.pattern import Pattern
from cellwright.rules import Rule
from cellwright.searching import scoring
from cellwright.searching.searchable import Searchable
from cellwright.searching.ships import Ship
from cellwright.searching.trials import Trial, Trials


@dataclass(frozen=True)
class Finding(Stored):
    """A rule that a search has tried.

    `kind` is its class: dies, freezes, oscillates, boils, explodes or complex. `score`, from 0 to
    100, is a weighted sum of the five measures after it, each from 0 to 1. Each of `ships` has a
    `period` and a `displacement`, and prints as its speed.
    """

    rule: Rule
    kind: str
    score: float
    growth: float
    longevity: float
    structure: float
    activity: float
    motion: float
    ships: tuple[Ship, ...]
    _best: Trial = field(repr=False)
    _shape: Point = field(repr=False)

    @property
    def start(self) -> Pattern:
        """The soup that shows the rule best, with its rule and grid, ready for `World`."""
        return Pattern._of(self._best.start.content(self._shape, transition_of(self)))


def judged(rule: Searchable, trials: Trials, shape: Point) -> Finding:
    each = [scoring.measures_of(trial, shape) for trial in trials]
    merits = [(it.score, trial.generations) for it, trial in zip(each, trials, strict=True)]
    measures = scoring.best_of(each)
    return Finding(
        Rule._of(rule),
        scoring.class_of(trials, shape),
        measures.score,
        *measures,
        tuple(sorted({ship for trial in trials for ship in trial.ships})),
        trials[merits.index(max(merits))],
        shape,
    )


def transition_of(finding: Finding) -> Searchable:
    rule = finding.rule._transition
    assert isinstance(rule, Searchable)
    return rule
