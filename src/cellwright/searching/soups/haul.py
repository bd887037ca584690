"""What a soup census gives."""

from cellwright.analysis.census import Census
from cellwright.base.errors import whole_number
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.cells.hashsoups import HashSoups
from cellwright.pattern import Pattern
from cellwright.rules import Rule
from cellwright.rules.transition import Transition
from cellwright.searching.soups.lifespans import lifespan
from cellwright.searching.soups.sifter import Sifter
from cellwright.searching.soups.totals import Totals

# Fewer than are kept, since estimates may put those at the end in the wrong order.
LIFESPANS_GIVEN = 10


class Haul(Census):
    """The number of objects with each apgcode that `soups` soups left, commonest first.

    `rule`, `symmetry` and `seed` say which soups they were. `names` has the common name of each
    code that has one, and `samples` the numbers of the first ten soups that left it.

    `unsettled` is how many soups never settled. `unsettled_soups` maps their numbers to the cause,
    which is "grows", "explodes" or "restless", for the first 1,000 with each cause.
    """

    def __init__(self, totals: Totals, rule: Transition, soups: HashSoups) -> None:
        super().__init__(totals.counts, rule)
        self.rule, self.symmetry, self.seed = Rule._of(rule), soups.symmetry, soups.seed
        self.soups = totals.soups
        self.samples = {code: list(totals.samples[code]) for code in self}
        self.unsettled = sum(totals.unsettled_counts.values())
        listed = totals.unsettled_samples.items()
        self.unsettled_soups = dict(sorted((it, cause) for cause, some in listed for it in some))
        self._series = soups
        self._causes = dict(sorted(totals.unsettled_counts.items()))
        self._estimates = [(soup, estimate) for soup, estimate in totals.lifespans]
        self._lifespans: dict[int, int] | None = None

    def soup(self, number: int) -> Pattern:
        """The soup with that number, counting from 0, with the rule and on the infinite grid."""
        (cells,) = self._series.cells(whole_number(number, "a soup's number", least=0), 1)
        return Pattern._of(Content(Dense(cells), Grid.infinite(cells.ndim), self.rule._transition))

    @property
    def lifespans(self) -> dict[int, int]:
        """The ten longest-lived soups that settled, the longest first, and each one's lifespan.

        That is the first generation from which its population is periodic. The soups are run again
        when this is first read.
        """
        if self._lifespans is None:
            sifter = Sifter(self.rule._transition, self._series.shape)
            exact = {at: lifespan(self.soup(at), about, sifter) for at, about in self._estimates}
            ranked = sorted(exact.items(), key=lambda it: (-it[1], it[0]))
            self._lifespans = dict(ranked[:LIFESPANS_GIVEN])
        return self._lifespans

    def __repr__(self) -> str:
        soups = f"{self.soups:,} {self.symmetry} soups of {self.rule} with seed {self.seed!r}"
        return f"<Haul: {sum(self.values()):,} objects of {len(self):,} kinds, from {soups}>"
