"""An identity in words, as `cellwright identify` and the window show it."""

from collections import Counter

from cellwright.analysis.census import Census, Remains, Unsettled
from cellwright.analysis.figures import Figures
from cellwright.analysis.growth import Growth
from cellwright.analysis.identity import Identity, details_of
from cellwright.analysis.speed import speed_text
from cellwright.base.box import Point, size_text
from cellwright.cells.content import Content
from cellwright.rules.conversion import marked_form
from cellwright.rules.transition import Transition

# The code of a whole field of ash would fill the screen.
LONGEST_SHOWN_CODE = 400
LABEL_WIDTH = 14

# A value for each label. Those that are empty are not shown.
Rows = dict[str, object]


def describe(
    identity: Identity, start: Content, limit: int, census: Remains | Unsettled | None
) -> str:
    kind, code, rule = identity.kind, identity.apgcode, start.rule_or_default()
    if kind == "unknown":
        kind_text = f"unknown: the whole pattern has not repeated in {_generations(limit)}"
    else:
        kind_text = f"{kind} ({identity.name})" if identity.name else kind
    seed = "" if start.notes.seed is None else f", seed {start.notes.seed}"
    rows: Rows = {
        "kind": kind_text,
        **_motion_rows(identity, rule),
        "settles at": identity.settles_at is not None and f"generation {identity.settles_at:,}",
        **_figure_rows(details_of(identity).figures(), kind),
        "apgcode": code and _shortened(code),
        "live cells": identity.live and _in_a_line(identity.live),
        **_growth_rows((identity.live or identity).growth, rule),
        "lifespan": isinstance(census, Remains) and _generations(census.lifespan),
        "world": f"{rule} on {start.grid}{seed}",
    }
    lines = [f"{label:<{LABEL_WIDTH}}{value}" for label, value in rows.items() if value]
    if census is not None:
        lines += ["", f"no census: {census}" if isinstance(census, Unsettled) else str(census)]
    return "\n".join(lines)


def _shortened(code: str) -> str:
    if len(code) <= LONGEST_SHOWN_CODE:
        return code
    return f"{code[:40]}... (--json gives all {len(code):,} characters)"


def _motion_rows(moving: Identity | Growth, rule: Transition) -> Rows:
    period, shift = moving.period, moving.displacement or ()
    rows: Rows = {"period": f"{period:,}"} if period else {}
    if period and any(shift):
        rows["displacement"] = shift_text(shift)
        speed = rows["speed"] = speed_text(shift, period, rule.hexagonal)
        unreduced = speed_text(shift, period, rule.hexagonal, reduced=False)
        rows["unreduced"] = unreduced != speed and unreduced.split()[0]
    return rows


def _figure_rows(figures: Figures, kind: str) -> Rows:
    least, most, box = figures.min_population, figures.max_population, figures.bounding_box
    if least is None:
        return {"figures": figures.left_out and f"left out, since {figures.left_out}"}
    changes = kind != "still life"
    return {
        "mod": changes and figures.mod and f"{figures.mod:,}",
        "population": f"{least:,}" if least == most else f"{least:,} to {most:,}",
        "bounding box": box and size_text(box),
        "heat": changes and f"{figures.heat:,.1f}",
        "volatility": figures.volatility
        and f"{figures.volatility:.2f}, strict {figures.strict_volatility:.2f}",
        "minimum rule": figures.min_rule,
        "maximum rule": figures.max_rule,
    }


def _growth_rows(growth: Growth | None, rule: Transition) -> Rows:
    if growth is None:
        return {}
    marked = marked_form(rule)
    output = Census(Counter(map(_shortened, growth.output)), marked.base if marked else rule)
    table = str(output).replace("\n", "\n" + " " * LABEL_WIDTH)
    return {"growth": growth.kind, **_motion_rows(growth, rule), "output": table}


def _in_a_line(identity: Identity) -> str:
    code, settles_at, growth = identity.apgcode or "", identity.settles_at, identity.growth
    parts = (
        f"{identity.kind} ({identity.name})" if identity.name else (growth or identity).kind,
        identity.period and f"period {identity.period:,}",
        identity.speed,
        settles_at and f"settles at generation {settles_at:,}",
        len(code) <= LONGEST_SHOWN_CODE and code,
    )
    return ", ".join(part for part in parts if part)


def shift_text(shift: Point) -> str:
    return ", ".join(
        f"{axis} {step:+}" for axis, step in zip("xyz", shift[::-1], strict=False) if step
    )


def _generations(count: int) -> str:
    return f"{count:,} generation{'s' * (count != 1)}"
