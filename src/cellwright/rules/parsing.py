"""Find what a rule's text means.

In order: a notation of version 0.1.0, a user's .rule file, a name of that version, a .table or
.tree file, and then what was added since. So nothing new takes a text from a file, or from the
meaning that it had.
"""

import functools
import warnings
from collections.abc import Callable
from pathlib import Path

from cellwright.base.errors import CellwrightError, errors_of
from cellwright.base.grid import Grid
from cellwright.rules import later_names, names
from cellwright.rules.families.table import Table
from cellwright.rules.families.totalistic import LIFE
from cellwright.rules.files import built_in, colors_section, rule_files, von_neumann
from cellwright.rules.files.folders import Folders, files_in, find, find_older, opened
from cellwright.rules.files.rule_files import RuleFile
from cellwright.rules.notations import (
    alternating,
    bays,
    cyclic,
    golly_3d,
    hexagonal,
    larger_than_life,
    life_like,
    lifelib,
    maps,
    margolus,
    marked,
    mcell_tables,
    mcell_weighted,
    slashes_3d,
    triangular,
    unsupported,
    wolfram,
    wolfram_codes,
)
from cellwright.rules.suffix import parted, split_suffix, suffix_text
from cellwright.rules.transition import Transition

# Returns None for text that is not in its notation, and raises with the cause for text that is,
# but is wrong.
Notation = Callable[[str], Transition | None]

# The first to answer wins. These come before a user's files, so the list must not grow.
NOTATIONS: tuple[Notation, ...] = (
    larger_than_life.parse,
    life_like.parse,
    maps.parse,
    wolfram.parse,
    golly_3d.parse,
    bays.parse,
    slashes_3d.parse,
)
# Tried after a user's files, and also on text that one of the above calls wrong. A notation whose
# parts are rules reads them with `without_files`.
LATER_NOTATIONS: tuple[Notation, ...] = (
    lambda text: marked.parse(text, without_files),
    lambda text: alternating.parse(text, without_files),
    margolus.parse,
    cyclic.parse,
    hexagonal.parse,
    triangular.parse,
    lifelib.parse,
    mcell_weighted.parse,
    mcell_tables.parse,
    wolfram_codes.parse,
    lambda text: _built_in_model(text),
)
# Far above any real rule, and below the length at which Python refuses to read a number.
LONGEST_TEXT = 4000
LONGEST_QUOTE = 60
# What web pages and word processors put in place of a hyphen or a space.
TYPOGRAPHY = str.maketrans({"\u2013": "-", "\u2212": "-", "\u00a0": " ", "\ufeff": None})


def parse_rule(
    text: str, folders: Folders = (), *, flat: bool = False
) -> tuple[Transition, Grid | None]:
    """A rule, and the grid that its suffix names, if it has one.

    Text that is in no notation is looked for as NAME.rule in each folder in turn. With `flat`,
    a name that a 2D and a 3D rule share means the 2D one.
    """
    try:
        tidy = text.translate(TYPOGRAPHY)
        return with_suffix(_transition(parted(tidy)[0], folders, flat), tidy)
    except CellwrightError as error:
        quoted = text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}..."
        raise CellwrightError(f"cannot use the rule {quoted!r}: {error}") from None


def with_suffix(transition: Transition, text: str) -> tuple[Transition, Grid | None]:
    grid = split_suffix(text, transition)[1]
    if grid is not None and transition.ndim == 1:
        if not (grid.plain and (grid.shape[0] == 1 or not any(grid.shape))):
            raise CellwrightError("a 1D rule's suffix gives one row, as in :T101,1 or :P101,1")
        grid = Grid(grid.shape[1:], grid.boundary) if grid.shape[1] else Grid.infinite(1)
    if grid is not None and grid.ndim != transition.ndim:
        raise CellwrightError("a grid suffix is for 2D rules; give a 3D world a size instead")
    return transition, grid


def read_rule_file(text: str, *, first_line: int = 1) -> Transition:
    """The rule in a .rule file's text. Messages count its lines from `first_line`."""
    return _defined_by(rule_files.read(text, None, first_line))


def open_rule_file(path: Path) -> Transition:
    file = opened(path)
    with errors_of(path):
        return _defined_by(file)


def rule_text(transition: Transition, grid: Grid | None = None) -> str:
    """The canonical spelling, with Golly's suffix if the grid is 2D and has a bounded side."""
    return f"{transition}{suffix_text(grid)}"


def is_notation(text: str) -> bool:
    """Whether the text spells a rule out, so that no .rule file can take it as its name."""
    try:
        return _spelt(text) is not None
    except CellwrightError:
        return False


def is_later_name(text: str) -> bool:
    """Whether it is one of the many names that version 0.1.0 took for ordinary words."""
    return bool(later_names.matches(text)) and not (names.known_as(text) or is_notation(text))


