"""Three spellings of one family: `R5,C0,M1,S34..58,B34..45,NM`, `5,34,45,34,58` and HROT's
`R5,C0,S33-57,B34-45`."""

import re

from cellwright.base.errors import CellwrightError
from cellwright.rules.families.ranged import Ranged, Spans
from cellwright.rules.notations import counts, shapes

START = re.compile(r"\s*R\s*[0-9]+\s*,", re.IGNORECASE)
# Two digits for each weight at the longest range, and room for the rest.
LONGEST_TEXT = 2**21

NUMBER = "[0-9]{1,12}"
SPAN = re.compile(rf"({NUMBER})(?:(?:-|\.\.)({NUMBER}))?")
EVANS = re.compile(",".join([f"({NUMBER})"] * 5))
SPELLING = re.compile(
    rf"""
    R (?P<reach>{NUMBER}) ,C (?P<states>{NUMBER}) (?: ,M (?P<middle>[01]) )?
    ,S (?P<survival>[0-9,.-]*) ,B (?P<birth>[0-9,.-]*) (?: ,N (?P<shape>.*) )?
    """,
    re.VERBOSE,
)


def parse(text: str) -> Ranged | None:
    text = counts.squeezed(text)
    if evans := EVANS.fullmatch(text):
        text = "R{0},C0,M1,S{3}..{4},B{1}..{2},NM".format(*evans.groups())
    if not START.match(text):
        return None
    if not (found := SPELLING.fullmatch(text)):
        raise CellwrightError(
            "a Larger than Life rule looks like R5,C0,M1,S34..58,B34..45,NM or R5,C0,S33-57,B34-45"
        )
    reach, states = int(found["reach"]), counts.checked_states(max(int(found["states"]), 2))
    shape_text = "M" if found["shape"] is None else found["shape"]
    shape = shapes.read(shape_text, reach, counts_itself=found["middle"] == "1")
    if shape.state_values and len(shape.state_values) != states:
        raise CellwrightError(f"it has {states} states but {len(shape.state_values)} state weights")
    most = int(shape.weights.clip(0).sum()) * max(shape.state_values, default=1)
    most += shape_text.startswith("W") and found["middle"] == "1"  # Golly allows it
    survival, birth = _spans(found["survival"], most), _spans(found["birth"], most)

    name = f"R{reach},C{states if states > 2 else 0},"
    if found["middle"] is None:
        name += f"S{_listed(survival)},B{_listed(birth)}"
        name += "" if shape_text == "M" else f",N{shape_text}"
    elif len(survival) == len(birth) == 1:
        name += "M{},S{}..{},B{}..{},N{}".format(
            found["middle"], *survival[0], *birth[0], shape_text
        )
    else:
        raise CellwrightError("with M0 or M1, S and B are one range each; for lists, leave M out")
    shape.weights.flags.writeable = False  # equal texts share one rule
    return Ranged(name, shape.weights, birth, survival, states, shape.state_values, shape.tiling)


def _spans(text: str, most: int) -> Spans:
    """In order, and joined where they touch."""
    spans = []
    for item in filter(None, text.split(",")):
        if not (span := SPAN.fullmatch(item)):
            raise CellwrightError(f"{item[:20]!r} is neither a count nor a range such as 5-7")
        low, high = int(span[1]), int(span[2] or span[1])
        if low > high:
            raise CellwrightError(f"the range {item} runs backwards")
        if high > most:
            raise CellwrightError(f"this neighbourhood counts at most {most}, not {high}")
        spans.append((low, high))
    joined: list[tuple[int, int]] = []
    for low, high in sorted(spans):
        if joined and low <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(high, joined[-1][1])
        else:
            joined.append((low, high))
    return tuple(joined)


def _listed(spans: Spans) -> str:
    return ",".join(str(low) if low == high else f"{low}-{high}" for low, high in spans)
