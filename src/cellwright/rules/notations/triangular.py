"""LifeViewer's rules on triangles: `B45/S34L`, `B1/S12LE`, and for Generations `34/45/3L`."""

import numpy as np

from cellwright.rules.families.ranged import Spans
from cellwright.rules.families.triangular import Triangular
from cellwright.rules.neighborhoods import Neighborhood
from cellwright.rules.notations import counts, halves

# Offsets (y, x) from a cell that points down. It shares a side with the first three, and a corner
# with the rest, of which three lie straight across that corner.
EDGES = ((0, -1), (0, 1), (-1, 0))
RADIAL = ((-1, -2), (-1, 2), (1, 0))
OUTER = ((-1, -1), (-1, 1), (1, -1), (1, 1), (0, -2), (0, 2))
NEIGHBORHOODS = {
    "L": EDGES + RADIAL + OUTER,
    "LE": EDGES,
    "LR": RADIAL,
    "LO": OUTER,
    "LI": EDGES + RADIAL,
    "LB": EDGES + OUTER,
    "LV": RADIAL + OUTER,
}
DIGITS = "0123456789xyz"


def parse(text: str) -> Triangular | None:
    if (rule := halves.read(text, "[0-9XYZ]*", "|".join(NEIGHBORHOODS))) is None:
        return None
    neighborhood = Neighborhood(rule.ending, NEIGHBORHOODS[rule.ending])
    birth, survival = (_counts(half, neighborhood) for half in (rule.birth, rule.survival))
    offsets = np.array(neighborhood.offsets)
    reach = int(abs(offsets).max())
    weights = np.zeros((2 * reach + 1,) * 2, np.int64)
    weights[tuple(offsets.T + reach)] = 1
    weights.flags.writeable = False  # equal texts share one rule
    name = str(rule._replace(birth=_written(birth), survival=_written(survival)))
    return Triangular(name, weights, _spans(birth), _spans(survival), rule.states)


def _counts(half: str, neighborhood: Neighborhood) -> list[int]:
    return sorted({counts.checked_count(DIGITS.index(it), neighborhood) for it in half.lower()})


def _written(chosen: list[int]) -> str:
    return "".join(DIGITS[count] for count in chosen)


def _spans(chosen: list[int]) -> Spans:
    firsts = (count for count in chosen if count - 1 not in chosen)
    lasts = (count for count in chosen if count + 1 not in chosen)
    return tuple(zip(firsts, lasts, strict=True))
