"""lifelib's and Catagolue's spellings of Larger than Life and HROT: `r2b7t8s6t9` and
`r2b000060s0001f0`. A `g4` in front gives four states."""

import re

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.ranged import Ranged
from cellwright.rules.notations import counts, larger_than_life

START = "(?:g(?P<states>[0-9]{1,12}))?r(?P<reach>[0-9]{1,12})"
LIMITS = re.compile(f"{START}b([0-9]+)t([0-9]+)s([0-9]+)t([0-9]+)")
MASKS = re.compile(f"{START}b(?P<birth>[0-9a-f]+)s(?P<survival>[0-9a-f]+)(?P<alone>z?)")


def parse(text: str) -> Ranged | None:
    if not (found := LIMITS.fullmatch(text.lower()) or MASKS.fullmatch(text.lower())):
        return None
    reach = int(found["reach"])
    start = f"R{reach},C{counts.checked_states(int(found['states'] or 2))}"
    if found.re is LIMITS:  # here the cell itself counts
        limits = "M1,S{2}..{3},B{0}..{1},NM".format(*found.groups()[2:])
        return larger_than_life.parse(f"{start},{limits}")
    survival = ["0"] * bool(found["alone"]) + _counts(found["survival"], reach)
    birth = _counts(found["birth"], reach)
    return larger_than_life.parse(f"{start},S{','.join(survival)},B{','.join(birth)}")


def _counts(digits: str, reach: int) -> list[str]:
    """The lowest bit is for one neighbour."""
    if len(digits) != (needed := reach * (reach + 1)):
        raise CellwrightError(
            f"in lifelib's spelling, each half has {needed} hexadecimal digits at range {reach}, "
            f"not {len(digits)}"
        )
    bits = reversed(f"{int(digits, 16):b}")
    return [str(count) for count, bit in enumerate(bits, 1) if bit == "1"]
