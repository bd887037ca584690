"""A rule given as the keys survival, spawn, decay and neighborhood."""

import re
from collections.abc import Mapping
from typing import Any

from cellwright.base.errors import CellwrightError, errors_of, whole_number
from cellwright.rules import Rule, neighborhoods
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import Neighborhood
from cellwright.rules.notations import counts, slashes_3d
from cellwright.rules.parsing import TYPOGRAPHY

KEYS = ("survival", "spawn", "decay", "neighborhood")
IN_2D = {
    neighborhoods.MOORE_3D: neighborhoods.MOORE,
    neighborhoods.FACES_3D: neighborhoods.VON_NEUMANN,
}


def rule_of(keys: Mapping[str, Any], ndim: int) -> str:
    for needed in ("survival", "spawn"):
        if needed not in keys:
            raise CellwrightError(f"the rule needs {needed} too; for no counts, give {needed} = []")
    neighborhood = _neighborhood(keys.get("neighborhood", "moore"), ndim)
    rule = Totalistic(
        neighborhood,
        survival=_counts("survival", keys["survival"], neighborhood),
        birth=_counts("spawn", keys["spawn"], neighborhood),
        states=2 + _decay(keys.get("decay", 0)),
    )
    return str(Rule(str(rule)))  # the notation knows which rules cannot run


def _neighborhood(value: Any, ndim: int) -> Neighborhood:
    name = re.sub(r"[\s_-]", "", str(value)).upper()
    if (found := slashes_3d.NEIGHBORHOODS.get(name)) is None:
        raise CellwrightError(f"the neighborhood is moore (M) or von-neumann (N), not {value!r}")
    return found if ndim == 3 else IN_2D[found]


def _counts(key: str, value: Any, neighborhood: Neighborhood) -> frozenset[int]:
    listed = isinstance(value, list)
    text = ",".join(map(str, value)) if listed else str(value)
    text = counts.squeezed(text.translate(TYPOGRAPHY))
    with errors_of(key):
        if neighborhood.ndim == 2 and text.isascii() and text.isdigit() and not listed:
            return counts.from_digits(text, neighborhood)
        return counts.from_list(text[:1000], neighborhood)


def _decay(value: Any) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,9}\s*", value):
        value = int(value)
    if (decay := whole_number(value, "decay", least=0)) > (most := counts.MOST_STATES - 2):
        raise CellwrightError(f"decay is at most {most} generations, not {decay}")
    return decay
