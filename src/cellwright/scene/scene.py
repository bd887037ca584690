"""All the options of a run, and the first generation that they describe."""

import os
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from cellwright import formats
from cellwright.base.box import Box, Point, size_text
from cellwright.base.errors import CellwrightError, path_text
from cellwright.base.grid import Grid
from cellwright.cells import hashsoups, shapes
from cellwright.cells.content import Content, Notes
from cellwright.cells.placement import place
from cellwright.cells.soup import Soup
from cellwright.formats import apgcode, mesh
from cellwright.outputs import saving
from cellwright.outputs.movies import Pacing
from cellwright.render.look import Look
from cellwright.rules import Rule, parse_rule, rule_folders
from cellwright.rules.files.folders import Folders
from cellwright.rules.rule import FILE_AND_SUFFIX, WOLFRAM, rule_for
from cellwright.rules.transition import Transition
from cellwright.scene import sources, toml, values
from cellwright.scene.overriding import overridden
from cellwright.scene.values import Options

SOUP_SHAPES = {1: (1024,), 2: (256, 256), 3: (96, 96, 96)}
SOUP_DENSITY = 0.5
# More cells than this are saved beside a scene, so that it stays a file that people can edit.
MOST_INLINE_CELLS = 100_000


@dataclass(frozen=True)
class Scene:
    """`None` is an option that was left out. Sizes are in NumPy's axis order.

    The start is the file `source`, else the RLE text or apgcode `cells`, else a soup.
    """

    description: str = ""
    credit: str = ""
    source: str | None = None  # a pattern or array file, or "-"
    cells: str | None = None
    voxels: int | None = None  # the cells along a mesh's longest side
    extrude: int | None = None  # the layers that a 2D source is given
    fill: float | None = None  # the density of a soup in the source's shape
    rule: str | None = None
    rule_dir: str | None = None
    size: Point | None = None
    boundary: str | None = None
    soup_size: Point | None = None  # a centred box
    density: float | None = None
    seed: int | None = None
    generations: int = 0
    engine: str = "auto"
    threads: int | None = None
    memory: int | None = None  # HashLife's budget, in bytes
    look: Look = field(default_factory=Look)
    fps: Fraction | None = None
    every: Fraction | None = None
    frames: int | None = None
    orbit: float | None = None
    tween: bool | None = None
    loop: bool | None = None
    skip_frames: int | None = None
    origin: str | None = field(default=None, compare=False)  # the SOURCE as it was given

    @classmethod
    def of(cls, source: str | os.PathLike[str] | None = None, **overrides: Any) -> "Scene":
        """A SOURCE's scene, or a soup's. `overrides` are as for `overridden`."""
        if source is None:
            return cls().overridden(**overrides)
        origin = path_text(source)
        return cls._of_options(sources.options_of(origin), origin).overridden(**overrides)

    @classmethod
    def _of_options(cls, options: Options, origin: str | None) -> "Scene":
        picture = {name: options.pop(name) for name in values.PICTURE_OPTIONS if name in options}
        return cls(**options, look=Look(**picture), origin=origin)

    def overridden(self, **overrides: Any) -> "Scene":
        """With other options, picture options included, as text or values. `None` is no change."""
        with self.named_in_errors():
            return self._of_options(
                overridden(self.options(), values.checked(overrides)), self.origin
            )

    def options(self) -> Options:
        """Those that differ from the default, picture options included."""
        mine, plain = (vars(scene) | vars(scene.look) for scene in (self, Scene()))
        return {name: mine[name] for name in values.READERS if mine[name] != plain[name]}

    @property
    def name(self) -> str:
        """A name for files that are made from this scene."""
        if self.origin is None:
            return "soup"
        return "world" if self.origin == sources.STANDARD_INPUT else Path(self.origin).stem

    @property
    def pacing(self) -> Pacing:
        with self.named_in_errors():
            return Pacing(**{name: getattr(self, name) for name in values.MOVIE_OPTIONS})

    @property
    def is_soup(self) -> bool:
        return self.source is None and self.cells is None

    def named_in_errors(self) -> AbstractContextManager[None]:
        return sources.named_in_errors(self.origin)

    def content(self) -> Content:
        """The first generation, ready to run. Without a seed, each call makes another soup."""
        with self.named_in_errors():
            rule = self._rule()
            source = self._unplaced(rule)
            on_top = _adds_rows(rule or source.rule) and not source.has_position
            return place(source, rule, self.size, self.boundary, row_on_top=on_top)

    def start(self) -> Content:
        """Like `content`, but a file that nothing overrides need not have a rule that can run."""
        if self.rule or self.size or self.boundary:
            return self.content()
        with self.named_in_errors():
            return self._unplaced(None)

    def _folders(self) -> Folders:
        """Where .rule files may be, apart from beside the pattern."""
        in_file = self.origin is not None and self.origin.lower().endswith(sources.EXTENSION)
        beside = (Path(self.origin or "").parent,) if in_file else ()
        return (*beside, *rule_folders(self.rule_dir))

    def _rule(self) -> Rule | None:
        if self.rule is None:
            return None
        if isinstance(self.rule, values.RuleName):
            return self.rule.rule
        if self.size and len(self.size) == 1 and WOLFRAM.fullmatch(self.rule):
            return rule_for(1, self.rule)
        in_file = self.source not in (None, sources.STANDARD_INPUT)
        folders = (*((Path(self.source or "").parent,) if in_file else ()), *self._folders())
        if found := FILE_AND_SUFFIX.fullmatch(self.rule):
            holding = (folder for folder in folders if os.path.exists(folder / found[1]))  # noqa: PTH110
            return Rule(self.rule, rule_dir=next(holding, None))
        return Rule._of(*parse_rule(self.rule, folders))

    def _unplaced(self, rule: Rule | None) -> Content:
        if self.is_soup:
            for name in self.options().keys() & values.SHAPE_OPTIONS:
                raise CellwrightError(f"{values.flag(name)} needs a source, and not a soup")
            return self._soup(rule or Rule("Life"))
        if self.voxels and self.source is None:
            raise CellwrightError(mesh.NOT_A_MESH)
        source = self._source(None if self.extrude else rule)
        if self.extrude:
            source = shapes.extruded(source, self.extrude)
        transition = source.rule if rule is None else rule._transition
        draws, filled = transition is not None and transition.has_chance, self.fill is not None
        for name in values.SOUP_OPTIONS:
            if getattr(self, name) is not None and not (name == "seed" and (draws or filled)):
                advice = ", or use --fill for a soup in its shape" * (name == "density")
                raise CellwrightError(
                    f"{values.flag(name)} is for a random soup; leave out either it or the "
                    f"source{advice}"
                )
        if self.fill is not None:
            source = shapes.filled(source, self.fill, self.seed, transition)
        return source.with_chance_seed(self.seed) if draws and self.seed is not None else source

    def _source(self, rule: Rule | None) -> Content:
        folders = self._folders()
        if self.source is not None:
            return formats.read(self.source, rule, folders, self.voxels)
        if self.cells and apgcode.resembles(self.cells):
            return apgcode.content_of(self.cells, None if rule is None else rule._transition)
        if self.cells and hashsoups.SOURCE.fullmatch(self.cells):
            return hashsoups.content_of(self.cells)
        with sources.named_in_errors("cells"):
            return formats.read_text(self.cells or "", rule, folders)

    def _soup(self, rule: Rule) -> Content:
        given = self.size or (rule._grid.shape if rule._grid else (0,) * rule.ndim)
        for what, sides in (("size", given), ("soup's size", self.soup_size)):
            if sides and len(sides) != rule.ndim:
                raise CellwrightError(
                    f"the {what} {size_text(sides)} is {len(sides)}D, but {rule} is a "
                    f"{rule.ndim}D rule"
                )
        usual = map(max, SOUP_SHAPES[rule.ndim], self.soup_size or SOUP_SHAPES[rule.ndim])
        shape = tuple(side or default for side, default in zip(given, usual, strict=True))
        box = self.soup_size or ((1, shape[1]) if _adds_rows(rule) else shape)
        if not Box.at_origin(shape).contains(Box.at_origin(box)):
            raise CellwrightError(f"a soup of {size_text(box)} does not fit in {size_text(shape)}")
        corner = tuple(side // 2 - extent // 2 for side, extent in zip(shape, box, strict=True))
        corner = (0, corner[1]) if _adds_rows(rule) else corner
        density = SOUP_DENSITY if self.density is None else self.density
        cells = Soup.checked(Box(corner, box), density, self.seed)
        return Content(cells, Grid(shape, "wrap"), notes=Notes(seed=cells.seed))

    def to_toml(self, folder: str | os.PathLike[str] = ".") -> str:
        """The text of a scene file that will be kept in `folder`."""
        options = self.options()
        if self.source == sources.STANDARD_INPUT:
            raise CellwrightError("a scene file cannot start from standard input")
        if isinstance(self.rule, values.RuleName):
            raise CellwrightError(f"a scene file cannot name {self.rule}; save the world as .npz")
        for name in options.keys() & {"source", "rule_dir"}:
            path = Path(options[name]).resolve()
            with suppress(ValueError):  # on another drive, it stays absolute
                path = Path(os.path.relpath(path, Path(folder).resolve()))
            options[name] = path.as_posix()
        return toml.text_of(options)

    def save(self, path: str | os.PathLike[str], start: Content | None = None) -> None:
        """Write a scene file. `start` replaces the scene's own cells, rule and grid.

        It goes inside the file if RLE suits it, and else beside it, as `NAME-start.npz`.
        """
        path = Path(path)
        if path.suffix.lower() != sources.EXTENSION:
            raise CellwrightError(f"cannot write {path}: a scene's name ends in .toml")
        with saving.atomic_file(path) as file:
            scene = self if start is None else self._starting_from(start, path)
            file.write(scene.to_toml(path.parent).encode(errors="replace"))

    def _starting_from(self, start: Content, path: Path) -> "Scene":
        world: Options = dict.fromkeys(
            ("source", "cells", "size", "boundary", *values.SOUP_OPTIONS, *values.SHAPE_OPTIONS)
        )
        rule = start.rule_or_default()
        # A table travels with the cells, where its name alone would not find it.
        scene = replace(self, **world, rule=None if rule.needs_file else str(rule))
        scene = replace(scene, seed=start.notes.chance_seed) if rule.has_chance else scene
        if start.cells.population() <= MOST_INLINE_CELLS:
            with suppress(CellwrightError):  # RLE cannot hold every world
                return replace(scene, cells=saving.rle_text(start))
        beside = path.with_name(f"{path.stem}-start.npz")
        saving.save(start, beside)
        return replace(scene, source=str(beside))


def _adds_rows(rule: Rule | Transition | None) -> bool:
    """Whether it is one of Wolfram's, which need the room below their first row."""
    transition = rule._transition if isinstance(rule, Rule) else rule
    return transition is not None and transition.adds_rows


def presets() -> dict[str, Scene]:
    """The built-in scenes by name, in order of their dimensions."""
    found = {
        name: replace(Scene.of(sources.PRESETS / f"{name}{sources.EXTENSION}"), origin=name)
        for name in sources.preset_names()
    }
    return dict(sorted(found.items(), key=lambda item: Rule(item[1].rule or "Life").ndim))
