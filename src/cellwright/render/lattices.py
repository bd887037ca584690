"""Which cells each view needs for a shot, and how finely."""

import math
from fractions import Fraction

import numpy as np

from cellwright.base.box import Box, Lattice, negate
from cellwright.cells.base import Cells, States
from cellwright.cells.content import Content
from cellwright.cells.quadtree.tree import Quadtree
from cellwright.cells.runs import SPARSE_SHARE, Runs
from cellwright.cells.tiled.store import Tiled
from cellwright.render.shot import Shot

FLAT_SAMPLES_A_PIXEL = 3  # rows of them, at most: shaders/flat.wgsl relies on it
MOST_SAMPLES = 2**27  # what one storage binding holds
MOST_VOXELS_A_SIDE = 4096
LEAST_SOLID_PIXELS = 2  # the width of a cube or a voxel that stands for many cells
THIN = 16  # a box that is this many times longer than it is wide
MOST_QUICK_CUBES = 2**18  # a smooth shot has four times as many
# The cubes that are drawn lie within this many picture widths of the camera's centre.
CUBES_HORIZON = 2


def lattice_for(content: Content, shot: Shot) -> Lattice:
    """It lies within the box round the cells and any that they are tweened from, or is empty."""
    if all((lattice := _needed(content, shot)).shape):
        return lattice
    # Shaders measure from the lattice's corner, so even an empty one must be near the camera.
    corner = tuple(map(math.floor, shot.camera.centre))
    return Lattice(corner, (0,) * len(corner), lattice.step)


def _needed(content: Content, shot: Shot) -> Lattice:
    box = content.cells.box.union(shot.tween.earlier.box if shot.tween else None)
    if shot.view == "flat":
        step, overhang = _flat_step(content.cells, shot), shot.geometry.overhang
        start = [math.floor(low) - step + 1 - overhang for low in shot.flat_corner()]
        stop = [math.ceil(high) + overhang for high in shot.flat_place(shot.size)]
        return _coarse_enough(box.overlap(Box.between(start, stop)), MOST_SAMPLES, step)
    if shot.view == "voxels":
        box = _uncut(_bounds(content, shot) or Box.at_origin((0, 0, 0)), shot)
        step = max(_solid_step(content.cells, box, shot), -(-max(box.shape) // MOST_VOXELS_A_SIDE))
        return _coarse_enough(box, MOST_SAMPLES, step)
    if shot.view == "sphere":
        box = box.overlap(shot.subject)
    else:
        reach = math.ceil(CUBES_HORIZON * max(shot.size) / Fraction(shot.scale))
        start = [math.floor(middle) - reach for middle in shot.camera.centre]
        box = box.overlap(Box(tuple(start), (2 * reach, 2 * reach)))
        if box.volume > MOST_QUICK_CUBES:
            box = box.overlap(_bounds(content, shot) or Box.at_origin((0, 0)))
    return _coarse_enough(
        box, MOST_QUICK_CUBES * shot.oversampling**2, _solid_step(content.cells, box, shot)
    )


def _bounds(content: Content, shot: Shot) -> Box | None:
    bounds, earlier = content.cells.bounds(), shot.tween.earlier.bounds() if shot.tween else None
    return bounds.union(earlier) if bounds else earlier


def sampled(cells: Cells, lattice: Lattice) -> States:
    """As `Cells.sample`, for a lattice that may reach beyond the cells' box."""
    if all(lattice.shape) and cells.box.contains(lattice.box):
        return cells.sample(lattice)
    states = np.zeros(lattice.shape, np.uint8)
    inside = lattice.box.overlap(cells.box).moved(negate(lattice.start))
    if inside.volume and all((part := Lattice.within(inside, lattice.step)).shape):
        indices = Box(tuple(at // lattice.step for at in part.start), part.shape)
        states[indices.within(Box.at_origin(lattice.shape))] = cells.sample(
            part.moved(lattice.start)
        )
    return states


def padded_bytes(lattice: Lattice) -> int:
    """Each row of samples fills whole 32-bit words."""
    *rows, width = lattice.shape
    return math.prod(rows) * (width + -width % 4)


def _coarse_enough(box: Box, most: int, step: int) -> Lattice:
    while padded_bytes(lattice := _covering(box, step)) > most:
        step += 1 + step // 4
    return lattice


def _covering(box: Box, step: int) -> Lattice:
    lattice = Lattice.within(box, step)
    if box.volume and 0 in lattice.shape:  # a thin box lies between two multiples of the step
        return Lattice(box.start, tuple(-(-side // step) for side in box.shape), step)
    return lattice


def _is_sparse(cells: Cells) -> bool:
    """Only these stores can count their cells at once, and show each of them in some sample."""
    listed = isinstance(cells, Runs | Quadtree | Tiled)
    return listed and cells.population() * SPARSE_SHARE < cells.box.volume


def _flat_step(cells: Cells, shot: Shot) -> int:
    geometry, scale = shot.geometry, Fraction(shot.scale)
    step = math.ceil(1 / (scale * geometry.row_height * FLAT_SAMPLES_A_PIXEL))
    if step > 1 and _is_sparse(cells):  # a lone cell needs a whole pixel to be seen
        step = math.ceil(1 / (scale * min(geometry.row_height, geometry.column_width)))
    # An even step would meet only the triangles that point down.
    return step + (1 - step) % geometry.tiling.period


def _solid_step(cells: Cells, box: Box, shot: Shot) -> int:
    """A line or a lone cell would vanish as cubes or voxels that are smaller than a pixel."""
    longest = max(box.shape)
    if longest > MOST_VOXELS_A_SIDE and (longest > THIN * min(box.shape) or _is_sparse(cells)):
        return math.ceil(LEAST_SOLID_PIXELS / Fraction(shot.scale))
    return 1


def _uncut(box: Box, shot: Shot) -> Box:
    if shot.cut is None:
        return box
    (axis, index), start, stop = shot.cut, list(box.start), list(box.stop)
    if shot.cut_hides_lower():
        start[axis] = max(start[axis], index)
    else:
        stop[axis] = min(stop[axis], index + 1)
    return Box.between(start, stop)
