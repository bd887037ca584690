"""The flat view in NumPy, for machines with no graphics driver and pictures beyond any texture.

It follows shaders/flat.wgsl, and a test holds the two together.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Box
from cellwright.cells.content import Content
from cellwright.render.frame import Frame, frame_for, linear_colors
from cellwright.render.geometry import HEXAGONS, SQUARES, TRIANGLES
from cellwright.render.lattices import lattice_for, sampled
from cellwright.render.shot import Shot

Floats = NDArray[np.floating]
TILE_PIXELS = 2**18
ENCODING_STEPS = 2**14
WIDEST_HEXAGON_PIXEL = 0.55
WIDEST_TRIANGLE_PIXEL = 1.0


class Covered(NamedTuple):
    """What lies under each pixel. The arrays broadcast to `[y, x]`."""

    mean: Floats  # for each layer: red, green and blue, and the share of the pixel that cells fill
    line: Floats | NDArray[np.bool_]  # the share that is grid line
    x: Floats  # a place in the cell at the pixel's middle
    y: Floats
    margin: Floats  # from the pixel's middle to that cell's nearest edge, in pixels


def picture(content: Content, shot: Shot) -> NDArray[np.uint8]:
    """As `pictures.picture`."""
    whole = Box.at_origin(shot.size[::-1])
    pixels = np.empty((*whole.shape, 3 + shot.transparent), np.uint8)
    light = np.linspace(0, 1, ENCODING_STEPS + 1)
    curved = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    encoding = (255 * curved).round().astype(np.uint8)
    # A quarter of a pixel back, so that the corner of a tile of squares snaps to the right pixel.
    back = 0.25 if shot.geometry is SQUARES else 0
    for tile in whole.pieces(TILE_PIXELS):
        (top, left), (height, width) = tile.start, tile.shape
        centre = shot.flat_place((left + width / 2 - back, top + height / 2 - back))
        camera = replace(shot.camera, centre=centre, span=min(tile.shape) / shot.scale)
        color, filled = _light(content, replace(shot, size=(width, height), camera=camera))
        part = pixels[tile.within(whole)]
        part[..., :3] = encoding[(color.clip(0, 1) * ENCODING_STEPS + 0.5).astype(np.uint16)]
        if shot.transparent:
            part[..., 3:] = (255 * filled.clip(0, 1)).round()
    return pixels


def _light(content: Content, shot: Shot) -> tuple[Floats, Floats]:
    """Each pixel's colour, and the share of it that cells fill."""
    lattice = lattice_for(content, shot)
    frame, colors = frame_for(content, shot, lattice), linear_colors(content, shot)
    if not all(lattice.shape):
        lattice = replace(lattice, start=content.cells.box.stop, shape=(1, 1))  # one dead cell
    table = np.pad(colors[:256], ((0, 0), (0, 1)), constant_values=1)
    table[0] = 0
    samples = table.take(sampled(content.cells, lattice), axis=0)
    if shot.tween:
        earlier = table.take(sampled(shot.tween.earlier, lattice), axis=0)
        samples = _layers(earlier, samples, float(shot.tween.fraction))
    geometry = shot.geometry
    row_height, column_width = float(geometry.row_height), float(geometry.column_width)
    slant, sides = float(geometry.slant), (frame.pixel / column_width, frame.pixel / row_height)
    across = (np.arange(shot.size[0]) + 0.5) * frame.pixel / column_width
    down = (np.arange(shot.size[1])[:, None] + 0.5) * frame.pixel / row_height
    x, y = frame.corner[0] + (across + slant * down if slant else across), frame.corner[1] + down
    if geometry is HEXAGONS and frame.pixel < WIDEST_HEXAGON_PIXEL:
        mean, line, x, y, margin = _under_hexagons(samples, x, y, frame.pixel)
    elif geometry is TRIANGLES and frame.whole_cells and frame.pixel < WIDEST_TRIANGLE_PIXEL:
        mean, line, x, y, margin = _under_triangles(samples, x, y, *sides, frame.parity)
    else:
        mean, line, x, y, margin = _under_rectangles(samples, x, y, *sides)
    if shot.tween:
        staying, growing, shrinking = np.split(mean, 3, axis=-1)
        share, margin = float(shot.tween.fraction), margin[..., None]
        mean = staying + growing * _kept(share, margin, frame)
        mean += shrinking * _kept(1 - share, margin, frame)
    color, filled = mean[..., :3], mean[..., 3:]
    if frame.by_distance:
        right, below = x - frame.subject_centre[0], y - frame.subject_centre[1]
        right = column_width * (right - slant * below)
        share = np.hypot(right, row_height * below) / frame.subject_radius
        color = color * colors[256 + (255 * share.clip(0, 1)).astype(int)]
    if shot.transparent:
        color = color / np.maximum(filled, 1e-4)
    else:
        color = color + (1 - filled) * frame.background
    if frame.line_strength or frame.outside_shade:
        (left, top), (right, bottom) = frame.grid_low, frame.grid_high
        inside = (left < x) & (x < right) & ((top < y) & (y < bottom))
        shade = np.where(inside, line * frame.line_strength, frame.outside_shade)[..., None]
        color = color * (1 - 0.45 * shade) + 0.016 * shade
    return color.astype(np.float32, copy=False), filled


def _layers(earlier: Floats, later: Floats, fraction: float) -> Floats:
    """The cells of a tween that stay, that grow and that shrink."""
    was, will_be = earlier[..., 3:], later[..., 3:]
    staying = was * will_be * (earlier + fraction * (later - earlier))
    return np.dstack([staying, (1 - was) * later, (1 - will_be) * earlier])


