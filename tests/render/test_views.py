"""What the four views put in their pixels."""

from dataclasses import replace

import numpy as np
import pytest
from drawing import bluish, pixels, reddish, shot_of, where, world_of
from worlds import random_cells

import cellwright as cw
from cellwright.base import device
from cellwright.base.box import Box, Lattice
from cellwright.engines.gpu import engine as gpu_engine
from cellwright.render import pictures, software
from cellwright.render.director import Director
from cellwright.render.look import Look
from cellwright.render.palettes import PALETTES
from cellwright.render.renderer import Renderer

GLIDER = cw.parse("bo$2bo$3o!")
RED_AND_BLUE = "000000,ff0000,0000ff"


@pytest.mark.parametrize("scale", [1, 3, 8])
def test_flat_at_a_whole_scale_is_the_grid(engine, scale):
    world = cw.World(random_cells((37, 70), "B3/S23"), engine=engine)
    world.step()
    expected = np.kron(world.to_numpy(), np.full((scale, scale), 255))
    np.testing.assert_array_equal(pixels(world, scale=scale), np.dstack([expected] * 3))


def test_flat_is_centred_in_its_resolution_in_the_palettes_colours():
    world = world_of((118, 158), "/2/4", {(0, 0): 1, (117, 157): 2, (5, 9): 3})
    picture = pixels(world, resolution="640x480", scale=4, palette="102030,f08010,00ff00,0000ff")
    expected = np.full((480, 640, 3), (0x10, 0x20, 0x30))
    expected[4:8, 4:8] = 0xF0, 0x80, 0x10
    expected[472:476, 632:636] = 0, 255, 0
    expected[24:28, 40:44] = 0, 0, 255
    np.testing.assert_array_equal(picture, expected)


def test_grid_lines_show_only_when_close():
    world = cw.World(np.zeros((4, 4), bool))
    assert not pixels(world, scale=8).any()
    lines = pixels(world, scale=24)[..., 0] > 0
    np.testing.assert_array_equal(lines[5], np.arange(96) % 24 == 0)


def test_crowded_pixels_are_shaded_by_density():
    bands = [cw.soup((512, 2048), density, seed=1).to_numpy() for density in (0, 0.1, 0.5, 1)]
    shades = pixels(cw.World(np.vstack(bands)), resolution="128x128").reshape(4, -1) / 255
    np.testing.assert_allclose((shades**2.2).mean(axis=1), [0, 0.1, 0.5, 1], atol=0.02)


def test_two_gliders_far_apart_are_both_seen():
    picture = pixels(cw.World(cw.parse(f"bo$2bo$3o{10**20}${10**20}bbo$2bo!")), resolution="99x99")
    assert picture[:9, :9].any() and picture[-9:, -9:].any() and not picture[9:-9, 9:-9].any()


@pytest.mark.parametrize(
    "options",
    [
        {"scale": 5},
        {"scale": 21, "resolution": "333x201", "palette": "paper"},
        {"resolution": "1100x701", "palette": "ocean"},
        {"resolution": "41x30"},
        {"resolution": "200x200", "camera": "0,0,0.37"},
    ],
)
def test_numpy_draws_flat_as_the_gpu_does(options):
    content, shot = shot_of(cw.World(random_cells((90, 131), "/2/6"), "/2/6"), **options)
    difference = pictures.picture(content, shot).astype(int) - software.picture(content, shot)
    assert np.abs(difference).max() <= 2


def test_without_a_driver_flat_works_and_the_others_say_what_to_install(monkeypatch):
    expected = pixels(world := cw.World(GLIDER), scale=4)
    monkeypatch.setattr(device, "adapters", tuple)
    np.testing.assert_array_equal(pixels(world, scale=4), expected)
    with pytest.raises(cw.CellwrightError, match="mesa-vulkan-drivers"):
        world.render(view="cubes")


