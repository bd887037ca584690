"""Choose each picture's size and camera: frame the pattern, and follow it as it changes."""

import math
import operator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from cellwright.base.box import Box, Lattice
from cellwright.base.errors import CellwrightError
from cellwright.cells.content import Content
from cellwright.render.geometry import GEOMETRIES, SQUARES, Extent, Geometry
from cellwright.render.hold import Hold
from cellwright.render.keyframes import value_at
from cellwright.render.look import Look
from cellwright.render.palettes import palette_for
from cellwright.render.shot import (
    FARTHEST_SPAN,
    LENS,
    SPHERE_RADIUS,
    Camera,
    Cut,
    Shot,
    Tween,
    length,
)
from cellwright.render.studio import SinkingFloor

DEFAULT_RESOLUTION = (1280, 720)
ANGLES = {"flat": (0, 0), "cubes": (14, 44), "sphere": (0, 14), "voxels": (34, 24)}
# With no size given, a flat picture enlarges a small world towards the first side, and reduces one
# that exceeds the second.
PLEASANT_SIDE, LARGEST_SIDE, LARGEST_SCALE = 1024, 2048, 32
LEAST_REDUCED_SIDE = 32  # so that a long line has some background to show against
LEAST_SIDE = {2: 24, 3: 10}  # a tiny pattern is framed as if it were this large
MARGIN = {"flat": 1.1, "cubes": 1.04, "sphere": 1.32, "voxels": 1.04}
SURVEY_SIDE = 64  # samples along each axis, to find how far a 3D pattern reaches
LEAST_SURVEYED = 500  # fewer live samples than this may have missed an outlier
LEAST_MARGIN = 1.04  # while the camera catches up
SMOOTH_ROOM = 1.14  # more margin, so that the camera can ease after tweened growth
# The share of the way to its goal that a following camera goes in a frame.
CENTRING, WIDENING, NARROWING = 0.1, 0.15, 0.02
CRISP_LOSS = 0.2  # the share of its scale that a flat picture gives up for whole pixels a cell
CUBES_NEARER = 0.135  # in sides of the subject; see `_nearer`
LEAST_GLOBE_HEIGHT = 32
# A loop is made to be posted, so it is smaller.
LOOP_RESOLUTION, LOOP_SIDE, LARGEST_LOOP_SCALE = (640, 480), 640, 24


