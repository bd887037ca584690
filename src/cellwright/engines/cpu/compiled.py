"""What both of the `cpu` engine's forms do alike: hand jobs to a compiled kernel."""

import ctypes
import functools
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cellwright.base.box import subtract
from cellwright.cells.base import Cells, Moved
from cellwright.cells.soup import Soup
from cellwright.compiler.native.program import Program
from cellwright.engines.base import Counts, Engine
from cellwright.engines.cpu import soup
from cellwright.engines.cpu.plan import Plan
from cellwright.engines.cpu.schedule import Job
from cellwright.engines.cpu.threads import give_way_address, share

JobTable = ctypes.c_int64 * len(Job._fields)
BUFFER, HOPPED = map(Job._fields.index, ("buffer", "hopped"))


class Kernel(NamedTuple):
    """`schedule.emit_run` describes the functions."""

    run: Callable[..., int]
    hop: Callable[..., int]
    count: Callable[..., int]
    stitch: Callable[..., int]

    @classmethod
    def of(cls, program: Program) -> "Kernel":
        return cls(*map(program.function, cls._fields))


class CompiledEngine(Engine):
    name = "cpu"

    def _use(self, kernel: Kernel, geometry: Sequence[int], most_hop: int) -> None:
        self._kernel, self._table = kernel, (ctypes.c_int64 * len(geometry))(*geometry)
        self._geometry, lines = ctypes.addressof(self._table), self.grid.shape[0]
        self._state = JobTable(0, 0, self._geometry, lines, 0, 0, 0, 1, 1, lines)
        self.hop = functools.partial(kernel.hop, ctypes.addressof(self._state))
        self.most_hop = most_hop

    @property
    def _current(self) -> int:
        """The buffer that holds this generation."""
        return int(self._state[BUFFER])

    @property
    def hopped(self) -> int:
        return int(self._state[HOPPED])

    @abstractmethod
    def _plan(self, generations: int) -> Plan: ...

    def load(self, cells: Cells) -> None:
        source = cells.source if isinstance(cells, Moved) else cells
        if not isinstance(source, Soup):
            super().load(cells)
            return
        offset = subtract(cells.box.start, source.box.start)
        for piece in source.box.pieces():
            self.write(piece.moved(offset), soup.hashed(source, piece))

    def advance(self, generations: int, counts: Counts | None = None) -> None:
        threads, *cuts = self._plan(generations)
        counted = 0 if counts is None else counts.ctypes.data
        start = self._geometry, self.grid.shape[0], generations, self._current, counted
        self._kernel.stitch(self._geometry, self._current, 0, 0, 0)  # after any writes
        # A fresh table each time: a helper that wakes too late finds its own job finished.
        job = JobTable(0, 0, *start, *cuts, give_way_address())
        share(lambda: self._kernel.run(ctypes.addressof(job)), threads)
        self._state[BUFFER] ^= generations & 1

    def population(self) -> int:
        return self._kernel.count(self._geometry, self._current, 0, self.grid.shape[0], 0)
