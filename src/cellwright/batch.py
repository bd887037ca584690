"""Many bounded worlds of one shape, which step together."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cellwright.base import forks, memory
from cellwright.base.box import size_text
from cellwright.base.errors import CellwrightError, number_text, whole_number
from cellwright.base.pickles import Stored
from cellwright.cells.content import Notes
from cellwright.cells.soup import checked_seed
from cellwright.engines import batch as engines
from cellwright.engines.base import Limits
from cellwright.engines.batch import gathering
from cellwright.engines.batch.base import BatchEngine
from cellwright.engines.batch.worlds import Numbers, Worlds
from cellwright.pattern import Pattern
from cellwright.rules import Rule
from cellwright.rules.functions import Function

AnyRule = Rule | str | Function


class _NoSuchWorld(CellwrightError, IndexError):
    pass


class Batch(Stored):
    """Worlds on one bounded grid, with one rule or with a rule for each.

    `source` is an array `[n, y, x]` or `[n, z, y, x]`, which is copied and whose edges wrap, or a
    list of bounded patterns of one shape. `rule` and `boundary` override the source's. A list of
    rules, all on one neighbourhood, gives each world its own. `engine` is `"auto"`, `"reference"`,
    `"cpu"` or `"gpu"`, and `threads` defaults to every core that the process may use. Neither
    changes a result. Under a rule with chance, each world draws independently from `seed`.

    `len(batch)` is the number of worlds, and `batch[i]` is one of them now, as a Pattern.
    """

    __slots__ = (
        "__weakref__", "_engine", "_grid", "_notes", "_options", "_rules", "_size", "_turns",
    )  # fmt: skip
    _engine: BatchEngine

    def __init__(
        self,
        source: ArrayLike | Iterable[Pattern],
        rule: AnyRule | Iterable[AnyRule] | None = None,
        *,
        boundary: str | None = None,
        engine: str = "auto",
        threads: int | None = None,
        seed: int | None = None,
    ) -> None:
        engines.check_name(engine)
        threads = None if threads is None else whole_number(threads, "threads", least=1)
        notes: list[Notes] = []
        if isinstance(given := _array_or_patterns(source), list):
            worlds = gathering.from_contents([it._content for it in given], rule, boundary)
            notes = [it._content.notes for it in given]
        else:
            worlds = gathering.from_array(given, rule, boundary, Limits(threads).threads)
        if seed is None and notes:
            seed = notes[0].seed if notes[0].chance_seed is None else notes[0].chance_seed
        self.__setstate__((replace(worlds, seed=checked_seed(seed)), notes, engine, threads))

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: int) -> Pattern:
        number = whole_number(index, "the index of a world")
        if not -self._size <= number < self._size:
            raise _NoSuchWorld(f"a batch of {self._size} has no world {number_text(number)}")
        with self._turns.lock:
            content = self._engine.content(number % self._size)
        if self._notes:
            notes = replace(self._notes[number], chance_seed=content.notes.chance_seed)
            content = replace(content, notes=notes)
        return Pattern._of(content)

    def __iter__(self) -> Iterator[Pattern]:
        return map(self.__getitem__, range(self._size))

    @property
    def generation(self) -> int:
        """The one that the source's patterns shared, or else 0, plus every step since."""
        return self._engine.generation

    @property
    def population(self) -> NDArray[np.int64]:
        """`[n]`: the number of non-zero cells in each world, dying ones included."""
        with self._turns.lock:
            return self._engine.populations()

    @property
    def engine(self) -> str:
        """The engine's name. For `"auto"`, it is the one chosen."""
        return self._engine.name

    def step(self, generations: int = 1) -> None:
        """Advance every world. After Ctrl-C, all the cells are those of `generation`."""
        generations = whole_number(generations, "generations", least=0)
        with self._turns.lock:
            self._advance(generations)

    def to_numpy(self) -> NDArray[np.uint8]:
        """A copy of the cells: `[n, y, x]` or `[n, z, y, x]`."""
        states = self._room((), f"an array of {self._text}", "read them one by one, as batch[i]")
        with self._turns.lock:
            self._engine.read_into(states)
        return states

    def populations(self, generations: int) -> NDArray[np.int64]:
        """Advance, and return `[t, n]`: the populations now, and after each generation."""
        generations = whole_number(generations, "generations", least=0)
        what = f"a table of {number_text(generations + 1)} populations of {self._size:,} worlds"
        memory.require(8 * (generations + 1) * self._size, what)
        table = np.empty((generations + 1, self._size), np.int64)
        with self._turns.lock:
            table[0] = self._engine.populations()
            self._advance(generations, table[1:])
        return table

    def record(self, generations: int, every: int = 1) -> NDArray[np.uint8]:
        """Advance, and return the cells before the first generation and after each `every`.

        The array is `[t, n, y, x]` or `[t, n, z, y, x]`, with `generations // every + 1` frames. A
        recording that memory cannot hold is refused before the first step.
        """
        generations = whole_number(generations, "generations", least=0)
        every = whole_number(every, "every", least=1)
        count = generations // every + 1
        what = f"a recording of {number_text(count)} frames of {self._text}"
        recording = self._room((count,), what, "raise `every`, or record fewer worlds")
        with self._turns.lock:
            for number, frame in enumerate(recording):
                self._advance(every if number else 0)
                self._engine.read_into(frame)
            self._advance(generations % every)
        return recording

    def _advance(self, generations: int, counts: Numbers | None = None) -> None:
        if generations:
            self._engine = self._engine.suited_to(generations)
            self._engine.advance(generations, counts)

    def _room(self, frames: tuple[int, ...], what: str, advice: str) -> NDArray[np.uint8]:
        shape = *frames, self._size, *self._grid.shape
        memory.require(math.prod(shape), what, advice)
        return np.empty(shape, np.uint8)

    @property
    def _text(self) -> str:
        return f"{self._size:,} worlds of {size_text(self._grid.shape)} cells"

    def __getstate__(self) -> tuple[Worlds, list[Notes], str, int | None]:
        with self._turns.lock:
            return self._engine.snapshot(), self._notes, *self._options

    def __setstate__(self, state: tuple[Worlds, list[Notes], str, int | None]) -> None:
        worlds, self._notes, engine, threads = state
        self._options, self._turns = (engine, threads), forks.Turns()
        self._grid, self._rules, self._size = worlds.grid, worlds.rules, len(worlds)
        self._engine = engines.start(worlds, engine, Limits(threads).threads)

    def __repr__(self) -> str:
        worlds = f"{self._size:,} world{'s' * (self._size > 1)}"
        rules = self._rules[0] if len(self._rules) == 1 else f"{len(self._rules):,} rules"
        return f"<Batch: {worlds}, {rules} on {self._grid}, generation {self.generation}>"


def _array_or_patterns(source: Any) -> NDArray[Any] | list[Pattern]:
    if not hasattr(source, "__array__"):
        if isinstance(source, str | bytes) or not np.iterable(source):
            raise CellwrightError(
                f"a batch is made from an array or a list of patterns, not {type(source).__name__}"
            )
        if not (source := list(source)):
            raise CellwrightError("a batch needs at least one world")
        if any(isinstance(each, Pattern) for each in source):
            if not all(isinstance(each, Pattern) for each in source):
                raise CellwrightError("a batch is made from patterns or from arrays, not both")
            return source
    if np.ma.is_masked(source):
        raise CellwrightError("the array has masked cells; choose their state with .filled()")
    try:
        array = np.asarray(source)
    except ValueError:
        raise CellwrightError("the worlds of a batch, or their rows, differ in size") from None
    if array.ndim == 1 and array.dtype == object and len(array):
        if isinstance(source, np.ndarray):
            return _array_or_patterns(list(array))
        raise CellwrightError(f"a batch holds arrays or patterns, not {type(array[0]).__name__}")
    return array
