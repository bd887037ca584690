"""Pictures between two generations."""

from dataclasses import replace

import numpy as np
import pytest
from drawing import reddish, shot_of, world_of
from worlds import random_cells

import cellwright as cw
from cellwright.base.box import Box, Lattice
from cellwright.cells.dense import Dense
from cellwright.render import pictures, software
from cellwright.render.lattices import sampled
from cellwright.render.shot import Tween

# A view, a rule, and a camera close enough for one cell.
LONE_CELLS = {
    "squares": ("B3/S23", {"scale": 24}),
    "hexagons": ("B2/S34H", {"scale": 24}),
    "triangles": ("B45/S34L", {"scale": 40}),
    "cubes": ("B3/S23", {"view": "cubes", "camera": "0,90,1"}),
    "sphere": ("B3/S23", {"view": "sphere", "camera": "0,0,1.5"}),
    "voxels": ("4/4/2/M", {"camera": "0,0,1"}),
    "paths": ("4/4/2/M", {"camera": "0,0,1", "samples": 4}),
}


def between(earlier, later, fraction, draw=pictures.picture, **options):
    content, shot = shot_of(later, **options)
    tween = Tween(earlier._simulation.view().cells, fraction)
    return draw(content, replace(shot, tween=tween)).astype(int)


@pytest.mark.parametrize("name", LONE_CELLS)
def test_a_cell_grows_and_shrinks_through_the_sizes_between(name):
    rule, options = LONE_CELLS[name]
    shape = {"sphere": (15, 31), "triangles": (4, 4)}.get(name, (5,) * cw.Rule(rule).ndim)
    empty, one = (world_of(shape, rule, {tuple(np.array(shape) // 2): it}) for it in (0, 1))
    options = {"resolution": "96x96", "palette": "000,f00", "transparent": True} | options

    def area(picture):
        if name == "sphere":  # a dark cube against the light
            return (picture[24:72, 24:72, 0] < 0.6 * bare[24:72, 24:72, 0]).sum()
        return (picture[..., 3] * reddish(picture)).sum() / 255

    bare = between(empty, empty, 0.5, **options)
    whole = area(between(one, one, 0.5, **options))
    growing = [area(between(empty, one, it, **options)) for it in (0.25, 0.5, 0.75)]
    assert 0 < growing[0] < growing[1] < growing[2] < whole
    assert growing[1] == pytest.approx(whole / 2, rel=0.25)
    assert area(between(one, empty, 0.25, **options)) == pytest.approx(growing[2], rel=0.01)


@pytest.mark.parametrize("view", ["flat", "cubes", "sphere", "voxels"])
def test_a_tween_joins_its_generations_without_a_jump(view):
    shape, rule = ((7, 8, 9), "4-7/6-8/5/M") if view == "voxels" else ((12, 18), "345/2/4")
    earlier, later = (cw.World(random_cells(shape, rule), rule) for _ in range(2))
    later.step()
    options = {"view": view, "camera": "20,30,2", "resolution": "96x72", "transparent": True}
    for fraction, world in ((0.0001, earlier), (0.9999, later)):
        settled = pictures.picture(*shot_of(world, **options))
        change = np.abs(between(earlier, later, fraction, **options) - settled)
        assert change.mean() < 0.5


def test_a_cell_that_changes_state_blends_its_colours_at_full_size():
    earlier, later = (world_of((3, 3), "/2/3", {(1, 1): state}) for state in (1, 2))
    picture = between(earlier, later, 0.5, scale=8, palette="000,f00,00f")
    assert (picture[8:16, 8:16] == (188, 0, 188)).all()  # half of each, as light


def test_cells_too_small_to_shrink_keep_the_pictures_brightness():
    stripes = np.indices((16, 16))[1] % 2
    picture = between(cw.World(stripes), cw.World(1 - stripes), 0.3, resolution="8x8")
    assert np.abs(picture - 188).max() <= 1


@pytest.mark.parametrize("rule", ["345/2/4", "34/2/4H", "34/45/3L"])
@pytest.mark.parametrize("scale", [1, 3, 17])
def test_numpy_tweens_as_the_gpu_does(rule, scale):
    earlier, later = (cw.World(random_cells((14, 18), rule), rule) for _ in range(2))
    later.step()
    options = {"scale": scale, "palette": "ember", "transparent": True}
    drawn = [
        between(earlier, later, 0.3, it, **options) for it in (pictures.picture, software.picture)
    ]
    on_black = [it[..., :3] * it[..., 3:] / 255 for it in drawn]
    assert np.abs(np.subtract(*on_black)).max() <= 2


@pytest.mark.parametrize("engine", ["cpu", "gpu"])
def test_a_cell_shrinks_where_the_later_generation_has_no_room(engine):
    earlier, later = (
        cw.World(cw.Pattern([[[1]]], position=(0, 0, x)), "4/4/2/M", engine=engine)
        for x in (-99, 99)
    )
    options = {"camera": "0,0,9", "resolution": "48x48", "palette": "000,f00", "transparent": True}
    assert reddish(between(earlier, later, 0.5, look_at=(0.5, 0.5, -98.5), **options))[24, 24]


@pytest.mark.parametrize("lattice", [Lattice((-7, 1), (9, 8), 2), Lattice((9, 40), (2, 2), 1)])
def test_samples_beyond_a_stores_box_are_dead(lattice):
    cells = Dense(random_cells((6, 9), "/2/9")).moved((-2, 4))
    expected = cells.read(Box(lattice.start, lattice.box.shape))[:: lattice.step, :: lattice.step]
    np.testing.assert_array_equal(sampled(cells, lattice), expected)
