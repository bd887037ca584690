"""A shot as an array of pixels: by the GPU, or by NumPy where there is no driver."""

import functools
import threading
import warnings
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cellwright.base import device, memory
from cellwright.base.box import size_text
from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.render import software
from cellwright.render.look import MOST_PIXELS_A_SIDE
from cellwright.render.shot import Shot

if TYPE_CHECKING:
    from cellwright.render.renderer import Renderer

LARGEST_FLAT_SIDE = 2**28  # neither PNG nor Pillow goes much further
WIDEST_SUBJECT_DIGITS = 290  # a camera's span is a float, and needs room to stand back
MOST_TRACED_PIXELS = 2**24  # each takes 128 bytes of the GPU's memory
BYTES_PER_PIXEL = 8  # ours, and Pillow's copy

_drawing = threading.Lock()


def check(content: Content, shot: Shot) -> None:
    """Raise if `picture` is sure to fail."""
    if max(shot.subject.shape) > 10**WIDEST_SUBJECT_DIGITS:
        raise CellwrightError(
            f"the pattern is more than 10^{WIDEST_SUBJECT_DIGITS} cells across, too wide to draw"
        )
    check_drawable(shot.view, shot.size)
    check_traceable(shot.paths, shot.size)


def check_traceable(paths: int | None, size: tuple[int, int]) -> None:
    if paths and size[0] * size[1] > MOST_TRACED_PIXELS:
        raise CellwrightError(
            f"a path-traced picture has at most {MOST_TRACED_PIXELS:,} pixels, as 4096x4096 has; "
            "lower the resolution, or leave out the samples"
        )


def check_drawable(view: str, size: tuple[int, int]) -> None:
    what = f"a picture of {size_text(size[::-1])} pixels"
    advice = "leave out the scale, or give a resolution"
    if max(size) > LARGEST_FLAT_SIDE:
        raise CellwrightError(f"{what} is too large; {advice}")
    memory.require(BYTES_PER_PIXEL * size[0] * size[1], what, advice)
    if view != "flat" and not device.adapters():
        raise CellwrightError(f"the {view} view needs a GPU driver; {device.DRIVER_ADVICE}")


def picture(content: Content, shot: Shot) -> NDArray[np.uint8]:
    """Red, green and blue, as `[y, x, 3]`. A transparent shot has straight alpha as a fourth."""
    check(content, shot)
    if shot.view == "flat" and (max(shot.size) > MOST_PIXELS_A_SIDE or not device.usable()):
        return software.picture(content, shot)
    try:
        with _drawing:
            return _renderer().picture(content, shot)
    except device.ShaderRejected as error:
        if shot.view != "flat":
            raise
        warnings.warn(f"{error}; drawing without the GPU", stacklevel=1)
        return software.picture(content, shot)


@functools.cache
def _renderer() -> "Renderer":
    from cellwright.render.renderer import Renderer

    return Renderer()
