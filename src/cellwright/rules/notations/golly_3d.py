"""Golly's two-state 3D rules, survival first: `3D4,5/5`, `3D0..6/1,3F`."""

import re

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import CORNERS_3D, EDGES_3D, FACES_3D, HEXAHEDRAL_3D, MOORE_3D
from cellwright.rules.notations import counts

NEIGHBORHOODS = {
    "": MOORE_3D,
    "M": MOORE_3D,
    "F": FACES_3D,
    "V": FACES_3D,
    "C": CORNERS_3D,
    "E": EDGES_3D,
    "H": HEXAHEDRAL_3D,
}

SPELLING = re.compile(r"3D([BS]?[0-9,.-]*)/([BS]?[0-9,.-]*)([A-Z]?)")


def parse(text: str) -> Totalistic | None:
    text = counts.squeezed(text)
    if not (text.startswith("3D") and "/" in text):
        return None
    if not (found := SPELLING.fullmatch(text)):
        raise CellwrightError(
            "a rule that starts with 3D is 3Dsurvival/birth, as in 3D4,5/5; "
            "one with more states is written as 4/4/5/M"
        )
    first, second, letter = found.groups()
    if letter not in NEIGHBORHOODS:
        raise CellwrightError(
            "the last letter is M (26 neighbours), F (faces), C (corners), E (edges) or "
            f"H (hexahedral), not {letter}"
        )
    neighborhood = NEIGHBORHOODS[letter]
    survival, birth = counts.survival_and_birth(first, second)
    return Totalistic(
        neighborhood,
        survival=counts.from_list(survival, neighborhood),
        birth=counts.from_list(birth, neighborhood),
    )
