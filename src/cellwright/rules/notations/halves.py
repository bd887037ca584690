"""The frame that rules on hexagons and triangles share with Life-like ones: two halves, perhaps a
number of states, and the letters that name the neighbourhood."""

import re
from typing import NamedTuple

from cellwright.base.errors import CellwrightError
from cellwright.rules.notations import counts


class Halves(NamedTuple):
    birth: str
    survival: str
    states: int
    ending: str

    def __str__(self) -> str:
        if self.states == 2:
            return f"B{self.birth}/S{self.survival}{self.ending}"
        return f"{self.survival}/{self.birth}/{self.states}{self.ending}"


def read(text: str, half: str, ending: str) -> Halves | None:
    """In upper case. `half` and `ending` are regular expressions; a half has no B, C, G or S."""
    found = re.fullmatch(
        rf"""
        (?: G (?P<states_before>[0-9]+) [/_]? (?=[BS]) )?
        (?P<first> [BS]? {half} )
        (?: (?: [/_] | ,?(?=[BS]) ) (?P<second> [BS]? {half} )
            (?: (?: [/_][CG]? | G ) (?P<states_after>[0-9]+) )?
        )?
        (?P<ending> {ending} )
        """,
        "".join(text.split()).upper(),
        re.VERBOSE,
    )
    if not found or (found["second"] is None and not re.match("[BS][0-9]", found["first"])):
        return None
    if found["states_before"] and found["states_after"]:
        raise CellwrightError("it gives the number of states twice")
    states = counts.checked_states(int(found["states_before"] or found["states_after"] or 2))
    survival, birth = counts.survival_and_birth(found["first"], found["second"] or "")
    return Halves(birth, survival, states, found["ending"])
