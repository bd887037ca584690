"""How to cut a run into bands, passes and blocks. See `schedule` for what they are."""

from typing import NamedTuple

from cellwright.engines.cpu.layout import Layout

# The share of each cache that cells may fill. Every processor in common use has this much.
INNER_CACHE_BYTES = 24 * 2**10
OUTER_CACHE_BYTES = 384 * 2**10
MOST_DEPTH = 64
LEAST_DEPTH = 8
LEAST_BLOCK_LINES = 18
# Prefetchers track 32 pages at once, so blocks are shorter when each line has its own pages.
PAGE, LONG_BLOCK_LINES = 4096, 12
BLOCK_SLABS = 6
WARMING_BLOCK_LINES = 20
# Waking a thread takes about as long as stepping this many bytes of planes.
BYTES_WORTH_A_THREAD = 2**22
# A thread must have this much to do between two meetings with the others.
BYTES_WORTH_A_PASS = 2**17
BANDS_PER_THREAD = 4


class Plan(NamedTuple):
    threads: int
    bands: int
    depth: int
    block_lines: int


def plan(
    layout: Layout, buffers: int, generations: int, threads: int, most_depth: int = MOST_DEPTH
) -> Plan:
    lines, line_bytes = layout.shape[0], layout.line_bytes * buffers
    if lines * line_bytes <= INNER_CACHE_BYTES:
        return Plan(1, 1, 1, lines)
    if len(layout.shape) == 2:
        least_lines = LEAST_BLOCK_LINES if layout.line_bytes < PAGE else LONG_BLOCK_LINES
        least_depth = 2 * least_lines
    else:
        # A block that stays in the outer cache fetches only one new slab for each generation.
        slabs = min(BLOCK_SLABS, 2 * OUTER_CACHE_BYTES // line_bytes)
        least_lines = max(1, slabs & ~1)  # they are stepped in pairs
        least_depth = max(LEAST_DEPTH, BLOCK_SLABS * slabs)
    block_lines = max(least_lines, INNER_CACHE_BYTES // line_bytes & ~1)
    depth = min(most_depth, max(least_depth, OUTER_CACHE_BYTES // line_bytes - block_lines))
    depth = min(depth, generations)

    threads = max(1, min(threads, lines, lines * line_bytes * generations // BYTES_WORTH_A_THREAD))
    while True:
        deepest = _within_band(depth, lines // threads)
        if threads == 1 or lines // threads * line_bytes * deepest >= BYTES_WORTH_A_PASS:
            break
        threads -= 1
    # Spare bands let a fast core take over from a slow one.
    spare = max(1, min(BANDS_PER_THREAD, lines // threads // (8 * deepest)))
    return Plan(threads, threads * spare if threads > 1 else 1, deepest, block_lines)


def plan_for_bytes(
    lines: int, line_bytes: int, generations: int, threads: int, warms_up: bool, together: int
) -> Plan:
    """For a kernel with a byte a cell. One that `warms_up` reads two lines in vain at each call.

    A block's lines are a multiple of those that the kernel may step `together`.
    """
    cached_lines = -(-INNER_CACHE_BYTES // (line_bytes * together)) * together
    block_lines = WARMING_BLOCK_LINES if warms_up else cached_lines
    depth = max(LEAST_DEPTH, OUTER_CACHE_BYTES // line_bytes - block_lines)
    fits = lines * line_bytes <= threads * OUTER_CACHE_BYTES
    if warms_up and (fits or (block_lines + depth) * line_bytes > 2 * OUTER_CACHE_BYTES):
        block_lines, depth = lines, 1
    depth = _within_band(min(depth, MOST_DEPTH, generations), lines // threads)
    return Plan(threads, threads, depth, block_lines)


def _within_band(depth: int, lines: int) -> int:
    """A band loses two lines a generation, and must have some left in the last."""
    return min(depth, lines // 2 + 1)
