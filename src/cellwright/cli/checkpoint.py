"""Save a long run now and then, so that the same command carries on where it was cut off."""

import hashlib
import json
import math
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from cellwright import formats
from cellwright.base.box import Box
from cellwright.base.errors import CellwrightError, printable
from cellwright.cells.base import Cells, Moved
from cellwright.cells.content import Content
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.soup import Soup
from cellwright.cells.streaming import stream_runs
from cellwright.cli.populations import KeptRows
from cellwright.engines.base import Counts
from cellwright.engines.simulation import Simulation
from cellwright.formats import npz
from cellwright.outputs import saving
from cellwright.outputs.saving import locks, temporaries
from cellwright.outputs.saving.atomic import FileHeld
from cellwright.rules import rule_file_text
from cellwright.rules.families.margolus import Margolus
from cellwright.rules.families.model import Model
from cellwright.rules.families.table import Table
from cellwright.scene import Scene, values

DEFAULT_INTERVAL = "10m"
TREE_BASES, TREE_PRIMES = (16807, 48271), (2**31 - 1, 2**31 - 19, 2**31 - 61)
DURATION = re.compile(r"([0-9]*\.?[0-9]+) *([smh])")
SECONDS = {"s": 1, "m": 60, "h": 3600}
# Waiting for a held file at every short interval would take most of the run's time.
HELD_PAUSE_SECONDS = 10.0
# How much of a run is repeated to recognise its populations.
REPLAYED_CELLS, REPLAYED_GENERATIONS, REPLAYED_SECONDS = 2**24, 10_000, 1.0


class Checkpoint:
    """An ordinary .npz, with a mark of the start that it came from."""

    def __init__(self, name: str, interval: str | None) -> None:
        if not name.lower().endswith(".npz"):
            raise CellwrightError(f"a checkpoint's name ends in .npz, unlike {name}")
        self.path, self._seconds, self._generations = Path(name), math.inf, 0
        if found := DURATION.fullmatch((interval or DEFAULT_INTERVAL).strip().lower()):
            self._seconds = float(found[1]) * SECONDS[found[2]]
        else:
            self._generations = _count(interval)
        self.resumed = False
        self._held_until = -math.inf

    @property
    def populations(self) -> Path:
        """Where the rows of a CSV output are kept between runs."""
        return self.path.with_suffix(".populations")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other runs off the files, where there are locks. One ends with its process."""
        with suppress(FileHeld):  # it may be free by the time that it is written
            saving.check_writable(self.path)
        with ExitStack() as stack:
            try:
                stack.enter_context(locks.held(self.path.with_suffix(".in-use")))
            except BlockingIOError:
                raise CellwrightError(f"another run is using the checkpoint {self.path}") from None
            yield

    def open(self, scene: Scene) -> tuple[int, Content]:
        """The run's first generation, and the world to go on from. It must be claimed."""
        saved = formats.read(self.path) if self.path.exists() else None
        if saved is not None and (scene.is_soup or scene.fill is not None) and scene.seed is None:
            scene = replace(scene, seed=saved.notes.seed)
        start = scene.content()
        if start.notes.chance_seed is None:
            start = start.with_chance_seed(saved.notes.chance_seed if saved else None)
        self._mark, world = _mark_of(start), saved or start
        if saved is not None and npz.run_of(self.path) != self._mark:
            raise CellwrightError(
                f"{self.path} is not a checkpoint of this start, rule and grid; "
                "name another file, or delete it to start again"
            )
        if world.generation > start.generation + scene.generations:
            raise CellwrightError(
                f"{self.path} is already at generation {world.generation}, past the end"
            )
        temporaries.remove_leftovers(self.path.resolve(), sole_writer=True)
        self.resumed, self._stored = saved is not None, world.generation
        self._start, self._earlier = start, world.generation - start.generation
        self._note(world.generation)
        return start.generation, world

    def kept_rows(self) -> KeptRows:
        return KeptRows(self.populations, self._mark, self._earlier, self._replay)

    def _replay(self) -> list[int]:
        simulation = Simulation(self._start)
        populations = [simulation.cells.population()]

        def observe(burst: int, counts: Counts | None) -> None:
            populations.extend([] if counts is None else counts.tolist())

        if simulation.frame().volume <= REPLAYED_CELLS:
            generations = min(self._earlier, REPLAYED_GENERATIONS)
            simulation.advance(generations, observe, count=True, seconds=REPLAYED_SECONDS)
        return populations

    def next_stop(self, last: int) -> tuple[int, float]:
        """The generation to run to, and the most seconds to take."""
        due = self._saved + self._generations if self._generations else last
        return min(last, due), self._time + self._seconds - time.monotonic()

    def is_due(self, generation: int) -> bool:
        counted = 0 < self._generations <= generation - self._saved
        return counted or time.monotonic() - self._time >= self._seconds

    def save(self, content: Content, *, last: bool) -> None:
        """Raises FileHeld if another program has the file open. Then only the `last` is urgent."""
        try:
            if content.generation != self._stored and (last or time.monotonic() > self._held_until):
                self.write(content, self.path)
                self._stored = content.generation
        except FileHeld:
            self._held_until = time.monotonic() + HELD_PAUSE_SECONDS
            raise
        finally:
            self._note(content.generation)

    def write(self, content: Content, path: Path) -> None:
        with saving.atomic_file(path) as file:
            npz.write(content, file, self._mark)

    def _note(self, generation: int) -> None:
        self._saved, self._time = generation, time.monotonic()


def _count(text: str | None) -> int:
    try:
        count: int = values.checked({"generations": text})["generations"]
    except CellwrightError:
        count = 0
    if not count:
        raise CellwrightError(
            f"the interval is generations, or a time such as 30s, 10m or 2h, not {text!r}"
        )
    return count


def _mark_of(start: Content) -> str:
    """A digest of the rule, grid, generation and cells. Stored marks rely on it never changing."""
    rule, grid, cells = start.rule_or_default(), start.grid, start.cells
    facts = [str(rule), grid.shape, grid.boundary, grid.seam_axis, grid.shift, start.generation]
    facts += [rule.shift] if isinstance(rule, Margolus) and any(rule.shift) else []
    digest = hashlib.sha256(rule.branches if isinstance(rule, Table) else b"")
    if isinstance(rule, Model):
        facts += [rule_file_text(rule), start.notes.chance_seed]
    if isinstance(soup := cells.source if isinstance(cells, Moved) else cells, Soup):
        facts += [cells.box.start, soup.box.start, soup.box.shape, soup.threshold, soup.seed]
    elif (bounds := cells.bounds()) is not None:
        facts += [bounds.start, bounds.shape, printable(cells.population(), "the population")]
        if isinstance(cells, Quadtree):  # it may have too many cells to list
            facts += [cells.polynomial(TREE_BASES, prime) for prime in TREE_PRIMES]
        else:
            digest.update(_digest_of_runs(cells, bounds))
    digest.update(json.dumps(facts).encode())
    return digest.hexdigest()


def _digest_of_runs(cells: Cells, bounds: Box) -> bytes:
    """A digest for each field, so that it does not matter where the batches end."""
    digests = [hashlib.sha256() for _ in range(bounds.ndim + 2)]
    for corners, lengths, states in stream_runs(cells, bounds):
        for digest, field in zip(digests, (*corners, lengths, states), strict=True):
            digest.update((field % 2**61 if field.dtype == object else field).astype("<i8").data)
    return b"".join(digest.digest() for digest in digests)
