"""The native loop: wake the tiles that can see a change, step them, and let the unchanged sleep.

With several threads, each generation's list is cut into a stretch for each. A thread claims tiles
from its own stretch first, which are likely to be in its cache, and then from the others'. It waits
only for tiles that are already claimed, so any number of threads may join in, late or never.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir

from cellwright import compiler
from cellwright.base.memory import CACHE_LINE
from cellwright.cells.tiled.formats import PlaneTiles
from cellwright.compiler.families import Method
from cellwright.compiler.native.code import BYTE, LONG, WORD, Code, Value
from cellwright.compiler.native.program import Program
from cellwright.compiler.native.targets import Target
from cellwright.engines.cpu.schedule import SPINS_BEFORE_YIELDING
from cellwright.engines.unbounded.tiles import byte_steps, edges, solid_steps, table_steps
from cellwright.engines.unbounded.tiles.circuit_steps import CircuitStep
from cellwright.engines.unbounded.tiles.finding import Finder, mark_uncounted
from cellwright.engines.unbounded.tiles.layout import Layout, State
from cellwright.engines.unbounded.tiles.records import Tile, lanes_set, state_at
from cellwright.rules.transition import Transition

CLAIMED_AT_ONCE = 16  # tiles


class Kernel(NamedTuple):
    """Each function takes the state's address first."""

    # (generations, counts or 0, scratch, last work, least awake, most awake). It stops early at
    # those limits, or when there is no room for a tile.
    run: Callable[..., int]
    assist: Callable[..., int]  # (session, the thread's number, scratch)
    wake: Callable[..., int]
    recount: Callable[..., int]
    edit: Callable[..., int]
    index: Callable[..., int]
    slot: Callable[..., int]


@functools.lru_cache(maxsize=32)
def kernel_for(rule: Transition, layout: Layout, target: Target) -> Kernel:
    program = Program(_Writer(rule, layout, target).module, target)
    return Kernel(*map(program.function, Kernel._fields))