@pytest.mark.parametrize("step", [1, 2, 5])
@pytest.mark.parametrize(("shape", "rule"), [((50, 203), "/2/11"), ((21, 9, 70), "4/4/5/M")])
def test_every_store_gives_the_same_samples(monkeypatch, engine, shape, rule, step):
    monkeypatch.setattr(gpu_engine, "binding_bytes", lambda: 3000)
    cells = random_cells(shape, rule)
    store = cw.World(cells, rule, engine=engine)._simulation.engine()
    lattice = Lattice.within(Box.between([1] * len(shape), shape), step)
    expected = cells[(slice(step, None, step),) * len(shape)]
    for source in (store, store.snapshot()):
        np.testing.assert_array_equal(source.sample(lattice), expected)
    buffer = device.shared_device().create_buffer(size=2**16, usage="STORAGE|COPY_SRC")
    assert store.sample_on_device(lattice, buffer) == (engine == "gpu")
    if engine == "gpu":
        padded = np.pad(expected, [(0, 0)] * (len(shape) - 1) + [(0, -expected.shape[-1] % 4)])
        assert device.shared_device().queue.read_buffer(buffer, 0, padded.size) == padded.tobytes()


@pytest.mark.parametrize("view", ["flat", "cubes", "sphere", "voxels"])
@pytest.mark.parametrize("boundary", ["wrap", "infinite"])
def test_the_gpu_engine_is_drawn_alike_without_reading_it_back(monkeypatch, view, boundary):
    shape, rule = ((9, 10, 11), "4-7/6-8/10/M") if view == "voxels" else ((20, 33), "345/2/4")
    worlds = [
        cw.World(cw.soup(shape, 0.3, 1), rule, boundary=boundary, engine=it)
        for it in ("cpu", "gpu")
    ]
    for world in worlds:
        world.step(3)
    on_cpu, on_gpu = (shot_of(world, view=view, resolution="80x60") for world in worlds)
    monkeypatch.setattr(gpu_engine.GpuEngine, "read_inside", None)
    np.testing.assert_array_equal(pictures.picture(*on_gpu), pictures.picture(*on_cpu))


@pytest.mark.parametrize("camera", ["0,89,2", "30,50,2", "200,35,2.5"])
def test_a_cube_stands_where_the_mouse_finds_its_cell(camera):
    world = world_of((16, 20), "/2/3", {(3, 15): 1})
    content, shot = shot_of(
        world, view="cubes", camera=camera, palette=RED_AND_BLUE, resolution="300x240"
    )
    spot = where(reddish(pictures.picture(content, shot).astype(int)))
    assert np.abs(np.subtract(shot.cell_at(tuple(spot)), (3, 15))).max() <= 1


def test_cubes_from_above_lie_as_in_the_flat_view():
    world = world_of((16, 16), "/2/3", {(2, 13): 1, (13, 13): 2})
    picture = pixels(
        world, view="cubes", camera="0,90,2", palette=RED_AND_BLUE, resolution="200x200"
    )
    assert where(reddish(picture)) == pytest.approx((148, 52), abs=4)
    assert where(bluish(picture)) == pytest.approx((148, 148), abs=4)


@pytest.mark.parametrize(("yaw", "near", "far"), [(0, reddish, bluish), (180, bluish, reddish)])
def test_a_nearer_cube_hides_a_farther_one(yaw, near, far):
    world = world_of((9, 9), "/2/256", {(6, 4): 1, (2, 4): 2})
    picture = pixels(
        world, view="cubes", camera=(yaw, 1, 1), palette=RED_AND_BLUE, resolution="99x99"
    )
    assert near(picture)[44, 49]
    assert far(picture).sum() < near(picture).sum() / 4


def test_a_cube_casts_a_shadow_away_from_the_light():
    world = world_of((9, 9), "B3/S23", {(4, 4): 1})
    picture = pixels(world, view="cubes", camera="0,90,1", palette="888,f00", resolution="200x200")
    assert picture[95, 128, 1] < picture[105, 72, 1] - 30


def test_the_sphere_has_x_as_yaw_and_y_as_pitch():
    world = world_of((16, 32), "B3/S23", {(5, 18): 1})
    content, shot = shot_of(world, view="sphere", camera="0,0,2", resolution="200x200")
    empty = pictures.picture(cw.World(np.zeros((16, 32)))._simulation.view(), shot).astype(int)
    change = (empty - pictures.picture(content, shot)).sum(axis=2)
    x, y = where(change > 0.9 * change.max())
    assert x > 110 and y < 90
    assert shot.cell_at((x, y)) == (5, 18)


def test_rays_brighten_the_gaps_and_not_the_shadows():
    cells = np.zeros((32, 64), np.uint8)
    cells[:, :32] = 1  # the left half, seen from the front
    picture = pixels(cw.World(cells), view="sphere", camera="0,0,3", resolution="200x200").sum(
        axis=2
    )
    background = sum(bytes.fromhex(PALETTES["ember"].background))
    assert picture[100, 170] > picture[100, 198] > background + 50  # both outside the sphere
    assert picture[100, 30] < background + 40