def _kept(share: float, margin: Floats, frame: Frame) -> Floats:
    """How much of its part of each pixel a cell keeps, when it has grown by this share."""
    size = math.sin(math.pi / 2 * share)
    inradius = (math.sqrt(3) / 6 if frame.tiling == TRIANGLES.number else 0.5) / frame.pixel
    gap = (1 - size) * inradius
    shaped = 1 - (np.minimum(margin + 0.5, gap) - np.maximum(margin - 0.5, -gap)).clip(0)
    shaped *= min(1, 2 * size * inradius)
    return np.asarray(size**2 + (shaped - size**2) * np.clip(inradius - 1, 0, 1))


def _under_rectangles(
    samples: Floats, x: Floats, y: Floats, width: float, height: float
) -> Covered:
    mean = _mean(_mean(samples, y[:, 0], height, 0), x, width, 1)
    margin = np.minimum((0.5 - np.abs(x % 1 - 0.5)) / width, (0.5 - np.abs(y % 1 - 0.5)) / height)
    return Covered(mean, (x % 1 < width) | (y % 1 < height), x, y, margin)


def _mean(values: Floats, middles: Floats, side: float, axis: int) -> Floats:
    """Along one axis, the mean over each stretch. Each row may have its own `middles`."""
    shape = list(values.shape)
    shape[axis] = middles.shape[-1]
    total, lows = np.zeros(shape, np.float32), (middles - side / 2).clip(-8, values.shape[axis] + 8)
    for offset in range(math.ceil(side) + 1):
        edges = np.floor(lows) + offset
        weights = (np.minimum(edges + 1, lows + side) - np.maximum(edges, lows)).clip(0) / side
        weights *= (edges >= 0) & (edges < values.shape[axis])
        if weights.max() > 1e-6:
            at = edges.astype(np.intp).clip(0, values.shape[axis] - 1)
            rows = np.arange(len(values))[:, None]
            taken = values.take(at, axis) if at.ndim == 1 else values[rows, at]
            total += taken * weights.astype(np.float32).reshape(*at.shape, *[1] * (2 - axis))
    return total


def _under_hexagons(samples: Floats, x: Floats, y: Floats, pixel: float) -> Covered:
    (left, rest_x), (top, rest_y) = np.divmod(x - 0.5, 1), np.divmod(y - 0.5, 1)
    nearness = [1 - np.maximum(rest_x, rest_y), np.abs(rest_x - rest_y), np.minimum(rest_x, rest_y)]
    margins = np.array(
        [nearness[n] - np.maximum(nearness[n - 1], nearness[n - 2]) for n in range(3)]
    )
    margins /= 2 * pixel
    shares = (0.5 + margins).clip(0, 1).astype(np.float32)
    shares /= shares.sum(axis=0)
    xs = [left, left + (rest_x > rest_y), left + 1]
    ys = [top, top + (rest_x <= rest_y), top + 1]
    height, width, _ = samples.shape
    padded = np.pad(samples, ((1, 1), (1, 1), (0, 0)))
    mean = np.zeros((*x.shape, samples.shape[2]), np.float32)
    for share, row, column in zip(shares, ys, xs, strict=True):
        at = row.clip(-1, height).astype(np.intp) + 1, column.clip(-1, width).astype(np.intp) + 1
        mean += share[..., None] * padded[at]
    nearest, margin = margins.argmax(axis=0), margins.max(axis=0)
    line = (1.25 - margin).clip(0, 1)
    return Covered(mean, line, nearest.choose(xs) + 0.5, nearest.choose(ys) + 0.5, margin)


def _under_triangles(
    samples: Floats, x: Floats, y: Floats, width: float, height: float, parity: int
) -> Covered:
    def right_edge(row: Floats, column: Floats, depth: Floats) -> Floats:
        return np.where((row + parity) % 2 == column % 2, 1 - depth, depth)

    x = x - 0.5  # so that the middles of cells are at whole numbers
    (first, start), top = np.divmod(x - width / 2, 1), y - height / 2
    padded = np.pad(samples, ((1, 1), (1, 1), (0, 0)))
    columns = [(first + n).clip(-1, samples.shape[1]).astype(np.intp) + 1 for n in range(4)]
    mean = np.zeros((len(y), len(x), samples.shape[2]), np.float32)
    for offset in range(math.ceil(height) + 1):
        row = np.floor(top) + offset
        upper, lower = (top - row).clip(0, 1), (top + height - row).clip(0, 1)
        strip, edge = (lower - upper) / height, right_edge(row, first, (upper + lower) / 2)
        areas = [_area_before((it - start) / width, strip) for it in (edge, 2 - edge, 2 + edge)]
        cells = padded[row[:, 0].clip(-1, len(samples)).astype(np.intp) + 1]
        shares = areas[0], areas[1] - areas[0], areas[2] - areas[1], strip - areas[2]
        for at, share in zip(columns, shares, strict=True):
            mean += share.astype(np.float32)[..., None] * cells.take(at, axis=1)
    (column, rest), (row, depth) = np.divmod(x, 1), np.divmod(y, 1)
    beyond = rest - right_edge(row, column, depth)
    margin = np.minimum(np.minimum(depth, 1 - depth), np.abs(beyond) / 2) / height
    return Covered(mean, (1 - margin).clip(0, 1), column + (beyond >= 0) + 0.5, row + 0.5, margin)


def _area_before(edge: Floats, height: Floats) -> Floats:
    """Of a strip of a pixel, to the left of a slanting edge. All is in pixels."""
    slope = math.sqrt(3)
    ends = (edge.clip(-1, 2) + way * height / (2 * slope) for way in (-1, 1))
    low, high = (end.clip(0, 1) ** 2 / 2 + (end - 1).clip(0) for end in ends)
    return np.asarray(slope * (high - low))
