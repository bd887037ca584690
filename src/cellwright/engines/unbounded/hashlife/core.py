"""HashLife's inner loops, compiled by Numba.

A node is a square with four children. Equal squares are one node, so a node's *result*, its middle
half some generations on, is worked out once. It comes from the results of nine overlapping squares
of half the size, and then of four squares made from those.

A node of level k can go up to 2^(k-2) generations. A jump of any length N needs only three kinds
of result at each level: none, the full 2^(k-2), and the rest, N modulo that.

The recursion is a loop over frames, one for each level, so that it can pause: for a garbage
collection, for progress, or for Ctrl-C. Nodes are positive numbers, leaves are negative, and 0 is
empty at every level. Numba's disk cache does not notice changes in other files, so all is here.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba import extending
from numpy.typing import NDArray

Table = NDArray[np.int32]
Decorator = Callable[[Any], Callable[..., Any]]

# A node's fields. Its four children come first: nw, ne, sw, se.
NEXT, FULL_RESULT, REST_RESULT, REST_TAG, NODE_FIELDS = 4, 5, 6, 7, 8
UNKNOWN = -(2**31)
# A frame's fields. Each of its 13 parts holds a square, and later that square's result.
NODE, KIND, STAGE, PARTS, FRAME_FIELDS = 0, 1, 2, 3, 16
NONE, FULL, REST = 0, 1, 2
# A pool's counters.
FRESH, FREE, SPARE = 0, 1, 2
# The most entries that one turn of the loop takes from each pool.
TURN_NEEDS = 6


class Pools(NamedTuple):
    nodes: Table
    node_heads: Table  # of the hash table's chains
    node_counters: Table  # the first entry never used, the free list's head, and how many are left
    leaves: NDArray[np.uint64]
    leaf_links: Table
    leaf_heads: Table
    leaf_counters: Table


class Jump(NamedTuple):
    """Its levels count from the nodes whose children are leaves."""

    frames: Table
    tags: Table  # for each level, a number that stands for its rest, or 0 if there is none
    first_kinds: Table  # for each level, the kind of its rest's first nine results
    leaf_generations: Table  # by kind
    leaf_step: int  # the function's address
    scratch: int
    result: NDArray[np.uint64]  # room for one leaf


def _can_cache() -> bool:
    """Numba tries NUMBA_CACHE_DIR, `__pycache__` and the user's cache folder, and then raises."""
    try:
        numba.njit(cache=True)(_can_cache)
    except RuntimeError:
        return False
    return True


CACHED = _can_cache()
# Reference counting would cost more than the lookups do.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
compiled: Decorator = numba.njit(cache=CACHED, nogil=True, **OPTIONS)
inlined: Decorator = numba.njit(forceinline=True, **OPTIONS)
# An intrinsic is called without its first parameter, which its type hints do not allow for.
intrinsic: Decorator = extending.intrinsic


@intrinsic
def _call(context: Any, address: Any, arguments: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * len(arguments)).as_pointer()
        listed = [builder.extract_value(values[1], index) for index in range(len(arguments))]
        return builder.call(builder.inttoptr(values[0], kind), listed)

    return numba.int64(address, arguments), emit


@intrinsic
def _prefetch(context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer, word = builder.inttoptr(values[0], ir.IntType(8).as_pointer()), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, word, word, word])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(prefetch, [pointer, word(0), word(3), word(1)])  # to read, soon, as data

    return numba.void(address), emit


@inlined
def _bucket(heads: Table, nw: int, ne: int, sw: int, se: int) -> Any:
    mixed = nw * 0x1E3779B97F4A7C15 + ne * 0x42B2AE3D27D4EB4F + sw * 0x165667B19E3779F9
    return np.uint32((mixed + se * 0x27D4EB2F165667C5) >> 32 & len(heads) - 1)


@inlined
def _take(counters: Table, links: Table) -> Any:
    counters[SPARE] -= 1
    entry = counters[FREE]
    if entry:
        counters[FREE] = links[entry]
        return entry
    counters[FRESH] += 1
    return np.int32(counters[FRESH] - 1)


@inlined
def _join(pools: Pools, four: Any) -> Any:
    nw, ne, sw, se = four
    if nw | ne | sw | se == 0:
        return np.int32(0)
    bucket = _bucket(pools.node_heads, nw, ne, sw, se)
    node = pools.node_heads[bucket]
    while node:
        row = pools.nodes[np.uint32(node)]
        if (row[0] ^ nw) | (row[1] ^ ne) | (row[2] ^ sw) | (row[3] ^ se) == 0:
            return node
        node = row[NEXT]
    node = _take(pools.node_counters, pools.nodes[:, NEXT])
    row = pools.nodes[np.uint32(node)]
    row[0], row[1], row[2], row[3] = nw, ne, sw, se
    row[NEXT], row[FULL_RESULT], row[REST_TAG] = pools.node_heads[bucket], UNKNOWN, 0
    pools.node_heads[bucket] = node
    return node


