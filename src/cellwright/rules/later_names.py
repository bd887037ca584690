"""The names that came after version 0.1.0. They are many and close together, so their punctuation
counts, and so does their letter case where two differ in nothing else."""

import functools
from pathlib import Path

LIST = Path(__file__).with_name("names.tsv")
# Beside LifeViewer's list.
OTHERS = {"Billiard Ball": "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"}
TABLES = {"JvN29": "JvN29", "JvN-29": "JvN29", "Nobili32": "Nobili32", "JvN-32": "Nobili32"}
# Version 0.1.0 gave these to other rules, which keep them. Those of Bays' are in his 3D notation.
TAKEN = (
    *("Amoeba", "Coral", "Gnarl", "Majority"),
    *(f"Life {limits}" for limits in (2333, 2345, 2346, 3445, 3446, 4546, 4644)),
)
# Where the rule must be 2D, these mean what LifeViewer means.
ALSO_2D = ("Amoeba", "Coral")


@functools.cache
def listed() -> dict[str, str]:
    """Each name's rule: a notation, or one of the values of `TABLES`."""
    lines = LIST.read_text(encoding="utf-8").splitlines()
    pairs = (line.split("\t") for line in lines if not line.startswith("#"))
    return {name: rule for name, rule in pairs} | OTHERS | TABLES  # noqa: C416 - dict() wants tuples


def matches(text: str) -> list[str]:
    """The name that is spelt just so, or else those that differ only in letter case."""
    if text in listed():
        return [text]
    wanted = text.lower()
    return [name for name in listed() if name.lower() == wanted]


def rule_of(text: str) -> str | None:
    return next((listed()[name] for name in matches(text)), None)
