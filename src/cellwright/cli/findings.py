"""What `identify` found, for a program; and what `run --until-stable` did, for a person too."""

from dataclasses import asdict
from typing import Any

from cellwright.analysis.census import Census, Unsettled
from cellwright.analysis.cycles import Cycle
from cellwright.analysis.description import shift_text
from cellwright.analysis.identity import Identity, details_of
from cellwright.base.box import Point
from cellwright.cells.content import Content
from cellwright.cli.messages import counted


def facts(identity: Identity, start: Content) -> dict[str, Any]:
    """The object that `identify --json` prints."""
    return _fields(identity) | {"rule": str(start.rule_or_default()), "seed": start.notes.seed}


def _fields(identity: Identity) -> dict[str, Any]:
    figures, growth = asdict(details_of(identity).figures()), identity.growth
    del figures["left_out"]
    return {
        **asdict(identity),
        "displacement": _x_first(identity.displacement),
        "live": identity.live and _fields(identity.live),
        **figures,
        "bounding_box": _x_first(figures["bounding_box"]),
        "growth": growth and asdict(growth) | {"displacement": _x_first(growth.displacement)},
    }


def _x_first(point: Point | None) -> Point | None:
    return point and point[::-1]


def census_facts(census: Census | Unsettled | None) -> list[dict[str, Any]] | None:
    if not isinstance(census, Census):
        return None
    return [
        {"apgcode": code, "name": census.names.get(code), "count": count}
        for code, count in census.items()
    ]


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
    moved = f", moved by {shift_text(cycle.displacement)}" if any(cycle.displacement) else ""
    earlier = f"generation {last - cycle.period:,}{moved}"
    return f"repeated: generation {last:,} is {earlier} (period {cycle.period:,})"
