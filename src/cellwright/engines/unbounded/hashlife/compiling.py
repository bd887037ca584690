"""Have the inner loops ready before any work, from Numba's disk cache or else by compiling."""

import functools
import sys

import numpy as np
from numba.core import event

from cellwright.cells.quadtree.leaves import ByteLeaves
from cellwright.engines.unbounded.hashlife import core
from cellwright.engines.unbounded.hashlife.heap import Heap

NOTICE = "cellwright: compiling HashLife, which takes some seconds"
WHEN = {True: "the first time", False: "every time until NUMBA_CACHE_DIR names a writable folder"}


class _Announcer(event.Listener):  # type: ignore[misc,unused-ignore]
    """Numba sends no event for what it finds in its cache."""

    def __init__(self) -> None:
        self._wanted = sys.stderr is not None and sys.stderr.isatty()

    def on_start(self, event: event.Event) -> None:
        if self._wanted:
            self._wanted = False
            print(NOTICE, WHEN[core.CACHED], file=sys.stderr, flush=True)

    def on_end(self, event: event.Event) -> None:
        pass


@functools.cache
def load() -> None:
    """Otherwise a wait could come at the first collection, while Ctrl-C is held back."""
    pools, none, marks = Heap(ByteLeaves(), 0).pools, np.zeros(0, np.int32), np.zeros(1, bool)
    jump = core.Jump(pools.nodes, none, none, none, 0, 0, pools.leaves[0])
    with event.install_listener("numba:compile", _Announcer()):  # type: ignore[no-untyped-call,unused-ignore]
        core.add_leaves(pools, pools.leaves[:0], none)
        core.add_nodes(pools, pools.nodes[:0], none)
        core.resume(pools, jump, 0, 0)
        core.mark(pools.nodes, none, 0, True, marks, marks)
        core.sweep(pools, marks, marks, 1, 1)