class Director:
    """Makes the shots of one still, movie or window. `moving` says that more will follow.

    `smooth` is for a movie whose cells are tweened.
    """

    def __init__(
        self,
        look: Look,
        content: Content,
        *,
        moving: bool = False,
        hold: Hold | None = None,
        smooth: bool = False,
    ) -> None:
        self.look, self.view = look, look.view_of(content.grid.ndim)
        self._moving, self._hold = moving and hold is None, hold
        # The grid itself, a pixel a cell: only squares, and no colours of the rule's own.
        self._plain = self.view == "flat" and replace(look, view=None) == Look(scale=1)
        self._margin = MARGIN[self.view] * (
            SMOOTH_ROOM if smooth and not hold and self.view != "sphere" else 1
        )
        self._previous: Camera | None = None
        self._globe: Box | None = None
        self._floor = SinkingFloor()
        self._first = self._subject(content)
        self._first_content: Content | None = content  # saves finding its subject twice
        self.size = look.resolution or self._natural_size(content)
        if hold and look.resolution and self.view == "flat" and not (look.scale or look.camera):
            self._fit_whole_pixels(content)

    def shot(
        self,
        content: Content,
        *,
        turn: float = 0.0,
        progress: Fraction = Fraction(0),
        elapsed: Fraction = Fraction(0),
        tween: Tween | None = None,
    ) -> Shot:
        """The next shot, at `self.size`, with the camera `turn` degrees further round.

        `progress` is the share of the movie that has passed, and `elapsed` its generations.
        """
        look = self.look
        pose, target = value_at(look.camera, progress), value_at(look.look_at, progress)
        if target is not None and len(target) != content.grid.ndim:
            raise CellwrightError(
                f"the point to look at is {len(target)}D, but the world is {content.grid.ndim}D"
            )
        # A fixed camera looks at the grid or, where there is none, at where the pattern began.
        fixed = content.grid.box if content.grid.bounded and not self._hold else self._first
        if look.camera and self.view != "sphere":
            subject = fixed
        else:
            subject = self._first if content is self._first_content else self._subject(content)
        self._first_content = None
        yaw, pitch, distance = pose or (*ANGLES[self.view], 0)
        geometry = self._geometry(content)
        extent = None if geometry is SQUARES else self._extent(subject, content)
        centre = target or (extent.centre if extent else _middle(subject))
        camera = Camera(centre, 1.0, yaw + turn, pitch)
        if look.scale is not None and (self.view == "flat" or not look.camera):
            camera = replace(self._followed(camera), span=min(self.size) / look.scale)
        elif look.camera:
            span = 2 * LENS * distance * length(max(subject.shape))
            camera = replace(camera, span=min(span, FARTHEST_SPAN))
        elif (
            self.view == "flat"
            and content.grid.bounded
            and subject == content.grid.box
            and not target
        ):
            span = (
                self._span_of_extent(camera, geometry, extent)
                if extent
                else self._crisp_span(subject)
            )
            camera = replace(camera, span=span)
        elif extent:
            camera = self._followed(camera)
            camera = self._framed(
                camera, self._span_of_extent(camera, geometry, extent, LEAST_SIDE[2])
            )
        else:
            camera = self._followed(self._nearer(camera, subject))
            needed = self._span_for(camera, subject, content)
            if tween and not self._hold and self.view != "sphere":  # or it would jerk back
                earlier = replace(content, cells=tween.earlier)
                before = self._span_for(camera, self._subject(earlier), earlier)
                needed = before + (needed - before) * tween.fraction
            camera = self._framed(camera, needed)
        if self._hold:
            offset = self._hold.offset(elapsed)
            camera = replace(camera, centre=tuple(map(operator.add, camera.centre, offset)))
            subject, fixed = (box.moved([*map(math.floor, offset)]) for box in (subject, fixed))
        else:
            self._previous = camera
            if look.camera and self.view != "sphere" and (look.moves or look.color_by):
                # The first pattern sets the scale. Colours and haze go by what it has grown into.
                subject = subject.union(None if content.grid.bounded else content.cells.bounds())
        palette = palette_for("mono" if self._plain else look.palette, self.view, look.color_by)
        cut = self._cut(fixed)
        return Shot(
            self.view,
            self.size,
            camera,
            palette,
            subject,
            cut,
            geometry=geometry,
            tween=tween,
            paths=look.samples or 0,
            floor=bool(look.floor),
            transparent=bool(look.transparent),
            floor_level=self._floor_level(content, elapsed) if look.floor else None,
            glow=look.glow or 0.0,
            aperture=look.aperture or 0.0,
        )

    def _floor_level(self, content: Content, elapsed: Fraction) -> Fraction | None:
        if self._hold:
            return self._hold.box.stop[1] + self._hold.offset(elapsed)[1]
        return self._floor.level_before(content)

    def _geometry(self, content: Content) -> Geometry:
        if self.view != "flat" or self._plain or content.rule is None:
            return SQUARES
        return GEOMETRIES[content.rule.tiling]

    def _extent(self, subject: Box, content: Content) -> Extent:
        """Where the subject lies in a flat picture."""
        holds_still = self._hold or self.look.camera or subject == content.grid.box
        return self._geometry(content).extent(subject, None if holds_still else content.cells)

    def _cut(self, box: Box) -> Cut | None:
        if self.look.cut is None:
            return None
        letter, _, index = self.look.cut.partition("=")
        axis = "zyx".index(letter)
        return Cut(axis, int(index) if index else box.start[axis] + box.shape[axis] // 2)

    def _subject(self, content: Content) -> Box:
        grid = content.grid
        if self._hold and self.view != "sphere":
            return self._hold.box
        if self._hold and not grid.bounded:
            return _globe_round(self._hold.box)
        if grid.bounded and (self.view == "sphere" or self._shows_whole_grid(content)):
            return grid.box
        bounds = content.cells.bounds()
        if self.view == "sphere":
            # Rewrapping at every change of the bounds would make the whole sphere shiver.
            if self._globe is None or (bounds and not self._globe.contains(bounds)):
                self._globe = _globe_round(bounds or Box.at_origin((1, 1)))
            return self._globe
        if bounds is not None:
            return bounds
        if grid.bounded and grid.ndim == 3:
            return grid.box
        # The middle, close enough to draw on.
        return Box(tuple(side // 2 for side in grid.shape), (1,) * grid.ndim)

    def _shows_whole_grid(self, content: Content) -> bool:
        """A 2D grid is shown whole unless it is huge and its pattern is not."""
        if content.grid.ndim == 3:
            return False
        height, width = content.grid.shape
        if self.look.scale or max(height, width) <= (LARGEST_SIDE if self.view == "flat" else 512):
            return True
        # Cells in two far rows show that the pattern is huge, sooner than its bounds would.
        rows = (Box((height * quarters // 4, 0), (1, min(width, 2**20))) for quarters in (1, 3))
        return all(content.cells.read(row).any() for row in rows)

    def _natural_size(self, content: Content) -> tuple[int, int]:
        growing = self._moving and not (content.grid.bounded and self._first == content.grid.box)
        if self.view != "flat" or growing or self.look.camera or self.look.look_at:
            return LOOP_RESOLUTION if self._hold else DEFAULT_RESOLUTION
        height, width = self._extent(self._first, content).shape
        longest = math.ceil(max(height, width))
        if self.look.scale and not self._hold:
            return math.ceil(width * self.look.scale), math.ceil(height * self.look.scale)
        if longest > LARGEST_SIDE and not self.look.scale:
            block = -(-longest // LARGEST_SIDE)
            least = 1 if self._first == content.grid.box else LEAST_REDUCED_SIDE
            return max(least, -(-width // block)), max(least, -(-height // block))
        scale = min(LARGEST_SCALE, max(1, PLEASANT_SIDE // longest))
        if self._first != content.grid.box:  # leave a margin round a pattern
            height, width = (side + 2 * max(2, longest // 24) for side in (height, width))
        if self._hold:
            fitting = math.floor(LOOP_SIDE / max(height, width))
            scale = self.look.scale or min(LARGEST_LOOP_SCALE, max(1, fitting))
        self.look = replace(self.look, scale=scale)
        return math.ceil(width * scale), math.ceil(height * scale)

    def _fit_whole_pixels(self, content: Content) -> None:
        """At any other scale, a spaceship would not come back to the same pixels."""
        margin = 0 if self._first == content.grid.box else 2
        sides = zip(self.size[::-1], self._extent(self._first, content).shape, strict=True)
        scale = min(math.floor(pixels / (side + margin)) for pixels, side in sides)
        self.look = replace(self.look, scale=scale or None)

    def _crisp_span(self, box: Box) -> float:
        """Fit the box, at a whole number of pixels a cell if little is lost by that."""
        scale = min(
            pixels / length(side) for pixels, side in zip(self.size, box.shape[::-1], strict=True)
        )
        return min(self.size) / (math.floor(scale) if scale % 1 < CRISP_LOSS * scale else scale)

    def _followed(self, goal: Camera) -> Camera:
        if self._previous is None or self.view == "sphere" or self.look.look_at:
            return goal
        behind = goal.relative(self._previous.centre)
        # However fast the pattern flies, it stays near the middle.
        limit = self._previous.span / 4
        return goal.moved(np.clip(behind * (1 - CENTRING), -limit, limit))

    def _nearer(self, camera: Camera, subject: Box) -> Camera:
        """Perspective enlarges a plane's near edge, so look a little nearer than its middle."""
        if self.view != "cubes" or self.look.look_at:
            return camera
        right = camera.axes()[0]
        return camera.moved(
            CUBES_NEARER * length(min(subject.shape)) * np.array([right[2], right[0]])
        )

    def _framed(self, camera: Camera, needed: float) -> Camera:
        span = needed * self._margin
        if self._previous is not None and self.view != "sphere":
            before = self._previous.span
            span = max(
                needed * LEAST_MARGIN,
                before * (span / before) ** (WIDENING if span > before else NARROWING),
            )
        return replace(camera, span=min(span, FARTHEST_SPAN))

    def _span_of_extent(
        self, camera: Camera, geometry: Geometry, extent: Extent, least: int = 0
    ) -> float:
        offset = geometry.in_picture(
            *(a - b for a, b in zip(extent.centre, camera.centre, strict=True))
        )
        sides = zip(extent.shape, offset, self.size[::-1], strict=True)
        return min(self.size) * max(
            max(least, length(side + 2 * abs(off))) / pixels for side, off, pixels in sides
        )

    def _span_for(self, camera: Camera, subject: Box, content: Content) -> float:
        """The least span that shows all of the subject."""
        if self.view == "sphere":
            return _span_round(SPHERE_RADIUS * length(max(subject.shape)))
        ends = np.array([camera.relative(subject.start), camera.relative(subject.stop)])
        least, aspect = LEAST_SIDE[subject.ndim] / 2, np.array(self.size) / min(self.size)
        reach = np.maximum(np.abs(ends).max(axis=0), least)
        if self.view == "flat":
            return float(2 * (reach / aspect).max())
        if self.view == "voxels":  # a ball, so that orbiting does not zoom
            farthest = None if self._hold else _farthest_cell(camera, subject, content)
            return _span_round(max(farthest or math.hypot(*reach), *reach))
        low, high = np.minimum(ends[0], -least), np.maximum(ends[1], least)
        corners = np.array([(x, 0, -y) for x in (low[0], high[0]) for y in (low[1], high[1])])
        right, down, forward = (corners @ axis for axis in camera.axes())
        sideways = np.maximum(np.abs(right) / aspect[0], np.abs(down) / aspect[1])
        return float(2 * (sideways - LENS * forward).max())


def _farthest_cell(camera: Camera, subject: Box, content: Content) -> float | None:
    """Most 3D patterns are round, and leave the corners of their box empty."""
    step = -(-max(subject.shape) // SURVEY_SIDE)
    lattice = Lattice.within(subject.overlap(content.cells.box), step)
    if not all(lattice.shape) or step > 2**32:
        return None
    places = np.nonzero(content.cells.sample(lattice))[::-1]
    if len(places[0]) < (LEAST_SURVEYED if step > 1 else 1):
        return None
    offsets = zip(places, camera.relative(lattice.start) + 0.5, strict=True)
    return math.sqrt(np.max(sum((step * at + low) ** 2 for at, low in offsets))) + step


def _span_round(radius: float) -> float:
    return 2 * radius * math.hypot(1, LENS)


def _middle(box: Box) -> tuple[Fraction, ...]:
    return tuple(low + Fraction(side, 2) for low, side in zip(box.start, box.shape, strict=True))


def _globe_round(bounds: Box) -> Box:
    """A box twice as wide as high, so that cells are square at the equator, with room to grow."""
    height = max(LEAST_GLOBE_HEIGHT, 3 * max(bounds.shape[0], bounds.shape[1] // 2) // 2)
    shape = height, 2 * height
    sides = zip(bounds.start, bounds.shape, shape, strict=True)
    return Box(tuple(low - (new - old) // 2 for low, old, new in sides), shape)
