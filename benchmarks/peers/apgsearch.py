"""apgsearch, which is built for one rule and one symmetry at a time.

APGSEARCH_DIR names a folder of builds, each called as in `apgluxe-b3s23-C1`.
"""

import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.measuring import Unavailable


def census(rule: str, symmetry: str, seed: str, soups: int) -> tuple[dict[str, int], float]:
    """Each apgcode's count, and the processor seconds of one thread."""
    program = Path(os.environ.get("APGSEARCH_DIR", "."), f"apgluxe-{rule}-{symmetry}").resolve()
    if not program.exists():
        raise Unavailable(f"it needs apgsearch, built as {program.name} in APGSEARCH_DIR")
    testing, unverified, logged = ("-t", "1"), ("-v", "0"), ("-L", "1")  # so nothing is uploaded
    command = [program, "-n", str(soups), "-s", seed, *testing, *unverified, *logged]
    with tempfile.TemporaryDirectory() as folder:
        before = os.times()
        subprocess.run(command, cwd=folder, input="", capture_output=True, check=True)
        after = os.times()
        (log,) = Path(folder).glob("log.*")
        table = log.read_text().partition("@CENSUS TABLE")[2].partition("@")[0]
    rows = (line.split() for line in table.splitlines() if line.strip())
    return {code: int(count) for code, count in rows}, sum(after[2:4]) - sum(before[2:4])
