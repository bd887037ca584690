"""Chance as a hash, so that every engine, thread and resumed run makes the same draws.

All arithmetic is modulo 2^32, z is 0 in 2D, and `mix` is the one that soups use:

    key(n) = mix(mix(low(seed)) + n), and then key(n) = mix(key(n) ^ word) for each word of
             high(seed), low(generation), high(generation), the draw's number, z and y
    v = x × 0x9E3779B9 + key(4)
    v = (v ^ v >> 16) × 0x85EBCA6B
    v = (v ^ v >> 13 ^ key(5)) × 0xC2B2AE35

An event happens when v is below its probability × 2^32. Only the last three lines depend on x, so a
draw costs two multiplications. Draws must never change: tests pin some.
"""

from collections.abc import Sequence
from typing import Any

# MurmurHash3's finaliser: each round is `value ^= value >> shift; value *= factor`.
MIX_ROUNDS = ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1))
STRIDE = 0x9E3779B9
KEYS = (4, 5)  # soups have 1 to 3

# A 32-bit unsigned number, or many: a NumPy array, or a value in code that is being written.
Word = Any


def mix(value: Word) -> Word:
    for shift, factor in MIX_ROUNDS:
        value = value ^ value >> shift
        value *= factor
    return value


def first_keys(seed: Word) -> list[Word]:
    return [mix(mix(seed) + number) for number in KEYS]


def folded(keys: Sequence[Word], *words: Word) -> list[Word]:
    for word in words:
        keys = [mix(key ^ word) for key in keys]
    return list(keys)


def drawn(strided_x: Word, keys: Sequence[Word]) -> Word:
    """`strided_x` is x × STRIDE."""
    (first_shift, first_factor), (second_shift, second_factor), _ = MIX_ROUNDS
    value = strided_x + keys[0]
    value = (value ^ value >> first_shift) * first_factor
    return (value ^ value >> second_shift ^ keys[1]) * second_factor
