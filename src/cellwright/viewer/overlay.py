"""Marks over the picture: the selection, the brush, the cut, and a pattern being pasted."""

import numpy as np
from imgui_bundle import imgui

from cellwright.base.box import Box, add
from cellwright.render.shot import Shot
from cellwright.viewer import theme
from cellwright.viewer.app import Viewer
from cellwright.viewer.controls import Controls
from cellwright.viewer.outlines import convex_parts, outline

# A larger pattern is shown as its box alone.
MOST_PREVIEWED_CELLS = 500
MOST_PREVIEWED_AREA = 2**18


class Overlay:
    def __init__(self, shot: Shot, pixel_ratio: float) -> None:
        self._shot, self._ratio = shot, pixel_ratio
        self._canvas = imgui.get_background_draw_list()

    def build(self, viewer: Viewer, controls: Controls) -> None:
        editor, grid = viewer.editor, viewer.simulation.grid
        if self._shot.cut is not None and grid.bounded:
            self._mark(grid.box, theme.QUIET, wash=0)
        if editor.selection is not None:
            self._mark(editor.selection, theme.SELECTION, wash=0.18)
        if (target := controls.target()) is None:
            return
        self._mark(target, theme.ACCENT, wash=0.15)
        cells = editor.floating
        if cells is None or cells.box.volume > MOST_PREVIEWED_AREA:
            return
        live = np.argwhere(cells.read(cells.box).reshape(target.shape))
        for offset in live.tolist() if len(live) <= MOST_PREVIEWED_CELLS else ():
            cell = Box(add(target.start, offset), (1,) * target.ndim)
            self._mark(cell, theme.ACCENT, wash=0.85, edged=False)

    def _mark(self, box: Box, color: imgui.ImVec4, *, wash: float, edged: bool = True) -> None:
        ratio = self._ratio
        points = [it and (it[0] / ratio, it[1] / ratio) for it in outline(self._shot, box)]
        seen = [point for point in points if point is not None]
        # An outline on the sphere is not convex, unless it is a single cell's.
        if wash and seen and seen == points and (self._shot.view != "sphere" or box.volume == 1):
            fill = imgui.get_color_u32(imgui.ImVec4(color.x, color.y, color.z, wash))
            for part in convex_parts(self._shot, seen):
                self._canvas.add_convex_poly_filled(list(part), fill)
        for first, last in zip(points, points[1:] + points[:1], strict=True) if edged else ():
            if first and last:
                self._canvas.add_line(first, last, imgui.get_color_u32(color), 1.5)
