"""The hashlife engine beside Golly's HashLife, on Golly's own patterns, loading included."""

import statistics
import time
from collections.abc import Iterator

import cellwright as cw
from benchmarks.measuring import require_agreement
from benchmarks.peers import golly

# Each with the power of two that it runs to.
PATTERNS = {
    "HashLife/catacryst.mc": 21,
    "HashLife/gotts-dots.mc": 34,
    "HashLife/hashlife-oddity1.mc": 24,
    "HashLife/linear-propagator-p237228340.mc.gz": 20,
    "HashLife/metacatacryst.mc": 30,
    "HashLife/metapixel-galaxy.mc.gz": 17,
    "HashLife/metapixel-p216-gun.mc.gz": 17,
    "HashLife/unlimited-novelty.mc": 16,
}


def lines() -> Iterator[str]:
    cw.World(cw.load("glider"), engine="hashlife").step()  # compiles
    ratios = []
    for name, power in PATTERNS.items():
        path = golly.pattern(name)
        theirs, (*_, population) = golly.timed_run(path, "HashLife", 2**power, "-i", str(2**power))
        began = time.process_time()
        world = cw.World(cw.load(path), engine="hashlife", memory=golly.MEGABYTES * 2**20)
        world.step(2**power)
        require_agreement(world.population == population, "HashLife")
        ours = time.process_time() - began
        ratios.append(theirs / ours)
        work = f"{path.name} to 2^{power}"
        yield f"{work:<46}{ours:6.2f} s  Golly {theirs:6.2f} s  {theirs / ours:5.1f}x"
    yield f"{'geometric mean':<72}{statistics.geometric_mean(ratios):5.1f}x"
