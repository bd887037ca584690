"""Marks over the picture: the selection, the brush, the cut, and a piece being pasted."""

import math

import numpy as np
from imgui_bundle import imgui

from cellwright.base.box import Box, Lattice
from cellwright.cells.base import Cells
from cellwright.cells.lines import Row
from cellwright.render.geometry import SQUARES
from cellwright.viewer import drawing, theme
from cellwright.viewer.app import Viewer
from cellwright.viewer.controls import Controls
from cellwright.viewer.outlines import convex_parts, outline
from cellwright.viewer.piece import Piece
from cellwright.viewer.viewpoint import Viewpoint

# A piece with more runs in sight is shown more coarsely if its cells are plain squares, and
# otherwise as its box alone, since each outline then takes far longer.
MOST_SQUARE_RUNS, MOST_OUTLINED_CELLS = 4000, 500
MOST_PREVIEWED_AREA, LEAST_SAMPLE_PIXELS = 2**18, 2
# From this many pixels a cell, a piece's cells have gaps, and every tenth grid line is bold.
LEAST_COUNTING_SCALE, BOLD_LINE_EVERY = 10, 10


class Overlay:
    def __init__(self, viewpoint: Viewpoint, pixel_ratio: float) -> None:
        self._shot = shot = viewpoint.shot
        self._in_picture, self._ratio = viewpoint.in_picture, pixel_ratio
        self._canvas = imgui.get_background_draw_list()
        self._is_plain = shot.view == "flat" and shot.geometry is SQUARES
        self._is_countable = shot.scale >= LEAST_COUNTING_SCALE * pixel_ratio

    def build(self, viewer: Viewer, controls: Controls) -> None:
        editor, grid = viewer.editor, viewer.simulation.grid
        colors = theme.state_colors(self._shot.palette, viewer.simulation.rule)
        is_editing = editor.tool != "move" or editor.floating or editor.selection
        if self._is_plain and grid.ndim == 2 and is_editing:
            self._bold_lines(drawing.on_grid(viewer.simulation, self._in_sight()))
        if self._shot.cut is not None and grid.bounded:
            self._mark(grid.box, theme.QUIET, wash=0)
        if editor.selection is not None:
            self._mark(editor.selection, theme.SELECTION, wash=0.18)
        if editor.floating is not None:
            piece = editor.snapped(editor.floating)
            self._piece(viewer, piece, colors)
            self._mark(piece.frame, theme.ACCENT, wash=0)
        elif (target := controls.target()) is not None:
            if editor.tool == "draw":
                self._mark(target, colors[editor.state], wash=0.45, edged=False)
            self._mark(target, theme.ACCENT, wash=0.15 * (editor.tool == "erase"))

    def _piece(self, viewer: Viewer, piece: Piece, colors: list[imgui.ImVec4]) -> None:
        """As it will come out, but a lone live state is tinted, to stand out from the world's."""
        mode, box = viewer.editor.mode, self._in_picture(piece.frame)
        cells, under = piece.cells, viewer.simulation.cells
        if piece.frame.ndim == 1:
            cells, under = (Row(it).moved((box.start[0], 0)) for it in (cells, under))
        if mode == "copy":
            self._mark(box, colors[0], wash=0.85, edged=False)
        self._mark(box, theme.ACCENT, wash=0.12, edged=False)
        if self._is_plain:
            box = box.overlap(self._in_sight())
        elif (cut := self._shot.cut) is not None:
            start = tuple(cut.index if n == cut.axis else at for n, at in enumerate(box.start))
            shape = tuple(1 if n == cut.axis else side for n, side in enumerate(box.shape))
            box = box.overlap(Box(start, shape))
        if not box.volume:
            return
        is_plain_rule = len(colors) == 2 or viewer.simulation.rule.decays
        tints = [colors[0], theme.ACCENT if is_plain_rule else colors[1], *colors[2:]]
        if box.volume > MOST_PREVIEWED_AREA:
            self._coarse(cells, box, tints)
            return
        states = cells.read(box).astype(np.uint16)
        if mode == "xor":  # cells that will cancel out
            states[(states != 0) & (under.read(box) != 0)] = len(tints)
        if not self._cells(states, Lattice(box.start, box.shape), [*tints, theme.ERROR]):
            self._coarse(cells, box, tints)

    def _coarse(self, cells: Cells, box: Box, tints: list[imgui.ImVec4]) -> None:
        step = max(1, int(LEAST_SAMPLE_PIXELS * self._ratio / self._shot.scale))
        while self._is_plain and all(
            (lattice := Lattice.within(box.overlap(cells.box), step)).shape
        ):
            if self._cells(cells.sample(lattice), lattice, tints):
                return
            step *= 2

    def _cells(self, states: np.ndarray, lattice: Lattice, tints: list[imgui.ImVec4]) -> bool:
        """Returns whether they were few enough to draw."""
        if not self._is_plain:
            live = np.argwhere(states)
            for offset in live.tolist() if len(live) <= MOST_OUTLINED_CELLS else ():
                cell = Box(lattice.start, (1,) * states.ndim).moved(offset)
                self._mark(cell, tints[states[tuple(offset)]], wash=0.9, edged=False)
            return True
        (left, top), side = (
            self._point(lattice.start),
            self._shot.scale * lattice.step / self._ratio,
        )
        gap = self._is_countable and lattice.step == 1
        rows, columns = np.nonzero(np.diff(states, prepend=0, append=0) | gap)
        firsts = np.flatnonzero(np.pad(states, ((0, 0), (0, 1)))[rows, columns])
        if len(firsts) > MOST_SQUARE_RUNS and not gap:
            return False
        fills = [imgui.get_color_u32(it) for it in tints]
        runs = np.stack([rows[firsts], columns[firsts], columns[firsts + 1]], axis=1)
        for row, first, stop in runs.tolist():
            x, y = left + first * side, top + row * side
            far = x + max(1, (stop - first) * side), y + max(1, side)
            self._canvas.add_rect_filled((x + gap, y + gap), far, fills[states[row, first]])
        return True

    def _bold_lines(self, box: Box) -> None:
        """For counting cells by."""
        if not self._is_countable or not box.volume:
            return
        (left, top), (right, bottom) = self._point(box.start), self._point(box.stop)
        lines, color = Lattice.within(box, BOLD_LINE_EVERY), imgui.get_color_u32(theme.BOLD_LINE)
        for number in range(max(lines.shape)):
            x, y = map(math.floor, self._point(lines.moved((number * lines.step,) * 2).start))
            if number < lines.shape[0]:
                self._canvas.add_rect_filled((left, y), (right, y + 1), color)
            if number < lines.shape[1]:
                self._canvas.add_rect_filled((x, top), (x + 1, bottom), color)

    def _in_sight(self) -> Box:
        shot = self._shot
        start, stop = shot.flat_corner(), shot.flat_place(shot.size)
        return Box.between([math.floor(it) for it in start], [math.ceil(it) for it in stop])

    def _point(self, place: tuple[int, ...]) -> tuple[float, float]:
        x, y = self._shot.flat_pixel(place)
        return x / self._ratio, y / self._ratio

    def _mark(self, box: Box, color: imgui.ImVec4, *, wash: float, edged: bool = True) -> None:
        ratio, box = self._ratio, self._in_picture(box)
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