@inlined
def _leaf_bucket(heads: Table, words: NDArray[np.uint64]) -> Any:
    total = np.uint64(0)
    for index in range(len(words)):
        word = words[index]
        mixed = (word ^ word >> np.uint64(29)) * np.uint64(0x1E3779B97F4A7C15)
        total += (mixed ^ mixed >> np.uint64(32)) * np.uint64(
            0x42B2AE3D27D4EB4F * (2 * index + 1) ^ index << 40
        )
    return np.uint32(total >> np.uint64(32) & np.uint64(len(heads) - 1))


@inlined
def _differ(left: NDArray[np.uint64], right: NDArray[np.uint64]) -> Any:
    difference = np.uint64(0)
    for index in range(len(left)):
        difference |= left[index] ^ right[index]
    return difference != 0


@inlined
def _leaf(pools: Pools, words: NDArray[np.uint64]) -> Any:
    if not _differ(words, pools.leaves[0]):
        return np.int32(0)
    bucket = _leaf_bucket(pools.leaf_heads, words)
    leaf = pools.leaf_heads[bucket]
    while leaf and _differ(words, pools.leaves[leaf]):
        leaf = pools.leaf_links[leaf]
    if not leaf:
        leaf = _take(pools.leaf_counters, pools.leaf_links)
        for index in range(len(words)):
            pools.leaves[leaf, index] = words[index]
        pools.leaf_links[leaf], pools.leaf_heads[bucket] = pools.leaf_heads[bucket], leaf
    return np.int32(-leaf)


@compiled
def add_nodes(pools: Pools, children: Table, numbers: Table) -> None:
    for index in range(len(children)):
        row = children[index]
        numbers[index] = _join(pools, (row[0], row[1], row[2], row[3]))


@compiled
def add_leaves(pools: Pools, leaves: NDArray[np.uint64], numbers: Table) -> None:
    for index in range(len(leaves)):
        numbers[index] = _leaf(pools, leaves[index])


@inlined
def _expect(pools: Pools, four: Any) -> None:
    """Start fetching the node that a join will most likely find, so that several waits overlap."""
    node = pools.node_heads[_bucket(pools.node_heads, four[0], four[1], four[2], four[3])]
    _prefetch(np.int64(pools.nodes.ctypes.data) + node * (4 * NODE_FIELDS))


@inlined
def _lay_out_nine(pools: Pools, frame: Table) -> None:
    nodes, parts = pools.nodes, frame[PARTS:]
    row = nodes[frame[NODE]]
    nw, ne, sw, se = nodes[row[0]], nodes[row[1]], nodes[row[2]], nodes[row[3]]
    north, south = (nw[1], ne[0], nw[3], ne[2]), (sw[1], se[0], sw[3], se[2])
    west, east = (nw[2], nw[3], sw[0], sw[1]), (ne[2], ne[3], se[0], se[1])
    middle = nw[3], ne[2], sw[1], se[0]
    for four in (north, west, middle, east, south):
        _expect(pools, four)
    parts[0], parts[2], parts[6], parts[8] = row[0], row[1], row[2], row[3]
    parts[1], parts[3], parts[4] = _join(pools, north), _join(pools, west), _join(pools, middle)
    parts[5], parts[7] = _join(pools, east), _join(pools, south)


@inlined
def _lay_out_four(pools: Pools, frame: Table) -> None:
    parts = frame[PARTS:]
    for at in (0, 1, 3, 4):
        _expect(pools, (parts[at], parts[at + 1], parts[at + 3], parts[at + 4]))
    for number in range(4):
        at = number + (number >> 1)
        parts[9 + number] = _join(pools, (parts[at], parts[at + 1], parts[at + 3], parts[at + 4]))


@inlined
def _known(row: Table, kind: int, tag: int) -> Any:
    if kind == FULL:
        return row[FULL_RESULT]
    return row[REST_RESULT] if kind == REST and row[REST_TAG] == tag else np.int32(UNKNOWN)


@inlined
def _remember(row: Table, kind: int, tag: int, result: int) -> None:
    if kind == FULL:
        row[FULL_RESULT] = result
    elif kind == REST:
        row[REST_RESULT], row[REST_TAG] = result, tag


