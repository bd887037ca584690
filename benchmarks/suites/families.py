"""Generations, an isotropic rule and Larger than Life on the cpu engine, beside Golly."""

from collections.abc import Iterator

from benchmarks.limit import share
from benchmarks.measuring import comparison, engine_rate
from benchmarks.peers import golly

# The name, the rule, the side, and Golly's algorithm with the generations that it is timed over.
FAMILIES = (
    ("Brian's Brain", "/2/3", 1024, "Generations", 50),
    ("B34-aq/S234q", "B34-aq/S234q", 4096, "QuickLife", 100),
    ("Larger than Life", "R5,C0,M1,S30..58,B30..45,NM", 2048, "Larger than Life", 50),
)


def lines() -> Iterator[str]:
    for name, rule, side, algorithm, generations in FAMILIES:
        theirs = golly.soup_rate(side, rule, algorithm, generations)
        ours = engine_rate((side, side), rule, "cpu")
        yield comparison(f"{name} {side}x{side}", ours, "Golly", theirs) + share(rule, ours)
    life, marked = (engine_rate((2048, 2048), rule, "cpu") for rule in ("Life", "LifeHistory"))
    yield f"LifeHistory 2048x2048 takes {life / marked:.1f} times as long as Life"
