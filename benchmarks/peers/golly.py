"""Golly, through its batch program."""

import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import cellwright as cw
from benchmarks.measuring import Unavailable, require_agreement

FOLDER = Path("/usr/share/golly")
RULES = FOLDER / "Rules"
MEGABYTES = 1024


def pattern(name: str) -> Path:
    if not (path := FOLDER / "Patterns" / name).exists() or shutil.which("bgolly") is None:
        raise Unavailable(f"it needs bgolly and {path}; Debian has them in the package golly")
    return path


def timed_run(
    path: Path, algorithm: str, generations: int, *options: str
) -> tuple[float, list[int]]:
    """The processor time, and the populations that it printed."""
    import resource  # as Debian's Golly, it is for POSIX only

    words = ["-a", algorithm, "-s", f"{RULES}/", "-M", str(MEGABYTES), "-m", str(generations)]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.check_output(["bgolly", *words, *options, path], text=True)
    taken = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
    counts = re.findall(r"^[\d,]+: ([\d,]+)$", printed, re.MULTILINE)
    return taken, [int(count.replace(",", "")) for count in counts]


def soup_rate(side: int, rule: str, algorithm: str, generations: int) -> float:
    """Cell updates a second on a square soup, with the time to load it taken off.

    The soup lies on the infinite plane, where Golly is much faster than on a torus.
    """
    if shutil.which("bgolly") is None:
        raise Unavailable("bgolly is not on the PATH; Debian has it in the package golly")
    world = cw.World(cw.soup((side, side), seed=1), rule, boundary="infinite")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "soup.rle")
        world.save(path)
        loading = min(_run(path, algorithm, 0)[0] for _ in range(2))
        taken, population = min(_run(path, algorithm, generations) for _ in range(2))
    world.step(generations)
    require_agreement(world.population == population, algorithm)
    return side * side * generations / (taken - loading)


def _run(path: Path, algorithm: str, generations: int) -> tuple[float, int]:
    """The seconds taken, and the last population."""
    options = ["-a", algorithm, "-m", str(generations), "-i", str(max(1, generations))]
    began = time.perf_counter()
    printed = subprocess.check_output(["bgolly", *options, path], text=True)
    return time.perf_counter() - began, int(printed.split()[-1].replace(",", ""))
