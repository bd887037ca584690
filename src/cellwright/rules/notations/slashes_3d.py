"""3D rules as survival/birth/states/neighbourhood: `2,6,9/4,6,8-9/10/M`."""

import re

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import CORNERS_3D, EDGES_3D, FACES_3D, HEXAHEDRAL_3D, MOORE_3D
from cellwright.rules.notations import counts

NEIGHBORHOODS = {
    **dict.fromkeys(("M", "MOORE"), MOORE_3D),
    **dict.fromkeys(("N", "VN", "NEUMANN", "VONNEUMANN", "F", "V"), FACES_3D),
}
# Those above have a counterpart in 2D; Golly's others have none.
ALL_NEIGHBORHOODS = {
    **NEIGHBORHOODS,
    **dict.fromkeys(("C", "CORNER", "CORNERS"), CORNERS_3D),
    **dict.fromkeys(("E", "EDGE", "EDGES"), EDGES_3D),
    **dict.fromkeys(("H", "HEXAHEDRAL"), HEXAHEDRAL_3D),
}

SPELLING = re.compile(
    r"""
    (?P<first> [BS]? [0-9,.-]* ) / (?P<second> [BS]? [0-9,.-]* )
    (?: / (?P<unit> [CDG]? ) (?P<number> [0-9]+ ) )?
    (?: / (?P<name> [A-Z]* ) )?
    """,
    re.VERBOSE,
)


def parse(text: str) -> Totalistic | None:
    if not (found := SPELLING.fullmatch(counts.squeezed(text))):
        return None
    if not (name := found["name"]):
        raise CellwrightError(
            "a 3D rule ends in /M (26 neighbours) or /N (6), as in 4-5/5/2/M, and a 2D rule has "
            "only digits between its slashes, as in 23/3"
        )
    if found["number"] is None:
        # `23/3/M` could as well be Life with its neighbourhood spelt out.
        raise CellwrightError(
            "a 3D rule has four parts, survival/birth/states/M-or-N, as in 4-5/5/2/M; "
            "a 2D rule has at most a V or H after its last digit, as in B2/S13V"
        )
    if name not in ALL_NEIGHBORHOODS:
        raise CellwrightError(
            "a 3D neighbourhood is M (26 neighbours), N (6), C (corners), E (edges) or "
            f"H (hexahedral), not {name[:20]}"
        )
    neighborhood = ALL_NEIGHBORHOODS[name]
    survival, birth = counts.survival_and_birth(found["first"], found["second"])
    return Totalistic(
        neighborhood,
        survival=counts.from_list(survival, neighborhood),
        birth=counts.from_list(birth, neighborhood),
        states=_states(found["unit"], int(found["number"])),
    )


def _states(unit: str, number: int) -> int:
    if unit != "D":
        return counts.checked_states(number)
    if number > (most := counts.MOST_STATES - 2):
        raise CellwrightError(f"a cell spends at most {most} generations dying, not {number}")
    return number + 2
