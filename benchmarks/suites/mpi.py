"""A large world on two ranks of one thread, beside one, and the costs that scaling depends on."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Unavailable

MPIEXEC = Path(sys.executable).with_name("mpiexec")
CASES = [("B3/S23", (65536, 65536), 192), ("4-7/6-8/10/M", (1024, 1024, 1024), 96)]
RANK = """
import json, sys, time
import psutil
import cellwright as cw
from cellwright.base import ranks
from cellwright.engines.mpi import engine

rule, shape, generations = json.loads(sys.argv[1])
world = cw.World(cw.soup(shape, 0.3, seed=1), rule, engine="mpi:cpu", threads=1)
world.step(generations // 2)
began = time.perf_counter()
world.step(generations)
seconds = time.perf_counter() - began
[slab] = engine._followed.values()
began = time.perf_counter()
for _ in range(100):
    slab._exchange_halos(1)
trade = (time.perf_counter() - began) / 100
memory = max(ranks.communicator().allgather(psutil.Process().memory_info().rss))
population = world.population
if ranks.is_leader():
    print(json.dumps([seconds, memory, trade, population]))
"""


def lines() -> Iterator[str]:
    if not MPIEXEC.exists():
        raise Unavailable("needs the mpi extra")
    for case in CASES:
        commands = ([MPIEXEC, "-n", n, sys.executable, "-c", RANK, json.dumps(case)] for n in "12")
        one, two = (json.loads(subprocess.check_output(command)) for command in commands)
        if one[3] != two[3]:
            raise SystemExit("one rank and two give different results")
        rule, shape, generations = case
        yield (
            f"{rule} {'x'.join(map(str, shape))}: two ranks are {one[0] / two[0]:.2f}x as fast, "
            f"each in {two[1] / one[1]:.0%} of {one[1] / 2**30:.2f} GiB"
        )
        yield (
            f"  a line takes {1e6 * one[0] / generations / shape[0]:.2f} us to step; "
            f"trading one with both neighbours takes {1e6 * two[2]:.0f} us"
        )