def test_voxels_are_red_and_fade_from_white_to_black():
    world = world_of((9, 9, 9), "4/4/5/M", {(4, 4, 1): 1, (4, 4, 3): 2, (4, 4, 5): 3, (4, 4, 7): 4})
    content, shot = shot_of(world, camera="0,0,2", resolution="200x200")
    picture = pictures.picture(content, shot).astype(int)
    alive, *dying = (picture[100, round(100 + (x - 4) * shot.scale * 1.03)] for x in (1, 3, 5, 7))
    assert alive[0] > 2.5 * alive[1]
    assert dying[0].min() > 130 and dying[0].min() > dying[1].max() and dying[2].max() < 30
    assert bytes(picture[0, 0].tolist()).hex() == PALETTES["classic"].background


@pytest.mark.parametrize(
    ("camera", "near", "far"),
    [
        ("0,0,2", (1, 4, 4), (7, 4, 4)),
        ("90,0,2", (4, 4, 7), (4, 4, 1)),
        ("0,90,2", (4, 1, 4), (4, 7, 4)),
    ],
)
def test_a_nearer_voxel_hides_a_farther_one(camera, near, far):
    world = world_of((9, 9, 9), "4/4/3/M", {near: 1, far: 2})
    picture = pixels(world, camera=camera, palette=RED_AND_BLUE, resolution="99x99")
    assert reddish(picture)[49, 49] and not bluish(picture).any()


@pytest.mark.parametrize("camera", ["33,21,2.5", "-140,-50,2", "0,0,2"])
def test_skipping_empty_space_misses_no_voxel(camera):
    world = cw.World(cw.soup((45, 70, 37), 0.002, seed=1), "4/4/2/M")
    content, shot = shot_of(world, camera=camera, palette="000,fff", resolution="160x120")
    drawn = pictures.picture(content, replace(shot, oversampling=1)).any(axis=2)
    right, down, forward = shot.camera.axes()
    y, x = (np.mgrid[:120, :160] + 0.5 - [[[60]], [[80]]])[..., None] * 0.72 / 120
    rays, expected = forward + x * right + y * down, np.zeros_like(drawn)
    for cell in np.argwhere(world.to_numpy()):
        low = shot.camera.relative(tuple(cell.tolist())) - shot.camera.eye()
        ends = np.stack([low / rays, (low + 1) / rays])
        expected |= ends.min(axis=0).max(axis=2) < ends.max(axis=0).min(axis=2)
    assert expected.sum() > 100 and (drawn != expected).sum() <= 3


def test_voxels_shade_one_another():
    floor = np.zeros((24, 24, 24), np.uint8)
    floor[:, 23] = 1
    tower = floor.copy()
    tower[9:15, 14:, 4:9] = 1
    options = {"camera": "0,90,2.5", "palette": "000,fff", "resolution": "200x200"}
    bare, shaded = (pixels(cw.World(it, "4/4/2/M"), **options)[..., 1] for it in (floor, tower))
    assert shaded[93, 105] < 0.75 * bare[93, 105]  # in the tower's shadow
    assert shaded[135, 135] > 0.9 * bare[135, 135]


def test_a_cut_lays_the_inside_bare_from_either_side():
    cells = np.full((9, 9, 9), 2, np.uint8)
    cells[4, 2, 6] = 1
    world = cw.World(cells, "4/4/3/M")
    for camera in ("20,10,2.5", "160,10,2.5"):
        options = {"camera": camera, "palette": RED_AND_BLUE, "resolution": "150x150"}
        assert not reddish(pixels(world, **options)).any()
        content, shot = shot_of(world, cut="z", **options)
        spot = where(reddish(pictures.picture(content, shot).astype(int)))
        assert shot.cell_at(tuple(spot)) == (4, 2, 6)


@pytest.mark.parametrize("view", ["flat", "cubes", "voxels"])
def test_the_camera_keeps_a_growing_pattern_in_frame(view):
    start, rule = ([[[1]]], "0-26/1/2/M") if view == "voxels" else ([[1]], "B1/S012345678")
    simulation = cw.World(cw.Pattern(start), rule)._simulation
    look = Look.checked(view=view, palette=RED_AND_BLUE, resolution="192x128")
    director = Director(look, simulation.view(), moving=True)
    for _ in range(8):
        simulation.advance(7)
        content = simulation.view()
        red = reddish(pictures.picture(content, director.shot(content)).astype(int))
        assert red.mean() > 0.02
        assert red[1:-1, 1:-1].sum() == red.sum()


