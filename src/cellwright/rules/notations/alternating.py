"""`A|B`: two rules, or their names, that take turns."""

from collections.abc import Callable

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.alternating import Alternating
from cellwright.rules.families.lookup import Lookup
from cellwright.rules.families.ranged import Ranged
from cellwright.rules.families.totalistic import Totalistic
from cellwright.rules.transition import Transition

LONGEST_RANGE = 10  # each neighbour is an instruction


def parse(text: str, read: Callable[[str], Transition | None]) -> Alternating | None:
    """`read` gives the rule that a part names."""
    if "|" not in text:
        return None
    if text.count("|") > 1:
        raise CellwrightError("only two rules can alternate")
    rules = []
    for part in map(str.strip, text.split("|")):
        if (rule := read(part) if part else None) is None:
            raise CellwrightError(f"{part!r}, beside the |, is no known rule")
        if not isinstance(rule, Totalistic | Lookup | Ranged) or rule.ndim != 2:
            kind = rule.family if rule.ndim == 2 else "3D rules"
            raise CellwrightError(f"{kind} such as {rule} cannot alternate")
        if rule.fills_the_void:
            raise CellwrightError(f"{rule} gives birth on 0 neighbours, so it cannot alternate")
        if rule.reach > LONGEST_RANGE:
            raise CellwrightError(f"rules that alternate have a range of up to {LONGEST_RANGE}")
        rules.append(rule)
    first, second = rules
    for what in ("states", "reach", "tiling"):
        if getattr(first, what) != getattr(second, what):
            raise CellwrightError(
                f"rules that alternate must have the same {what.replace('reach', 'range')}"
            )
    return Alternating(first, second)
