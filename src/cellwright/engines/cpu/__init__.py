"""The `cpu` engine: a rule as vector code, on every core."""

from cellwright import compiler
from cellwright.base.anchor import Anchor
from cellwright.base.grid import Grid
from cellwright.compiler.circuits.history import traced
from cellwright.engines.base import Engine, Limits
from cellwright.engines.cpu.bytes.engine import ByteEngine
from cellwright.engines.cpu.engine import PlaneEngine
from cellwright.engines.cpu.history import HistoryEngine
from cellwright.rules.transition import Transition


def build(rule: Transition, grid: Grid, limits: Limits, anchor: Anchor) -> Engine:
    if form := traced(rule):
        return HistoryEngine(form, grid, limits, anchor)
    return (PlaneEngine if compiler.has_circuit(rule) else ByteEngine)(rule, grid, limits, anchor)
