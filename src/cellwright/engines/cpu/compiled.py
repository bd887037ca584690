"""What both of the `cpu` engine's forms do alike: hand work orders to a compiled kernel."""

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
from cellwright.engines.cpu.schedule import WorkOrder
from cellwright.engines.cpu.threads import give_way_address, share

OrderTable = ctypes.c_int64 * len(WorkOrder._fields)
BUFFER, ELAPSED = map(WorkOrder._fields.index, ("buffer", "elapsed"))


class Kernel(NamedTuple):
    """`schedule.emit_run` describes the functions."""

    run: Callable[..., int]
    rerun: Callable[..., int]
    count: Callable[..., int]
    copy_halo: Callable[..., int]

    @classmethod
    def of(cls, program: Program) -> "Kernel":
        return cls(*map(program.function, cls._fields))


class CompiledEngine(Engine):
    name = "cpu"

    def _use(self, kernel: Kernel, geometry: Sequence[int], lines: int, most_atomic: int) -> None:
        self._table = (ctypes.c_int64 * len(geometry))(*geometry)
        self._geometry, self._lines = ctypes.addressof(self._table), lines
        self._state = OrderTable(0, 0, self._geometry, lines, 0, 0, 0, 1, 1, lines)
        self._most_atomic = most_atomic
        self._install(kernel)

    def _install(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._rerun = functools.partial(kernel.rerun, ctypes.addressof(self._state))

    @property
    def _current(self) -> int:
        """The buffer that holds this generation."""
        return int(self._state[BUFFER])

    @property
    def generation(self) -> int:
        return self._generation + int(self._state[ELAPSED])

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
        start = self._geometry, self._lines, generations, self._current, counted
        self._kernel.copy_halo(self._geometry, self._current, 0, self._lines, 0)  # after any writes
        # A new table each time, or a thread that wakes late would take tasks of the next call.
        order = OrderTable(0, 0, *start, *cuts, give_way_address(), self._state[ELAPSED])
        share(lambda: self._kernel.run(ctypes.addressof(order)), threads)
        self._state[BUFFER] ^= generations & 1
        self._state[ELAPSED] += generations

    def advance_atomically(self, generations: int) -> int:
        if generations > self._most_atomic:
            return 0
        self._rerun(generations)
        return generations

    def population(self) -> int:
        return self._kernel.count(self._geometry, self._current, 0, self._lines, 0)
