"""2D rules by birth and survival: `B3/S23`, `23/3`, `345/2/4`, `B2/S34H`, `B2-a/S12`."""

import re

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import HEXAGONAL, MOORE, VON_NEUMANN
from cellwright.rules.notations import counts, hensel
from cellwright.rules.transition import Transition

NEIGHBORHOODS = {"": MOORE, "V": VON_NEUMANN, "H": HEXAGONAL}

# The halves are parted by a slash, an underscore or the second label; a labelled half may stand
# alone. A C needs its slash, since without one it is a Hensel letter.
SPELLING = re.compile(
    rf"""
    (?: G (?P<states_before>[0-9]+) [/_]? (?=[BS]) )?
    (?P<first> [BS]? {hensel.HALF} )
    (?: (?: [/_] | ,?(?=[BS]) ) (?P<second> [BS]? {hensel.HALF} )
        (?: (?: [/_][CG]? | G ) (?P<states_after>[0-9]+) )?
    )?
    (?P<letter> [VH]? )
    """,
    re.VERBOSE,
)


def parse(text: str) -> Transition | None:
    text = "".join(text.split()).upper()
    found = SPELLING.fullmatch(text)
    if not found or (found["second"] is None and not re.match("[BS][0-9]", found["first"])):
        return None
    if found["states_before"] and found["states_after"]:
        raise CellwrightError("it gives the number of states twice")
    states = counts.checked_states(int(found["states_before"] or found["states_after"] or 2))
    survival, birth = counts.survival_and_birth(found["first"], found["second"] or "")
    if re.search(hensel.LETTER, survival + birth):
        if found["letter"]:
            raise CellwrightError(f"Hensel letters cannot be combined with {found['letter']}")
        # Counts ascend, so the end of `b2s345c4` was probably meant as four states.
        if (end := re.search("([0-9])C(([0-9])[0-9]*)$", text)) and end[3] <= end[1]:
            raise CellwrightError(
                f"the last C could be a Hensel letter; for {end[2]} states, write /C{end[2]}"
            )
        return hensel.rule(birth, survival, states)
    neighborhood = NEIGHBORHOODS[found["letter"]]
    return Totalistic(
        neighborhood,
        birth=counts.from_digits(birth, neighborhood),
        survival=counts.from_digits(survival, neighborhood),
        states=states,
    )
