"""A search from start to end, on the local cores or on every rank."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from cellwright.base import ranks
from cellwright.outputs import saving
from cellwright.outputs.progress import ProgressBar
from cellwright.searching import gallery, journal, leading, sharing, table, workers
from cellwright.searching.findings import Finding, judged
from cellwright.searching.journal import Journal
from cellwright.searching.settings import Settings
from cellwright.searching.trials import Bench
from cellwright.searching.workers import Submit


@dataclass(frozen=True)
class Search:
    """Settings that have been checked, and how this process is to carry them out."""

    settings: Settings
    folder: Path | None
    threads: int
    animated: int
    show_progress: bool

    def lead(self, other_ranks: Submit | None) -> list[Finding]:
        self.settings.require_memory(1 if other_ranks else self.threads)
        with journal.opened(self.folder, self.settings) as (record, seed):
            if self.folder is not None:  # a spreadsheet may have the last results open
                for name in (journal.TABLE, journal.PAGE):
                    saving.check_writable(self.folder / name)
            bench = self.settings.bench(seed)
            self._try_the_rest(record, bench, other_ranks)
            findings = [judged(rule, trials, bench.shape) for rule, trials in record.results()]
            findings.sort(key=lambda finding: -finding.score)  # ties keep the stored order
            if self.folder is not None:
                table.write(findings, self.folder / journal.TABLE)
                gallery.write(findings, bench, self.folder, self.animated, self.show_progress)
        return findings

    def _try_the_rest(self, record: Journal, bench: Bench, submit: Submit | None) -> None:
        rules, total = record.untried(), record.total
        with ExitStack() as stack:
            stack.callback(record.commit)
            if submit is None:
                helpers = min(self.threads - 1, sharing.helpers_worth_starting(len(rules), bench))
                submit = stack.enter_context(workers.started(helpers))
            else:
                helpers = ranks.communicator().size - 1
            title, done = f"rules, with seed {bench.seed}", total - len(rules)
            bar = ProgressBar(total, "rules", title=title, done=done, wanted=self.show_progress)
            stack.enter_context(bar)
            results = stack.enter_context(closing(sharing.results(rules, bench, submit, helpers)))
            for number, trials in results:
                record.add(number, trials)
                bar.advance()


def run(prepare: Callable[[], Search]) -> list[Finding]:
    """Only the leader prepares, since other machines may not have its list of rules."""
    return leading.led("search", lambda other_ranks: prepare().lead(other_ranks))
