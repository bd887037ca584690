"""@MODEL, our own section of a rule file: a traced function's decisions, as JSON."""

import json
import textwrap
from typing import Any

from cellwright.base.errors import CellwrightError, whole_number
from cellwright.rules.families.model import MOST_NODES, Model, Surround
from cellwright.rules.files.sections import Section
from cellwright.rules.notations import counts

MOST_DRAWS = 2**20


def text_of(model: Model) -> str:
    surround = model.surround
    fields = {
        "states": model.states,
        "neighborhood": surround.shape,
        "radius": surround.radius,
        "ndim": surround.ndim,
        "nodes": model.diagram,
        "root": model.root,
        "thresholds": model.thresholds,
    }
    return json.dumps(fields, separators=(",", ":"))


def lines(model: Model) -> list[str]:
    return textwrap.wrap(text_of(model).replace(",", ", "), 100, break_on_hyphens=False)


def read(section: Section, name: str) -> Model:
    """Every number is checked, since kernels trust them."""
    try:
        fields = json.loads("".join(line for _, line in section.statements()))
        model = Model(
            name,
            counts.checked_states(whole_number(fields["states"], "states")),
            Surround.checked(fields["neighborhood"], fields["radius"], fields["ndim"]),
            tuple(
                (kind, tuple(about), tuple(children)) for kind, about, children in fields["nodes"]
            ),
            fields["root"],
            tuple(fields["thresholds"]),
        )
        if _is_sound(model):
            return model
    except (KeyError, TypeError, ValueError, RecursionError):
        pass
    raise CellwrightError(f"line {section.line}: this @MODEL is damaged")


def _is_sound(model: Model) -> bool:
    def within(values: Any, low: int, stop: int) -> bool:
        return all(type(it) is int and low <= it < stop for it in values)

    widths = {"at": model.states, "count": len(model.surround.offsets), "parity": 2, "chance": 2}
    for number, (kind, about, children) in enumerate(model.diagram, model.states):
        if kind == "at":
            fits = len(about) == model.ndim and within(about, -model.reach, model.reach + 1)
        elif kind == "chance":
            fits = (
                len(about) == 2
                and within(about, 0, MOST_DRAWS)
                and about[1] < len(model.thresholds)
            )
        else:
            fits = within(about, 0, model.states) and bool(about) == (kind == "count")
        if not (fits and len(children) == widths[kind] and within(children, 0, number)):
            return False
    return (
        len(model.diagram) <= MOST_NODES
        and within([model.root], 0, model.states + len(model.diagram))
        and within(model.thresholds, 1, 2**32)
    )
