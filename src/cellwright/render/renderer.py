"""The one renderer behind the window, pictures and movies."""

from dataclasses import replace

import numpy as np
import wgpu
from numpy.typing import NDArray

from cellwright.base import device
from cellwright.base.box import Lattice
from cellwright.cells.base import Cells
from cellwright.cells.content import Content
from cellwright.render import views
from cellwright.render.frame import frame_for, linear_colors, packed
from cellwright.render.lattices import lattice_for, padded_bytes, sampled
from cellwright.render.look import MOST_PIXELS_A_SIDE
from cellwright.render.passes import GpuObjects, Passes
from cellwright.render.shot import Shot
from cellwright.render.studio import Studio, glow_shares, studio_for
from cellwright.render.tracing import Tracing

PICTURE_FORMAT = "rgba8unorm"


class Renderer:
    def __init__(self) -> None:
        self._objects = GpuObjects()

    def draw(self, content: Content, shot: Shot, target: wgpu.GPUTextureView, format: str) -> None:
        """Fill a texture of the shot's size."""
        if shot.paths:
            tracing = self.start_tracing(content, shot, format)
            tracing.advance()
            tracing.show(target, format)
            return
        passes, studio = self._prepare(content, shot, format)
        is_staged = studio is not None and (studio.pool_radius or studio.hollow_radius)
        passes.run(views.STAGED if is_staged else views.VIEWS[shot.view], target, format)

    def start_tracing(self, content: Content, shot: Shot, format: str) -> Tracing:
        """For a caller that shows a path-traced picture while it improves."""
        passes, studio = self._prepare(content, replace(shot, oversampling=1), format)
        assert studio is not None
        return Tracing(passes, studio)

    def picture(self, content: Content, shot: Shot) -> NDArray[np.uint8]:
        """As `pictures.picture`."""
        device.refuse_after_fork()
        width, height = shot.size
        usage = "RENDER_ATTACHMENT|COPY_SRC"
        target = self._objects.texture("picture", shot.size, PICTURE_FORMAT, usage)
        self.draw(content, shot, target, PICTURE_FORMAT)
        data = self._objects.device.queue.read_texture(
            {"texture": target.texture}, {"bytes_per_row": 4 * width}, (width, height, 1)
        )
        pixels = np.frombuffer(data, np.uint8).reshape(height, width, 4)
        return pixels[..., : 3 + shot.transparent].copy()

    def _prepare(self, content: Content, shot: Shot, format: str) -> tuple[Passes, Studio | None]:
        """Fill the buffers that the shot's passes read. Only voxels have a studio."""
        device.refuse_after_fork()
        objects, lattice = self._objects, lattice_for(content, shot)
        most = 1 if shot.view == "flat" else MOST_PIXELS_A_SIDE // max(shot.size)
        oversampling = max(1, min(shot.oversampling, most))
        frame = frame_for(content, shot, lattice, oversampling, not format.endswith("-srgb"))
        objects.fill("frame", packed(frame), "UNIFORM")
        objects.fill(
            "palette", np.column_stack([linear_colors(content, shot), glow_shares(content)])
        )
        self._take_samples("samples", content.cells, lattice)
        if shot.tween:
            self._take_samples("earlier", shot.tween.earlier, lattice)
            objects.fill("fraction", packed([float(shot.tween.fraction)]), "UNIFORM")
        studio = studio_for(content, shot, lattice, frame) if shot.view == "voxels" else None
        if studio:
            objects.fill("studio", packed(studio), "UNIFORM")
        hollowed = studio is not None and studio.hollow_radius > 0
        variant = views.Variant(shot.tween is not None, shot.transparent, hollowed)
        return Passes(objects, frame, variant), studio

    def _take_samples(self, name: str, cells: Cells, lattice: Lattice) -> None:
        buffer = self._objects.buffer(name, size := padded_bytes(lattice))
        if not size or (
            cells.box.contains(lattice.box) and cells.sample_on_device(lattice, buffer)
        ):
            return
        states = sampled(cells, lattice)
        if padding := -states.shape[-1] % 4:
            states = np.pad(states, [(0, 0)] * (states.ndim - 1) + [(0, padding)])
        self._objects.fill(name, states)
