"""What the start of an apgcode says about its object."""

import re
from typing import NamedTuple

PREFIX = re.compile(r"(?:x|ov_)([spq])([0-9]+)")
NOUNS = {"q": "spaceship", "p": "oscillator", "s": "still life"}


class Kind(NamedTuple):
    noun: str
    number: int  # a still life's cells, or else the period

    @property
    def period(self) -> int:
        return 1 if self.noun == "still life" else self.number

    def __str__(self) -> str:
        if self.noun == "still life":
            return f"{self.number}-cell still life"
        return f"p{self.number} {self.noun}" if self.noun in NOUNS.values() else self.noun


def kind_of(code: str) -> Kind:
    found = PREFIX.match(code)
    return Kind(NOUNS[found[1]], int(found[2])) if found else Kind("other object", 1)
