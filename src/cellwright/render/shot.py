"""Everything about one picture except the cells, and the geometry between pixels and cells.

The 3D views work in *space*: x to the right, y down and z away from a camera at rest, with the
camera's centre at the origin and a cell as the unit. A 2D world lies on the plane y = 0, with its
rows coming towards the viewer.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Box, Point
from cellwright.cells.base import Cells
from cellwright.render.geometry import SQUARES, Geometry
from cellwright.render.palettes import Palette

Vector = NDArray[np.float64]
Pixel = tuple[float, float]  # x and y from the top left corner

# The tangent of half the angle that the picture's shorter side subtends.
LENS = 0.36
NEAREST_SPAN, FARTHEST_SPAN = 2.0, 1e300
SPHERE_RADIUS = 0.5  # in sides of the subject
LEAST_PAN_SLOPE = 0.3  # or a drag would fling a camera that looks along the plane


def length(cells: int | Fraction) -> float:
    """A distance as a float. One that no camera can span counts as the farthest that it can."""
    return float(max(-FARTHEST_SPAN, min(FARTHEST_SPAN, cells)))


@dataclass(frozen=True)
class Camera:
    centre: tuple[Fraction, ...]  # in cells, in NumPy's order; exact however far out it is
    span: float  # the cells across the picture's shorter side, at the centre
    yaw: float = 0.0  # degrees to the right of the z axis
    pitch: float = 0.0  # degrees above the horizon

    @property
    def distance(self) -> float:
        return self.span / (2 * LENS)

    def axes(self) -> tuple[Vector, Vector, Vector]:
        """The picture's right, down and forward, in space."""
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        level = np.array([-math.sin(yaw), 0, math.cos(yaw)])
        forward = level * math.cos(pitch) + [0, math.sin(pitch), 0]
        right = np.array([math.cos(yaw), 0, math.sin(yaw)])
        return right, np.cross(forward, right), forward

    def eye(self) -> Vector:
        return -self.distance * self.axes()[2]

    def relative(self, point: Sequence[int | Fraction]) -> Vector:
        """A point of the grid as seen from the centre, in x, y(, z) order."""
        offsets = [length(at - mid) for at, mid in zip(point, self.centre, strict=True)]
        return np.array(offsets[::-1])

    def moved(self, by: Vector) -> "Camera":
        """`by` is in cells, in x, y(, z) order."""
        steps = zip(self.centre, by[::-1].tolist(), strict=True)
        return replace(self, centre=tuple(mid + Fraction(step) for mid, step in steps))

    def orbited(self, yaw: float, pitch: float) -> "Camera":
        return replace(self, yaw=self.yaw + yaw, pitch=min(90, max(-90, self.pitch + pitch)))


class Cut(NamedTuple):
    """The layer of cells that is laid bare: all that lies on the camera's side of it is hidden."""

    axis: int  # in NumPy's order
    index: int  # type: ignore[assignment]  # nothing needs a tuple's own `index`


class Tween(NamedTuple):
    """A moment between two generations. The content that is drawn holds the later one."""

    earlier: Cells
    fraction: float  # of the way from the earlier cells to the content's: above 0, and below 1


