"""A census from start to end, in the process that leads it."""

from cellwright.base.errors import CellwrightError
from cellwright.base.interrupts import Uninterrupted
from cellwright.outputs.progress import ProgressBar
from cellwright.searching.soups import gallery, ledger, table
from cellwright.searching.soups.api import USUAL_SOUPS
from cellwright.searching.soups.commands import Commands
from cellwright.searching.soups.crew import Crew
from cellwright.searching.soups.haul import Haul
from cellwright.searching.soups.ledger import Ledger
from cellwright.searching.soups.news import News
from cellwright.searching.soups.settings import Settings
from cellwright.searching.soups.sifter import Sifter
from cellwright.searching.workers import Submit

# A rule is explosive if so many of the first soups blow up before as many others have not.
MAJORITY = 9


def run(settings: Settings, other_ranks: Submit | None, show_progress: bool) -> Haul:
    with ledger.opened(settings) as record:
        try:
            _count_the_rest(record, other_ranks, show_progress)
        except KeyboardInterrupt as stop:
            # Python knows only the plain class as Ctrl-C, when it comes to choose an exit status.
            vars(stop)["haul"] = _published(record)
            raise
        return _published(record)


def _count_the_rest(record: Ledger, other_ranks: Submit | None, show_progress: bool) -> None:
    settings, totals = record.settings, record.totals
    rule, soups, count = settings.rule, settings.soups, settings.count or USUAL_SOUPS
    if totals.soups >= count:
        return
    with Crew(rule, soups, settings.threads, other_ranks) as crew:
        crew.expect(count - totals.soups)  # they compile while this process does
        sifter = Sifter(rule, soups.shape)
        if not totals.soups:
            _refuse_if_explosive(sifter, settings)
        news, title = News(rule, totals), f"soups with seed {soups.seed}"
        bar = ProgressBar(count, "soups", title=title, done=totals.soups, wanted=show_progress)
        with bar:
            for tally, length in crew.tallies(sifter, totals.soups, count):
                with Uninterrupted():
                    new_codes = totals.add(tally, length)
                record.save_if_due()
                for line in news.lines(new_codes):
                    bar.notice(line)
                bar.advance(length)


def _refuse_if_explosive(sifter: Sifter, settings: Settings) -> None:
    """One soup at a time, since each may take tenths of a second."""
    wild = tame = 0
    while max(wild, tame) < MAJORITY:
        number = wild + tame
        cause = sifter.tally(settings.soups.cells(number, 1), number).unsettled.get(number)
        wild, tame = (wild, tame + 1) if cause in (None, "grows") else (wild + 1, tame)
    if wild > tame:
        raise CellwrightError(
            f"{settings.rule} is explosive: {wild} of the first {wild + tame} soups with seed "
            f"{settings.soups.seed} never settled, so it has no census; smaller or thinner soups "
            "(--soup-size, --density) may settle"
        )


def _published(record: Ledger) -> Haul:
    settings = record.settings
    record.save()
    haul = Haul(record.totals, settings.rule, settings.soups)
    if settings.folder is not None and haul.soups:
        commands = Commands.for_folder(settings.rule, settings.soups, settings.folder)
        table.write(haul, commands, settings.folder / ledger.TABLE)
        gallery.write(haul, commands, settings.folder)
    return haul
