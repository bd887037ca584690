"""The `cpu` engine: a rule as vector code, on every core."""

from cellwright import compiler
from cellwright.base.grid import Grid
from cellwright.engines.base import Engine
from cellwright.engines.cpu.bytes.engine import ByteEngine
from cellwright.engines.cpu.engine import PlaneEngine
from cellwright.rules.transition import Transition


def build(rule: Transition, grid: Grid, threads: int, parity: int) -> Engine:
    return (PlaneEngine if compiler.suits(rule) else ByteEngine)(rule, grid, threads, parity)