class _Writer:
    def __init__(self, rule: Any, layout: Layout, target: Target) -> None:
        self.module, self._rule, self._layout, self._target = ir.Module(), rule, layout, target
        finder = Finder(self.module, layout)
        finder.emit_index()
        finder.emit_edit()
        self._wake = finder.emit_wake()
        self._count = self._emit_count()
        self._step = self._emit_step()
        self._share = self._emit_share()
        self._emit_recount()
        self._emit_assist()
        self._emit_run()

    def _function(self, name: str, parameters: int) -> tuple[Code, State[Value], Tile]:
        code = Code(self.module, name, 1 + parameters)
        state = state_at(code.parameters[0])
        return code, state, Tile.numbered(self._layout, state.records.load(), 0)

    def _emit_count(self) -> Code:
        """`count(tile's address, buffer)` updates its population, and returns the difference."""
        code, format = Code(self.module, "count", 2), self._layout.format
        address, buffer = code.parameters
        tile = Tile(self._layout, address, address, address)
        cells = tile.buffer(buffer)
        if isinstance(format, PlaneTiles):
            size, total = format.cells // 8, code.value(0, ir.VectorType(BYTE, 64))
            for offset in range(0, size, 64):
                planes = ((cells + at).load(total.type) for at in range(offset, format.bytes, size))
                total += code.intrinsic(
                    "ctpop.*", total.type, functools.reduce(operator.or_, planes)
                )
            wide = total.widened(ir.VectorType(WORD, 64))
            population = code.intrinsic("vector.reduce.add.*", WORD, wide).widened()
        else:
            so_far = code.variable(0)
            with code.loop(cells, cells + format.bytes, 64) as place:
                occupied = lanes_set(place.load(ir.VectorType(BYTE, 64)))
                so_far.set(so_far.get() + code.intrinsic("ctpop.*", LONG, occupied))
            population = so_far.get()
        difference = population - tile.get("populations", buffer)
        tile.set("populations", population, buffer)
        code.finish(difference)
        return code

    def _emit_recount(self) -> None:
        code, state, null = self._function("recount", 0)
        with code.loop(0, state.uncounted_count.load()) as index:
            tile = null.sibling(state.uncounted.load().entry(index, WORD).widened())
            tile.set("uncounted", 0)
            for buffer, total in enumerate((state.even_population, state.odd_population)):
                total.store(total.load() + code.call(self._count, tile.address, buffer))
        state.uncounted_count.store(code.value(0))
        code.finish()

    def _emit_step(self) -> Code:
        """`step(state, first, stop, scratch)` does part of a list, and returns the growth."""
        code, state, null = self._function("step", 3)
        _, first, stop, scratch = code.parameters
        buffer, table, counting = state.clock.load() & 1, state.table.load(), state.counting.load()
        rule, method, growth = self._rule, compiler.method_of(self._rule), code.variable(0)
        with code.loop(first, stop, 4) as entry:
            tile = null.sibling(entry.load(WORD).widened())
            with code.when(
                tile.get("edge").equals(0) if any(self._layout.extents) else buffer >= 0
            ):
                if method is Method.CIRCUIT:
                    wakes = CircuitStep(rule, self._target, tile, buffer).emit()
                elif method is Method.TREE:
                    wakes = table_steps.emit(rule, tile, buffer, table, scratch)
                elif rule.ndim == 3:
                    wakes = solid_steps.emit(rule, self._target, tile, buffer, table, scratch)
                else:
                    wakes = byte_steps.emit_rows(rule, self._target, tile, buffer, table, scratch)
                tile.set("wakes", wakes)
                with code.when(counting.differs(0)):
                    growth.set(growth.get() + code.call(self._count, tile.address, buffer ^ 1))
        code.finish(growth.get())
        return code

    def _emit_share(self) -> Code:
        """`share(state, thread, scratch)` steps the tiles that it can claim, and says how many."""
        code, state, _ = self._function("share", 2)
        address, thread, scratch = code.parameters
        threads, done, growth = state.threads.load(), code.variable(0), code.variable(0)
        with code.loop(thread, thread + threads) as owner, code.forever() as leave_if:
            # A ticket is the end of a stretch in its high half, and the next tile in its low half.
            ticket = state.tickets.load() + owner % threads * CACHE_LINE
            seen = ticket.load_atomically()
            leave_if(seen & 2**32 - 1 >= seen >> 32)
            claim = ticket.add_atomically(CLAIMED_AT_ONCE)
            leave_if((first := claim & 2**32 - 1) >= claim >> 32)
            stop, awake = (first + CLAIMED_AT_ONCE).at_most(claim >> 32), state.awake.load()
            found = code.call(self._step, address, awake + 4 * first, awake + 4 * stop, scratch)
            done.set(done.get() + stop - first)
            growth.set(growth.get() + found)
        with code.when(done.get().differs(0)):
            _next_population(state).add_atomically(growth.get())
            state.finished.add_atomically(done.get())
        code.finish(done.get())
        return code

    def _emit_assist(self) -> None:
        code, state, _ = self._function("assist", 3)
        address, session, thread, scratch = code.parameters
        spins = code.variable(0)
        with code.forever() as leave_if:
            leave_if(state.session.load_atomically().differs(session))
            idle = code.call(self._share, address, thread, scratch).equals(0)
            spins.set(idle.choose(spins.get() + 1, 0))
            with code.when(spins.get() > SPINS_BEFORE_YIELDING):
                code.call(state.give_way.load())
        code.finish()

    def _emit_run(self) -> None:
        code, state, null = self._function("run", 6)
        address, generations, counts, scratch, last_work, least, most = code.parameters
        awake, start = state.awake.load(), state.clock.load()
        state.counting.store(counts)
        with code.forever() as leave_if:
            done = state.clock.load() - start
            leave_if((done >= generations) | (state.work.load() > last_work))
            leave_if(code.call(self._wake, address).equals(0))
            count = state.awake_count.load()
            leave_if((done > 0) & ((count < least) | (count > most)))
            with code.when(shared := least > 1):
                self._step_together(state, count, scratch)
            with code.when(~shared):
                growth = code.call(self._step, address, awake, awake + 4 * count, scratch)
                _next_population(state).store(_next_population(state).load() + growth)
            if any(self._layout.extents):
                self._step_edges(state, null, count, scratch)
            self._retire(state, null, count)
            with code.when(counts.differs(0)):
                (counts + 8 * done).store(_next_population(state).load())
            state.clock.store(state.clock.load() + 1)
            state.work.store(state.work.load() + count + 1)
        code.finish(state.clock.load() - start)

    def _step_together(self, state: State[Value], count: Value, scratch: Value) -> None:
        code, threads = count.code, state.threads.load()
        state.finished.store_atomically(0)
        with code.loop(0, threads) as thread:
            first, stop = (count * it // threads for it in (thread, thread + 1))
            (state.tickets.load() + thread * CACHE_LINE).store_atomically(stop << 32 | first)
        code.call(self._share, code.parameters[0], 0, scratch)
        spins = code.variable(0)
        with code.forever() as leave_if:
            leave_if(state.finished.load_atomically() >= count)
            spins.set(spins.get() + 1)
            with code.when(spins.get() > SPINS_BEFORE_YIELDING):
                code.call(state.give_way.load())

    def _step_edges(self, state: State[Value], null: Tile, count: Value, scratch: Value) -> None:
        code, buffer = count.code, state.clock.load() & 1

        def step_copy(copy: Tile) -> None:
            # Tile 0 has no use for its `wakes`, so that serves as a list of one.
            null.set("wakes", copy.number)
            entry = null.address + self._layout.offset("wakes")
            code.call(self._step, code.parameters[0], entry, entry + 4, scratch)

        with code.loop(0, count) as index:
            tile = null.sibling(state.awake.load().entry(index, WORD).widened())
            with code.when(tile.get("edge").differs(0)):
                edges.emit_step(tile, buffer, state.edges.load(), step_copy)
                total = _next_population(state)
                total.store(total.load() + code.call(self._count, tile.address, buffer ^ 1))

    def _retire(self, state: State[Value], null: Tile, count: Value) -> None:
        """Keep only the tiles that changed on the list, without a branch to mispredict."""
        code, awake = count.code, state.awake.load()
        kept, uncounted = code.variable(0), state.counting.load().equals(0)
        with code.loop(0, count) as index:
            tile = null.sibling(awake.entry(index, WORD).widened())
            stays = (tile.get("wakes") | tile.get("edited")).differs(0).widened()
            tile.set("awake", stays)
            tile.set("edited", 0)
            (awake + 4 * kept.get()).store(tile.number.narrowed(WORD))
            kept.set(kept.get() + stays)
            with code.when(uncounted):
                mark_uncounted(state, tile)
        state.awake_count.store(kept.get())


def _next_population(state: State[Value]) -> Value:
    """Its address."""
    return state.even_population + 8 * (state.clock.load() & 1 ^ 1)
