"""A ten-state 3D rule on the cpu engine, beside a threaded loop with a byte a cell."""

from collections.abc import Iterator

import numpy as np

import cellwright as cw
from benchmarks.limit import share
from benchmarks.measuring import comparison, engine_rate, require_agreement, update_rate
from benchmarks.peers.byte_loop import ByteLoop
from cellwright.base.box import size_text

# Pyroclastic never settles, so no engine can gain by skipping quiet space.
RULE = "4-7/6-8/10/M"
DENSITY = 0.15


def _peer(shape: tuple[int, ...]) -> ByteLoop:
    cells = cw.soup(shape, density=DENSITY, seed=1).to_numpy()
    return ByteLoop(cells, survival=range(4, 8), birth=range(6, 9), states=10)


def _compare(shape: tuple[int, ...]) -> str:
    ours = engine_rate(shape, RULE, "cpu", density=DENSITY)
    peer = _peer(shape)
    theirs = update_rate(peer.cells.size, lambda: peer.advance)
    return comparison(f"{RULE} {size_text(shape)}", ours, "Numba byte loop", theirs) + share(
        RULE, ours
    )


def lines() -> Iterator[str]:
    peer = _peer((20, 30, 40))
    world = cw.World(peer.cells, RULE, engine="cpu")
    peer.advance(12)
    world.step(12)
    require_agreement(np.array_equal(peer.cells, world.to_numpy()), "the byte loop")
    yield _compare((96, 96, 96))
    yield _compare((512, 512, 512))
