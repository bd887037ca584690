"""The picture of the world, kept in a texture so that the panel can change without redrawing it."""

import time
from typing import Any

import wgpu

from cellwright.base import device
from cellwright.engines.simulation import Simulation
from cellwright.render.renderer import Renderer
from cellwright.render.shot import Shot
from cellwright.viewer.quality import Quality
from cellwright.viewer.viewpoint import pictured

FORMAT = "rgba8unorm"


class Stage:
    """Draws the world as a quick draft while it changes, and smoothly once it rests."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._renderer = Renderer()
        self._software = device.best_adapter().software
        self.quality = Quality(software=self._software)
        self.texture_view: Any = None
        self._size = (0, 0)
        self._drawn: tuple[int, Shot] | None = None
        self._changed_at = 0.0
        self._is_final = True

    def wants_polish(self, *, moving: bool) -> bool:
        still_for = time.perf_counter() - self._changed_at
        return not self._is_final and not moving and self.quality.is_time_to_polish(still_for)

    def update(self, shot: Shot, *, moving: bool) -> None:
        """Draw what has changed, quickly. Draw it again, well, once it has come to rest."""
        if (wanted := (self._simulation.revision, shot)) != self._drawn:
            self._drawn, self._is_final = wanted, True  # a failure is not tried again
            draft = self.quality.draft(shot)
            self.quality.note(draft, self._draw(draft))
            self._changed_at = time.perf_counter()
            self._is_final = draft == self.quality.polished(shot)
        elif self.wants_polish(moving=moving):
            self._is_final = True
            self._draw(self.quality.polished(shot))

    def _draw(self, shot: Shot) -> float:
        gpu, began = device.shared_device(), time.perf_counter()
        if shot.size != self._size:
            usage = wgpu.TextureUsage.RENDER_ATTACHMENT | wgpu.TextureUsage.TEXTURE_BINDING
            texture = gpu.create_texture(size=(*shot.size, 1), format=FORMAT, usage=usage)
            self.texture_view, self._size = texture.create_view(), shot.size
        self._renderer.draw(pictured(self._simulation), shot, self.texture_view, FORMAT)
        if self._software:
            gpu.queue.on_submitted_work_done_sync()
        return time.perf_counter() - began
