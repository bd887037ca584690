"""What the user is looking at: the view, the palette, the cut, and who holds the camera."""

import math
from dataclasses import replace

from cellwright.base.box import Box
from cellwright.cells import lines
from cellwright.cells.content import Content
from cellwright.engines.simulation import Simulation
from cellwright.render.director import DEFAULT_RESOLUTION, Director
from cellwright.render.handling import LOWEST_CUBES_PITCH
from cellwright.render.look import COLORINGS, VIEWS, Look
from cellwright.render.palettes import PALETTES, default_name, palette_for
from cellwright.render.shot import LENS, Camera, Cut, Pixel, Shot
from cellwright.viewer.ageing import Ageing

AXES = "zyx"
# A 1D world's diagram is as tall as its grid is long, within these limits.
LEAST_DIAGRAM_ROWS, MOST_DIAGRAM_ROWS = 32, 720


def pictured(simulation: Simulation) -> Content:
    """The world or, in 1D, its space-time diagram."""
    rows = min(MOST_DIAGRAM_ROWS, simulation.grid.shape[0] or MOST_DIAGRAM_ROWS)
    return lines.drawn(simulation.view(), max(LEAST_DIAGRAM_ROWS, rows))


class Viewpoint:
    """The camera follows the pattern until it is panned or zoomed. Orbiting leaves it following.

    It follows only when told that time has passed, so that it holds still under a drawing hand.
    """

    def __init__(self, simulation: Simulation, look: Look) -> None:
        self._simulation, self._ageing = simulation, Ageing(simulation)
        self.size = look.resolution or DEFAULT_RESOLUTION
        self.spinning = False
        self.whole_pixels = False  # whether flat cells snap to them, as a coarse screen needs
        self._directed: Shot  # the director's own
        self._yaw: float  # of its camera at rest
        self.adopt(look)

    def adopt(self, look: Look) -> None:
        """Start afresh, as a scene says."""
        self.view = look.view_of(self._simulation.grid.ndim)
        self.palette, self.color_by, self._look = look.palette, look.color_by, look
        self._held: Camera | None = None
        self._angles: tuple[float, float] | None = None
        self._grid = self._simulation.grid
        self._direct()
        self.cut = self._directed.cut

    @property
    def views(self) -> tuple[str, ...]:
        return VIEWS[self._simulation.grid.ndim]

    @property
    def palette_name(self) -> str:
        return self.palette or default_name(self.view, self.color_by)

    @property
    def follows(self) -> bool:
        return self._held is None and self._look.camera is None and self._look.look_at is None

    @property
    def shot(self) -> Shot:
        camera = self._held or self._directed.camera
        if self._held is None and self._snaps(scale := self._directed.scale):
            camera = replace(camera, span=min(self.size) / math.floor(scale))
        if self._angles is not None:
            camera = replace(camera, yaw=self._angles[0], pitch=self._angles[1])
        palette = palette_for(self.palette, self.view, self.color_by)
        return replace(
            self._directed, camera=camera, palette=palette, cut=self.cut, shows_edges=True
        )

    @property
    def revision(self) -> object:
        """It changes whenever `content` may have."""
        return self._simulation.revision, self.color_by

    def content(self) -> Content:
        """What to draw with `shot`."""
        return self._ageing.shown(self._for_view(), pictured(self._simulation))

    def advance(self, generations: int, seconds: float) -> None:
        """Advance the world, with the ages that are shown."""
        self._ageing.advance(self._for_view(), generations, seconds)

    def in_picture(self, box: Box) -> Box:
        """A 1D world's cells are the last row of its diagram."""
        return lines.row_of(box, self._present_row) if box.ndim == 1 else box

    def follow(self) -> None:
        camera = self._directed.camera if self._angles is None else self.shot.camera
        self._directed = self._director.shot(self._pictured(), turn=camera.yaw - self._yaw)

    def jump(self) -> None:
        """The world has become quite another, so do not ease towards it."""
        grid = self._simulation.grid
        if grid.ndim != self._grid.ndim:
            self.adopt(Look(palette=self.palette, color_by=self.color_by))
        elif grid != self._grid:
            self.adopt(
                Look(
                    self.view,
                    palette=self.palette,
                    color_by=self.color_by,
                    trails=self._for_view().trails,
                )
            )
        else:
            self._direct()

    def frame(self) -> None:
        """Give the camera back to the automatic framing."""
        self._look, self._held = self._lit(Look()), None
        self._direct()

    def resize(self, size: tuple[int, int]) -> None:
        if size == self.size:
            return
        if self._held is not None and self.view == "flat":  # cells keep their size
            self._held = replace(self._held, span=self._held.span * min(size) / min(self.size))
        self.size = size
        self._direct()

    def set_view(self, view: str) -> None:
        self.view, self._angles = view, None
        self.frame()

    def next_view(self) -> None:
        self.set_view(_after(self.view, self.views))

    def next_palette(self) -> None:
        self.palette = _after(self.palette_name, tuple(PALETTES))

    def next_coloring(self) -> None:
        usual = "distance" if palette_for(self.palette, self.view).by_distance else "state"
        self.color_by = _after(self.color_by or usual, COLORINGS)

    def pan(self, right: float, down: float) -> None:
        self._held = self.shot.panned(right, down)

    def zoom(self, factor: float, about: Pixel | None = None) -> None:
        shot = self.shot
        if self._snaps(scale := round(shot.scale * factor, 6)):
            factor = (math.ceil(scale) if factor > 1 else math.floor(scale)) / shot.scale
        self._held = shot.zoomed(factor, about)

    def orbit(self, yaw: float, pitch: float) -> None:
        if self.view != "flat":
            camera = self.shot.camera.orbited(yaw, pitch)
            lowest = LOWEST_CUBES_PITCH if self.view == "cubes" else -90
            self._angles = camera.yaw, max(camera.pitch, lowest)

    def cut_range(self, axis: int) -> range:
        """The layers that the cut may lie in."""
        grid, subject = self._simulation.grid, self._directed.subject
        if grid.bounded:
            return range(grid.shape[axis])
        margin = max(8, subject.shape[axis] // 4)
        return range(subject.start[axis] - margin, subject.stop[axis] + margin)

    def cut_across(self, axis: int | None) -> None:
        """Cut through the middle of the pattern, or stop cutting."""
        if axis is None or self.view != "voxels":
            self.cut = None
            return
        subject = self._directed.subject
        self.cut = Cut(axis, subject.start[axis] + subject.shape[axis] // 2)

    def cut_facing_camera(self) -> None:
        forward = abs(self.shot.camera.axes()[2])
        self.cut_across(2 - int(forward.argmax()))

    def next_cut(self) -> None:
        self.cut_across(0 if self.cut is None else (1, 2, None)[self.cut.axis])

    def move_cut(self, layers: int) -> None:
        if self.cut is None:
            self.cut_facing_camera()
            return
        axis, index = self.cut
        allowed = self.cut_range(axis)
        self.cut = Cut(axis, min(allowed[-1], max(allowed[0], index + layers)))

    def look(self) -> Look:
        """The picture options that come nearest to what is shown. They cannot hold a pan."""
        shot, look = self.shot, self._look
        if self.view == "flat" and self._held is not None and shot.scale >= 1:
            look = Look(scale=round(shot.scale))
        elif self._held is not None or self._angles is not None:
            grid = self._simulation.grid
            side = max(grid.shape if grid.bounded else shot.subject.shape)
            distance = min(1e6, max(1e-6, shot.camera.span / (2 * LENS * side)))
            yaw = math.remainder(shot.camera.yaw, 360)
            look = Look(
                camera=(round(yaw, 1), round(shot.camera.pitch, 1), float(f"{distance:.4g}"))
            )
        cut = self.cut and f"{AXES[self.cut.axis]}={self.cut.index}"
        look = replace(self._lit(look), color_by=self.color_by, trails=self._for_view().trails)
        return replace(look, view=self.view, resolution=self.size, palette=self.palette, cut=cut)

    def _lit(self, look: Look) -> Look:
        """With the present trails, floor and path tracing, which outlast any change of camera."""
        names = "samples", "floor", "glow", "aperture", "trails"
        return replace(look, **{name: getattr(self._look, name) for name in names})

    def _for_view(self) -> Look:
        """The options, less those that the present view cannot show."""
        trails = self._look.trails if self.view == "flat" else None
        return replace(self._look, view=self.view, color_by=self.color_by, trails=trails)

    def _pictured(self) -> Content:
        content = pictured(self._simulation)
        self._present_row = content.cells.box.stop[0] - 1
        return content

    def _snaps(self, scale: float) -> bool:
        return self.whole_pixels and self.view == "flat" and scale > 1

    def _direct(self) -> None:
        content = self._pictured()
        look = replace(self._for_view(), resolution=self.size)
        self._director = Director(look, content, moving=True)
        self._directed = self._director.shot(content)
        self._yaw = self._directed.camera.yaw


def _after(name: str, names: tuple[str, ...]) -> str:
    return names[(names.index(name) + 1) % len(names)] if name in names else names[0]
