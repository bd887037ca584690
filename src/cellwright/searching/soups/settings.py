"""What a census was asked for, checked."""

import hashlib
import os
import secrets
import string
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cellwright.base.box import Point, size_text
from cellwright.base.errors import CellwrightError, whole_number
from cellwright.base.escaping import CONTROL
from cellwright.cells.hashsoups import DENSITY, SIDE, HashSoups
from cellwright.engines.base import Limits
from cellwright.rules import Rule
from cellwright.rules.families.table import Table
from cellwright.rules.transition import Transition
from cellwright.scene.values import READERS

MOST_SOUPS = 10**15  # a page's script can still count them
LONGEST_SEED = 200
SEED_LETTERS = 12


@dataclass(frozen=True)
class Settings:
    rule: Transition
    soups: HashSoups
    seed_given: bool
    count: int | None
    folder: Path | None
    threads: int


def checked(
    rule: Any,
    count: Any,
    symmetry: Any,
    seed: Any,
    shape: Any,
    density: Any,
    folder: Any,
    threads: Any,
) -> Settings:
    if folder is not None and not (isinstance(folder, str | os.PathLike) and os.fspath(folder)):
        raise CellwrightError(f"a census's folder is a path, not {folder!r}")
    transition = _transition(Rule(rule))
    soups = HashSoups.checked(
        _random_seed() if seed is None else _seed(seed),
        symmetry,
        _patch(shape, transition),
        DENSITY if density is None else READERS["density"](density),
    )
    return Settings(
        transition,
        soups,
        seed is not None,
        None if count is None else _count(count),
        None if folder is None else Path(folder),
        Limits().threads if threads is None else whole_number(threads, "threads", least=1),
    )


def record_of(rule: Transition, soups: HashSoups) -> dict[str, str]:
    """All that decides a soup's objects, by flag."""
    # A table may be edited and keep its name.
    table = repr(rule.offsets).encode() + rule.branches if isinstance(rule, Table) else b""
    return {
        "rule": f"{rule} (table {hashlib.sha256(table).hexdigest()[:12]})" if table else str(rule),
        "symmetry": soups.symmetry,
        "seed": soups.seed,
        "soup-size": size_text(soups.patch),
        "density": str(soups.density),
    }


def _transition(rule: Rule) -> Transition:
    if rule._grid is not None and rule._grid.boundary != "infinite":
        raise CellwrightError(
            f"{rule} names a grid, but soups run on the infinite one; leave out the suffix"
        )
    return rule._transition


def _patch(shape: Any, rule: Transition) -> Point:
    patch: Point = (SIDE,) * rule.ndim if shape is None else READERS["soup_size"](shape)
    if len(patch) != rule.ndim:
        raise CellwrightError(
            f"the soup's size {size_text(patch)} is {len(patch)}D, but {rule} is a "
            f"{rule.ndim}D rule"
        )
    return patch


def _count(value: Any) -> int:
    try:
        count: int = READERS["generations"](value)  # the same spellings: 1e6, 2**20
    except (CellwrightError, ValueError):
        count = 0
    if not 1 <= count <= MOST_SOUPS:
        raise CellwrightError(
            "the soups are a whole number from 1 to 1e15, such as 5000 or 1e6"
            + (f", not {value!r}" if not isinstance(value, int) or abs(value) < 10**30 else "")
        )
    return count


def _seed(value: Any) -> str:
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        value = str(whole_number(value, "the seed"))
    if not isinstance(value, str):
        raise CellwrightError(f"a census's seed is text, such as 'k_test', not {value!r}")
    if len(value) > LONGEST_SEED or CONTROL.search(value):
        raise CellwrightError(f"a census's seed is up to {LONGEST_SEED} printable characters")
    return value


def _random_seed() -> str:
    """It ends in a letter, so the soup's number after it is plain to see."""
    return "k_" + "".join(secrets.choice(string.ascii_letters) for _ in range(SEED_LETTERS))
