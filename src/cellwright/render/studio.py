"""The floor, the lens and the lamp of a 3D shot: `Studio` in shaders/studio.wgsl."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base.box import Lattice
from cellwright.cells.content import Content
from cellwright.render.frame import Frame, in_samples
from cellwright.render.shades import Shades
from cellwright.render.shot import Shot, Tween, Vector, length

POOL_RADIUS = 0.95  # in spans of the camera
# As a camera enters the box round the cells, the hollow grows this much faster, up to a limit.
HOLLOW_GROWTH, WIDEST_HOLLOW = 3, 12
LAMP_DEPTH = 8  # samples into that box, where the lamp is at its brightest
GLOW_FALLOFF = 12
SEEDS = 2**24  # that a 32-bit float tells apart


class Studio(NamedTuple):
    pool_centre: Vector
    pool_radius: float
    hollow_radius: float
    lamp: float
    glow: float
    aperture: float
    focus: float
    paths: int
    seed: int
    padding: int = 0


class SinkingFloor:
    """In a movie, growth pushes the floor down. It never rises, or it would shake."""

    def __init__(self) -> None:
        self._generation = 0
        self._earlier: Fraction | None = None
        self._latest: Fraction | None = None

    def level_before(self, content: Content) -> Fraction | None:
        """The lowest that the generations before this one have reached."""
        if content.generation < self._generation:  # the window has gone back
            self._earlier = None
        elif content.generation > self._generation:
            self._earlier = _lower(self._earlier, self._latest)
        self._generation, self._latest = content.generation, _underside(content, None)
        return self._earlier


def studio_for(content: Content, shot: Shot, lattice: Lattice, frame: Frame) -> Studio:
    (z, y, x), step = shot.camera.centre, length(lattice.step)
    level = _lower(shot.floor_level, _underside(content, shot.tween)) if shot.floor else None
    reach = max(shot.camera.span, length(max(shot.subject.shape)))
    # From a sample outside the box, so that the hollow is there before the camera meets a cell.
    depth = 1 + min(frame.eye.min(), (frame.shape - frame.eye).min()) if all(frame.shape) else 0
    return Studio(
        pool_centre=in_samples(lattice, (z, y if level is None else level, x)),
        pool_radius=POOL_RADIUS * reach / step * shot.floor,
        hollow_radius=float(np.clip(HOLLOW_GROWTH * depth, 0, WIDEST_HOLLOW)),
        lamp=float(np.clip(depth / LAMP_DEPTH, 0, 1)),
        glow=shot.glow,
        aperture=shot.aperture,
        focus=shot.camera.distance / step,
        paths=shot.paths,
        seed=shot.noise_seed % SEEDS,
    )


def glow_shares(content: Content) -> NDArray[np.float32]:
    """For each row of the palette. The first state glows fully, and the next few less and less."""
    rule, shares = content.rule, np.zeros(512, np.float32)
    states = rule.rule.states if isinstance(rule, Shades) and not rule.by_age else content.states
    shares[1:states] = np.linspace(1, 0, states - 1, endpoint=False) ** GLOW_FALLOFF
    return shares


def _lower(*levels: Fraction | None) -> Fraction | None:
    return max((level for level in levels if level is not None), default=None)  # y is down


def _underside(content: Content, tween: Tween | None) -> Fraction | None:
    """The y on which the lowest cell rests, if there are any cells."""
    boxes = tween.earlier.bounds() if tween else None, content.cells.bounds()
    if not (levels := [Fraction(box.stop[1]) for box in boxes if box]):
        return None
    return levels[0] + (levels[-1] - levels[0]) * Fraction(tween.fraction if tween else 1)
