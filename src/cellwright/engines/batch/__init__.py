"""Engines for many worlds on one grid, and the choice between them."""

from cellwright import compiler
from cellwright.base.errors import CellwrightError
from cellwright.engines.batch.base import BatchEngine
from cellwright.engines.batch.circuits import Design, design_for
from cellwright.engines.batch.packed import PackedEngine
from cellwright.engines.batch.separate import SeparateEngine
from cellwright.engines.batch.worlds import Worlds

NAMES = ("auto", "reference", "cpu", "gpu")
# The planes of a world that is larger than this fill any vector, and any GPU, by themselves.
MOST_WORDS_IN_LANES = 2**13


def check_name(name: object) -> None:
    if not isinstance(name, str) or name not in NAMES:
        raise CellwrightError(f"a batch's engine is one of {', '.join(NAMES)}, not {name!r}")


def lane_design(worlds: Worlds) -> Design | None:
    """The circuit with which the worlds can share vectors, if they can."""
    return design_for(worlds) if len(worlds.words) <= MOST_WORDS_IN_LANES else None


def start(worlds: Worlds, name: str, threads: int) -> BatchEngine:
    """Nothing is compiled before the first step."""
    if name == "auto":
        refused = all(compiler.refusal(rule, "cpu") for rule in worlds.rules)
        name = "reference" if refused else "cpu"
    elif name != "reference":
        for rule in worlds.rules:
            compiler.require_kernel(rule, name)
    if name != "reference" and (design := lane_design(worlds)):
        return PackedEngine(worlds, design, name, threads)
    return SeparateEngine(worlds, name, threads)
