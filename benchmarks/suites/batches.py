"""Many worlds on one thread, beside NumPy, Numba and a loop of worlds."""

import time
from collections.abc import Callable, Iterator

import numpy as np

import cellwright as cw
from benchmarks.measuring import Unavailable, require_agreement

TURNS, GENERATIONS = 3, 200
# A name, the rules that the worlds take in turn, and the shape of the batch.
STEPPED = [
    ("Life", ["B3/S23"], (2048, 32, 32)),
    ("Life", ["B3/S23"], (1024, 128, 128)),
    ("Life", ["B3/S23"], (32, 256, 256)),
    ("Life", ["B3/S23"], (4, 2048, 2048)),
    ("Brian's Brain", ["/2/3"], (2048, 32, 32)),
    ("4 totalistic rules", ["B3/S23", "B36/S23", "B2/S", "B34/S34"], (2048, 32, 32)),
    ("4 isotropic rules", ["B3/S2-i34q", "B2-a/S12", "B2n3/S23-q", "B3-j/S23"], (2048, 32, 32)),
    ("Life 4555", ["4-5/5/2/M"], (1024, 16, 16, 16)),
    ("Larger than Life", ["R2,C2,M1,S5..12,B6..9,NM"], (256, 32, 32)),
]


def compared(work: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object]) -> str:
    """The first turn compiles. A core's speed drifts, so the two take turns."""
    require_agreement(np.array_equal(ours(), theirs()), peer)
    times = np.empty((TURNS, 2))
    for turn, side in np.ndindex(times.shape):
        began = time.process_time()
        (ours, theirs)[side]()
        times[turn, side] = time.process_time() - began
    own, other = 1000 * times.min(axis=0)
    return f"{work:<44}{own:8.1f} ms  {peer:<7}{other:8.1f} ms {other / own:6.1f}x"


def soups_of(shape: tuple[int, ...]) -> np.ndarray:
    return (np.random.default_rng(1).random(shape) < 0.375).view(np.uint8)


def stepped(soups: np.ndarray, rule: object, generations: int) -> np.ndarray:
    batch = cw.Batch(soups, rule, threads=1)
    batch.step(generations)
    return batch.to_numpy()


def beside_a_loop(name: str, texts: list[str], shape: tuple[int, ...]) -> str:
    soups, rules = soups_of(shape), list(map(cw.Rule, texts)) * (shape[0] // len(texts))

    def loop() -> np.ndarray:
        ends = np.empty_like(soups)
        for soup, rule, end in zip(soups, rules, ends, strict=True):
            world = cw.World(soup, rule, engine="cpu", threads=1)
            world.step(GENERATIONS)
            end[:] = world.to_numpy()
        return ends

    work = f"{shape[0]} of {'x'.join(map(str, shape[1:]))}, {name}"
    return compared(work, lambda: stepped(soups, rules, GENERATIONS), "worlds", loop)


def lines() -> Iterator[str]:
    try:
        from benchmarks.peers import ensembles
    except ImportError:
        raise Unavailable("needs Numba") from None
    soups = soups_of((10_000, 32, 32))

    def lifetimes() -> list[int | None]:
        return [found.settles_at for found in cw.identify(cw.Batch(soups, threads=1), 20_000)]

    yield compared(
        "10,000 training pairs of 32x32",
        lambda: stepped(soups, "Life", 1),
        "NumPy",
        lambda: ensembles.generation(soups),
    )
    yield compared("10,000 lifetimes", lifetimes, "Numba", lambda: ensembles.lifetimes(soups))
    yield f"an array in, {GENERATIONS} generations, and an array out:"
    for row in STEPPED:
        yield beside_a_loop(*row)
