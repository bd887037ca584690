"""What `identify` and `run --until-stable` found, for a program and for a person."""

from dataclasses import asdict
from typing import Any

from cellwright.analysis.census import Census, Unsettled
from cellwright.analysis.cycles import Cycle
from cellwright.analysis.identity import Identity
from cellwright.base.box import Point
from cellwright.cells.content import Content
from cellwright.cli.messages import counted

# The code of a whole field of ash would fill the screen.
LONGEST_SHOWN_CODE = 400


def facts(identity: Identity, start: Content) -> dict[str, Any]:
    """The object that `identify --json` prints."""
    return _fields(identity) | {"rule": str(start.rule_or_default()), "seed": start.notes.seed}


def _fields(identity: Identity) -> dict[str, Any]:
    return asdict(identity) | {
        "displacement": identity.displacement and identity.displacement[::-1],
        "live": identity.live and _fields(identity.live),
    }


def census_facts(census: Census | Unsettled | None) -> list[dict[str, Any]] | None:
    if not isinstance(census, Census):
        return None
    return [
        {"apgcode": code, "name": census.names.get(code), "count": count}
        for code, count in census.items()
    ]


def text(identity: Identity, start: Content, limit: int, census: Census | Unsettled | None) -> str:
    kind, code = identity.kind, identity.apgcode
    if kind == "unknown":
        kind_text = f"unknown: the whole pattern has not repeated in {counted(limit, 'generation')}"
    else:
        kind_text = f"{kind} ({identity.name})" if identity.name else kind
    if code and len(code) > LONGEST_SHOWN_CODE:
        code = f"{code[:40]}... (--json gives all {len(code):,} characters)"
    seed = "" if start.notes.seed is None else f", seed {start.notes.seed}"
    rows = {
        "kind": kind_text,
        "period": identity.period and f"{identity.period:,}",
        "displacement": identity.speed and _shift_text(identity.displacement or ()),
        "speed": identity.speed,
        "settles at": identity.settles_at is not None and f"generation {identity.settles_at:,}",
        "apgcode": code,
        "live cells": identity.live and _in_a_line(identity.live),
        "world": f"{start.rule_or_default()} on {start.grid}{seed}",
    }
    lines = [f"{label:<14}{value}" for label, value in rows.items() if value]
    if census is not None:
        lines += ["", f"no census: {census}" if isinstance(census, Unsettled) else str(census)]
    return "\n".join(lines)


def _in_a_line(identity: Identity) -> str:
    code, settles_at = identity.apgcode or "", identity.settles_at
    parts = (
        f"{identity.kind} ({identity.name})" if identity.name else identity.kind,
        identity.period and f"period {identity.period:,}",
        identity.speed,
        settles_at and f"settles at generation {settles_at:,}",
        len(code) <= LONGEST_SHOWN_CODE and code,
    )
    return ", ".join(part for part in parts if part)


def stop_facts(cycle: Cycle | None) -> dict[str, Any]:
    """What `--until-stable` adds to the object that `run --json` prints."""
    repeat = None if cycle is None or cycle.dead else cycle
    return {
        "stopped": "limit" if cycle is None else "died" if cycle.dead else "repeated",
        "period": repeat and repeat.period,
        "displacement": repeat and repeat.displacement[::-1],
        "settles_at": cycle and cycle.settles_at,
    }


def stop_text(cycle: Cycle | None, first: int, last: int) -> str:
    """`first` and `last` are the generations at which the run began and ended."""
    if cycle is None:
        return (
            f"not stable: it has neither died nor repeated in {counted(last - first, 'generation')}"
        )
    if cycle.dead:
        return f"died at generation {last:,}"
    moved = f", moved by {_shift_text(cycle.displacement)}" if any(cycle.displacement) else ""
    earlier = f"generation {last - cycle.period:,}{moved}"
    return f"repeated: generation {last:,} is {earlier} (period {cycle.period:,})"


def _shift_text(shift: Point) -> str:
    return ", ".join(
        f"{axis} {step:+}" for axis, step in zip("xyz", shift[::-1], strict=False) if step
    )
