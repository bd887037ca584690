"""A period is shortened a prime factor at a time."""

import itertools
from collections.abc import Iterator


def primes_of(number: int) -> Iterator[int]:
    for factor in itertools.count(2):
        if number == 1:
            return
        if number % factor == 0:
            yield factor
        while number % factor == 0:
            number //= factor
