"""Immutable cells with their rule, place and grid, and the ways to get some."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cellwright import formats
from cellwright.base.box import Box, subtract
from cellwright.base.errors import CellwrightError, number_text, whole_number, whole_numbers
from cellwright.base.grid import Grid
from cellwright.base.pickles import Stored
from cellwright.cells import phases
from cellwright.cells.algebra import copies, operations, sets
from cellwright.cells.content import Content, Notes
from cellwright.cells.dense import checked_copy
from cellwright.cells.mixed_soup import recipe_of
from cellwright.cells.placement import placed_at, with_rule
from cellwright.cells.soup import Soup
from cellwright.cells.symmetry import same_cells
from cellwright.engines.advancing import advanced
from cellwright.outputs import saving
from cellwright.rules import Rule
from cellwright.rules.families.margolus import Margolus
from cellwright.rules.functions import Function
from cellwright.rules.rule import rule_for
from cellwright.rules.transition import Transition
from cellwright.scene import Scene

# A hash looks at no more than this many cells along each axis.
HASHED_SIDE = 64


class Pattern(Stored):
    """Immutable cells, with a rule, a position, a generation and a grid.

    The array is copied, blank margin and all, with its first corner at `position` on the infinite
    grid. A rule with a suffix puts it on that grid instead, centred unless `position` is given.
    Patterns are equal when their non-zero cells, those cells' coordinates, their rules and their
    grids are. Shapes and positions are in NumPy's axis order.
    """

    __slots__ = ("__weakref__", "_content", "_hash")
    _content: Content
    _hash: int | None

    def __init__(
        self,
        array: "ArrayLike | Pattern",
        rule: Rule | str | Function | None = None,
        *,
        position: Sequence[int] | None = None,
    ) -> None:
        cells = array._content.cells if isinstance(array, Pattern) else checked_copy(array)
        given = None if rule is None else rule_for(cells.box.ndim, rule)
        if isinstance(array, Pattern):
            content = array._content
        else:
            # On its way to a bounded grid, an array holds true states, whatever the background.
            bounded = given and given._grid and given._grid.bounded
            grid = Grid(cells.box.shape, "wrap") if bounded else Grid.infinite(cells.box.ndim)
            content = Content(cells, grid)
        if given is not None:
            content = with_rule(content, given)
        if position is not None:
            start = content.cells.box.start
            content = placed_at(content, whole_numbers(position, "the position"))
            if isinstance(array, Pattern) and isinstance(array._content.rule, Margolus):
                content = phases.moved(content, subtract(content.cells.box.start, start))
        self._content, self._hash = content, None

    @classmethod
    def _of(cls, content: Content) -> "Pattern":
        pattern = cls.__new__(cls)
        pattern._content, pattern._hash = content, None
        return pattern

    @property
    def rule(self) -> Rule | None:
        """The rule, without a grid suffix. If none was named, it is Life where Life can run."""
        transition = self._transition()
        return None if transition is None else Rule._of(transition)

    @property
    def position(self) -> tuple[int, ...]:
        """The coordinates of `to_numpy()`'s first corner."""
        return self._content.frame.start

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of `to_numpy()`."""
        return self._content.frame.shape

    @property
    def generation(self) -> int:
        """The generation that the cells were taken at."""
        return self._content.generation

    @property
    def population(self) -> int:
        """The number of non-zero cells, dying ones included."""
        return self._content.cells.population()

    @property
    def boundary(self) -> str:
        """As for `World.boundary`."""
        return self._content.grid.boundary

    @property
    def seed(self) -> int | None:
        """The seed of the soup that the cells started from, if they did."""
        return self._content.notes.seed

    @property
    def chance_seed(self) -> int | None:
        """The seed with which a world goes on from here, under a rule with chance."""
        return self._content.notes.chance_seed

    def to_numpy(self, box: tuple[Sequence[int], Sequence[int]] | None = None) -> NDArray[np.uint8]:
        """A copy of the grid, or of the pattern's box on the infinite grid.

        `box` is a position and a shape, to read those cells instead.
        """
        content = self._content
        return content.cells.read(content.frame if box is None else content.grid.part(box))

    def to_rle(self) -> str:
        """The text of an RLE file."""
        return saving.rle_text(self._content)

    def save(self, path: str | os.PathLike[str], **picture_options: Any) -> None:
        """Write the pattern in the format that the extension names. The write is atomic.

        A picture takes the options of `World.render`.
        """
        saving.save(self._content, path, saving.look_for(path, picture_options))

    def advance(self, generations: int = 1) -> "Pattern":
        """The pattern so many generations later, as a World's snapshot would give it."""
        return Pattern._of(advanced(self._content, whole_number(generations, "generations", 0)))

    def shift(self, offset: Sequence[int]) -> "Pattern":
        """Moved by `(dy, dx)` or `(dz, dy, dx)`.

        It wraps on a torus, and is refused if a non-zero cell would cross any other edge.
        """
        return Pattern._of(operations.shifted(self._content, whole_numbers(offset, "the offset")))

    def crop(self, box: tuple[Sequence[int], Sequence[int]]) -> "Pattern":
        """Only the cells in a box, which is a position and a shape. They stay where they are."""
        part = Grid.infinite(self._content.grid.ndim).part(box)
        return Pattern._of(operations.cropped(self._content, part))

    def find(
        self, wanted: "Pattern | ArrayLike", *, halo: int = 0, orientations: bool = False
    ) -> list["Pattern"]:
        """Each copy of `wanted` once, as a pattern at its place, in reading order.

        A copy matches in the whole tight box round the non-zero cells, and has `halo` dead cells
        round that. With `orientations`, it may be turned or mirrored.
        """
        options = _search_options(halo, orientations)
        found = copies.copies_in(self._content, Pattern(wanted)._content, *options)
        return [Pattern._of(content) for content in found]

    def replace(
        self,
        wanted: "Pattern | ArrayLike",
        replacement: "Pattern | ArrayLike",
        *,
        halo: int = 0,
        orientations: bool = False,
    ) -> "Pattern":
        """With `replacement` for each copy that `find` gives, first corner on first corner.

        It is turned as the copy is. All the copies go before any replacement comes.
        """
        old, new = Pattern(wanted)._content, Pattern(replacement)._content
        options = _search_options(halo, orientations)
        return Pattern._of(copies.replaced(self._content, old, new, *options))

    def __or__(self, other: "Pattern") -> "Pattern":
        """The cells of both. Where they meet, the other's state wins, as in a paste."""
        return self._combined(other, sets.union)

    def __and__(self, other: "Pattern") -> "Pattern":
        """These cells, where the other has any."""
        return self._combined(other, sets.intersection)

    def __sub__(self, other: "Pattern") -> "Pattern":
        """These cells, where the other has none."""
        return self._combined(other, sets.difference)

    def __xor__(self, other: "Pattern") -> "Pattern":
        """The cells of each, where the other has none."""
        return self._combined(other, sets.symmetric_difference)

    def _combined(self, other: object, operator: operations.Operator) -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented  # type: ignore[no-any-return]
        return Pattern._of(operations.combined(self._content, other._content, operator))

    def rotate(self, k: int = 1, axes: Sequence[int] = (0, 1)) -> "Pattern":
        """Turned as by `np.rot90`, with the same position. A bounded grid turns too.

        So do a Margolus rule's blocks. Triangles take half turns only, and may move by a cell.
        """
        turns = whole_number(k, "the number of turns") % 4
        if len(plane := self._axes(axes)) != 2:
            raise CellwrightError(f"a rotation needs two axes, not {axes!r}")
        first, second = plane
        order = list(range(self._content.grid.ndim))
        if turns % 2:
            order[first], order[second] = second, first
        return self._reoriented([[], [second], plane, [first]][turns], order)

    def flip(self, axis: int | Sequence[int] | None = None) -> "Pattern":
        """Mirrored as by `np.flip`, with the same position. `None` means every axis.

        A Margolus rule's blocks are mirrored too. Triangles may move by a cell to keep their shape.
        """
        order = range(self._content.grid.ndim)
        return self._reoriented(self._axes(order if axis is None else axis), order)

    def _axes(self, axes: Any) -> list[int]:
        ndim = self._content.grid.ndim
        given = [whole_number(axis, "an axis") for axis in (axes if np.iterable(axes) else [axes])]
        found = [axis % ndim for axis in given if -ndim <= axis < ndim]
        if len(set(found)) != len(given):
            raise CellwrightError(
                f"a {ndim}D pattern has axes 0 to {ndim - 1}, each named once at most, not {axes!r}"
            )
        return found

    def _reoriented(self, flips: Sequence[int], order: Sequence[int]) -> "Pattern":
        return Pattern._of(operations.reoriented(self._content, flips, order))

    def _transition(self) -> Transition | None:
        try:
            return self._content.rule_or_default()
        except CellwrightError:
            return None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return (
            self._content.grid == other._content.grid
            and self._transition() == other._transition()
            and same_cells(self._content.cells, other._content.cells)
        )

    def __hash__(self) -> int:
        if self._hash is None:
            cells, sample = self._content.cells, b""
            if (bounds := cells.bounds()) is not None:
                corner = Box(bounds.start, (HASHED_SIDE,) * bounds.ndim).overlap(bounds)
                sample = cells.read(corner).tobytes()
            facts = (self._content.grid, self._transition(), bounds, self.population, sample)
            self._hash = hash(facts)
        return self._hash

    def __getstate__(self) -> Content:
        return self._content

    def __setstate__(self, content: Content) -> None:
        self._content, self._hash = content, None

    def __repr__(self) -> str:
        content = self._content
        if soup := recipe_of(content.cells):  # counting a large one would take long
            cells = f"a soup of density {soup.density:g} with seed {soup.seed}"
        else:
            cells = f"population {number_text(self.population)}"
        if not content.grid.bounded:
            cells += f", shape {self.shape} at {self.position}"
        name = f" {content.notes.name!r}" if content.notes.name else ""
        rule = self._transition() or "no rule"
        return f"<Pattern{name}: {cells}, {rule} on {content.grid}, generation {self.generation}>"


