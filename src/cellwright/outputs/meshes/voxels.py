"""A world as a MagicaVoxel model, in a palette's colours."""

import warnings
from pathlib import Path
from typing import BinaryIO

from cellwright.base.box import Box
from cellwright.base.interrupts import Uninterrupted
from cellwright.cells.content import Content
from cellwright.formats import vox
from cellwright.formats.base import written_box
from cellwright.outputs.meshes.coloring import Colored, half_diagonal
from cellwright.render.look import Look
from cellwright.render.shades import Shades


def write(content: Content, look: Look, file: BinaryIO) -> None:
    box = written_box(content)
    colored, legend = Colored.of(content, look, box, half_diagonal(box)), vox.Legend()
    if not isinstance(content.rule, Shades):  # an age says nothing of the state
        legend = legend._replace(top_state=content.states - 1, shells=colored.shells)
    else:
        warnings.warn("a .vox coloured by age holds no states; it opens as a shape", stacklevel=1)
    if content.grid.bounded:
        legend = legend._replace(boundary=content.grid.boundary)
    vox.write(colored, box, vox.palette_of(colored.colors[1:], legend), file)


class Series:
    """The models of an infinite world. Each is cropped alone, until all of them are known."""

    def __init__(self) -> None:
        self._files: list[tuple[Path, Box]] = []
        self._whole: Box | None = None

    def add(self, path: Path, content: Content) -> None:
        box = written_box(content)
        if box.volume:
            vox.check_box(whole := box.union(self._whole))
            self._whole = whole
        self._files.append((path, box))

    def align(self, written: int) -> None:
        """Give the box round them all to the first so many files."""
        del self._files[written:]
        while self._whole and self._files:
            path, box = self._files[-1]
            if box != self._whole:
                with (wider := path.with_suffix(".wider")).open("wb") as file:
                    vox.widened(path.read_bytes(), box, self._whole, file)
                with Uninterrupted():  # or it might be widened twice
                    wider.replace(path)
                    self._files[-1] = path, self._whole
            self._files.pop()
