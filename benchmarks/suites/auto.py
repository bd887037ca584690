"""`auto` on the infinite plane, beside the engines that it chooses between.

Each run has a fresh process and one thread, and its processor time includes loading the engine.
"""

import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import cellwright as cw
from benchmarks.measuring import Unavailable, require_agreement
from benchmarks.peers import golly

# An engine is given up once it is clearly not the better one.
LIMIT_FACTOR, LIMIT_SECONDS, LONGEST = 1.5, 1.0, 120.0


class Case(NamedTuple):
    start: str | int  # a preset, one of Golly's patterns, or a soup's side
    generations: int  # in each call
    calls: int = 1
    rule: str | None = None
    counting: bool = False


BREEDER = "Life/Breeders/breeder.lif"
CASES = {
    "2048x2048 soup to 1,000": Case(2048, 1000),
    "acorn to 10^6": Case("acorn", 10**6),
    "gun to 10^12": Case("gosper-gun", 10**12),
    "breeder to 10^5": Case(BREEDER, 10**5),
    "boiling B34/S34 to 12,000": Case(64, 12_000, rule="B34/S34"),
    "1024x1024 soup to 10^5": Case(1024, 10**5),
    "acorn, step(1) 20,000 times": Case("acorn", 1, 20_000),
    "gun, step(100) 2,000 times": Case("gosper-gun", 100, 2000),
    "512x512 soup, step(100) 300 times": Case(512, 100, 300),
    "acorn, populations(20,000)": Case("acorn", 20_000, counting=True),
    "WireWorld primes to 10^5": Case("WireWorld/primes.mc", 10**5),
    "Langton's loops to 5,000": Case("Loops/Langtons-Loops.rle", 5000),
}


class TimeIsUp(Exception):
    pass


def _time_is_up(*_: object) -> None:
    raise TimeIsUp


def _world(case: Case, engine: str) -> cw.World:
    if isinstance(case.start, int):
        start = cw.soup((case.start, case.start), seed=1)
    else:
        source: str | Path = golly.pattern(case.start) if "/" in case.start else case.start
        start = cw.load(source, rule_dir=golly.RULES if "/" in case.start else None)
    return cw.World(start, case.rule, boundary="infinite", engine=engine, threads=1)


def _run(case: Case, engine: str, limit: float) -> tuple[float, int] | None:
    """The seconds and the last population, unless time or memory runs out."""
    world, began = _world(case, engine), time.process_time()
    advance: Callable[[int], object] = world.populations if case.counting else world.step
    signal.signal(signal.SIGPROF, _time_is_up)
    signal.setitimer(signal.ITIMER_PROF, limit, 0.5)  # again, if a finaliser swallows the first
    try:
        for _ in range(case.calls):
            advance(case.generations)
        population = world.population
        return time.process_time() - began, population
    except (TimeIsUp, cw.CellwrightError):
        return None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _afresh(case: Case, engine: str, limit: float) -> tuple[float, int] | None:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_run, (case, engine, limit))


def line(name: str) -> str:
    if (ours := _afresh(CASES[name], "auto", LONGEST)) is None:
        return f"{name:<36}auto did not finish"
    (taken, population), words = ours, []
    best, limit = taken, LIMIT_FACTOR * taken + LIMIT_SECONDS
    for engine in ("cpu", "tiles", "hashlife"):
        if (theirs := _afresh(CASES[name], engine, limit)) is not None:
            require_agreement(theirs[1] == population, f"its {engine} engine")
            best = min(best, theirs[0])
        words.append(f"{engine} {f'{theirs[0]:.2f}' if theirs else f'>{limit:.1f}':>6} s")
    verdict = "holds" if taken <= max(2 * best, best + 1) else "FALLS SHORT"
    return f"{name:<36}auto {taken:6.2f} s  {'  '.join(words)}  {verdict}"


def lines() -> Iterator[str]:
    if not hasattr(signal, "setitimer"):
        raise Unavailable("the time limit needs a POSIX system")
    return map(line, CASES)
