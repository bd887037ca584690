"""The tiles engine on more than one thread, and on ships that lie very far apart."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np
import psutil

import cellwright as cw
from benchmarks.measuring import best_seconds, duration, require_agreement
from cellwright.engines.base import Limits

SOUPS = {"B3/S23": ((4096, 4096), 1000), "4/4/5/M": ((96, 96, 96), 100)}


def _run(rule: str, threads: int, populations: set[int]) -> float:
    shape, generations = SOUPS[rule]
    start = cw.soup(shape, 0.3, seed=1)
    world = cw.World(start, rule, boundary="infinite", engine="tiles", threads=threads)
    world.step(1)
    began = time.perf_counter()
    world.step(generations)
    taken = time.perf_counter() - began
    populations.add(world.population)
    return taken


def _far_apart(rule: str, ship: np.ndarray) -> None:
    world = cw.World(ship, rule, boundary="infinite")
    world.paste(ship, (10**9,) * ship.ndim)
    require_agreement(set(world.populations(100_000)) == {2 * ship.sum()}, "two lone ships")


def lines() -> Iterator[str]:
    glider = cw.load("glider").to_numpy()
    for rule, ship in (("B3/S23", glider), ("5-7/6/2/M", np.stack([glider] * 2))):
        taken = best_seconds(partial(_far_apart, rule, ship))
        work = f"two {ship.ndim}D gliders, populations(100,000)"
        yield f"{duration(work, taken)}  {psutil.Process().memory_info().rss / 2**20:.0f} MiB"
    cores = Limits().threads
    for rule in SOUPS:
        populations: set[int] = set()
        one, every = (min(_run(rule, n, populations) for _ in range(3)) for n in (1, cores))
        require_agreement(len(populations) == 1, "itself on one thread")
        yield f"{duration(f'a {rule} soup on {cores} threads', every)}  {one / every:.2f}x one"
