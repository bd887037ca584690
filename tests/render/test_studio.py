"""Floors, clear backgrounds, and a camera among the cells."""

from dataclasses import replace

import numpy as np
import pytest
from drawing import pixels, reddish, shot_of, world_of

import cellwright as cw
from cellwright.render import pictures
from cellwright.render.director import Director
from cellwright.render.look import Look

RENDERERS = pytest.mark.parametrize("samples", [0, 8])


def table():
    """A slab on one leg."""
    cells = np.zeros((16, 16, 16), np.uint8)
    cells[2:14, 10, 2:14] = cells[8, 10:, 8] = 1
    return cw.World(cells, "4/4/2/M")


def pixel_of(shot, place):
    """The row and column where a point of the world shows."""
    right, down, forward = shot.camera.axes()
    seen = shot.camera.relative(place) - shot.camera.eye()
    scale = shot.scale * shot.camera.distance / (seen @ forward)
    return int(shot.size[1] / 2 + scale * (seen @ down)), int(
        shot.size[0] / 2 + scale * (seen @ right)
    )


TABLE = {"camera": "0,8,2.5", "resolution": "96x64", "palette": "888,f00", "floor": True}
# On the floor: beneath the slab but in the sun, in its shadow, and in the open.
BENEATH, SHADED, OPEN = (6, 16, 4), (8, 16, 17), (6, 16, -8)


@RENDERERS
def test_a_floor_is_darker_under_a_shape(samples):
    content, shot = shot_of(table(), samples=samples, **TABLE)
    picture = pictures.picture(content, shot)[..., 1].astype(int)
    beneath, shaded, open_ = (picture[pixel_of(shot, it)] for it in (BENEATH, SHADED, OPEN))
    assert shaded < 0.8 * open_ and shaded < beneath < open_ - 3
    assert (picture[0] == 0x88).all()  # it has faded out before the horizon


@RENDERERS
def test_a_clear_floor_leaves_only_its_shadow(samples):
    content, shot = shot_of(table(), samples=samples, transparent=True, **TABLE)
    picture = pictures.picture(content, shot).astype(int)
    *color, alpha = picture[pixel_of(shot, SHADED)]
    assert color == [0, 0, 0] and 50 < alpha < 200
    assert picture[pixel_of(shot, OPEN)][3] < 12 and not picture[0, :, 3].any()


def test_a_floor_is_not_seen_from_below():
    options = TABLE | {"camera": "0,-40,2.5"}
    with_floor, without = pixels(table(), **options), pixels(table(), **options | {"floor": False})
    assert np.abs(with_floor - without).max() <= 1


def test_in_a_movie_the_floor_sinks_and_never_rises():
    contents = [
        replace(
            world_of((9, 9, 9), "4/4/2/M", {(4, y, 4): 1})._simulation.view(), generation=number
        )
        for number, y in enumerate([2, 6, 3, 3])
    ]
    director = Director(Look.checked(floor=True), contents[0], moving=True)
    assert [director.shot(it).floor_level for it in [*contents, contents[0]]] == [
        None,
        3,
        7,
        7,
        None,
    ]


@pytest.mark.parametrize(
    ("rule", "options"),
    [
        ("B2/S34H", {"scale": 4}),
        ("B3/S23", {"view": "cubes", "camera": "20,40,1"}),
        ("4/4/2/M", {"camera": "20,30,2"}),
        ("4/4/2/M", {"camera": "20,30,2", "samples": 8}),
    ],
)
def test_alpha_is_straight_and_edges_carry_no_background(rule, options):
    cells = np.pad(np.ones((3,) * cw.Rule(rule).ndim), 3)
    options = {"resolution": "65x64", "palette": "000,f00", "transparent": True} | options
    image = cw.World(cells, rule).render(**options)
    picture = np.asarray(image).astype(int)
    red, alpha = picture[..., 0], picture[..., 3]
    assert image.mode == "RGBA" and alpha[32, 32] == 255 and alpha[0, 0] == 0
    edge = (alpha > 20) & (alpha < 235) & (red > 0)
    assert edge.sum() > 8
    # Multiplied by alpha, or mixed with the black background, these would be far darker.
    assert red[edge].mean() > 0.8 * red[alpha == 255].mean()


def test_the_spheres_light_is_carried_by_alpha():
    world = cw.World(cw.soup((16, 32), 0.3, seed=1))
    options = {"view": "sphere", "resolution": "64x64", "palette": "000,fa0"}
    clear = np.asarray(world.render(transparent=True, **options)).astype(int)
    assert np.abs(clear[..., :3] * clear[..., 3:] / 255 - pixels(world, **options)).max() <= 2
    assert clear[0, 0, 3] < 60 and clear[32, 32, 3] == 255


@RENDERERS
def test_a_camera_inside_a_solid_sees_lit_cubes(samples):
    world = cw.World(np.ones((40, 40, 40)), "4/4/2/M")
    options = {"camera": "20,10,0.1", "palette": "000,f00", "resolution": "64x48"}
    picture = pixels(world, samples=samples, **options)
    assert reddish(picture).mean() > 0.8 and picture[..., 0].std() > 15


def test_a_camera_among_cells_sees_only_those_ahead():
    cells = np.zeros((64, 9, 9), np.uint8)
    cells[0], cells[63] = 1, 2
    options = {"palette": "000,f00,00f", "resolution": "32x32"}
    world = cw.World(cells, "4/4/3/M")
    ahead, behind = (pixels(world, camera=(yaw, 0, 0.01), **options)[16, 16] for yaw in (0, 180))
    assert ahead.argmax() == 2 and behind.argmax() == 0
