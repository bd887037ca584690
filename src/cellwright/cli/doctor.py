"""`cellwright doctor`."""

import platform
from collections.abc import Callable
from functools import partial

import click
import numpy as np

from cellwright import engines
from cellwright.base import memory
from cellwright.base.errors import CellwrightError
from cellwright.cli import printing
from cellwright.cli.messages import FAULT_FOUND
from cellwright.engines.base import Limits
from cellwright.pattern import soup
from cellwright.world import World

EXAMPLES = """\b
Examples:
  cellwright doctor
  cellwright doctor > report.txt
"""
LIBRARIES = ("numpy", "llvmlite", "wgpu", "pillow")
# A rule and an awkward shape for each number of dimensions.
SELF_CHECKS = (("B3/S23", (19, 70)), ("4-7/6-8/4/M", (5, 6, 35)))


@click.command(epilog=EXAMPLES, short_help="Report the engines, adapters and drivers found.")
def doctor() -> None:
    """Report the versions, processor, memory and GPU adapters found, and try each engine.

    The status is 1 if an engine gives wrong cells or breaks. Having no GPU is not a fault.
    """
    _line("cellwright", _version("cellwright"))
    _line("python", f"{platform.python_version()} on {platform.system()} {platform.machine()}")
    _line("libraries", ", ".join(f"{name} {_version(name)}" for name in LIBRARIES))
    _line("cores", f"{Limits().threads} usable")
    _line("memory", f"{memory.size_text(memory.available())} free")
    healthy = True
    probes: dict[str, Callable[[], str]] = {"vectors": _vectors, "adapters": _adapters}
    probes |= {f"{name} engine": partial(_self_check, name) for name in engines.ENGINES}
    for label, probe in probes.items():
        try:
            text = probe()
        except CellwrightError as error:
            text = f"not available: {error}"
        except Exception as error:  # A broken installation is what this command is for.
            text, healthy = f"FAILED: {type(error).__name__}: {error}", False
        _line(label, text)
    if not healthy:
        raise click.exceptions.Exit(FAULT_FOUND)


def _line(label: str, text: str) -> None:
    indented = text.replace("\n", "\n" + " " * 18)
    printing.show(f"{label:<18}{indented}\n")


def _version(package: str) -> str:
    import importlib.metadata  # slow, and no other command needs it

    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return "not installed"


def _vectors() -> str:
    from cellwright.compiler.native.targets import host_target

    return host_target().name


def _adapters() -> str:
    from cellwright.base import device

    found = [
        f"{adapter.name} ({adapter.backend}{', software' if adapter.software else ''})"
        for adapter in device.adapters()
    ]
    return "\n".join(found) or f"none; {device.DRIVER_ADVICE}"


def _self_check(engine: str) -> str:
    # HashLife runs only 2D worlds, on the infinite grid.
    hashing = engine == "hashlife"
    boundary, checks = ("infinite", SELF_CHECKS[:1]) if hashing else ("wrap", SELF_CHECKS)
    glider = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])
    world = World(np.pad(glider, (0, 5)), boundary=boundary, engine=engine)
    world.step(4)
    if not np.array_equal(world.to_numpy(((0, 0), (8, 8))), np.pad(glider, (1, 4))):
        raise RuntimeError("a glider did not move as it should")
    for rule, shape in checks:
        start = soup(shape, density=0.3, seed=1)
        tried, trusted = (
            World(start, rule, boundary=boundary, engine=name) for name in (engine, "reference")
        )
        tried.step(5)
        trusted.step(5)
        if not np.array_equal(tried.to_numpy(), trusted.to_numpy()):
            raise RuntimeError(f"the cells under {rule} differ from the reference engine's")
    return "ok"
