"""What the `#RULE` of an MCell file means under each `#GAME` that Golly lacks."""

from collections.abc import Callable
from dataclasses import replace

from cellwright.base.errors import CellwrightError, errors_of
from cellwright.rules.notations import cyclic, margolus, mcell_tables, mcell_weighted
from cellwright.rules.parsing import LONGEST_TEXT
from cellwright.rules.transition import Transition

# Their rules are spelt as ours are, and Golly's conventions apply.
GOLLYS = ("Life", "Generations", "Larger than Life")
ONE_DIMENSIONAL = ("1-D binary", "1-D totalistic")
LONGEST_RULE = 2**15  # a full Rules table takes a third of this


def _cyclic(text: str, states: int) -> Transition:
    if len(text) > LONGEST_TEXT or (rule := cyclic.parse(text)) is None:
        raise CellwrightError("it is like R2/T5/C3/NM, with NN for a diamond, and optionally /GH")
    return replace(rule, threshold=max(rule.threshold, 1))  # as MCell does


def _margolus(text: str, states: int) -> Transition:
    if len(text) > LONGEST_TEXT or (rule := margolus.parse(text)) is None:
        raise CellwrightError("it is MS,D and 16 numbers, with semicolons between them")
    return replace(rule, states=max(rule.states, states))  # the higher ones are walls


# Each takes the rule's text, and how many states the file's cells need.
TRANSLATIONS: dict[str, Callable[[str, int], Transition]] = {
    "Vote for Life": lambda text, _: mcell_tables.vote(text),
    "Weighted Life": lambda text, _: mcell_weighted.life(text),
    "Weighted Generations": lambda text, _: mcell_weighted.generations(text),
    "Rules table": mcell_tables.rules_table,
    "General binary": lambda text, _: mcell_tables.general_binary(text),
    "Neumann binary": lambda text, _: mcell_tables.neumann_binary(text),
    "Cyclic CA": _cyclic,
    "Margolus": _margolus,
}


def named(text: str) -> str:
    """The game's own spelling of its name, if it is one that we know."""
    games = {game.lower(): game for game in (*GOLLYS, *TRANSLATIONS, *ONE_DIMENSIONAL)}
    return games.get(" ".join(text.lower().split()), text)


def check(game: str) -> None:
    if game in ONE_DIMENSIONAL:
        raise CellwrightError(
            f"cellwright does not run MCell's game {game!r}, which rewrites a row at a time; "
            "of 1D rules it has Wolfram's even ones, such as W30"
        )
    if game not in (*GOLLYS, *TRANSLATIONS):
        raise CellwrightError(
            f"cellwright does not run MCell's game {game[:40]!r}; it runs "
            + ", ".join((*GOLLYS, *TRANSLATIONS))
        )


def rule_of(game: str, text: str, states: int) -> Transition:
    with errors_of(f"cannot use the {game} rule"):
        if not text:
            raise CellwrightError("the file has no #RULE")
        if len(text) > LONGEST_RULE:
            raise CellwrightError(f"it is longer than {LONGEST_RULE:,} characters")
        return TRANSLATIONS[game](text, states)
