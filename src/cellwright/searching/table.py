"""`results.csv`. Each text starts with a letter, or is a size, so a spreadsheet leaves it alone."""

import codecs
import csv
from collections.abc import Sequence
from pathlib import Path

from cellwright.base.box import size_text
from cellwright.outputs import saving
from cellwright.searching.findings import Finding, transition_of
from cellwright.searching.listing import labelled
from cellwright.searching.scoring import Measures


def row_of(rank: int, finding: Finding) -> dict[str, object]:
    trial = finding._best
    return {
        "rule": labelled(transition_of(finding)),
        "class": finding.kind,
        "score": finding.score,
        "rank": rank,
        **{name: getattr(finding, name) for name in Measures._fields},
        "ships": "; ".join(map(str, finding.ships)),
        "states": finding.rule.states,
        "size": size_text(finding._shape),
        "soup_size": size_text(trial.start.soup_size),
        "density": trial.start.density,
        "seed": trial.start.seed,
        "generations": trial.generations,
        "population": trial.populations[-1],
        "period": trial.period or "",
    }


def write(findings: Sequence[Finding], path: Path) -> None:
    with saving.atomic_file(path) as file:
        table = csv.DictWriter(codecs.getwriter("utf-8")(file), list(row_of(1, findings[0])))
        table.writeheader()
        table.writerows(row_of(rank, finding) for rank, finding in enumerate(findings, 1))