def _restore(content: Content) -> Pattern:
    """The first release's pickles call this."""
    return Pattern._of(content)


def _search_options(halo: Any, orientations: Any) -> tuple[int, bool]:
    if not isinstance(orientations, bool | np.bool_):
        raise CellwrightError(f"orientations is True or False, not {orientations!r}")
    return whole_number(halo, "the halo", least=0), bool(orientations)


def load(
    source: str | os.PathLike[str],
    *,
    rule: Rule | str | None = None,
    rule_dir: str | os.PathLike[str] | None = None,
    voxels: int | None = None,
    extrude: int | None = None,
    fill: float | None = None,
    seed: int | None = None,
) -> Pattern:
    """Read a pattern, an array, a picture or a model, or the start of a scene or a preset.

    It also takes an apgcode, and `"-"` for standard input. `rule` is as `--rule`; an apgcode with
    dying cells needs it. A rule's table is looked for in the file, beside it, and in `rule_dir`.

    A mesh gets `voxels` cells along its longest side, 64 by default. `extrude` gives a 2D source so
    many layers. `fill` is the density of a soup in the source's shape, which `seed` fixes.
    """
    if source is None:  # to a scene, that would mean a soup
        raise CellwrightError("expected the name of a file, not None")
    shaping = {"voxels": voxels, "extrude": extrude, "fill": fill, "seed": seed}
    return Pattern._of(Scene.of(source, rule=rule, rule_dir=rule_dir, **shaping).start())


def parse(text: str) -> Pattern:
    """Read a pattern file's text. RLE needs no header: `"bo$2bo$3o!"` is a glider."""
    return Pattern._of(formats.read_text(text))


def soup(shape: Sequence[int], density: float = 0.5, seed: int | None = None) -> Pattern:
    """Random cells on a grid that wraps, the same for a given seed in every release.

    Without a seed, a random one is used; the result's `seed` gives it. Given a cyclic rule, a soup
    takes all of its states.
    """
    box = Box.at_origin(whole_numbers(shape, "the shape", least=1))
    cells = Soup.checked(box, density, seed)
    return Pattern._of(Content(cells, Grid(box.shape, "wrap"), notes=Notes(seed=cells.seed)))
