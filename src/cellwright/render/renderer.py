"""The one renderer behind the window, pictures and movies."""

import numpy as np
import wgpu
from numpy.typing import NDArray

from cellwright.base import device
from cellwright.base.box import Lattice
from cellwright.cells.base import Cells
from cellwright.cells.content import Content
from cellwright.render.frame import frame_for, linear_colors
from cellwright.render.lattices import lattice_for, padded_bytes
from cellwright.render.look import MOST_PIXELS_A_SIDE
from cellwright.render.passes import GpuObjects
from cellwright.render.shot import Shot
from cellwright.render.views import VIEWS

PICTURE_FORMAT = "rgba8unorm"


class Renderer:
    def __init__(self) -> None:
        self._objects = GpuObjects()

    def draw(self, content: Content, shot: Shot, target: wgpu.GPUTextureView, format: str) -> None:
        """Fill a texture of the shot's size."""
        device.refuse_after_fork()
        lattice = lattice_for(content, shot)
        most = 1 if shot.view == "flat" else MOST_PIXELS_A_SIDE // max(shot.size)
        oversampling = max(1, min(shot.oversampling, most))
        frame = frame_for(content, shot, lattice, oversampling, not format.endswith("-srgb"))
        colors = np.pad(linear_colors(content, shot), ((0, 0), (0, 1)))
        self._fill("frame", frame.packed(), "UNIFORM")
        self._fill("palette", colors)
        self._take_samples(content.cells, lattice)
        self._objects.run(VIEWS[shot.view], frame, target, format)

    def picture(self, content: Content, shot: Shot) -> NDArray[np.uint8]:
        """Red, green and blue, as `[y, x, 3]`."""
        device.refuse_after_fork()
        width, height = shot.size
        usage = "RENDER_ATTACHMENT|COPY_SRC"
        target = self._objects.texture("picture", shot.size, PICTURE_FORMAT, usage)
        self.draw(content, shot, target, PICTURE_FORMAT)
        data = self._objects.device.queue.read_texture(
            {"texture": target.texture}, {"bytes_per_row": 4 * width}, (width, height, 1)
        )
        return np.frombuffer(data, np.uint8).reshape(height, width, 4)[..., :3].copy()

    def _take_samples(self, cells: Cells, lattice: Lattice) -> None:
        buffer = self._objects.buffer("samples", size := padded_bytes(lattice))
        if size and not cells.sample_on_device(lattice, buffer):
            states = cells.sample(lattice)
            if padding := -states.shape[-1] % 4:
                states = np.pad(states, [(0, 0)] * (states.ndim - 1) + [(0, padding)])
            self._fill("samples", states)

    def _fill(self, name: str, data: NDArray[np.generic], usage: str = "STORAGE") -> None:
        buffer = self._objects.buffer(name, data.nbytes, usage)
        self._objects.device.queue.write_buffer(buffer, 0, data)
