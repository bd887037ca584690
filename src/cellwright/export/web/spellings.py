"""The notations and names of the rules that a page can edit, for scripts/notations.js."""

import re

from cellwright.compiler.circuits import isotropic
from cellwright.export.web.archive import Json
from cellwright.rules import later_names, names
from cellwright.rules.notations import bays, golly_3d, life_like, slashes_3d

NOTATIONS = {"lifeLike": life_like, "golly": golly_3d, "bays": bays, "slashes": slashes_3d}


def shared() -> Json:
    taken = set(later_names.TAKEN) - set(later_names.ALSO_2D)
    return {
        "SPELLINGS": {name: _for_javascript(it.SPELLING) for name, it in NOTATIONS.items()},
        "GOLLY_LETTERS": {name: it.letter for name, it in golly_3d.NEIGHBORHOODS.items()},
        "SLASH_LETTERS": {name: it.letter for name, it in slashes_3d.ALL_NEIGHBORHOODS.items()},
        "LETTERS": list(isotropic.LETTERS),
        "FIRST_NAMES": list(names.NAMED.items()),
        "LATER_NAMES": [
            (name, rule)
            for name, rule in later_names.listed().items()
            if name not in taken and life_like.SPELLING.fullmatch(rule.upper())
        ],
        "ALSO_2D": later_names.ALSO_2D,
    }


def _for_javascript(spelling: re.Pattern[str]) -> str:
    """None of them has a space that counts."""
    return "".join(spelling.pattern.split()).replace("(?P<", "(?<")
