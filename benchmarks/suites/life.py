"""Life on the cpu engine, beside Golly's QuickLife."""

from collections.abc import Iterator

from benchmarks.limit import share
from benchmarks.measuring import comparison, engine_rate
from benchmarks.peers import golly
from cellwright.base.box import size_text

WORLDS = (((4096, 4096), "wrap"), ((16384, 16384), "wrap"), ((3001, 5003), "dead"))


def lines() -> Iterator[str]:
    theirs = golly.soup_rate(4096, "B3/S23", "QuickLife", generations=1000)
    for shape, boundary in WORLDS:
        ours = engine_rate(shape, "B3/S23", "cpu", boundary=boundary)
        line = comparison(f"Life {size_text(shape)}, {boundary}", ours, "QuickLife", theirs)
        yield line + share("B3/S23", ours)
