"""What several notations share: neighbour counts, the number of states, and B and S labels."""

import re

from cellwright.base.errors import CellwrightError
from cellwright.rules.neighborhoods import Neighborhood

MOST_STATES = 256
SPAN = re.compile(r"([0-9]+)(?:(?:-|\.\.)([0-9]+))?")


def squeezed(text: str) -> str:
    """Upper case without spaces. Those between digits become commas: `1 2` is not 12."""
    return "".join(re.sub(r"(?<=[0-9])\s+(?=[0-9])", ",", text).split()).upper()


def survival_and_birth(first: str, second: str) -> tuple[str, str]:
    """Two upper-case halves without their labels. Unlabelled means survival first."""
    if first[:1] == second[:1] and first[:1] in ("B", "S"):
        raise CellwrightError(f"both halves are labelled {first[0]}")
    if first.startswith("B") or second.startswith("S"):
        first, second = second, first
    return first.removeprefix("S"), second.removeprefix("B")


def from_digits(text: str, neighborhood: Neighborhood) -> frozenset[int]:
    """`236`: a digit a count."""
    return frozenset(checked_count(int(digit), neighborhood) for digit in text)


def from_list(text: str, neighborhood: Neighborhood) -> frozenset[int]:
    """`2,6-9` or `2,6..9`: counts and ranges between commas."""
    counts: set[int] = set()
    for item in text.split(",") if text else ():
        if not (span := SPAN.fullmatch(item)):
            raise CellwrightError(f"{item!r} is neither a count nor a range such as 5-7")
        first, last = (_listed_count(end, neighborhood) for end in (span[1], span[2] or span[1]))
        counts |= count_range(first, last, neighborhood)
    return frozenset(counts)


def count_range(first: int, last: int, neighborhood: Neighborhood) -> frozenset[int]:
    if first > last:
        raise CellwrightError(f"the range {first}-{last} runs backwards")
    return frozenset(range(first, checked_count(last, neighborhood) + 1))


def checked_count(count: int, neighborhood: Neighborhood) -> int:
    if count > (most := len(neighborhood.offsets)):
        raise CellwrightError(f"a cell has {most} neighbours, so it cannot count {count}")
    return count


def checked_states(states: int) -> int:
    if not 2 <= states <= MOST_STATES:
        raise CellwrightError(
            f"a rule has 2 to {MOST_STATES} states, dead and alive included, not {states}"
        )
    return states


def _listed_count(digits: str, neighborhood: Neighborhood) -> int:
    most = len(neighborhood.offsets)
    # `45` and `012` are what the habits of 2D produce.
    if len(digits) > 1 and (digits[0] == "0" or int(digits) > most):
        raise CellwrightError(
            f"{digits} is not a count from 0 to {most}; a 3D rule has commas between its counts"
        )
    return checked_count(int(digits), neighborhood)
