"""Where a flat box of cells lies in the picture: the inverse of `Shot.cell_at`."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from cellwright.base.box import Box
from cellwright.render.geometry import TRIANGLES
from cellwright.render.shot import LENS, SPHERE_RADIUS, Pixel, Shot, Vector

Place = Sequence[int | Fraction]  # in cells, in NumPy's order
# Beyond this many pixels from the picture, a float no longer draws straight.
FARTHEST_PIXEL = 10**5
SPHERE_STRETCHES = 12
LEAST_ZIGZAG_SCALE = 6  # the sides of a box of smaller triangles are drawn straight


def pixel_of(shot: Shot, place: Place) -> Pixel | None:
    """`None` if it is behind the camera, or on the far side of the sphere."""
    if shot.view == "flat":
        return _flat_pixel(shot, place)
    point, eye = _in_space(shot, place), shot.camera.eye()
    if shot.view == "sphere" and point @ (eye - point) < 0:
        return None
    right, down, depth = (float((point - eye) @ axis) for axis in shot.camera.axes())
    if depth <= 0:
        return None
    scale = min(shot.size) / (2 * LENS * depth)
    return _limited(shot.size[0] / 2 + right * scale), _limited(shot.size[1] / 2 + down * scale)


def outline(shot: Shot, box: Box) -> list[Pixel | None]:
    """Points round the box, in order. In 3D, it is the box's section by the cut."""
    if _zigzags(shot):
        ends = _row_ends(shot, box)
        return [*(right for _, right in ends), *(left for left, _ in reversed(ends))]
    start, stop = list(box.start), list(box.stop)
    if box.ndim == 3:
        if shot.cut is None or not start[shot.cut.axis] <= shot.cut.index < stop[shot.cut.axis]:
            return []
        del start[shot.cut.axis], stop[shot.cut.axis]
    (top, left), (bottom, right) = start, stop
    corners = [(top, left), (top, right), (bottom, right), (bottom, left)]
    stretches = SPHERE_STRETCHES if shot.view == "sphere" else 1
    places: list[list[int | Fraction]] = [
        [a + Fraction((b - a) * step, stretches) for a, b in zip(first, last, strict=True)]
        for first, last in zip(corners, corners[1:] + corners[:1], strict=True)
        for step in range(stretches)
    ]
    if shot.cut is not None:
        for place in places:
            place.insert(shot.cut.axis, shot.cut.index + (not shot.cut_hides_lower()))
    return [pixel_of(shot, place) for place in places]


def convex_parts(shot: Shot, points: list[Pixel]) -> list[list[Pixel]]:
    """The inside of an outline, as polygons that are simple to fill."""
    if not _zigzags(shot):
        return [points]
    rows = range(len(points) // 2 - 1)
    corners = ((points[n], points[n + 1], points[-2 - n], points[-1 - n]) for n in rows)
    return [list(dict.fromkeys(it)) for it in corners]  # a lone triangle has only three


def _zigzags(shot: Shot) -> bool:
    return shot.geometry is TRIANGLES and shot.scale >= LEAST_ZIGZAG_SCALE


def _row_ends(shot: Shot, box: Box) -> list[tuple[Pixel, Pixel]]:
    """Of the lines that bound a box's rows of triangles. It may have any number out of sight."""
    top = max(box.start[0], math.floor(shot.flat_corner()[0]) - 1)
    bottom = min(box.stop[0], math.ceil(shot.flat_place(shot.size)[0]) + 1)
    ends = []
    for y in range(top, bottom + 1):
        left, right = TRIANGLES.sides_at(box, y)
        ends.append((_flat_pixel(shot, (y, left)), _flat_pixel(shot, (y, right))))
    return ends


def _flat_pixel(shot: Shot, place: Place) -> Pixel:
    x, y = shot.flat_pixel(place)
    return _limited(x), _limited(y)


def _in_space(shot: Shot, place: Place) -> Vector:
    if shot.view == "sphere":
        sides = zip(place, shot.subject.start, shot.subject.shape, strict=True)
        down, round_ = (float(Fraction(at - low) / side) - 0.5 for at, low, side in sides)
        pitch, yaw = down * math.pi, round_ * math.tau
        level = math.cos(pitch)
        direction = np.array([level * math.sin(yaw), math.sin(pitch), -level * math.cos(yaw)])
        return np.asarray(direction * SPHERE_RADIUS * float(max(shot.subject.shape)))
    offset = [float(at - middle) for at, middle in zip(place, shot.camera.centre, strict=True)]
    return np.array([offset[1], 0, -offset[0]] if shot.view == "cubes" else offset[::-1])


def _limited(pixels: float | Fraction) -> float:
    return float(max(-FARTHEST_PIXEL, min(FARTHEST_PIXEL, pixels)))
