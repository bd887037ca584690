"""Life on many small tori, as a researcher would write it: in NumPy, or in Numba on one thread."""

import numba
import numpy as np

SIDE = 32
TABLE_BITS = 16


def generation(worlds: np.ndarray) -> np.ndarray:
    """Of `[n, y, x]`."""
    padded = np.pad(worlds, ((0, 0), (1, 1), (1, 1)), "wrap")
    columns = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    neighbors = columns[..., :-2] + columns[..., 1:-1] + columns[..., 2:] - worlds
    return ((neighbors | worlds) == 3).view(np.uint8)


def lifetimes(worlds: np.ndarray) -> np.ndarray:
    """The first generation of each 32×32 world's cycle, trusting a hash of 64 bits."""
    rows = np.packbits(worlds.reshape(len(worlds), -1), axis=1).view(np.uint32).byteswap()
    return _lifetimes(rows)


@numba.njit
def _advance(rows, ones, twos):
    """A row is a word. `ones` and `twos` take each row's sums of three, with a row at each end."""
    for y in range(SIDE):
        row = rows[y]
        left, right = np.uint32(row << 1 | row >> SIDE - 1), np.uint32(row >> 1 | row << SIDE - 1)
        ones[y + 1], twos[y + 1] = left ^ right ^ row, (left & right) | (row & (left ^ right))
    for sums in (ones, twos):
        sums[0], sums[SIDE + 1] = sums[SIDE], sums[1]
    for y in range(SIDE):
        odd = ones[y] ^ ones[y + 1] ^ ones[y + 2]
        carry = (ones[y] & ones[y + 1]) | (ones[y + 2] & (ones[y] ^ ones[y + 1]))
        # Of the four bits of weight two, one is set in a total of 3, and two in a total of 4.
        first, second = twos[y] ^ twos[y + 1], twos[y + 2] ^ carry
        pairs = (twos[y] & twos[y + 1]) ^ (twos[y + 2] & carry)
        one, two = (first ^ second) & ~pairs, ~(first ^ second) & (first | pairs)
        rows[y] = (odd & one) | (~odd & two & rows[y])


@numba.njit
def _lifetimes(worlds):
    starts, clock = np.empty(len(worlds), np.int64), 0
    # An entry whose time is before a world's first is free, so the table is never cleared.
    hashes, times = np.zeros(2**TABLE_BITS, np.uint64), np.full(2**TABLE_BITS, -1, np.int64)
    ones, twos = np.empty(SIDE + 2, np.uint32), np.empty(SIDE + 2, np.uint32)
    for index in range(len(worlds)):
        rows, first = worlds[index].copy(), clock
        pairs = rows.view(np.uint64)
        while True:
            digest = np.uint64(1)
            for pair in pairs:
                digest = (digest ^ pair) * np.uint64(0xD6E8FEB86659FD93)
                digest ^= digest >> np.uint64(27)
            slot = np.int64(digest >> np.uint64(64 - TABLE_BITS))
            while times[slot] >= first and hashes[slot] != digest:
                slot = (slot + 1) % 2**TABLE_BITS
            if times[slot] >= first:
                starts[index] = times[slot] - first
                break
            hashes[slot], times[slot], clock = digest, clock, clock + 1
            _advance(rows, ones, twos)
    return starts