@pytest.mark.parametrize("view", ["flat", "cubes", "sphere", "voxels"])
@pytest.mark.parametrize("population", [0, 1])
def test_empty_and_far_worlds_can_be_drawn(view, population):
    shape, rule = ((1, 1, 1), "4/4/5/M") if view == "voxels" else ((1, 1), "B3/S23")
    near, far = (
        pixels(
            cw.World(cw.Pattern(np.full(shape, population), position=(at,) * len(shape)), rule),
            view=view,
            resolution="65x33",
        )
        for at in (0, 10**400)
    )
    np.testing.assert_array_equal(near, far)


@pytest.mark.parametrize("options", [{}, {"camera": "10,20,1e6"}, {"scale": 3}])
@pytest.mark.parametrize(
    ("view", "rule"),
    [
        ("flat", "Life"),
        ("flat", "B2/S34H"),
        ("flat", "R1,C2,S3,B4,NL"),
        ("cubes", "Life"),
        ("sphere", "Life"),
    ],
)
def test_a_pattern_of_any_width_is_drawn_or_refused(view, rule, options):
    def spread(digits):
        return cw.World(cw.parse(f"o{10**digits}${10**digits}bo!"), rule)

    options = {"view": view, "resolution": "40x30", **options}
    assert pixels(spread(289), **options).shape == (30, 40, 3)
    with pytest.raises(cw.CellwrightError, match="too wide to draw"):
        spread(400).render(**options)
    # The window does not ask first, and shows as much as a camera can span.
    content, shot = shot_of(spread(400), **options)
    shot = replace(shot, camera=shot.panned(5, 5))
    shot.cell_at((20, 15))
    assert Renderer().picture(content, shot).shape == (30, 40, 3)


def test_a_picture_searches_a_huge_grid_only_once(monkeypatch):
    world = cw.World(GLIDER, shape=(4096, 4096), engine="cpu")
    world.step()
    store, searches = world._simulation.cells, []
    search = store.bounds
    monkeypatch.setattr(store, "bounds", lambda: searches.append(1) or search())
    assert (pixels(world, resolution="99x99") > 128).mean() > 0.005
    assert len(searches) == 1


def test_yellow_turns_amber_in_shade():
    world = cw.World(np.ones((9, 9, 9)), "4/4/2/M")
    picture = pixels(world, camera="45,0,2.5", palette="000,ff0", resolution="99x99")
    sunny, shaded = picture[49, 35], picture[49, 64]
    assert sunny[1] > 0.85 * sunny[0] and shaded[1] < 0.75 * shaded[0]


def test_a_distant_staircase_is_smooth():
    z, y, x = np.indices((128,) * 3)
    world = cw.World(x - y - z < -64, "4/4/2/M")
    picture = pixels(world, camera="40,30,3", palette="000,fff", resolution="240x240")
    assert picture[105:135, 105:135, 1].std() < 5


def test_zooming_keeps_the_cell_under_the_mouse_and_panning_moves_with_it():
    _, shot = shot_of(cw.World(np.ones((100, 100))), resolution="400x300")
    cell = shot.cell_at((101.5, 61.5))
    assert replace(shot, camera=shot.zoomed(5, (101.5, 61.5))).cell_at((101.5, 61.5)) == cell
    assert replace(shot, camera=shot.panned(30, -12)).cell_at((131.5, 49.5)) == cell


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"view": "voxels"}, "cannot show a 2D world"),
        ({"view": "globe"}, "one of flat"),
        ({"pallete": "ember"}, "did you mean palette"),
        ({"palette": "embers"}, "did you mean ember"),
        ({"palette": "000,ggg"}, "not a hex colour"),
        ({"resolution": "640"}, "WxH"),
        ({"resolution": (9000, 10)}, "at most 8192"),
        ({"camera": "0,100,2"}, "pitch"),
        ({"camera": "0,0,nan"}, "YAW,PITCH,DISTANCE"),
        ({"scale": 0}, "at least 1"),
        ({"cut": "z"}, "for the voxels view"),
    ],
)
def test_bad_picture_options(options, cause):
    with pytest.raises(cw.CellwrightError, match=cause):
        cw.World(GLIDER).render(**options)
