"""Notice that a user's function has drawn random numbers."""

import gc
import inspect
import pickle
import random
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

KINDS = random.Random, np.random.Generator, np.random.RandomState
MOST_OBJECTS, MOST_PARTS = 2000, 100  # that are searched, nearest first; of any one object


def watch(function: Callable[..., Any]) -> Callable[[], bool]:
    """Gives a test of whether a global generator, or one that the function can reach, has moved."""
    reachable = [it for it in islice(_reached(function), MOST_OBJECTS) if type(it) in KINDS]

    def states() -> bytes:
        return pickle.dumps([random.getstate(), np.random.get_state(legacy=False), reachable])

    before = states()
    return lambda: states() != before


def _reached(start: object) -> Iterator[object]:
    waiting, seen = deque([start]), {id(start)}
    while waiting:
        yield (found := waiting.popleft())
        for part in _parts(found)[:MOST_PARTS]:
            if id(part) not in seen:
                seen.add(id(part))
                waiting.append(part)


def _parts(thing: object) -> list[object]:
    if isinstance(thing, ModuleType | type):  # through those, everything can be reached
        return []
    if not isinstance(thing, FunctionType):
        return gc.get_referents(thing)
    parts: list[object] = [thing.__defaults__, thing.__kwdefaults__]
    with suppress(ValueError):  # a variable is not yet set
        named = inspect.getclosurevars(thing)
        parts += [*named.nonlocals.values(), *named.globals.values()]
    return parts
