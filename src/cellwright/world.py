"""The one mutable public object."""

import functools
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cellwright.base import forks
from cellwright.base.errors import CellwrightError, whole_number, whole_numbers
from cellwright.base.grid import Grid
from cellwright.base.pickles import Stored
from cellwright.cells.content import Content
from cellwright.cells.dense import checked_copy
from cellwright.cells.placement import place
from cellwright.engines import recording
from cellwright.engines.simulation import Simulation
from cellwright.outputs import saving
from cellwright.outputs.saving import PathName
from cellwright.pattern import Pattern
from cellwright.render import stills
from cellwright.render.look import Look
from cellwright.render.replay import Paste, Replay
from cellwright.rules import Rule
from cellwright.rules.functions import Function

if TYPE_CHECKING:
    from PIL.Image import Image

Method = TypeVar("Method", bound=Callable[..., Any])
Part = tuple[Sequence[int], Sequence[int]]  # a position and a shape


def _in_turn(method: Method) -> Method:
    """Engines release the GIL, so a second thread would otherwise meet half a generation."""

    @functools.wraps(method)
    def locked(self: "World", *arguments: Any, **options: Any) -> Any:
        with self._turns.lock:
            return method(self, *arguments, **options)

    return cast(Method, locked)


class World(Stored):
    """Cells, a rule and a grid, advanced by an engine.

    `source` is a Pattern, or an array, which is copied and whose edges wrap. `rule`, `shape` and
    `boundary` (`"wrap"`, `"dead"` or `"infinite"`) override the source's. `engine` is `"auto"`,
    `"reference"`, `"cpu"`, `"gpu"`, `"tiles"`, `"hashlife"` or, under `mpiexec`, `"mpi"`,
    `"mpi:cpu"` or `"mpi:gpu"`. `threads` defaults to every core that the process may use, and
    `memory`, the bytes that HashLife may keep, to 40% of what is free. None of the three changes a
    result. Shapes and positions are in NumPy's axis order.

    `seed` is for a rule with chance. It defaults to the source's `chance_seed`, then to its soup's
    seed, and then to a random one.

    Calls from several threads take turns. `generation` can be watched without waiting.
    """

    __slots__ = ("__weakref__", "_replay", "_simulation", "_turns")

    def __init__(
        self,
        source: Pattern | ArrayLike,
        rule: Rule | str | Function | None = None,
        *,
        shape: Sequence[int] | None = None,
        boundary: str | None = None,
        engine: str = "auto",
        threads: int | None = None,
        memory: int | None = None,
        seed: int | None = None,
    ) -> None:
        if isinstance(source, Pattern):
            content = source._content
        else:
            cells = checked_copy(source)
            if cells.box.volume == 0 and shape is None and boundary != "infinite":
                raise CellwrightError(f"an array of shape {cells.box.shape} has no cells")
            content = Content(cells, Grid(cells.box.shape, "wrap"))
        start = place(content, rule, shape, boundary)
        self._turns = forks.Turns()
        self._simulation = Simulation(start.with_chance_seed(seed), engine, threads, memory)
        self._replay = Replay(self._simulation.view())

    @property
    def rule(self) -> Rule:
        """The rule, without a grid suffix."""
        return Rule._of(self._simulation.rule)

    @property
    def chance_seed(self) -> int | None:
        """The seed that a rule with chance draws from."""
        return self._simulation.notes.chance_seed

    @property
    def generation(self) -> int:
        """The source's generation plus every step since."""
        return self._simulation.generation

    @property
    @_in_turn
    def population(self) -> int:
        """The number of non-zero cells, dying ones included."""
        return self._simulation.cells.population()

    @property
    @_in_turn
    def shape(self) -> tuple[int, ...]:
        """The shape of `to_numpy()`."""
        return self._simulation.frame().shape

    @property
    @_in_turn
    def position(self) -> tuple[int, ...]:
        """The coordinates of `to_numpy()`'s first corner."""
        return self._simulation.frame().start

    @property
    def boundary(self) -> str:
        """`"wrap"`, `"dead"` or `"infinite"`, or one that a rule's suffix gave.

        Those are `"klein"`, `"cross-surface"`, `"sphere"`, and `"background"` for a B0 rule's `:P`.
        A tube or a shifted torus wraps.
        """
        return self._simulation.grid.boundary

    @property
    @_in_turn
    def engine(self) -> str:
        """The engine's name. For `"auto"`, it is the one chosen."""
        return self._simulation.engine_name

    def step(self, generations: int = 1) -> None:
        """Advance. After Ctrl-C, the cells are those of `generation`."""
        if type(generations) is not int or not 0 <= generations < 2**63:
            generations = whole_number(generations, "generations", least=0)
        with self._turns.lock:  # `_in_turn` would take longer than a small world's generation
            self._simulation.advance(generations)

    @_in_turn
    def populations(self, generations: int, by_state: bool = False) -> NDArray[np.int64]:
        """Advance, and return the population before the first generation and after each.

        With `by_state` it is `[t, state]`. Column 0 is the dead cells, or 0 on an unbounded grid.
        """
        generations = whole_number(generations, "generations", least=0)
        if not isinstance(by_state, bool | np.bool_):
            raise CellwrightError(f"by_state is True or False, not {by_state!r}")
        count = recording.populations_by_state if by_state else recording.populations
        return count(self._simulation, generations)

    @_in_turn
    def record(
        self, generations: int, every: int = 1, box: Part | None = None
    ) -> NDArray[np.uint8]:
        """Advance, and return the cells before the first generation and after each `every`.

        The array is `[t, y, x]` or `[t, z, y, x]`, with `generations // every + 1` frames. `box` is
        a position and a shape, as for `to_numpy`, and an unbounded world needs one. A recording
        that memory cannot hold is refused before the first step.
        """
        return recording.frames(
            self._simulation,
            whole_number(generations, "generations", least=0),
            whole_number(every, "every", least=1),
            None if box is None else self._simulation.grid.part(box),
        )

    def to_numpy(self, box: Part | None = None) -> NDArray[np.uint8]:
        """A copy of the grid, or of an infinite world's bounding box.

        `box` is a position and a shape, to read those cells instead.
        """
        simulation = self._simulation
        with self._turns.lock:  # as in `step`
            part = simulation.frame() if box is None else simulation.grid.part(box)
            return simulation.cells.read(part)

    @_in_turn
    def paste(
        self,
        pattern_or_array: Pattern | ArrayLike,
        at: Sequence[int] | None = None,
        *,
        mode: Literal["or", "copy"] = "or",
    ) -> None:
        """Put a pattern's first corner at `at`, by default its own position.

        `"or"` writes its non-zero cells, and `"copy"` its zeros too. It wraps on a torus, and is
        refused if it would overhang a dead edge.
        """
        if mode not in ("or", "copy"):
            raise CellwrightError(f"the mode is 'or' or 'copy', not {mode!r}")
        if isinstance(pattern_or_array, Pattern):
            cells, frame = pattern_or_array._content.cells, pattern_or_array._content.frame
        else:
            cells = checked_copy(pattern_or_array)
            frame = cells.box
        corner = frame.start if at is None else whole_numbers(at, "the position")
        ndim = self._simulation.grid.ndim
        for what, given in (("pattern", frame.ndim), ("position", len(corner))):
            if given != ndim:
                raise CellwrightError(f"the {what} is {given}D, but the world is {ndim}D")
        self._simulation.paste(cells, frame, corner, zeros_too=mode == "copy")
        self._replay.note_paste(Paste(self.generation, cells, frame, corner, mode == "copy"))

    @_in_turn
    def snapshot(self) -> Pattern:
        """The present cells, rule, grid and generation, as an immutable Pattern."""
        return Pattern._of(self._simulation.snapshot())

    @_in_turn
    def save(self, path: str | os.PathLike[str], **picture_options: Any) -> None:
        """Write the world in the format that the extension names. The write is atomic.

        A picture takes the options of `render`, a .vox, .obj or .glb its `palette` and `color_by`,
        and a mesh `printable` and `smooth`.
        """
        look = saving.look_for(path, picture_options)
        saving.save(self._simulation.view(), path, look, self._replay.ages(self._simulation, look))

    @_in_turn
    def render(self, **picture_options: Any) -> "Image":
        """A picture of the world, as an RGB Pillow image, or RGBA if `transparent`.

        The options are `view` (`"flat"`, `"cubes"`, `"sphere"` or `"voxels"`), `resolution` (width
        and height), `scale` (pixels a cell), `palette` (a name, or hex colours), `camera` (yaw,
        pitch and distance), `look_at` (a point), `cut` (`"z"` or `"z=48"`), `color_by` (`"state"`,
        `"age"` or `"distance"`), `trails` (generations), `samples`, `glow`, `aperture`, `floor`
        and `transparent`.
        """
        content, look = self._simulation.view(), Look.checked(**picture_options)
        stills.check(content, look)
        ages = self._replay.ages(self._simulation, look)
        return stills.image_of(stills.draw(content, look, ages))

    @_in_turn
    def film(
        self, path: PathName | Sequence[PathName], generations: int = 0, **options: Any
    ) -> None:
        """Advance, and write a .gif, .webp, .mp4 or .webm, or a file a frame if the name has ####.

        Several paths share one run. The options are those of `render`, and `every` (generations a
        frame) or `frames`, `fps`, `orbit` (degrees), `tween`, `loop` and `skip_frames`. `camera`
        and `look_at` may be functions of a time from 0 to 1, or mappings from such times, which
        are eased. With `loop`, the world finds its own length.
        """
        from cellwright import filming

        generations = whole_number(generations, "generations", least=0)
        filming.film(self._simulation, self._replay, path, generations, options)

    @_in_turn
    def show(self, **picture_options: Any) -> Any:
        """Run the world in a window or, in a notebook, return a live widget.

        The options are those of `render`.
        """
        from cellwright import viewer

        return viewer.show(self._simulation, Look.checked(**picture_options), turns=self._turns)

    @_in_turn
    def _repr_png_(self) -> bytes | None:
        from cellwright import viewer

        return viewer.thumbnail(self._simulation)

    @_in_turn
    def __getstate__(self) -> tuple[Any, ...]:
        run = self._simulation
        return run.snapshot(), run.requested_engine, run.threads, run.memory

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._turns, self._simulation = forks.Turns(), Simulation(*state)
        self._replay = Replay(self._simulation.view())

    def __repr__(self) -> str:
        simulation = self._simulation
        return f"<World: {simulation.rule} on {simulation.grid}, generation {self.generation}>"


def _restore(content: Content, engine: str, threads: int | None, memory: int | None) -> World:
    """The first release's pickles call this."""
    return World(Pattern._of(content), engine=engine, threads=threads, memory=memory)
