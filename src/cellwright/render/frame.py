"""The numbers that the shaders get for one shot: `Frame` in shaders/frame.wgsl."""

import functools
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Lattice
from cellwright.cells.content import Content
from cellwright.render.palettes import in_linear_light
from cellwright.render.shot import LENS, SPHERE_RADIUS, Camera, Shot, Vector, length

FAR = 10**30  # within what 32 bits hold, and beyond anything in view
# The light keeps its place beside the camera, so that no side of an orbit is dull.
LIGHT_YAW, LIGHT_PITCH = -76, 42
RADIUS_PER_DIAGONAL = 0.42  # under a half, since most patterns leave their box's corners empty
OUTSIDE_SHADE = 0.6


class Frame(NamedTuple):
    eye: Vector
    lens: float
    right: Vector
    pixel: float
    down: Vector
    line_strength: float
    forward: Vector
    subject_radius: float
    subject_centre: Vector
    states: int
    shape: Sequence[int]
    outside_shade: float
    size: Sequence[int]
    corner: Vector
    grid_low: Vector
    grid_high: Vector
    light: Vector
    oversampling: int
    background: NDArray[np.float32]
    encodes: bool
    alive: NDArray[np.float32]
    by_distance: bool
    tiling: int
    decays: bool
    whole_cells: bool
    parity: int


def linear_colors(content: Content, shot: Shot) -> NDArray[np.float32]:
    """The palette's table in linear light."""
    return in_linear_light(shot.palette.suited_to(content.rule).table(content.states))


def in_samples(lattice: Lattice, point: Sequence[int | Fraction]) -> Vector:
    """A point of the world in samples from the lattice's corner, with x first."""
    offsets = (
        Fraction(at - low, lattice.step) for at, low in zip(point, lattice.start, strict=True)
    )
    return np.array([*offsets][::-1], object).clip(-FAR, FAR).astype(float)


def packed(numbers: Sequence[Any]) -> NDArray[np.float32]:
    """A uniform's bytes."""
    return np.hstack(numbers).clip(-float(FAR), float(FAR)).astype(np.float32)


def frame_for(
    content: Content, shot: Shot, lattice: Lattice, oversampling: int = 1, encodes: bool = True
) -> Frame:
    local = functools.partial(in_samples, lattice)
    camera, grid, colors = shot.camera, content.grid, linear_colors(content, shot)
    step = length(lattice.step)
    eye, centre = camera.eye() / step, local(camera.centre)
    low, high = local(shot.subject.start), local(shot.subject.stop)
    if shot.view == "sphere":
        eye, edges = eye / (SPHERE_RADIUS * (high - low).max()), (low, high)
    else:
        eye += [centre[0], 0, -centre[1]] if grid.ndim == 2 else centre
        bounded = np.array(grid.shape[::-1], bool)
        edges = (
            np.where(bounded, local(grid.box.start), -float(FAR)),
            np.where(bounded, local(grid.box.stop), float(FAR)),
        )
    right, down, forward = camera.axes()
    sides = high - low
    sides[0] *= float(shot.geometry.column_width)
    size = [side * oversampling for side in shot.size]
    return Frame(
        eye=eye,
        lens=2 * LENS / min(size),
        right=right,
        pixel=1 / (shot.scale * step),
        down=down,
        line_strength=float(np.interp(shot.scale, shot.geometry.line_scales, (0, 1))),
        forward=forward,
        subject_radius=max(sides.max() / 2, RADIUS_PER_DIAGONAL * math.hypot(*sides)),
        subject_centre=np.append((low + high) / 2, 0.5)[:3],
        states=content.states,
        shape=[*lattice.shape[::-1], 1][:3],
        outside_shade=OUTSIDE_SHADE * shot.shows_edges,
        size=size,
        corner=local(shot.flat_corner()) if shot.view == "flat" else np.zeros(2),
        grid_low=edges[0][:2],
        grid_high=edges[1][:2],
        light=-Camera((), 1, camera.yaw + LIGHT_YAW, LIGHT_PITCH).axes()[2],
        oversampling=oversampling,
        background=colors[0],
        encodes=encodes,
        alive=colors[1],
        by_distance=bool(shot.palette.by_distance),
        tiling=shot.geometry.number,
        decays=content.rule is None or content.rule.decays,
        whole_cells=lattice.step == 1,
        parity=sum(lattice.start) % 2,
    )