@inlined
def _step_leaves(pools: Pools, jump: Jump, row: Table, kind: int) -> Any:
    first, size = np.int64(pools.leaves.ctypes.data), pools.leaves.strides[0]
    leaves = (
        first - row[0] * size,
        first - row[1] * size,
        first - row[2] * size,
        first - row[3] * size,
    )
    rest = np.int64(jump.result.ctypes.data), np.int64(jump.leaf_generations[kind]), jump.scratch
    _call(jump.leaf_step, leaves + rest)
    return _leaf(pools, jump.result)


@compiled
def resume(pools: Pools, jump: Jump, level: int, turns: int) -> int:
    """Go on from the frame of `level`, and return the level to go on from next time.

    When that is the last frame's, its first part is the jump's result.
    """
    nodes, top = pools.nodes, len(jump.frames) - 1
    while level < top and turns > 0:
        if min(pools.node_counters[SPARE], pools.leaf_counters[SPARE]) < TURN_NEEDS:
            break
        turns -= 1
        frame = jump.frames[level]
        stage, kind = frame[STAGE], frame[KIND]
        if stage == 13:
            parts = frame[PARTS + 9 :]
            result = _join(pools, (parts[0], parts[1], parts[2], parts[3]))
            _remember(nodes[frame[NODE]], kind, jump.tags[level], result)
            level += 1
            frame = jump.frames[level]
        else:
            if stage == 0:
                _lay_out_nine(pools, frame)
            elif stage == 9:
                _lay_out_four(pools, frame)
            tag = jump.tags[level - 1]
            if kind == REST and stage < 9:
                kind = jump.first_kinds[level]
            elif kind == REST and not tag:
                kind = NONE
            square = frame[PARTS + stage]
            row = nodes[np.uint32(square)]
            result = _known(row, kind, tag) if square else square
            if result == UNKNOWN and level == 1:
                result = _step_leaves(pools, jump, row, kind)
                _remember(row, kind, tag, result)
            elif result == UNKNOWN and kind == NONE:
                inner = nodes[row[0], 3], nodes[row[1], 2], nodes[row[2], 1], nodes[row[3], 0]
                result = _join(pools, inner)
            elif result == UNKNOWN:
                level -= 1
                frame = jump.frames[level]
                frame[NODE], frame[KIND], frame[STAGE] = square, kind, 0
                continue
        frame[PARTS + frame[STAGE]] = result
        frame[STAGE] += 1
    return level


@compiled
def mark(
    nodes: Table, waiting: Table, count: int, results_too: bool, marks: Any, leaf_marks: Any
) -> None:
    """Mark all that the first `count` of `waiting` reach. It has room for five more a level."""
    while count:
        count -= 1
        node = waiting[count]
        if node < 0:
            leaf_marks[-node] = True
        elif not marks[node]:
            marks[node] = True
            for field in range(4):
                waiting[count + field] = nodes[node, field]
            count += 4
            if results_too and nodes[node, FULL_RESULT] != UNKNOWN:
                waiting[count] = nodes[node, FULL_RESULT]
                count += 1


@inlined
def _release(counters: Table, links: Table, entry: int) -> None:
    links[entry], counters[FREE] = counters[FREE], entry
    counters[SPARE] += 1


@compiled
def sweep(pools: Pools, marks: Any, leaf_marks: Any, first: int, stop: int) -> None:
    """Put a range's marked entries into the hash tables, and its others on the free lists."""
    nodes, heads = pools.nodes, pools.node_heads
    for node in range(min(stop, pools.node_counters[FRESH]) - 1, first - 1, -1):
        if not marks[node]:
            _release(pools.node_counters, nodes[:, NEXT], node)
            continue
        row = nodes[node]
        bucket = _bucket(heads, row[0], row[1], row[2], row[3])
        row[NEXT], heads[bucket] = heads[bucket], node
        full, rest = row[FULL_RESULT], row[REST_RESULT]
        if full != UNKNOWN and not (leaf_marks[-full] if full < 0 else marks[full]):
            row[FULL_RESULT] = UNKNOWN
        if row[REST_TAG] and not (leaf_marks[-rest] if rest < 0 else marks[rest]):
            row[REST_TAG] = 0
    for leaf in range(min(stop, pools.leaf_counters[FRESH]) - 1, first - 1, -1):
        if leaf_marks[leaf]:
            bucket = _leaf_bucket(pools.leaf_heads, pools.leaves[leaf])
            pools.leaf_links[leaf], pools.leaf_heads[bucket] = pools.leaf_heads[bucket], leaf
        else:
            _release(pools.leaf_counters, pools.leaf_links, leaf)
