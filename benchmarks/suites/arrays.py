"""Cells out to NumPy and back in, as multiples of the time that np.unpackbits takes for as many."""

import time
import timeit
from collections.abc import Callable, Iterator

import numpy as np

import cellwright as cw
from benchmarks.measuring import require_agreement

WORLDS = [
    ((64, 64), "B3/S23"),
    ((256, 256), "B3/S23"),
    ((1024, 1024), "B3/S23"),
    ((1080, 1920), "B3/S23"),
    ((300, 5000), "B3/S23"),
    ((1024, 1024), "/2/3"),
    ((100, 100, 100), "4-5/5/2/M"),
    ((128, 128, 128), "4-5/5/2/M"),
    ((96, 96, 96), "4-7/6-8/10/M"),
]
# The last is a new world from an array, to generation 1.
COLUMNS = "to_numpy", "and step", "record", "by_state", "World"
CELLS_A_TURN, MOST_CALLS, TURNS = 2**24, 500, 15


def ratios(shape: tuple[int, ...], rule: str) -> list[float]:
    cells = cw.soup(shape, 0.3, seed=1).to_numpy()
    bits, calls = np.packbits(cells), min(MOST_CALLS, CELLS_A_TURN // cells.size)

    def loaded() -> cw.World:
        world = cw.World(cells, parsed, engine="cpu", threads=1)
        world.step()
        return world

    def repeated(call: Callable[[], object]) -> Callable[[], object]:
        return lambda: timeit.timeit(call, number=calls)

    parsed = cw.Rule(rule)
    world, expected = loaded(), cw.World(cells, rule, engine="reference")
    works = [
        repeated(lambda: np.unpackbits(bits)),
        repeated(world.to_numpy),
        repeated(lambda: world.step() or world.to_numpy()),
        lambda: world.record(calls - 1),
        lambda: world.populations(calls - 1, by_state=True),
        repeated(loaded),
    ]
    # The first turns compile. A core's speed drifts, so the works take short turns.
    turns = [
        [timeit.timeit(it, timer=time.thread_time, number=1) for it in works] for _ in range(TURNS)
    ]
    expected.step()
    require_agreement(np.array_equal(loaded().to_numpy(), expected.to_numpy()), "its reference")
    theirs, *ours = np.min(turns, axis=0)
    return [taken / theirs for taken in ours]


def lines() -> Iterator[str]:
    yield f"{'times np.unpackbits, a generation':<34}" + "".join(f"{it:>10}" for it in COLUMNS)
    for shape, rule in WORLDS:
        work = f"{'x'.join(map(str, reversed(shape)))} {rule}"
        yield f"{work:<34}" + "".join(f"{ratio:10.1f}" for ratio in ratios(shape, rule))
