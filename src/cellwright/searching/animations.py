"""A finding as a scene file, and as a small looping picture."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwright.base import device
from cellwright.cells.base import States
from cellwright.cells.content import Content
from cellwright.compiler import as_data
from cellwright.engines.simulation import Simulation
from cellwright.outputs import saving
from cellwright.render import pictures, stills
from cellwright.render.director import Director
from cellwright.render.look import Look
from cellwright.render.palettes import PALETTES, gradient
from cellwright.render.stills import Pixels
from cellwright.scene import Scene
from cellwright.searching.findings import Finding, transition_of
from cellwright.searching.staging import staged

SIDE = 256
FRAMES = 32
FRAME_MILLISECONDS = 110
ORBIT_DEGREES = 40
QUALITY = 70
# A loop begins this far in, so that a still preview shows more than the soup.
OPENING_SHARE = 0.75
PALETTES_BY_STATE = ("ember", "ocean", "sunset", "moss")
PALETTES_BY_DISTANCE = ("aurora", "lava", "ice", "distance")
# A solid is coloured by state if more than this share of the cells in sight are dying.
ENOUGH_DYING = 0.3


class Film(NamedTuple):
    scene: Scene
    start: Content  # the scene's, under a rule that needs no compiling


def film_of(finding: Finding, rank: int, start_path: Path) -> Film:
    """A start that is no plain soup is to be saved at `start_path`."""
    trial, shape, rule = finding._best, finding._shape, transition_of(finding)
    scene = Scene(
        description=f"Number {rank} of a search: {finding.kind}, with a score of {finding.score}",
        rule=str(finding.rule),
    )
    if len(shape) == 3 and not rule.fills_the_void:
        start, generations, end = staged(finding)
        every = max(1, generations // (FRAMES - 1))
        scene = replace(scene, source=str(start_path), generations=generations // every * every)
        # One flat colour would hide a solid's form.
        nearest = _nearest(end)[0]
        by_distance = bool((nearest > 1).sum() <= ENOUGH_DYING * np.count_nonzero(nearest))
    else:
        soup, by_distance = trial.start, len(shape) == 3
        start, fills = soup.content(shape, as_data(rule)), soup.soup_size == shape
        every = max(1, min(trial.settles_at * 3 // 2, trial.generations) // (FRAMES - 1))
        if fills:
            every = min(every, 3)  # any faster, and a busy plane would only flicker
        scene = replace(
            scene,
            size=shape,
            boundary="wrap",
            soup_size=None if fills else soup.soup_size,
            density=soup.density,
            seed=soup.seed,
            generations=every * (FRAMES - 1),
        )
    palettes = PALETTES_BY_DISTANCE if by_distance else PALETTES_BY_STATE
    look = Look(palette=palettes[(rank - 1) % len(palettes)])
    return Film(replace(scene, look=look, every=Fraction(every)), start)


def write(film: Film, path: Path) -> None:
    images, flat = [stills.image_of(pixels) for pixels in _frames(film)], film.start.grid.ndim == 2
    opening = int(OPENING_SHARE * len(images))
    first, *rest = images[opening:] + images[:opening]
    with saving.atomic_file(path) as file:
        first.save(
            file,
            "WEBP",
            save_all=True,
            append_images=rest,
            duration=FRAME_MILLISECONDS,
            loop=0,
            lossless=flat,
            quality=20 if flat else QUALITY,  # the effort, if lossless
            method=2,
        )


def _frames(film: Film) -> Iterator[Pixels]:
    scene, start = film
    simulation = Simulation(start, "cpu", threads=1)
    solid = start.grid.ndim == 3
    look = Look(resolution=(SIDE, SIDE), palette=scene.look.palette)
    director = Director(look, start, moving=True)
    for frame in range(FRAMES):
        simulation.advance(scene.generations * frame // (FRAMES - 1) - simulation.generation)
        content = simulation.view()
        if solid and not device.usable():
            yield _relief(content, str(look.palette))
        else:
            turn = ORBIT_DEGREES * frame / (FRAMES - 1) if solid else 0
            shot = director.shot(content, turn=turn)
            if solid and device.best_adapter().software:
                shot = replace(shot, oversampling=1)  # smoothing would take four times as long
            yield pictures.picture(content, shot)


def _nearest(cells: States) -> tuple[States, NDArray[np.intp]]:
    """The states that are seen along z, and their depths."""
    depth = (cells != 0).argmax(axis=0)
    return np.take_along_axis(cells, depth[None], axis=0)[0], depth


def _relief(content: Content, palette: str) -> Pixels:
    """With no graphics driver: the nearest cell along z, darker the further back it is."""
    cells, colors = content.cells.read(content.grid.box), PALETTES[palette]
    nearest, depth = _nearest(cells)
    lit = colors.table(content.rule_or_default().states)[nearest] * (
        1 - 0.85 * depth[..., None] / len(cells)
    )
    if colors.by_distance:
        lit *= gradient(colors.by_distance, len(cells))[::-1][depth] / 255
    pixels = np.where(nearest[..., None], lit, gradient(colors.background, 1)).astype(np.uint8)
    rows, columns = (np.arange(SIDE) * side // SIDE for side in nearest.shape)
    return np.asarray(pixels[rows[:, None], columns])
