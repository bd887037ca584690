import pkgutil
import platform
import subprocess
import sys
from pathlib import Path

import click

from benchmarks import suites
from cellwright.compiler.native.targets import host_target
from cellwright.engines.base import Limits

SUITES = [it.name for it in pkgutil.iter_modules(suites.__path__) if "_" not in it.name]


def processor() -> str:
    if sys.platform == "linux":
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    if sys.platform == "darwin":
        command = ["sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.check_output(command, text=True).strip()
    return platform.processor() or platform.machine()


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(SUITES))
def main(names: tuple[str, ...]) -> None:
    """Run the named suites, or all of them. Rates are cell updates a second."""
    print(f"processor: {processor()}, {Limits().threads} cores, {host_target().name}")
    for name in names or SUITES:
        print(f"\n{name}", flush=True)
        # A suite starts afresh: on Linux, even a child's peak memory includes its parent's.
        subprocess.run([sys.executable, "-m", suites.__name__, name], check=True)


if __name__ == "__main__":
    main()
