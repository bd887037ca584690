"""Pattern algebra beside lifelib's, on small patterns, huge regular ones and a chaotic one."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import cellwright as cw
from benchmarks.measuring import REPEATS, duration, require_agreement
from benchmarks.peers import lifelib

GLIDER, BLOCK, GUN = cw.load("glider"), cw.parse("2o$2o!"), cw.load("gosper-gun")
ONCOMING = GLIDER.rotate(2)
# The phase that the gun's gliders have whenever the gun itself is as it began.
EMITTED = cw.Pattern(GUN.advance(30) - GUN, position=(0, 0))
PLACES = [(y, x) for y in range(8, 48) for x in range(8, 33)]
FAR = 30 * 10**12

# Each sets up, untimed, and returns the work. That returns a count, on which both must agree.
Job = Callable[[], Callable[[], int]]


def _timed(job: Job) -> tuple[float, int]:
    """The least processor time of a few runs, and the count."""
    taken = []
    for _ in range(REPEATS):
        work = job()
        began, count = time.process_time(), work()
        taken.append(time.process_time() - began)
    return min(taken), count


def _collisions(generations: int) -> tuple[Job, Job]:
    def ours() -> int:
        pairs = (GLIDER | ONCOMING.shift(place) for place in PLACES)
        return sum((it.advance(generations) if generations else it).population for it in pairs)

    def theirs() -> Callable[[], int]:
        one, other = lifelib.patterns(GLIDER, ONCOMING)
        pairs = (one | other.shift(x, y) for y, x in PLACES)
        return lambda: sum((it[generations] if generations else it).population for it in pairs)

    return lambda: ours, theirs


def _on(
    start: cw.Pattern,
    generations: int,
    wanted: cw.Pattern,
    ours: Callable[[cw.Pattern], int],
    theirs: Callable[[Any, Any, Any, Any], int],
) -> tuple[Job, Job]:
    """The peer also gets the wanted pattern's live and dead cells, and a block."""
    pattern = start.advance(generations)

    def prepared() -> Callable[[], int]:
        copy, *rest = lifelib.patterns(start, wanted, lifelib.window(wanted), BLOCK)
        later = copy[generations]
        return lambda: theirs(later, *rest)

    return lambda: lambda: ours(pattern), prepared


def _gliders(stream: cw.Pattern) -> int:
    return len(stream.find(EMITTED, halo=1, orientations=True))


def _jobs() -> Iterator[tuple[str, tuple[Job, Job]]]:
    yield f"{len(PLACES):,} times shift and |", _collisions(0)
    yield "the same, and advance(200)", _collisions(200)
    yield (
        "find the gun's gliders at 300,000",
        _on(
            *(GUN, 300_000, EMITTED, _gliders),
            lambda p, live, dead, _: sum(
                p.match(live(turn), dead(turn)).population for turn in lifelib.TURNS
            ),
        ),
    )
    soup = cw.Pattern(cw.soup((2048, 2048), seed=1).to_numpy())
    for name, start, generations, wanted in (
        ("the gun at 3e13", GUN, FAR, EMITTED),
        ("a 2048x2048 soup at 100", soup, 100, cw.parse("3o!")),
    ):
        yield (
            f"shift and ^, {name}",
            _on(
                *(start, generations, wanted),
                lambda p: (p ^ p.shift((3, 5))).population,
                lambda p, *_: (p ^ p.shift(5, 3)).population,
            ),
        )
        yield (
            f"replace, {name}",
            _on(
                *(start, generations, wanted),
                lambda p, wanted=wanted: p.replace(wanted, BLOCK, halo=1).population,
                lambda p, live, dead, block: p.replace(live, block, dead=dead).population,
            ),
        )


def lines() -> Iterator[str]:
    stream = GUN.advance(300_000)
    taken, count = _timed(lambda: lambda: _gliders(stream))
    yield duration(f"find {count:,} gliders, the gun at 300,000", taken)
    pairs = [(y, x) for y, x in PLACES if abs(y - x) < 6 and y < 16]
    taken, _ = _timed(lambda: lambda: len([cw.census(GLIDER | ONCOMING.shift(it)) for it in pairs]))
    yield duration("shift, | and census of a collision, mean", taken / len(pairs))
    for work, jobs in _jobs():
        (ours, count), (theirs, expected) = map(_timed, jobs)
        require_agreement(count == expected, "lifelib")
        yield f"{duration(work, ours)}  lifelib {theirs * 1000:.2f} ms  {theirs / ours:6.2f}x"
