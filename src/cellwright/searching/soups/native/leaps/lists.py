"""Lists of tiles, which are made a vector at a time.

A branch on each tile would be mispredicted half the time. Here there is none: the chosen lanes are
moved to the front of a vector, all of it is stored, and the next one overwrites the rest.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from llvmlite import ir

from cellwright.compiler.native.code import BYTE, LONG, WORD, Value, Variable
from cellwright.engines.unbounded.tiles.records import any_set
from cellwright.searching.soups.native.layout import plot_at
from cellwright.searching.soups.native.leaps.field import FLAGS_AT_ONCE, Field

NUMBER_SHIFT = 8  # an entry is a tile's number, and then a byte of its flags
FLAGS = ir.VectorType(BYTE, FLAGS_AT_ONCE)
# For each byte, the numbers of its bits that are set, and then those of the rest.
BIT_NUMBERS = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype("u1")


def append(field: Field, name: str, length: Variable, entries: Value, chosen: Value) -> None:
    """Put the chosen lanes at the end of a list."""
    code, kind = entries.code, entries.type
    bits = chosen.viewed(ir.IntType(kind.count)).widened()
    if kind.count == 16:  # only AVX-512 has so many
        kept = code.intrinsic("x86.avx512.mask.compress.*", kind, entries, entries, chosen)
    else:
        table = code.words(BIT_NUMBERS.view("u4").ravel().tolist())
        kept = entries.picked((table + 8 * bits).load(ir.VectorType(BYTE, 8)).widened(kind))
    field.address(name, length.get()).store(kept)
    length.set(length.get() + code.intrinsic("ctpop.*", LONG, bits))


def append_flagged(field: Field, length: Variable, kind: str, plot: Value) -> None:
    """Add a plot's tiles that have any flags of a kind to `listed`, and clear the flags."""
    code, lanes = plot.code, field.sizes.lanes
    with (
        code.loop(plot_at(plot).first.load(), plot_at(plot).used.load(), FLAGS_AT_ONCE) as first,
        code.when(any_set(flags := field.address(kind, first).load(FLAGS))),
    ):
        field.address(kind, first).store(code.value(0, FLAGS))
        numbers = (first << NUMBER_SHIFT).narrowed(WORD).spread(lanes)
        for start in range(0, FLAGS_AT_ONCE, lanes):
            some = range(start, start + lanes)
            own = flags.shuffled(some).widened(numbers.type)
            entries = numbers | own | [it << NUMBER_SHIFT for it in some]
            append(field, "listed", length, entries, own.differs(0))


@contextmanager
def each_vector(field: Field, name: str, length: Value) -> Iterator[tuple[Value, Value]]:
    """A loop over a list: each index, and the entries from it on. Those beyond the end are 0."""
    vector = ir.VectorType(WORD, field.sizes.lanes)
    field.address(name, length).store(length.code.value(0, vector))
    with length.code.loop(0, length, field.sizes.lanes) as first:
        yield first, field.address(name, first).load(vector)


@contextmanager
def each_tile(field: Field, name: str, length: Value) -> Iterator[tuple[Value, Value]]:
    """A loop over a list: each index, and its tile's number."""
    with length.code.loop(0, length) as index:
        yield index, field.get(name, index) >> NUMBER_SHIFT
