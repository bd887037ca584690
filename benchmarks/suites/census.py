"""A census of soups on every core beside one, and on one beside apgsearch."""

import time
from collections import Counter
from collections.abc import Iterator
from functools import partial

import cellwright as cw
from benchmarks.measuring import require_agreement, seconds
from benchmarks.peers import apgsearch
from cellwright.engines.base import Limits

SEED, SOUPS, SHARED_SOUPS = "benchmark", 30_000, 300_000
CENSUSES = [("b3s23", "C1"), ("b3s23", "D2_+1"), ("b3s238", "C1"), ("b2n3s23-q", "C1")]
# apgsearch mistakes a few objects, such as a boat beside a glider.
MOST_DIFFERENCE = 0.002


def _beside_apgsearch(rule: str, symmetry: str) -> str:
    expected, theirs = apgsearch.census(rule, symmetry, SEED, SOUPS)
    run = partial(cw.soup_census, rule, symmetry=symmetry, seed=SEED, threads=1, progress=False)
    run(soups=1)  # compiles
    began = time.process_time()
    difference = Counter(run(soups=SOUPS))
    ours = time.process_time() - began
    difference.subtract(expected)
    apart = sum(map(abs, difference.values()))
    require_agreement(apart <= MOST_DIFFERENCE * sum(expected.values()), "apgsearch")
    work = f"{rule}/{symmetry}, soups a second"
    return f"{work:<36}{SOUPS / ours:8.0f}  apgsearch {SOUPS / theirs:6.0f} {theirs / ours:6.1f}x"


def lines() -> Iterator[str]:
    run = partial(cw.soup_census, soups=SHARED_SOUPS, seed=SEED, progress=False)
    cores = Limits().threads
    one, every = (seconds(partial(run, threads=threads)) for threads in (1, cores))
    work = f"Life on {cores} cores, soups a second"
    yield f"{work:<36}{SHARED_SOUPS / every:8.0f}  {one / every:.2f}x one"
    for rule, symmetry in CENSUSES:
        yield _beside_apgsearch(rule, symmetry)
