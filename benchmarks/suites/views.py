"""What a frame costs as the world grows, at one resolution."""

import statistics
from collections.abc import Iterator
from functools import partial

import cellwright as cw
from benchmarks.measuring import best_seconds, seconds
from cellwright.base import device

RESOLUTION = (1280, 720)
FRAMES = 7
TRACED_RESOLUTION, SAMPLES = (320, 200), 16
CASES = [
    ("flat, dense", "B3/S23", 0.5, (1024,) * 2, (16384,) * 2),
    ("flat, sparse", "B/S012345678", 0.001, (1024,) * 2, (16384,) * 2),
    ("flat, empty", "B3/S23", 0, (1024,) * 2, (16384,) * 2),
    ("voxels, dense", "4-7/6-8/10/M", 0.15, (96,) * 3, (256,) * 3),
    ("voxels, sparse", "0-26//10/M", 0.001, (96,) * 3, (256,) * 3),
]


def frame_seconds(shape: tuple[int, ...], rule: str, density: float, engine: str) -> float:
    """The median, from a world's cells to a Pillow image, with an untimed step before each."""
    world, times = cw.World(cw.soup(shape, density, seed=1), rule, engine=engine), []
    for _ in range(FRAMES):
        world.step()
        times.append(seconds(lambda: world.render(resolution=RESOLUTION)))
    return statistics.median(times)


def tracing_line() -> str:
    """The quick renderer is the peer: it draws the same world on the same adapter."""
    world = cw.World(cw.soup((48, 48, 48), 0.15, seed=1), "4-7/6-8/10/M")
    quick, traced = (
        best_seconds(partial(world.render, resolution=TRACED_RESOLUTION, floor=True, samples=it))
        for it in (0, SAMPLES)
    )
    width, height = TRACED_RESOLUTION
    return (
        f"path-traced, {SAMPLES} samples at {width}x{height}: {1000 * traced:.0f} ms, "
        f"{SAMPLES * width * height / traced / 1e6:.2f} million paths/s, "
        f"{traced / quick:.1f}x the quick renderer"
    )


def lines() -> Iterator[str]:
    yield f"adapter: {device.best_adapter().name}, at {RESOLUTION[0]}x{RESOLUTION[1]}"
    for engine in ("cpu", "gpu"):
        for name, rule, density, *shapes in CASES:
            small, large = (frame_seconds(shape, rule, density, engine) for shape in shapes)
            yield (
                f"{name + ', ' + engine:<22}side {shapes[0][0]:>4}: {1000 * small:4.0f} ms  "
                f"side {shapes[1][0]:>5}: {1000 * large:4.0f} ms  {large / small:.2f}x"
            )
    yield tracing_line()