def without_files(text: str) -> Transition | None:
    """The rule that a notation or a built-in name gives, or None. The text has no grid suffix.

    It is for the parts of a 2D rule, so Coral and Amoeba are the 2D rules.
    """
    return _looked_up(text.strip(), (), flat=True)


def _looked_up(text: str, folders: Folders, flat: bool) -> Transition | None:
    fault = None
    try:
        if (spelt := _spelt(text)) is not None:
            return spelt
    except CellwrightError as error:
        # A table's name, or a later notation, may start as a notation does: `Maple`, `B2o/S2H`.
        fault = error
    if found := find(text, folders) or _named(text, flat) or find_older(text, folders):
        return found
    if found := _named_later(text) or _spelt_later(text):
        return found
    if len(text) <= LONGEST_TEXT:
        unsupported.refuse(text)
    if fault is not None:
        raise fault
    return None


def _transition(text: str, folders: Folders, flat: bool) -> Transition:
    if (transition := _looked_up(text, folders, flat)) is not None:
        if not isinstance(transition, Table):
            _mention_namesake(text, transition)
        return transition
    places = " or ".join(dict.fromkeys(map(str, folders)))
    near = names.suggestion(text, (path.stem for folder in folders for path in files_in(folder)))
    raise CellwrightError(
        "it is in no known notation (B3/S23, 345/2/4 or, in 3D, 4/4/5/M), and "
        + (f"has no .rule file in {places}" if places else "no folder of .rule files was given")
        + (near or "; --rule-dir names a folder of them")
    )


def _mention_namesake(text: str, transition: Transition) -> None:
    first, *others = later_names.matches(text) or [""]
    if others:
        notice = f"{text} is taken as {first}; {others[0]} is another rule"
    elif first in later_names.TAKEN and (theirs := later_names.listed()[first]) != str(transition):
        notice = f"{text} means {transition} here; for LifeViewer's {first}, write {theirs}"
    else:
        return
    # From this one place, so that it is said once however often a run reads its rule.
    warnings.warn(notice, stacklevel=1)


# Few, because the weights of one long-range rule take megabytes.
@functools.lru_cache(maxsize=16)
def _spelt(text: str) -> Transition | None:
    if text.lower() == "life":  # the one name that Golly, too, never looks up
        return LIFE
    longest = larger_than_life.LONGEST_TEXT if larger_than_life.START.match(text) else LONGEST_TEXT
    if len(text) > longest:
        raise CellwrightError(f"it is longer than {longest:,} characters")
    return _first_answer(NOTATIONS, text)


@functools.lru_cache(maxsize=16)
def _spelt_later(text: str) -> Transition | None:
    return _first_answer(LATER_NOTATIONS, text) if len(text) <= LONGEST_TEXT else None


def _first_answer(notations: tuple[Notation, ...], text: str) -> Transition | None:
    for notation in notations:
        if (transition := notation(text)) is None:
            continue
        if (
            transition.ndim == 2
            and transition.states > 2
            and transition.decays
            and transition.fills_the_void
        ):
            raise CellwrightError("a 2D Generations rule cannot give birth on 0 neighbours (B0)")
        return transition
    return None


def _named(text: str, flat: bool) -> Transition | None:
    if (name := names.known_as(text)) is None:
        return None
    if flat and name in later_names.ALSO_2D:
        return _named_later(name)
    if name in built_in.TABLES:
        return rule_files.read(built_in.TABLES[name]).table
    return _spelt(names.NAMED[name])


def _named_later(text: str) -> Transition | None:
    if (rule := later_names.rule_of(text)) is None:
        return None
    if rule in von_neumann.STATES:
        return von_neumann.table(rule)
    with errors_of(f"LifeViewer's name for {rule}"):
        if (transition := without_files(rule)) is None:
            raise CellwrightError("that is in no known notation")
    return transition


def _built_in_model(text: str) -> Transition | None:
    prefix, colon, name = text.lower().partition(":")
    if (prefix, colon) != ("model", ":"):
        return None
    from cellwright.rules.built_in_models import model  # it imports this module

    return model(name.strip().replace("_", "-").replace(" ", "-"))


def _defined_by(file: RuleFile) -> Transition:
    if file.table is not None:
        return file.table
    try:
        known = _looked_up(file.name, (), flat=False)
    except CellwrightError:
        known = None
    # Users' tables have names such as Sand, and one that is damaged must not run as another rule.
    if known is None or (is_later_name(file.name) and not isinstance(known, Table)):
        raise CellwrightError(f"the rule {file.name} has neither a @TABLE nor a @TREE")
    return colors_section.colored(known, file.colors) if isinstance(known, Table) else known
