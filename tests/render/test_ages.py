"""Ages and trails against their plain definition, and in the pixels of every view."""

import pickle

import numpy as np
import pytest
from drawing import bluish, pixels, reddish, where, world_of

import cellwright as cw
from cellwright.base import device
from cellwright.base.box import Box
from cellwright.render import ages as tracking
from cellwright.render.ages import Ages
from cellwright.render.look import Look
from cellwright.render.palettes import PALETTES, palette_for

needs_driver = pytest.mark.skipif(not device.adapters(), reason="needs a GPU driver")
RED_TO_BLUE = {"palette": "000,f00,00f", "color_by": "age"}


def block_and_blinker():
    block = dict.fromkeys([(3, 1), (3, 2), (4, 1), (4, 2)], 1)
    return world_of((8, 12), "Life", block | dict.fromkeys([(4, 7), (4, 8), (4, 9)], 1))


def defined(history, shades):
    """Each cell's shade, by looking back from the last generation."""
    rule = shades.rule
    alive = (history % 2 if rule.odd_states_live else history)[::-1] != 0
    same = alive if rule.decays or rule.odd_states_live else history[::-1] == history[-1]
    age = (same.cumprod(axis=0).sum(axis=0) - 1).clip(0, 255)
    dead_for = np.where(alive.any(axis=0), alive.argmax(axis=0), 10**6)
    left = (shades.trails + 1 - dead_for).clip(0, shades.trails)
    own = shades.of_ages()[age] * alive[0] if shades.by_age else history[-1]
    return np.where(alive[0] | (left == 0), own, shades.of_trails()[left])


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize(
    ("rule", "shape", "boundary", "steps", "options"),
    [
        ("Life", (20, 24), "wrap", [1, 7, 300, 2], {"color_by": "age", "trails": 5}),
        ("Life", (8, 8), "infinite", [3, 30], {"color_by": "age", "trails": 9}),
        ("345/2/4", (8, 8), "infinite", [20, 1], {"trails": 3}),
        ("B/S2", (6, 6), "infinite", [1, 1, 1, 9], {"trails": 4}),
        ("4-7/6-8/10/M", (6, 6, 6), "infinite", [2, 10], {"color_by": "age"}),
        ("LifeHistory", (12, 12), "wrap", [9], {"color_by": "age", "trails": 2}),
        ("WireWorld", (12, 12), "wrap", [1, 5], {"color_by": "age"}),
    ],
)
def test_ages_and_trails_are_those_of_the_definition(
    monkeypatch, listed, rule, shape, boundary, steps, options
):
    if listed:
        monkeypatch.setattr(tracking, "SMALL_BOX", 0)
        monkeypatch.setattr(tracking, "MOST_PLACES_A_CELL", 4)  # so it goes to and fro
    soup = cw.soup(shape, density=0.4, seed=3)
    world, twin = (cw.World(soup, rule, boundary=boundary, engine="reference") for _ in range(2))
    reach = sum(steps) * (boundary == "infinite")
    box = Box((-reach,) * len(shape), tuple(side + 2 * reach for side in shape))
    history = twin.record(sum(steps), box=(box.start, box.shape))
    simulation = world._simulation
    ages = Ages(Look.checked(**options), simulation.view())
    for count in steps:
        ages.advance(simulation, count)
        found = ages.painted(simulation.view()).cells.read(box)
        assert np.array_equal(found, defined(history[: world.generation + 1], ages.shades))


def test_a_long_run_jumps_and_keeps_ages_far_apart():
    far, world = 10**25, cw.World(cw.parse("2o$2o!"), engine="hashlife")
    world.paste(cw.parse("3o!"), (far, -far))
    simulation = world._simulation
    ages = Ages(Look(color_by="age"), simulation.view())
    ages.advance(simulation, 10**15)
    cells = ages.painted(simulation.view()).cells
    assert cells.read(Box((far, -far), (1, 3))).tolist() == [[1, 255, 1]]
    assert cells.read(Box((0, 0), (1, 2))).tolist() == [[255, 255]]


def test_an_older_cell_has_the_later_colour():
    world, blues = block_and_blinker(), []
    for generations in (0, 2, 10, 300):
        world.step(generations)
        picture = pixels(world, scale=1, **RED_TO_BLUE)
        assert picture[4, 7].tolist() == [255, 0, 0]  # the blinker's tip is always newborn
        assert picture[4, 8].tolist() == picture[3, 1].tolist()
        blues.append(picture[3, 1, 2])
    assert 0 == blues[0] < blues[1] < blues[2] < blues[3] == 255


@needs_driver
@pytest.mark.parametrize("view", ["cubes", "sphere", "voxels"])
def test_the_solid_views_show_age(view):
    if view == "voxels":
        world = world_of((3, 3, 12), "0-26//2/M", {(1, 1, 2): 1})
        young = np.ones((1, 1, 1)), (1, 1, 9)
    else:
        world = world_of((16, 32), "B/S012345678", {(7, 13): 1, (8, 13): 1})
        young = np.ones((2, 1)), (7, 18)
    world.step(300)
    world.paste(*young)
    picture = pixels(world, view=view, resolution=(96, 64), camera=(0, 20, 1.6), **RED_TO_BLUE)
    old, new = bluish(picture), reddish(picture)
    assert where(old)[0] < 48
    assert (new & (np.arange(96) > 48)).any()
    assert not old[:, 48:].any()


def test_a_trail_fades_and_ends():
    world, seen = world_of((3, 3), "Life", {(1, 1): 1}), []
    for _ in range(6):
        seen.append(pixels(world, scale=1, trails=4)[1, 1, 0])
        world.step()
    assert seen[0] == 255 > seen[1] > seen[2] > seen[3] > seen[4] > seen[5] == 0


def test_a_pickle_has_no_past_and_a_large_start_says_that_it_has_none():
    world = block_and_blinker()
    world.step(10)
    assert not pixels(pickle.loads(pickle.dumps(world)), scale=1, **RED_TO_BLUE)[..., 2].any()
    large = cw.World(np.zeros((2049, 2048), np.uint8))
    large.step()
    with pytest.warns(UserWarning, match="count from generation 1"):
        large.render(color_by="age", resolution=(8, 8))


def test_any_palette_follows_distance_or_state():
    world = cw.World(np.ones((1, 41)), "B/S012345678")
    row = pixels(world, scale=1, palette="000,f00,00f", color_by="distance")[0]
    assert row[20].tolist() == [255, 0, 0]
    assert (np.diff(row[20:, 2]) > 0).all()
    assert np.array_equal(row, row[::-1])
    by_state = pixels(world, scale=1, palette="lava", color_by="state")[0]
    assert (by_state == [0xFF, 0xFB, 0xD0]).all()


@pytest.mark.parametrize("name", PALETTES)
def test_the_oldest_cells_stand_out_from_the_background(name):
    shades = Ages(Look(color_by="age"), block_and_blinker()._simulation.view()).shades
    table = palette_for(name, "flat", "age").suited_to(shades).table(256).astype(int)
    assert np.abs(table[1:256] - table[0]).max(axis=1).min() > 45