@dataclass(frozen=True)
class Shot:
    """How one picture is to be taken. A `Director` makes these."""

    view: str
    size: tuple[int, int]  # width and height
    camera: Camera
    palette: Palette
    subject: Box  # what the sphere wraps, and what distances are measured from
    cut: Cut | None = None
    oversampling: int = 2  # along each side of a pixel, in the 3D views: 1 is quick, 2 is smooth
    shows_edges: bool = False  # whether the flat view shades what is outside a bounded grid
    geometry: Geometry = SQUARES  # only the flat view has any other
    paths: int = 0  # path-traced samples a pixel; 0 is the plain renderer
    floor: bool = False  # a ground that takes shadows
    transparent: bool = False  # whether the picture has an alpha channel, in place of a background
    noise_seed: int = 0  # a movie's frame number
    tween: Tween | None = None
    floor_level: Fraction | None = None  # the floor is under the cells, and no higher than this y
    glow: float = 0.0  # how brightly live cells shine, in a path-traced picture
    aperture: float = 0.0  # the lens's width, as a share of the distance that is in focus

    @property
    def scale(self) -> float:
        """Pixels a cell, at the centre."""
        scale = min(self.size) / self.camera.span
        return round(scale) if math.isclose(scale, round(scale)) else scale

    def flat_corner(self) -> tuple[Fraction, Fraction]:
        """The y and x of the flat picture's top left corner. It snaps, to keep squares crisp."""
        scale = Fraction(self.scale)
        if self.geometry is not SQUARES:
            y, x = self.geometry.in_cells(*(side / scale / 2 for side in self.size[::-1]))
            return self.camera.centre[0] - y, self.camera.centre[1] - x
        sides = zip(self.camera.centre, self.size[::-1], strict=True)
        top, left = (math.ceil(mid * scale - Fraction(side, 2)) / scale for mid, side in sides)
        return top, left

    def flat_place(self, pixel: Pixel) -> tuple[Fraction, Fraction]:
        """The y and x, in cells, of a point of the flat picture."""
        (top, left), (y, x) = self.flat_corner(), self._flat_offset(*pixel)
        return top + y, left + x

    def flat_pixel(self, place: Sequence[int | Fraction]) -> Pixel:
        """The inverse of `flat_place`."""
        y, x = (at - low for at, low in zip(place, self.flat_corner(), strict=True))
        down, right = self.geometry.in_picture(y, x)
        return length(right * Fraction(self.scale)), length(down * Fraction(self.scale))

    def panned(self, right: float, down: float) -> Camera:
        """The camera after the picture is dragged by so many pixels. The sphere stays put."""
        camera, (x, y) = self.camera, (-right / self.scale, -down / self.scale)
        across, downward, _ = camera.axes()
        if self.view == "cubes":
            slope = max(LEAST_PAN_SLOPE, math.sin(math.radians(camera.pitch)))
            towards = np.array([across[2], across[0]]) / slope
            return camera.moved(x * np.array([across[0], -across[2]]) + y * towards)
        if self.view == "voxels":
            return camera.moved(x * across + y * downward)
        return self._slid(camera, -right, -down) if self.view == "flat" else camera

    def zoomed(self, factor: float, about: Pixel | None = None) -> Camera:
        """The camera `factor` times closer. In the flat view, the cell at `about` stays there."""
        span = min(FARTHEST_SPAN, max(NEAREST_SPAN, self.camera.span / factor))
        camera = replace(self.camera, span=span)
        if about is None or self.view != "flat":
            return camera
        return self._slid(camera, *self._from_middle(about) * (1 - span / self.camera.span))

    def cell_at(self, pixel: Pixel) -> Point | None:
        """The cell at a pixel, on the plane, the sphere or the cut. It may be off the grid."""
        if self.view == "flat":
            return self.geometry.cell_at(*self.flat_place(pixel))
        right, down, forward = self.camera.axes()
        x, y = self._from_middle(pixel) * 2 * LENS / min(self.size)
        eye, ray = self.camera.eye(), forward + x * right + y * down
        if self.view == "sphere":
            return self._on_sphere(eye, ray)
        if self.view == "cubes":
            hit = _on_plane(eye, ray, 1, 0.0)
            return None if hit is None else self._cell(np.array([hit[0], -hit[2]]))
        if self.cut is None:
            return None
        axis, index = self.cut
        face = index + (not self.cut_hides_lower()) - self.camera.centre[axis]
        if (hit := _on_plane(eye, ray, 2 - axis, length(face))) is None:
            return None
        return tuple(index if n == axis else at for n, at in enumerate(self._cell(hit)))

    def cut_hides_lower(self) -> bool:
        """Whether the camera is on the side of the cut with the lower coordinates."""
        assert self.cut is not None
        axis, index = self.cut
        return bool(self.camera.eye()[2 - axis] < length(index - self.camera.centre[axis]) + 0.5)

    def _flat_offset(self, right: float, down: float) -> tuple[Fraction, Fraction]:
        scale = Fraction(self.scale)
        return self.geometry.in_cells(Fraction(down) / scale, Fraction(right) / scale)

    def _slid(self, camera: Camera, right: float, down: float) -> Camera:
        (top, left), (y, x) = camera.centre, self._flat_offset(right, down)
        # Rounded, or the denominators would grow with every drag.
        return replace(camera, centre=(top + Fraction(length(y)), left + Fraction(length(x))))

    def _from_middle(self, pixel: Pixel) -> Vector:
        return np.array([at - side / 2 for at, side in zip(pixel, self.size, strict=True)])

    def _cell(self, offset: Vector) -> Point:
        return tuple(map(math.floor, self.camera.moved(offset).centre))

    def _on_sphere(self, eye: Vector, ray: Vector) -> Point | None:
        eye = eye / (SPHERE_RADIUS * length(max(self.subject.shape)))
        ray = ray / np.linalg.norm(ray)
        if (inside := (eye @ ray) ** 2 - eye @ eye + 1) < 0:
            return None
        x, y, z = eye + ray * (-(eye @ ray) - math.sqrt(inside))
        shares = 0.5 + math.atan2(y, math.hypot(x, z)) / math.pi, 0.5 + math.atan2(x, -z) / math.tau
        places = zip(self.subject.start, self.subject.shape, shares, strict=True)
        return tuple(
            low + min(side - 1, int(side * Fraction(share))) for low, side, share in places
        )


def _on_plane(eye: Vector, ray: Vector, axis: int, level: float) -> Vector | None:
    if (level - eye[axis]) * ray[axis] <= 0:
        return None
    return np.asarray(eye + ray * (level - eye[axis]) / ray[axis])
