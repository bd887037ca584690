"""Whether a movie's memory stays flat: the peak for 2,000 frames beside that for 200."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Unavailable
from cellwright.outputs import movies

SHORT, LONG = 200, 2000
# This rule stays busy, so late frames are as hard to compress as early ones.
SCENE = ("--rule", "345/2/4", "--size", "160x90", "--seed", "1", "--scale", "4")
FINISH = ("--color-by", "age", "--trails", "20", "--tween", "--every", "1/2")


def _peak_and_seconds(path: Path, frames: int, finished: bool) -> tuple[int, float]:
    length = (*FINISH, "-g", str(frames // 2)) if finished else ("-g", str(frames - 1))
    words = [sys.executable, "-m", "cellwright", "run", *SCENE, *length, "-o", path]
    began = time.perf_counter()
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise Unavailable(messages.strip())
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_maxrss * unit, time.perf_counter() - began


def lines() -> Iterator[str]:
    if not hasattr(os, "wait4"):
        raise Unavailable("a child's peak memory is measured on POSIX systems only")
    with tempfile.TemporaryDirectory() as folder:
        for extension, finished in [*((it, False) for it in movies.EXTENSIONS), (".mp4", True)]:
            path = Path(folder, f"movie{extension}")
            short, _ = _peak_and_seconds(path, SHORT, finished)
            long, seconds = _peak_and_seconds(path, LONG, finished)
            yield (
                f"640x360 {extension:<6}{SHORT} frames {short / 2**20:4.0f} MiB, "
                f"{LONG} frames {long / 2**20:4.0f} MiB  {long / short:5.2f}x  "
                f"{LONG / seconds:4.0f} frames/s{', with ages, trails and tweens' * finished}"
            )
