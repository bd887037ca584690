"""Carter Bays' 3D rules: `Life 4555` survives on 4 to 5 neighbours, and is born on 5 to 5."""

import re

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.neighborhoods import MOORE_3D
from cellwright.rules.notations import counts

SPELLING = re.compile(r"LIFE[_-]?\(?([0-9][0-9,]*)\)?")


def parse(text: str) -> Totalistic | None:
    text = counts.squeezed(text)
    if re.fullmatch("[0-9]{4}", text):
        raise CellwrightError(f"digits alone are ambiguous; Bays' 3D rule is written 'Life {text}'")
    if not (found := SPELLING.fullmatch(text)):
        return None
    numbers = re.findall("[0-9]+" if "," in text else "[0-9]", found[1])
    if len(numbers) != 4:
        raise CellwrightError(
            "Bays' notation has four numbers, the limits of survival and then of birth, "
            "as in 'Life 4555' or 'Life 10,21,10,21'"
        )
    survival_from, survival_to, birth_from, birth_to = map(int, numbers)
    return Totalistic(
        MOORE_3D,
        survival=counts.count_range(survival_from, survival_to, MOORE_3D),
        birth=counts.count_range(birth_from, birth_to, MOORE_3D),
    )
