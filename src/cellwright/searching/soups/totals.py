"""The sum of the tallies of soups 0 to n. Its size depends on the kinds found, and not on n."""

from dataclasses import dataclass, field

from cellwright.searching.soups.sifter import LIFESPANS_KEPT, MOST_SAMPLES, Tally

MOST_LISTED = 1000  # unsettled soups, for each cause


@dataclass
class Totals:
    soups: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    samples: dict[str, list[int]] = field(default_factory=dict)
    unsettled_counts: dict[str, int] = field(default_factory=dict)  # by cause
    unsettled_samples: dict[str, list[int]] = field(default_factory=dict)
    lifespans: list[list[int]] = field(default_factory=list)  # a soup, and about when it settled

    def add(self, tally: Tally, soups: int) -> list[str]:
        """Take in the next so many soups. Returns the codes that are new."""
        new = [code for code in tally.counts if code not in self.counts]
        for code, count in tally.counts.items():
            self.counts[code] = self.counts.get(code, 0) + count
            samples = self.samples.setdefault(code, [])
            samples += tally.samples[code][: MOST_SAMPLES - len(samples)]
        for soup, cause in sorted(tally.unsettled.items()):
            self.unsettled_counts[cause] = self.unsettled_counts.get(cause, 0) + 1
            if self.unsettled_counts[cause] <= MOST_LISTED:
                self.unsettled_samples.setdefault(cause, []).append(soup)
        lifespans = [*self.lifespans, *map(list, tally.lifespans.items())]
        self.lifespans = sorted(lifespans, key=lambda it: (-it[1], it[0]))[:LIFESPANS_KEPT]
        self.soups += soups
        return new
