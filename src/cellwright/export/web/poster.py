"""The picture that a page shows until it runs, or where it cannot."""

import io
from dataclasses import replace

import numpy as np

from cellwright.base import device
from cellwright.base.box import Lattice
from cellwright.base.grid import Grid
from cellwright.cells.content import Content
from cellwright.cells.dense import Dense
from cellwright.export.web.fitting import Fitted
from cellwright.render import stills
from cellwright.render.look import Look
from cellwright.render.palettes import DEFAULTS

RESOLUTION = (640, 520)
QUALITY = 70
MOST_SAMPLES_A_SIDE = 256


def picture(world: Fitted) -> bytes:
    """A WebP file. With no GPU driver it is flat, and a 3D world is a slice through its middle."""
    content, look = world.content, replace(world.scene.look, resolution=RESOLUTION, scale=None)
    view = look.view_of(content.grid.ndim)
    if world.was_unbounded:  # frame the pattern, not the room that it was given
        content = replace(content, grid=Grid.infinite(content.grid.ndim))
    if view != "flat" and not device.usable():
        look = Look(resolution=RESOLUTION, palette=look.palette or DEFAULTS[view])
        content = _slice(content) if view == "voxels" else content
    pixels, lossy, lossless = stills.draw(content, look), io.BytesIO(), io.BytesIO()
    stills.image_of(pixels).save(lossy, "WEBP", quality=QUALITY)
    stills.write(pixels, lossless, ".webp", crisp=True)
    return min(lossy.getvalue(), lossless.getvalue(), key=len)


def _slice(content: Content) -> Content:
    states = np.zeros((1, 1), np.uint8)
    if (box := content.cells.bounds()) is not None:
        (depth, *sides), (front, *corner) = box.shape, box.start
        step = -(-max(sides) // MOST_SAMPLES_A_SIDE)
        shape = (1, *(-(-side // step) for side in sides))
        [states] = content.cells.sample(Lattice((front + depth // 2, *corner), shape, step))
    return Content(Dense(states), Grid.infinite(2))
