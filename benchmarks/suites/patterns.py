"""Golly's own patterns on `auto`, beside Golly's fastest algorithm for each.

Times are processor seconds on one thread. They include reading the file, but not compiling.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cellwright as cw
from benchmarks.measuring import require_agreement
from benchmarks.peers import golly

# The pattern, its generations, and Golly's algorithm.
Row = tuple[str, int, str]

JUMPS: list[Row] = [
    ("Life/Methuselahs/lidka-predecessor.rle", 30_000, "QuickLife"),
    ("Life/Puffers/line-puffer-unstable.rle", 30_000, "QuickLife"),
    ("Life-Like/white-whale.rle", 400_000, "QuickLife"),
    ("Life-Like/ice-nine.rle", 20_000, "QuickLife"),
    ("Life/Rakes/p270-frothing-puffer-rake.rle", 50_000, "HashLife"),
    ("Life/Miscellaneous/twinprimes.rle", 100_000, "HashLife"),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 10**6, "HashLife"),
    ("Generations/Sawfish.rle", 3_000, "Generations"),
    ("Larger-than-Life/BugGun.rle", 6_000, "Larger than Life"),
    ("WireWorld/primes.mc", 10**6, "RuleLoader"),
    ("Loops/Evoloop.rle", 4_000, "RuleLoader"),
    ("Turmites/Highway2074575.rle", 500_000, "RuleLoader"),
]
GRAPHS: list[Row] = [
    ("Life/Methuselahs/rabbits.lif", 17_331, "QuickLife"),
    ("Life/Methuselahs/lidka-predecessor.rle", 29_055, "QuickLife"),
    ("Life/Puffers/puffer-train.rle", 20_000, "QuickLife"),
    ("Life/Guns/Cordership-gun-p784.rle", 10_000, "QuickLife"),
    ("Loops/Langtons-Loops.rle", 2_000, "RuleLoader"),
]


def _world(path: Path) -> cw.World:
    return cw.World(cw.load(path, rule_dir=golly.RULES), threads=1)


def _best(work: Callable[[], list[int]], expected: list[int]) -> float:
    times = []
    for _ in range(3):
        began = time.process_time()
        found = work()
        times.append(time.process_time() - began)
        require_agreement(found == expected, "Golly")
    return min(times)


def _jump(path: Path, generations: int, algorithm: str) -> tuple[float, float]:
    def work() -> list[int]:
        world = _world(path)
        world.step(generations)
        return [world.population]

    run = partial(golly.timed_run, path, algorithm, generations)
    # Golly is given its best chance: it prints nothing, and tries two lengths of step.
    theirs = min(run("-q", "-q", *step)[0] for step in ([], ["-i", "1024"]))
    return _best(work, run("-i", str(generations))[1][-1:]), theirs


def _graph(path: Path, generations: int, algorithm: str) -> tuple[float, float]:
    theirs, counts = golly.timed_run(path, algorithm, generations, "-i", "1")
    return _best(lambda: _world(path).populations(generations).tolist(), counts), theirs


def lines() -> Iterator[str]:
    for kind, rows, measure in (("jump", JUMPS, _jump), ("graph", GRAPHS, _graph)):
        ratios = []
        for name, generations, algorithm in rows:
            ours, theirs = measure(path := golly.pattern(name), generations, algorithm)
            ratios.append(theirs / ours)
            work = f"{kind}, {path.stem} to {generations:,}"
            yield f"{work:<46}{ours:7.3f} s  {algorithm:<17}{theirs:7.3f} s {ratios[-1]:6.1f}x"
        yield f"{f'{kind}s, geometric mean':<83}{statistics.geometric_mean(ratios):7.1f}x"
