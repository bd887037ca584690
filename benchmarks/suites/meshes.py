"""Writing a mesh of a large world, beside writing as many plain bytes."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cellwright as cw
from benchmarks.measuring import seconds

SHAPE = (256, 256, 256)
# A rule and its generations. A soup that has not been stepped has the most faces there can be.
WORLDS = {"clouds": ("13-26/13-14,17-19/2/M", 60), "noise": ("4/4/2/M", 0)}


def lines() -> Iterator[str]:
    for name, (rule, generations) in WORLDS.items():
        world = cw.World(cw.soup(SHAPE, seed=1), rule)
        world.step(generations)
        for extension, printable in (("stl", False), ("glb", False), ("obj", False), ("stl", True)):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"mesh.{extension}")
                taken = seconds(partial(world.save, path, printable=printable))
                size = path.stat().st_size
                path.unlink()
                plain = seconds(partial(path.write_bytes, bytes(size)))
            work = f"{name} 256x256x256, {'printable ' * printable}.{extension}"
            yield f"{work:<40}{taken:6.1f} s  {size / 2**20:5.0f} MiB  plain bytes {plain:4.1f} s"
