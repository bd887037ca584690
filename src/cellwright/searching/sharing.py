"""Share rules between this process and its helpers, which are local workers or other ranks."""

import math
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from cellwright.compiler.circuits.decay import plane_count
from cellwright.searching.searchable import Searchable, neighborhood_of
from cellwright.searching.trials import Bench, Trials, try_rule, try_rules
from cellwright.searching.workers import Submit

# A batch could take this many cell updates, about a quarter of a second, if no run ended early.
UPDATES_PER_BATCH = 2**31
MOST_PER_BATCH = 32
# One to work on and one waiting, since the leader hands out more only between its own rules.
BATCHES_PER_HELPER = 2
# Starting a worker takes about as long as this many updates.
UPDATES_WORTH_A_WORKER = 2**33
LEAST_UPDATES_PER_RULE = 2**25  # what setting up and measuring are worth


def helpers_worth_starting(rules: int, bench: Bench) -> int:
    return min(rules - 1, rules * _most_updates(bench) // UPDATES_WORTH_A_WORKER) if rules else 0


def _most_updates(bench: Bench) -> int:
    return LEAST_UPDATES_PER_RULE + 4 * math.prod(bench.shape) * bench.generations


def _kernel_of(rule: Searchable) -> tuple[int, str, str]:
    return plane_count(rule.states), rule.family, neighborhood_of(rule).letter


def results(
    rules: Sequence[tuple[int, Searchable]], bench: Bench, submit: Submit, helpers: int
) -> Generator[tuple[int, Trials], None, None]:
    """Each rule's number and trials, in the order in which they finish."""
    # With rules of one kernel together, and helpers starting from the far end, each compiles fewer.
    waiting = deque(sorted(rules, key=lambda entry: _kernel_of(entry[1])))
    running: dict[Future[list[Trials]], tuple[int, ...]] = {}
    most = max(1, min(MOST_PER_BATCH, UPDATES_PER_BATCH // _most_updates(bench)))
    try:
        while waiting or running:
            mine = waiting.popleft() if waiting else None
            while waiting and len(running) < BATCHES_PER_HELPER * helpers:
                # Batches shrink towards the end, so that all finish together.
                size = max(1, min(most, len(waiting) // (2 * BATCHES_PER_HELPER * helpers)))
                numbers, batch = zip(*(waiting.pop() for _ in range(size)), strict=True)
                running[submit(try_rules, batch, bench)] = numbers
            if mine is not None:
                yield mine[0], try_rule(mine[1], bench)
            for future in wait(running, 0 if waiting else None, FIRST_COMPLETED).done:
                yield from zip(running.pop(future), future.result(), strict=True)
    finally:
        for future in running:
            future.cancel()
