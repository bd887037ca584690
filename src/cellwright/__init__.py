"""Exact, fast cellular automata in 2D and 3D."""

from cellwright.analysis.census import census
from cellwright.analysis.identity import identify
from cellwright.base.errors import CellwrightError
from cellwright.base.pickles import _blank as _blank
from cellwright.batch import Batch
from cellwright.pattern import Pattern, load, parse, soup
from cellwright.rules import Rule
from cellwright.rules.decorator import rule
from cellwright.searching.api import search
from cellwright.searching.soups.api import soup_census
from cellwright.world import World

__all__ = [
    "Batch",
    "CellwrightError",
    "Pattern",
    "Rule",
    "World",
    "census",
    "identify",
    "load",
    "parse",
    "rule",
    "search",
    "soup",
    "soup_census",
]
