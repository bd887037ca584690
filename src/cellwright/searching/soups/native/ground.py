"""What the census's loop needs of the tiles that soups run on. There are two kinds."""

from collections.abc import Hashable
from typing import Any, NamedTuple, Protocol

from llvmlite import ir

from cellwright.base.box import Point
from cellwright.cells.tiled.formats import TileFormat
from cellwright.compiler.native.code import Code, Value

BITS, BITS_BYTES = ir.VectorType(ir.IntType(64), 4), 32  # a tile's cells are a multiple of these


class Tending(NamedTuple):
    """Each takes a plot first. Those with `plots` do the busy ones among so many, from that on."""

    sow: Code  # `sow(plot)` empties it, and puts its soup in it
    step: Code  # `step(plot, plots, steps)`
    count: Code  # `count(plot, plots, in a window)` ends a stride, and gives each its population
    # A window is for one plot alone, and all its cells must be on its tiles.
    begin_window: Code | None = None
    end_window: Code | None = None  # it also takes what `begin_window` returned


class Ground(Hashable, Protocol):
    """Its methods write native code, given the order's address and a tile's number."""

    @property
    def format(self) -> TileFormat: ...

    @property
    def pitch(self) -> Point:
        """From one tile's cells to the next one's. They lie in the middle of the format's."""

    @property
    def leap(self) -> int:
        """The generations of a step."""

    @property
    def plots(self) -> int: ...

    def cells(self, order: Value, number: Value) -> Value:
        """Their address. Tile 0 is empty."""

    def between(self, order: Value, number: Value, offset: Value) -> Value:
        """The `BITS` of the cells that were not dead at a generation that the last step hid."""

    def corner(self, order: Value, number: Value) -> list[Value]: ...

    def emit(self, module: ir.Module) -> Tending: ...


class Land(NamedTuple):
    """A ground with its memory, for one rule."""

    ground: Ground
    tile_seconds: float  # for a step
    capacity: int  # the tiles of a plot
    order: dict[str, int]  # fields for it
    plots: list[dict[str, int]]
    kept: Any  # what those hold the addresses of
