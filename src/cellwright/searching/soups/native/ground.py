"""What the census's loop needs of the tiles that soups run on. There are two kinds."""

from collections.abc import Hashable
from enum import IntEnum
from typing import Any, NamedTuple, Protocol

from llvmlite import ir

from cellwright.base.box import Point
from cellwright.cells.tiled.formats import TileFormat
from cellwright.compiler.native.code import Code, Value
from cellwright.searching.soups.native.clusters import Clusters

BITS, BITS_BYTES = ir.VectorType(ir.IntType(64), 4), 32  # a tile's cells are a multiple of these


class Pieces(IntEnum):
    """What `find_pieces` returns."""

    TOO_LARGE = -1  # or too many, for the quick way
    SOME_CHANGE = 0
    ALL_REPEAT = 1


class Tending(NamedTuple):
    """Each takes a plot first. Those with `plots` do the busy ones among so many, from that on."""

    sow: Code  # `sow(plot)` empties it, and puts its soup in it
    step: Code  # `step(plot, plots, steps, in a window)`
    end_stride: Code  # `end_stride(plot, plots, in a window)` also gives each its population
    # A window is for one plot alone, and all its cells must be on its tiles.
    begin_window: Code | None = None
    find_pieces: Code | None = None  # a quick way to those of an envelope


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

    def own(self, bits: Value, offset: Value) -> Value:
        """Those of the `BITS` that are not in a tile's margin."""

    def corner(self, order: Value, number: Value) -> list[Value]: ...

    def emit(self, module: ir.Module, clusters: Clusters) -> Tending: ...


class Land(NamedTuple):
    """A ground with its memory, for one rule."""

    ground: Ground
    tile_seconds: float  # for a step
    capacity: int  # the tiles of a plot
    order: dict[str, int]  # fields for it
    plots: list[dict[str, int]]
    kept: Any  # what those hold the addresses of


def spans(shape: Point, pitch: Point) -> Point:
    """The tiles that a soup needs along each axis."""
    return tuple(-(-side // step) for side, step in zip(shape, pitch, strict=True))
