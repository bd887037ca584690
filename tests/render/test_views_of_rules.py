"""What a rule adds to its pictures: hexagons, triangles, and a table's own colours."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from drawing import pixels, shot_of, where, world_of
from worlds import random_cells

import cellwright as cw
from cellwright.render import pictures, software
from cellwright.render.palettes import palette_for
from cellwright.rules.families.table import Table

HEXAGONAL, ROW = "B2/S34H", math.sqrt(3) / 2
TRIANGULAR = "R1,C2,S3-5,B4,6,NL"
WIREWORLD = [(48, 48, 48), (0, 128, 255), (255, 255, 255), (255, 128, 0)]


@pytest.fixture(params=[pictures.picture, software.picture], ids=["gpu", "numpy"])
def draw(request):
    return request.param


def test_a_cell_is_a_smooth_hexagon(draw):
    picture = draw(*shot_of(world_of((1, 1), HEXAGONAL, {(0, 0): 1}), scale=100))[..., 0]
    assert picture.shape == (116, 100)
    y, x = np.abs(np.indices(picture.shape) + 0.5 - [[[58]], [[50]]])
    beyond = np.maximum(x, x / 2 + y * ROW) - 50
    assert (picture[beyond < -1.5] == 255).all() and not picture[beyond > 0.6].any()
    assert len(np.unique(picture[abs(beyond) < 0.5])) > 20


@pytest.mark.parametrize(("y", "x"), [(4, 4), (3, 3), (3, 4), (5, 4), (0, 8), (8, 0)])
def test_each_row_lies_half_a_cell_to_the_left(draw, y, x):
    world = world_of((9, 9), HEXAGONAL, {(y, x): 1})
    picture = draw(*shot_of(world, scale=20, resolution="300x200"))
    expected = 150 + 20 * (x - 4 - (y - 4) / 2), 100 + 20 * (y - 4) * ROW
    assert where(picture[..., 0] > 128) == pytest.approx(expected, abs=0.3)


@pytest.mark.parametrize("far", [0, 10**400], ids=["near", "far"])
def test_the_mouse_finds_the_hexagon_that_is_drawn(draw, far):
    cells = random_cells((12, 12), "B3/S23")
    world = cw.World(cw.Pattern(cells, HEXAGONAL, position=(far, -far)))
    content, shot = shot_of(world, resolution="120x90")
    shot = replace(shot, camera=shot.zoomed(4.7, (55, 40)))
    shot = replace(shot, camera=shot.panned(-7, 3))
    picture = draw(content, shot)[..., 0]
    for row, column in itertools.product(range(0, 90, 4), range(0, 120, 4)):
        y, x = shot.cell_at((column + 0.5, row + 0.5))
        if not 128 < picture[row, column] < 160:  # on an edge
            assert (picture[row, column] > 128) == cells[y - far, x + far]


def test_hexagons_follow_a_drag_and_stay_under_a_zoom():
    _, shot = shot_of(cw.World(np.ones((50, 50)), HEXAGONAL), resolution="400x300")
    place = shot.flat_place((101, 61))
    assert shot.flat_pixel(place) == (101, 61)
    assert replace(shot, camera=shot.zoomed(5, (101, 61))).flat_pixel(place) == pytest.approx(
        (101, 61)
    )
    assert replace(shot, camera=shot.panned(30, -12)).flat_pixel(place) == pytest.approx((131, 49))


def test_crowded_hexagons_are_shaded_by_density(draw):
    bands = [cw.soup((200, 2000), density, seed=1).to_numpy() for density in (0, 0.1, 0.5, 1)]
    world = cw.World(np.vstack(bands), HEXAGONAL)
    shades = draw(*shot_of(world, resolution="240x72"))[:, 50:190].reshape(4, 18, -1)[:, 3:-3] / 255
    np.testing.assert_allclose((shades**2.2).mean(axis=(1, 2)), [0, 0.1, 0.5, 1], atol=0.02)


@pytest.mark.parametrize("options", [{}, {"resolution": "300x100"}, {"resolution": "100x300"}])
@pytest.mark.parametrize("start", [[[1]], np.ones((30, 3)), np.eye(40)[::-1]])
def test_hexagons_are_framed_closely_and_whole(start, options):
    world = cw.World(cw.Pattern(start, "B1/S0123456H"))
    world.step(15)
    filled = pixels(world, **options)[..., 0] > 128
    low, high = np.argwhere(filled).min(axis=0), np.argwhere(filled).max(axis=0) + 1
    assert low.min() > 0 and ((high - low) / filled.shape).max() > 0.85
    np.testing.assert_allclose(low, filled.shape - high, atol=1)


@pytest.mark.parametrize(
    "options",
    [
        {"scale": 5},
        {"scale": 21, "resolution": "333x201", "palette": "paper"},
        {"resolution": "1100x401", "palette": "ocean"},
        {"resolution": "230x130"},
        {"resolution": "41x30"},
    ],
)
def test_numpy_draws_hexagons_as_the_gpu_does(options):
    content, shot = shot_of(cw.World(random_cells((90, 131), "/2/6"), "/2/6H"), **options)
    difference = pictures.picture(content, shot).astype(int) - software.picture(content, shot)
    assert (np.abs(difference) > 2).mean() < 1e-4  # rounding may move a pixel off the grid's edge


def light_of(picture):
    """The share of each pixel that white cells fill."""
    level = picture[..., 0] / 255
    return np.where(level < 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)


@pytest.mark.parametrize("position", [(0, 0), (0, 1), (-3, 0), (-1, -1), (10**400, 1 - 10**30)])
def test_a_cell_is_a_smooth_triangle_that_points_down_if_even(draw, position):
    world = cw.World(cw.Pattern([[1]], TRIANGULAR, position=position))
    picture = draw(*shot_of(world, scale=100))[..., 0]
    assert picture.shape == (87, 100)
    y, x = np.indices(picture.shape) + 0.5 - [[[43.5]], [[50]]]
    towards_tip = -y if sum(position) % 2 else y
    beyond = np.maximum(abs(x) * ROW + towards_tip / 2 - 25 * ROW, -towards_tip - 50 * ROW)
    assert (picture[beyond < -1.1] == 255).all() and picture[beyond > 0.7].max() < 40
    assert len(np.unique(picture[abs(beyond) < 0.5])) > 20


@pytest.mark.parametrize("cell", [(4, 4), (4, 5), (3, 6)])
@pytest.mark.parametrize("place", [(0, 0), (-9, 10**30), "grid"], ids=["near", "far", "grid"])
def test_a_triangles_neighbours_are_those_that_touch_its_corners(draw, cell, place):
    cells, rule = np.zeros((9, 13), np.uint8), "R1,C3,S,B1,NL"
    cells[cell] = 1
    world = cw.World(cells if place == "grid" else cw.Pattern(cells, position=place), rule)
    world.step()
    picture = draw(*shot_of(world, scale=40, resolution="400x400", palette="000,f00,00f"))
    y, x = np.nonzero(picture[..., 2] > 128)
    tip = 1 if y.mean() < (y.min() + y.max()) / 2 else -1
    rows, columns = np.indices(picture.shape[:2])
    down, right = tip * (rows - y.mean()) / 40, (columns - x.mean()) / 40
    # Each side of their hexagon lies one row beyond a side or a corner of the triangle.
    reaches = np.array([-down, down / 2 + right * ROW, down / 2 - right * ROW]) / ROW
    beyond = np.maximum(reaches - 4 / 3, -reaches - 5 / 3).max(axis=0)
    filled = picture.max(axis=2) > 128
    assert filled[beyond < -0.05].all() and not filled[beyond > 0.05].any()


@pytest.mark.parametrize("resolution", ["23x200", "30x200", "47x200", "150x200"])
def test_triangles_of_any_size_keep_their_area(draw, resolution):
    cells = np.pad(random_cells((16, 36), "B3/S23"), 2)
    content, shot = shot_of(cw.World(cells, TRIANGULAR), resolution=resolution)
    area = cells.sum() * shot.scale**2 * ROW / 2
    assert light_of(draw(content, shot)).sum() == pytest.approx(area, rel=0.005)


@pytest.mark.parametrize("far", [0, 10**400], ids=["near", "far"])
@pytest.mark.parametrize("odd", [0, 1])
def test_the_mouse_finds_the_triangle_that_is_drawn(draw, far, odd):
    cells = random_cells((16, 30), "B3/S23")
    world = cw.World(cw.Pattern(cells, TRIANGULAR, position=(far + odd, -far)))
    content, shot = shot_of(world, resolution="120x90")
    shot = replace(shot, camera=shot.zoomed(4.7, (55, 40)))
    shot = replace(shot, camera=shot.panned(-7, 3))
    picture = draw(content, shot)[..., 0]
    for row, column in itertools.product(range(0, 90, 4), range(0, 120, 4)):
        y, x = shot.cell_at((column + 0.5, row + 0.5))
        if not 120 < picture[row, column] < 190:  # on an edge
            assert (picture[row, column] > 128) == cells[y - far - odd, x + far]


@pytest.mark.parametrize("width", [900, 500, 300, 200, 110, 80])
def test_crowded_triangles_are_shaded_by_density_whichever_way_they_point(draw, width):
    odd = np.indices((200, 1500)).sum(axis=0) % 2
    bands = [cw.soup(odd.shape, 0.1, seed=1).to_numpy(), odd, 1 - odd, np.ones_like(odd)]
    content, shot = shot_of(cw.World(np.vstack(bands), TRIANGULAR), resolution=(width, width))
    light = light_of(draw(content, shot))[:, 5:-5]
    rows = [round(shot.flat_pixel((y, 0))[1]) for y in range(0, 801, 200)]
    shades = [light[top + 2 : bottom - 2].mean() for top, bottom in itertools.pairwise(rows)]
    np.testing.assert_allclose(shades, [0.1, 0.5, 0.5, 1], atol=0.02)


def test_lone_triangles_show_from_afar(draw):
    world = cw.World(cw.parse("o5000$20000bo!"), TRIANGULAR)
    light = light_of(draw(*shot_of(world, resolution="200x100")))
    assert min(light[:, :100].sum(), light[:, 100:].sum()) > 1


@pytest.mark.parametrize("options", [{}, {"resolution": "300x100"}, {"resolution": "100x300"}])
def test_triangles_are_framed_closely_and_whole(options):
    world = cw.World(cw.Pattern([[1]], "R1,C2,S0-12,B1-12,NL"))
    world.step(20)
    filled = pixels(world, **options)[..., 0] > 128
    low, high = np.argwhere(filled).min(axis=0), np.argwhere(filled).max(axis=0) + 1
    assert low.min() > 0 and ((high - low) / filled.shape).max() > 0.85
    np.testing.assert_allclose(low, filled.shape - high, atol=1)


@pytest.mark.parametrize(
    "options",
    [
        {"scale": 5},
        {"scale": 21, "resolution": "333x201", "palette": "paper"},
        {"resolution": "1100x401", "palette": "lava"},
        {"resolution": "75x130"},
        {"resolution": "41x30"},
        {"resolution": "21x15"},
    ],
)
def test_numpy_draws_triangles_as_the_gpu_does(options):
    world = cw.World(random_cells((90, 132), "/2/6"), "R1,C6,S3-5,B4,6,NL")
    content, shot = shot_of(world, **options)
    difference = pictures.picture(content, shot).astype(int) - software.picture(content, shot)
    assert (np.abs(difference) > 2).mean() < 1e-4


def test_a_plain_picture_of_triangles_is_read_back(tmp_path):
    cells = random_cells((10, 14), "B3/S23")
    cw.World(cells, TRIANGULAR).render(scale=1).save(path := tmp_path / "plain.png")
    np.testing.assert_array_equal(cw.World(cw.load(path), TRIANGULAR).to_numpy(), cells)


def test_scale_1_alone_is_the_plain_grid():
    cells = random_cells((9, 14), "B3/S23")
    for rule in (HEXAGONAL, TRIANGULAR, "WireWorld"):
        expected = np.dstack([255 * cells] * 3)
        np.testing.assert_array_equal(pixels(cw.World(cells, rule), scale=1), expected)


def test_a_table_has_its_own_colours_unless_a_palette_is_given(draw):
    world = cw.World([[0, 1, 2, 3]], "WireWorld")
    np.testing.assert_array_equal(draw(*shot_of(world, scale=2))[0, ::2], WIREWORLD)
    assert draw(*shot_of(world, scale=2, palette="mono"))[0, ::2, 0].tolist() == [0, 255, 170, 50]


@pytest.mark.parametrize("view", ["cubes", "sphere"])
@pytest.mark.parametrize(("state", "order"), [(1, [0, 1, 2]), (3, [2, 1, 0])])
def test_a_tables_cubes_have_its_colours(view, state, order):
    world = cw.World(np.full((5, 9), state), "WireWorld")
    picture = pixels(world, view=view, camera="0,35,2", resolution="99x99")
    assert np.median(picture[45:54, 40:59], axis=(0, 1)).argsort().tolist() == order


def test_a_tables_cubes_are_all_as_tall():
    options = {"view": "cubes", "palette": "000,f00,f00", "resolution": "80x60"}
    first, last = (pixels(cw.World([[0, state]], "WireWorld"), **options) for state in (1, 3))
    np.testing.assert_array_equal(first, last)


def test_states_that_a_table_leaves_uncoloured_are_told_apart():
    tree = Table("Many", 12, ((0, 0),), bytes(48), colors=(None, None, (1, 2, 99)))
    colors = palette_for(None, "flat").suited_to(tree).table(12)[:12].astype(int)
    assert colors[:3].tolist() == [[0, 0, 0], [255, 255, 255], [1, 2, 99]]
    assert min(np.abs(a - b).max() for a, b in itertools.combinations(colors, 2)) > 40
