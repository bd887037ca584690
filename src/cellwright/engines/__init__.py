"""Choose an engine and start it. Each engine's libraries load only when it is chosen."""

import functools
import importlib
import warnings

from cellwright.base import device, forks
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.engines import base
from cellwright.engines.base import Builder, Engine
from cellwright.engines.unbounded import hashlife
from cellwright.engines.unbounded.choice import SwitchingEngine
from cellwright.engines.unbounded.growing import GrowingEngine
from cellwright.rules.transition import Transition

ENGINES = {
    "reference": ("reference", "ReferenceEngine"),
    "cpu": ("cpu", "build"),
    "hashlife": ("unbounded.hashlife.engine", "HashLifeEngine"),
    "gpu": ("gpu.engine", "GpuEngine"),
}
# Under "mpi", each rank picks its own slab's engine as "auto" would.
NAMES = ("auto", *ENGINES, "mpi", "mpi:cpu", "mpi:gpu")
# Below this, the CPU has done thousands of generations by the time a GPU's driver has loaded.
LEAST_CELLS_FOR_GPU = 2**26


def check_name(name: object) -> None:
    if name not in NAMES:
        raise CellwrightError(f"the engine is one of {', '.join(NAMES)}, not {name!r}")


def usable_cores() -> int:
    return len(base.usable_cores())


def start(
    content: Content, name: str, given_threads: int | None, budget: int | None = None
) -> Engine:
    """An engine that holds the content's cells. `budget` is HashLife's, in bytes."""
    rule, grid = content.rule_or_default(), content.grid
    threads = given_threads or usable_cores()

    def split(parity: int) -> Engine:
        from cellwright.engines.mpi.engine import MpiEngine

        inner = name.partition(":")[2]
        return MpiEngine(rule, grid, given_threads, _builder(inner) if inner else _fastest)

    def dense(parity: int) -> Engine:
        build = _fastest if name == "auto" else _builder(name)
        if grid.bounded:
            return build(rule, grid, threads, parity)
        return GrowingEngine(rule, grid, threads, parity, build)

    def hashed(parity: int) -> Engine:
        engine = _builder("hashlife")(rule, grid, threads, parity)
        if budget is not None:
            engine.limit_memory(budget)
        return engine

    if name == "auto" and not hashlife.refusal(rule, grid):
        engine: Engine = SwitchingEngine(rule, grid, content.generation % 2, dense, hashed)
    else:
        engine = {"hashlife": hashed, "mpi": split}.get(name.partition(":")[0], dense)(
            content.generation % 2
        )
    engine.load(content.cells)
    return engine


def _fastest(rule: Transition, grid: Grid, threads: int, parity: int) -> Engine:
    # An integrated GPU shares the processor's memory, and has no clear edge over its vector units.
    try:
        if grid.box.volume >= LEAST_CELLS_FOR_GPU and device.best_adapter().discrete:
            return _builder("gpu")(rule, grid, threads, parity)
    except device.ShaderRejected as error:
        warnings.warn(f"{error}; using the cpu engine", stacklevel=1)
    except CellwrightError:  # no driver, or no room on the card
        pass
    return _builder("cpu")(rule, grid, threads, parity)


def _builder(name: str) -> Builder:
    return functools.partial(_build, *ENGINES[name])


def _build(module: str, function: str, *arguments: object) -> Engine:
    with forks.delayed:
        engine: Engine = getattr(importlib.import_module(f"{__name__}.{module}"), function)(
            *arguments
        )
    return engine
