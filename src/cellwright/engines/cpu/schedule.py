"""Several generations for each trip to memory, on several threads, with nothing computed twice.

Generation g of the alive plane lives in buffer g % 2. A pass advances the world `depth`
generations in two phases. First each band of lines advances alone, losing a line at each end per
generation: a trapezoid. Then the triangles between the bands are filled in.

    generation  \\  /‾‾‾‾‾‾‾‾\\  /‾‾‾‾‾‾‾‾\\  /
        ↑        \\/  band 0  \\/  band 1  \\/     → lines

Within each shape, a block of a few lines goes through all the generations while it is in the
cache, moving back a line each time to stay on ground that is ready.

Threads claim tasks in order from a counter, and wait only for tasks that are already claimed. So
any number of them may join in, late or never.
"""

from typing import Generic, NamedTuple, TypeVar

from llvmlite import ir

from cellwright.compiler.native.code import Code, Value

Entry = TypeVar("Entry")

SPINS_BEFORE_YIELDING = 2000


class WorkOrder(NamedTuple, Generic[Entry]):
    """One call of `advance`, as the table in memory that all its threads work from."""

    claimed: Entry  # counters of tasks, which the threads share
    finished: Entry
    geometry: Entry
    lines: Entry
    generations: Entry
    buffer: Entry  # the one that holds the starting generation
    counts: Entry  # where to add up each generation's population, or 0
    bands: Entry
    depth: Entry
    block_lines: Entry
    give_way: Entry  # a function that lets another thread run
    elapsed: Entry  # the generations that came before


def emit_run(module: ir.Module, step: Code, count: Code, copy_halo: Code) -> None:
    """`run(order)` ends when the order is done.

    The callees take (geometry, buffer, first line, stop line, band). `step` advances those lines
    from that buffer to the other, and also takes the generations that have elapsed. `count` returns
    the lines' population. `copy_halo` fills in the halo. It is given every line after writes, and
    none after a pass, when only twisted grids need it. Their passes are one generation deep.
    """
    code = Code(module, "run", 1)
    [address] = code.parameters
    order = WorkOrder(*(address.entry(index) for index in range(len(WorkOrder._fields))))
    claimed, finished = address, address + 8
    tasks = (order.generations + order.depth - 1) // order.depth * 2 * order.bands
    with code.forever() as leave_if:
        task = claimed.add_atomically(1)
        phase = task // order.bands
        _wait(order, finished, (phase * order.bands).at_most(tasks))
        leave_if(task >= tasks)
        _task(order, phase, task % order.bands, step, count)
        with code.when((task % (2 * order.bands)).equals(order.bands)):
            code.call(copy_halo, order.geometry, order.buffer + (phase >> 1) + 1 & 1, 0, 0, 0)
        finished.add_atomically(1)
    code.finish()
    _emit_rerun(module, code, copy_halo)


def _emit_rerun(module: ir.Module, run: Code, copy_halo: Code) -> None:
    """`rerun(order, generations)` reuses an order, and updates its `buffer` and `elapsed`."""
    code = Code(module, "rerun", 2)
    address, generations = code.parameters
    place = WorkOrder(*(address + 8 * index for index in range(len(WorkOrder._fields))))
    place.claimed.store(code.value(0))
    place.finished.store(code.value(0))
    place.generations.store(generations)
    code.call(copy_halo, place.geometry.load(), place.buffer.load(), 0, place.lines.load(), 0)
    code.call(run, address)
    place.buffer.store(place.buffer.load() ^ generations & 1)
    place.elapsed.store(place.elapsed.load() + generations)
    code.finish()


def _wait(order: WorkOrder[Value], finished: Value, needed: Value) -> None:
    code = finished.code
    spins = code.variable(0)
    with code.forever() as leave_if:
        leave_if(finished.load_atomically() >= needed)
        spins.set(spins.get() + 1)
        with code.when(spins.get() > SPINS_BEFORE_YIELDING):
            code.call(order.give_way)


def _task(order: WorkOrder[Value], phase: Value, band: Value, step: Code, count: Code) -> None:
    code, lines = phase.code, order.lines
    done = (phase >> 1) * order.depth
    depth = (order.generations - done).at_most(order.depth)
    triangle = (phase & 1).differs(0)
    low = lines * band // order.bands
    high = triangle.choose(low, lines * (band + 1) // order.bands)
    growth = triangle.choose(1, -1)
    last_front = triangle.choose(low + 2 * (depth - 1), high)

    with code.loop(low, last_front, order.block_lines) as front, code.loop(0, depth) as age:
        first = (front - age).at_least(low - growth * age)
        stop = (front + order.block_lines - age).at_most(high + growth * age)
        buffer = (order.buffer + done + age) & 1
        # The first triangle straddles line 0, so part of it lies at the far end.
        for start, end in ((first + lines, stop.at_most(0) + lines), (first.at_least(0), stop)):
            with code.when(start < end):
                elapsed = order.elapsed + done + age
                code.call(step, order.geometry, buffer, start, end, band, elapsed)
                with code.when(order.counts.differs(0)):
                    population = code.call(count, order.geometry, buffer ^ 1, start, end, band)
                    (order.counts + 8 * (done + age)).add_atomically(population)
