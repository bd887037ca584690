"""Models on one thread, beside Numba loops. Times include the array going in and coming out."""

import time
import timeit
from collections.abc import Callable, Iterator

import numpy as np

import cellwright as cw
from benchmarks.measuring import REPEATS, Unavailable, comparison, require_agreement

SHAPE, GENERATIONS = (1024, 1024), 100


def _measure(name: str, start: np.ndarray, loop: Callable[..., np.ndarray], leeway: float) -> str:
    """With chance, the two can agree only in each state's share of the cells."""

    def ours() -> np.ndarray:
        world = cw.World(start, f"model:{name}", seed=1, threads=1)
        world.step(GENERATIONS)
        return world.to_numpy()

    works = ours, lambda: loop(start, GENERATIONS)
    own, other = (np.bincount(work().ravel(), minlength=256) / start.size for work in works)
    require_agreement(np.abs(own - other).max() <= leeway, "Numba")
    turns = [
        [timeit.timeit(work, timer=time.process_time, number=1) for work in works]
        for _ in range(REPEATS)
    ]
    rate, peer = start.size * GENERATIONS / np.min(turns, axis=0)
    return comparison(f"model:{name}", rate, "Numba", peer)


def lines() -> Iterator[str]:
    try:
        from benchmarks.peers import model_loops
    except ImportError:
        raise Unavailable("needs Numba") from None
    noise = np.random.default_rng(1).integers(0, 14, SHAPE, np.uint8)
    yield _measure("forest-fire", (noise < 2).view(np.uint8), model_loops.forest_fire, 0.01)
    yield _measure("ising", np.ones_like(noise), model_loops.ising, 0.01)
    yield _measure("cyclic", noise, model_loops.cyclic, 0)
