"""Choose an engine and start it. Each engine's libraries load only when it is chosen."""

import functools
import importlib
import warnings

from cellwright import compiler
from cellwright.base import device, forks
from cellwright.base.anchor import Anchor
from cellwright.base.errors import CellwrightError
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.lines import lifted_grid, lifted_rule
from cellwright.engines.base import Builder, Engine, Limits
from cellwright.engines.one_row import OneRowEngine
from cellwright.engines.unbounded import growing, hashlife, tiles
from cellwright.engines.unbounded.choice import Candidate, ChoosingEngine, ranked
from cellwright.engines.unbounded.survey import Survey
from cellwright.rules.transition import Transition

ENGINES = {
    "reference": ("reference", "ReferenceEngine"),
    "cpu": ("cpu", "build"),
    "tiles": ("unbounded.tiles.engine", "TilesEngine"),
    "hashlife": ("unbounded.hashlife.engine", "HashLifeEngine"),
    "gpu": ("gpu.engine", "GpuEngine"),
}
# The engines that hold more than a box. Each module has a `refusal`, and a `cost` for "auto".
SPARSE = {"tiles": tiles, "hashlife": hashlife}
# Under "mpi", each rank picks its own slab's engine as "auto" would.
NAMES = ("auto", *ENGINES, "mpi", "mpi:cpu", "mpi:gpu")
# A smaller grid is never slow enough, when dense, to repay asking what is in it.
LEAST_CELLS_TO_CHOOSE = {"circuit": 2**21, "bytes": 2**9}
# Below this, the CPU has done thousands of generations by the time a GPU's driver has loaded.
LEAST_CELLS_FOR_GPU = 2**26


def check_name(name: object) -> None:
    if name not in NAMES:
        raise CellwrightError(f"the engine is one of {', '.join(NAMES)}, not {name!r}")


def start(content: Content, name: str, limits: Limits) -> Engine:
    """An engine that holds the content's cells."""
    rule, grid = content.rule_or_default(), content.grid
    setting = (
        rule,
        grid,
        limits,
        Anchor(content.generation, grid.box.start, content.notes.chance_seed),
    )
    name, _, inner = name.partition(":")
    engine: Engine
    if name == "mpi":
        from cellwright.engines.mpi.engine import MpiEngine

        engine = MpiEngine(*setting, _builder(inner) if inner else _fastest_dense)
    elif name == "auto" and len(candidates := _candidates(rule, grid)) > 1:
        engine = ChoosingEngine(*setting, candidates)
    elif name in SPARSE:
        engine = _builder(name)(*setting)
    else:
        engine = _dense(_fastest_dense if name == "auto" else _builder(name), *setting)
    engine.load(content.cells)
    return engine


def first_choice(content: Content) -> str:
    """The engine that `auto` would start on, unless that is a GPU. Asking compiles nothing."""
    rule, cells = content.rule_or_default(), content.cells
    if len(candidates := _candidates(rule, content.grid)) < 2:
        return "reference" if compiler.refusal(rule, "cpu") else "cpu"
    survey = Survey.of(cells, content.grid, cells.box)
    return ranked({it: it.cost(rule, survey) for it in candidates})[0].name


def _candidates(rule: Transition, grid: Grid) -> list[Candidate]:
    least = LEAST_CELLS_TO_CHOOSE["circuit" if compiler.has_circuit(rule) else "bytes"]
    if grid.bounded and (grid.ndim == 1 or grid.box.volume < least):
        return []
    if grid.ndim == 1:  # a line would fill only one row of each tile
        able = [] if hashlife.refusal(lifted_rule(rule), lifted_grid(grid)) else ["hashlife"]
    else:
        able = [name for name, module in SPARSE.items() if not module.refusal(rule, grid)]
    dense = Candidate("cpu", functools.partial(_dense, _fastest_dense), growing.cost)
    return [dense, *(Candidate(name, _builder(name), SPARSE[name].cost) for name in able)]


def _dense(build: Builder, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor) -> Engine:
    if grid.bounded:
        return build(rule, grid, limits, anchor)
    return growing.GrowingEngine(rule, grid, limits, anchor, build)


def _fastest_dense(rule: Transition, grid: Grid, limits: Limits, anchor: Anchor) -> Engine:
    if compiler.refusal(rule, "cpu"):
        return _build("reference", rule, grid, limits, anchor)
    # An integrated GPU shares the processor's memory, and has no clear edge over its vector units.
    try:
        if grid.box.volume >= LEAST_CELLS_FOR_GPU and device.best_adapter().discrete:
            return _build("gpu", rule, grid, limits, anchor)
    except device.ShaderRejected as error:
        warnings.warn(f"{error}; using the cpu engine", stacklevel=1)
    except CellwrightError:  # no driver, or no room on the card
        pass
    return _build("cpu", rule, grid, limits, anchor)


def _builder(name: str) -> Builder:
    return functools.partial(_build, name)


def _build(name: str, rule: Transition, grid: Grid, limits: Limits, anchor: Anchor) -> Engine:
    if name != "reference":
        compiler.require_kernel(rule, name)
        if grid.ndim == 1:
            return OneRowEngine(rule, grid, limits, anchor, _builder(name))
    module, function = ENGINES[name]
    with forks.delayed:
        build: Builder = getattr(importlib.import_module(f"{__name__}.{module}"), function)
        return build(rule, grid, limits, anchor)
