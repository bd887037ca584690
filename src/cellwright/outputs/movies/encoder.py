"""What a movie format provides."""

import functools
from abc import ABC, abstractmethod
from typing import BinaryIO

import numpy as np

from cellwright.base.box import Box
from cellwright.base.errors import CellwrightError
from cellwright.cells.base import occupied_box
from cellwright.outputs.movies.timeline import Timeline
from cellwright.render.stills import Pixels


class Encoder(ABC):
    """`size` is width and height. `crisp` is as for `stills.write`.

    With `alpha`, which `stills.check_alpha` has allowed, pixels have four channels.
    """

    longest_side: int
    seeks = True  # back to its header, once the length is known

    def __init__(
        self, file: BinaryIO, size: tuple[int, int], timeline: Timeline, crisp: bool, alpha: bool
    ) -> None:
        if self.seeks and not file.seekable():
            raise CellwrightError("this kind of movie needs a file, and cannot go to a pipe")
        self.file, self.size, self.timeline, self.crisp = file, size, timeline, crisp
        self.alpha = alpha
        self.begin()

    @abstractmethod
    def begin(self) -> None: ...

    @abstractmethod
    def add(self, pixels: Pixels) -> None: ...

    @abstractmethod
    def finish(self) -> None:
        """Make the file whole, however few frames it has had."""

    def abandon(self) -> None:  # noqa: B027 - most encoders hold nothing
        """Let go of the file, finished or not."""


def changes(before: Pixels | None, after: Pixels) -> tuple[Box, np.ndarray]:
    """The box that a frame must redraw, a pixel at least, and which of its pixels differ."""
    if before is None:
        return Box.at_origin(after.shape[:2]), np.ones(after.shape[:2], bool)
    channels = np.moveaxis(before != after, -1, 0)
    differs = functools.reduce(np.logical_or, channels)  # much sooner than `any`
    box = occupied_box(differs) or Box.at_origin((1, 1))
    return box, differs[box.within(Box.at_origin(differs.shape))]
