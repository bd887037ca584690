"""Life on the gpu engine, beside a texel-per-cell shader on the same adapter."""

from collections.abc import Iterator

import numpy as np

import cellwright as cw
from benchmarks.measuring import comparison, engine_rate, require_agreement, update_rate
from benchmarks.peers.texel_shader import TexelShader
from cellwright.base import device
from cellwright.base.box import size_text

SHAPE = (4096, 4096)


def lines() -> Iterator[str]:
    adapter, gpu = device.best_adapter(), device.shared_device()
    yield f"adapter: {adapter.name} ({adapter.backend})"
    start = cw.soup((200, 256), seed=1)
    peer, world = TexelShader(gpu, start.to_numpy()), cw.World(start, engine="gpu")
    peer.advance(12)
    world.step(12)
    require_agreement(np.array_equal(peer.read(), world.to_numpy()), "the texel shader")

    ours = engine_rate(SHAPE, "B3/S23", "gpu")
    cells = cw.soup(SHAPE, seed=1).to_numpy()
    peer = TexelShader(gpu, cells)
    theirs = update_rate(cells.size, lambda: peer.advance)
    yield comparison(f"Life {size_text(SHAPE)}, wrap", ours, "texel shader", theirs)
