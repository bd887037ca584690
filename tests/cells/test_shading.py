"""Zoomed-out samples of trees and tiles: crowds as an array gives them, and lone things too."""

import numpy as np
import pytest
from worlds import random_cells

import cellwright as cw
from cellwright.base.box import Box, Lattice
from cellwright.cells.dense import Dense

ENGINES = ["hashlife", "tiles"]
GLIDER = cw.parse("bo$2bo$3o!")
each_engine = pytest.mark.parametrize("engine", ENGINES)


def store(pattern, engine):
    return cw.World(pattern, engine=engine)._simulation.engine().as_stored()


def samples(cells, step):
    return cells.sample(Lattice.within(cells.box, step))


@each_engine
@pytest.mark.parametrize("rule", ["B3/S23", "345/2/5", "WireWorld"])
@pytest.mark.parametrize("position", [(-301, 77), (2**70, -(10**30))])
def test_a_crowd_is_sampled_as_an_array_is(engine, rule, position):
    states = random_cells((1400, 1500), rule)
    cells = store(cw.Pattern(states, rule, position=position), engine)
    for step in (2, 3, 7, 16, 33):
        lattice = Lattice.within(cells.box, step)
        expected = Dense(states).moved(position).sample(lattice)
        np.testing.assert_array_equal(cells.sample(lattice), expected)


@each_engine
@pytest.mark.parametrize("density", [0.1, 0.5])
def test_a_huge_crowd_shades_by_its_density(engine, density):
    states = np.random.default_rng(0).integers(0, 10, (8000, 8000), np.uint8) < 10 * density
    assert samples(store(cw.Pattern(states), engine), 131).mean() == pytest.approx(
        density, abs=0.03
    )


@each_engine
@pytest.mark.parametrize("rule", ["B3/S23", "345/2/5", "WireWorld"])
@pytest.mark.parametrize("step", [2, 5, 11, 64, 100, 1000, 10**25])
def test_each_lone_cell_shows_in_its_place_and_state(engine, rule, step):
    world, state = cw.World(cw.Pattern([[1]], rule), engine=engine), 1 if rule == "B3/S23" else 2
    places = [(0, 0), (70 * step - 1, 3 * step + 1), (20 * step + 1, 90 * step - 1)]
    for place in places:
        world.paste([[state]], place)
    found = samples(world._simulation.engine().as_stored(), step)
    expected = np.array([[at // step for at in place] for place in places])
    gaps = np.abs(np.argwhere(found)[:, None] - expected).max(axis=2)
    assert gaps.min(axis=0).max() <= 2
    assert gaps.min(axis=1).max() <= 3
    assert found.max() == state


@each_engine
@pytest.mark.parametrize("step", [3, 20, 300])
def test_a_line_between_the_points_is_unbroken(engine, step):
    cells = store(cw.parse(f"o{100 * step + 1}${400 * step}o{100 * step}$o!"), engine)
    assert samples(cells, step)[97:104].any(axis=0).all()


@each_engine
def test_a_glider_never_blinks_out(engine):
    world = cw.World(GLIDER, engine=engine)
    for corner in (-3000, 3000):
        world.paste([[1, 1], [1, 1]], (corner, corner))
    for _ in range(100):
        world.step(3)
        assert samples(world._simulation.engine(), 23)[100:-100, 100:-100].any()


@each_engine
def test_the_parts_of_a_picture_agree_with_the_whole(engine):
    states = np.random.default_rng(1).random((1500, 1500)) < np.linspace(0, 0.2, 1500) ** 2
    cells, part = store(cw.Pattern(states), engine), Box((41, 77), (130, 150))
    whole = cells.sample(Lattice((0, 0), (300, 300), 5))
    found = cells.sample(Lattice((5 * 41, 5 * 77), part.shape, 5))
    np.testing.assert_array_equal(found, whole[part.within(Box.at_origin(whole.shape))])


@pytest.mark.parametrize("step", [3, 6, 20])
def test_trees_and_tiles_draw_a_thin_crowd_alike(step):
    pattern = cw.Pattern(np.random.default_rng(2).random((2000, 2000)) < 0.002)
    tree, tiles = (samples(store(pattern, engine), step) for engine in ENGINES)
    assert np.mean(tree != tiles) < 0.1 * tree.mean()
    assert tree.mean() < 0.04
