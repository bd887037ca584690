"""The picture of the world, kept in a texture so that the panel can change without redrawing it."""

import time
from dataclasses import replace
from typing import Any

import wgpu

from cellwright.base import device
from cellwright.render import pictures
from cellwright.render.renderer import Renderer
from cellwright.render.shot import Shot
from cellwright.render.tracing import Tracing
from cellwright.viewer.quality import Quality
from cellwright.viewer.viewpoint import Viewpoint

FORMAT = "rgba8unorm"
TRACING_SECONDS = 0.05  # between two chances for input
FIRST_PATHS_SHOWN = 4  # fewer look worse than the draft. Then it is shown at each doubling


class Stage:
    """Draws the world as a quick draft while it changes, and smoothly once it rests."""

    def __init__(self, viewpoint: Viewpoint) -> None:
        self._viewpoint = viewpoint
        self._renderer = Renderer()
        self._software = device.best_adapter().software
        self.quality = Quality(software=self._software)
        self.texture_view: Any = None
        self._size = (0, 0)
        self._drawn: tuple[object, Shot] | None = None
        self._changed_at = 0.0
        self._is_final = True
        self._tracing: Tracing | None = None
        self._paths_shown = 0

    def wants_polish(self, *, moving: bool) -> bool:
        still_for = time.perf_counter() - self._changed_at
        return not self._is_final and not moving and self.quality.is_time_to_polish(still_for)

    def update(self, shot: Shot, *, moving: bool) -> None:
        """Draw what has changed, quickly. Draw it again, well, once it has come to rest."""
        shot = replace(shot, transparent=False)  # there is nothing behind a window
        if (wanted := (self._viewpoint.revision, shot)) != self._drawn:
            self._drawn, self._is_final = wanted, True  # a failure is not tried again
            self._tracing = None
            draft = self.quality.draft(replace(shot, paths=0))
            self.quality.note(draft, self._draw(draft))
            self._changed_at = time.perf_counter()
            self._is_final = draft == self.quality.polished(shot)
        elif self.wants_polish(moving=moving):
            self._is_final = True
            if shot.paths:
                self._is_final = self._trace(shot)
            else:
                self._draw(self.quality.polished(shot))

    def _trace(self, shot: Shot) -> bool:
        """Add a few paths to the picture, and say whether it is finished."""
        if self._tracing is None:
            pictures.check_traceable(shot.paths, shot.size)
            self._tracing = self._renderer.start_tracing(self._viewpoint.content(), shot, FORMAT)
            self._paths_shown = 0
        tracing = self._tracing
        tracing.advance(TRACING_SECONDS)
        if tracing.is_done or tracing.paths_done >= max(FIRST_PATHS_SHOWN, 2 * self._paths_shown):
            self._paths_shown = tracing.paths_done
            tracing.show(self._target(shot.size), FORMAT)
        return tracing.is_done

    def _target(self, size: tuple[int, int]) -> Any:
        if size != self._size:
            usage = wgpu.TextureUsage.RENDER_ATTACHMENT | wgpu.TextureUsage.TEXTURE_BINDING
            gpu = device.shared_device()
            texture = gpu.create_texture(size=(*size, 1), format=FORMAT, usage=usage)
            self.texture_view, self._size = texture.create_view(), size
        return self.texture_view

    def _draw(self, shot: Shot) -> float:
        gpu, began = device.shared_device(), time.perf_counter()
        self._renderer.draw(self._viewpoint.content(), shot, self._target(shot.size), FORMAT)
        if self._software:
            gpu.queue.on_submitted_work_done_sync()
        return time.perf_counter() - began
