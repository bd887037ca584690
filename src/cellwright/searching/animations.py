"""A finding as a scene file, and as a small looping picture."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from cellwright.base import device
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

SIDE = 256
FRAMES = 32
FRAME_MILLISECONDS = 110
ORBIT_DEGREES = 40
QUALITY = 70
# A loop begins this far in, so that a still preview shows more than the soup.
OPENING_SHARE = 0.75
PALETTES_BY_STATE = ("ember", "ocean", "sunset", "moss")
PALETTES_BY_DISTANCE = ("aurora", "lava", "ice", "distance")


def scene_of(finding: Finding, rank: int) -> Scene:
    trial, shape = finding._best, finding._shape
    small = trial.start.soup_size != shape
    # Two states make one flat colour, which hides a solid's form.
    by_distance = len(shape) == 3 and (finding.rule.states == 2 or trial.activity < 0.1)
    palettes = PALETTES_BY_DISTANCE if by_distance else PALETTES_BY_STATE
    # In 3D a filled grid hides its inside, so growth is shown only until it nears the edges.
    growing = small and len(shape) == 3 and trial.populations[-1] > trial.populations[0]
    worth_seeing = trial.settles_at * 3 // 5 if growing else trial.settles_at * 3 // 2
    every = max(1, min(worth_seeing, trial.generations) // (FRAMES - 1))
    if len(shape) == 2 and not small:
        every = min(every, 3)  # any faster, and a busy plane would only flicker
    return Scene(
        description=f"Number {rank} of a search: {finding.kind}, with a score of {finding.score}",
        rule=str(finding.rule),
        size=shape,
        boundary="wrap",
        soup_size=trial.start.soup_size if small else None,
        density=trial.start.density,
        seed=trial.start.seed,
        generations=every * (FRAMES - 1),
        look=Look(palette=palettes[(rank - 1) % len(palettes)]),
        every=Fraction(every),
    )


def write(finding: Finding, scene: Scene, path: Path) -> None:
    images = [stills.image_of(pixels) for pixels in _frames(finding, scene)]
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
            lossless=finding.rule.ndim == 2,
            quality=QUALITY if finding.rule.ndim == 3 else 20,  # the effort, if lossless
            method=2,
        )


def _frames(finding: Finding, scene: Scene) -> Iterator[Pixels]:
    start = finding._best.start.content(finding._shape, as_data(transition_of(finding)))
    simulation = Simulation(start, "cpu", threads=1)
    solid = start.grid.ndim == 3
    look = Look(resolution=(SIDE, SIDE), palette=scene.look.palette)
    director = Director(look, start, moving=True)
    for frame in range(FRAMES):
        simulation.advance(int(scene.every or 1) if frame else 0)
        content = simulation.view()
        if solid and not device.usable():
            yield _relief(content, str(look.palette))
        else:
            turn = ORBIT_DEGREES * frame / (FRAMES - 1) if solid else 0
            shot = director.shot(content, turn=turn)
            if solid and device.best_adapter().software:
                shot = replace(shot, oversampling=1)  # smoothing would take four times as long
            yield pictures.picture(content, shot)


def _relief(content: Content, palette: str) -> Pixels:
    """With no graphics driver: the nearest cell along z, darker the further back it is."""
    cells, colors = content.cells.read(content.grid.box), PALETTES[palette]
    depth = (cells != 0).argmax(axis=0)
    nearest = np.take_along_axis(cells, depth[None], axis=0)[0]
    lit = colors.table(content.rule_or_default().states)[nearest] * (
        1 - 0.85 * depth[..., None] / len(cells)
    )
    if colors.by_distance:
        lit *= gradient(colors.by_distance, len(cells))[::-1][depth] / 255
    pixels = np.where(nearest[..., None], lit, gradient(colors.background, 1)).astype(np.uint8)
    rows, columns = (np.arange(SIDE) * side // SIDE for side in nearest.shape)
    return np.asarray(pixels[rows[:, None], columns])
