"""`index.html`: a card for each object, and for the soups that lasted longest or never settled."""

from pathlib import Path
from typing import NamedTuple

from cellwright.base.box import size_text
from cellwright.searching import folders
from cellwright.searching.soups import reels
from cellwright.searching.soups.commands import Commands
from cellwright.searching.soups.haul import Haul
from cellwright.searching.soups.kinds import NOUNS, Kind, kind_of
from cellwright.searching.soups.ledger import TABLE
from cellwright.searching.soups.reels import Reel

# Of each class: the commonest half and the rarest. The table has them all.
MOST_CARDS = 4000
CAUSES = {
    "grows": ("Growing steadily", "A gun, a puffer or a replicator keeps adding cells."),
    "explodes": ("Exploding", "These grew past the room or the time that a soup is given."),
    "restless": ("Restless", "These were still changing when their time ran out."),
}


class Card(NamedTuple):
    code: str
    name: str | None
    kind: Kind
    total: int
    facts: list[str]
    samples: list[int]
    reel: Reel | None
    command: str


class Section(NamedTuple):
    noun: str
    kinds: int
    cards: list[Card]


def write(haul: Haul, commands: Commands, folder: Path) -> None:
    rule, series = haul.rule._transition, haul._series
    classes: dict[str, list[str]] = {noun: [] for noun in NOUNS.values()}
    for code in haul:
        classes.setdefault(kind_of(code).noun, []).append(code)
    sections = [
        Section(noun, len(codes), [_card(code, haul, commands) for code in _both_ends(codes)])
        for noun, codes in classes.items()
        if codes
    ]
    lasting = [
        (number, lifespan, reels.of_soup(haul.soup(number).to_numpy(), rule))
        for number, lifespan in haul.lifespans.items()
    ]
    unsettled = [
        (*CAUSES[cause], count, [at for at, its in haul.unsettled_soups.items() if its == cause])
        for cause, count in haul._causes.items()
    ]
    folders.write_page(
        folder,
        __package__,
        haul=haul,
        objects=sum(haul.values()),
        sections=sections,
        lasting=lasting,
        unsettled=unsettled,
        commands=commands,
        series=series,
        size=size_text(series.patch).replace("x", "×"),
        tiling="cubes" if rule.ndim == 3 else rule.tiling.name,
        table_name=TABLE,
    )


def _both_ends(codes: list[str]) -> list[str]:
    half = MOST_CARDS // 2
    return codes if len(codes) <= MOST_CARDS else codes[:half] + codes[-half:]


def _card(code: str, haul: Haul, commands: Commands) -> Card:
    reel, samples = reels.of_object(code, haul.rule._transition), haul.samples[code]
    command = commands.soup(samples[0]) if reel is None else commands.view(code)
    name, kind = haul.names.get(code), kind_of(code)
    facts = [str(kind)] if name else []
    if reel is not None and kind.period > 1:
        facts += filter(
            None, [reel.speed, f"{reel.population:,} cell{'s' * (reel.population > 1)}"]
        )
    facts.append(_frequency(haul[code], haul.soups))
    return Card(code, name, kind, haul[code], facts, samples, reel, command)


def _frequency(count: int, soups: int) -> str:
    if 5 * count <= soups:
        return f"one in {round(soups / count):,} soups"
    return f"{count / soups:,.2f} a soup"
