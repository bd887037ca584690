"""Make a `Model` from a function."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cellwright.base.errors import CellwrightError, whole_number
from cellwright.rules.decisions.tracing import Probe, Tracer
from cellwright.rules.families.model import MOST_NODES, Model, Surround
from cellwright.rules.files import model_section
from cellwright.rules.functions import NAME, checked_name
from cellwright.rules.notations import counts


def traced(
    function: Callable[[Probe], Any],
    states: Any,
    neighborhood: str,
    radius: Any,
    ndim: Any,
    name: str | None,
) -> Model:
    if not callable(function):
        raise CellwrightError(f"expected a function, not {type(function).__name__}")
    states, surround = (
        counts.checked_states(whole_number(states, "states")),
        Surround.checked(neighborhood, radius, ndim),
    )
    name = checked_name(name)
    tracer = Tracer(function, states, frozenset(filter(any, surround.offsets)), surround.radius)
    nodes, root = tracer.trace()
    if len(nodes) > MOST_NODES:
        raise CellwrightError(
            f"the function's decisions take more than {MOST_NODES:,} steps to store"
        )
    diagram = tuple((*node.question, node.children) for node in nodes)
    model = Model("", states, surround, diagram, root, tuple(tracer.thresholds))
    own = str(getattr(function, "__name__", ""))
    # The checksum tells apart the rules that one function gives for different parameters.
    checksum = zlib.crc32(model_section.text_of(model).encode())
    default = f"{own if NAME.fullmatch(own) else 'Model'}-{checksum:08x}"
    return replace(model, name=name or default)
