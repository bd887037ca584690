"""One suite for every engine."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import AWKWARD_WIDTHS, assert_matches_reference, random_cells, rules_2d, rules_3d

import cellwright as cw

boundaries = st.sampled_from(["wrap", "dead"])
splits = st.lists(st.integers(0, 19), min_size=1, max_size=3)
widths = st.sampled_from(AWKWARD_WIDTHS)
heights = st.sampled_from([1, 2, 3, 7, 8, 9, 31, 33, 70])


@settings(max_examples=25)
@given(rules_2d(), st.tuples(heights, widths), boundaries, splits, st.integers(1, 4))
def test_random_2d_rules(fast_engine, rule, shape, boundary, steps, threads):
    cells = random_cells(shape, rule)
    assert_matches_reference(cells, rule, fast_engine, steps, boundary=boundary, threads=threads)


@settings(max_examples=20)
@given(rules_3d(), st.tuples(st.integers(1, 9), heights, widths), boundaries, splits)
def test_random_3d_rules(fast_engine, rule, shape, boundary, steps):
    cells = random_cells(shape, rule)
    assert_matches_reference(cells, rule, fast_engine, steps, boundary=boundary)


@settings(max_examples=8)
@given(rules_2d() | rules_3d(least_birth=1), splits)
def test_random_rules_on_the_infinite_grid(fast_engine, rule, steps):
    cells = random_cells((5, 4, 6)[: cw.Rule(rule).ndim], rule)
    assert_matches_reference(cw.Pattern(cells), rule, fast_engine, steps)


@pytest.mark.parametrize("boundary", ["wrap", "dead"])
@pytest.mark.parametrize("rule", ["B1357/S1357", "13/135/4"])
def test_every_awkward_width(fast_engine, rule, boundary):
    # A parity rule spreads any wrong cell, and never hides it.
    for width in [*AWKWARD_WIDTHS, 1023, 1024, 1025, 1537]:
        for height in (1, 2, 37):
            cells = random_cells((height, width), rule)
            assert_matches_reference(cells, rule, fast_engine, [19], boundary=boundary)


@pytest.mark.parametrize("boundary", ["wrap", "dead"])
@pytest.mark.parametrize(
    "shape", [(1, 1, 1), (2, 2, 2), (70, 1, 1), (1, 70, 1), (1, 5, 70), (5, 17, 33), (3, 65, 9)]
)
def test_awkward_volumes_with_birth_on_zero(fast_engine, shape, boundary):
    rule = "1,3,5,7,9,11/0,2,4,6,8,10/3/M"
    assert_matches_reference(random_cells(shape, rule), rule, fast_engine, [7], boundary=boundary)


def test_the_r_pentomino_settles_at_116_cells(engine):
    world = cw.World(cw.parse("b2o$2o$bo!"), engine=engine)
    counts = world.populations(1105)
    assert counts[1102] != 116
    assert counts[1103:].tolist() == [116] * 3
    assert (counts.max(), counts.argmax()) == (319, 821)


def test_a_glider_goes_round_a_torus(engine):
    world = cw.World(cw.parse("bo$2bo$3o!"), shape=(9, 9), engine=engine)
    start = world.to_numpy()
    world.step(4)
    np.testing.assert_array_equal(world.to_numpy(), np.roll(start, (1, 1), (0, 1)))
    world.step(32)
    np.testing.assert_array_equal(world.to_numpy(), start)


def test_the_glider_of_life_5766_is_conways_doubled(engine):
    glider = cw.parse("bo$2bo$3o!").to_numpy()
    world = cw.World(cw.Pattern(np.stack([glider, glider])), "Life 5766", engine=engine)
    world.step(4 * 25)
    assert world.position == (0, 25, 25)
    np.testing.assert_array_equal(world.to_numpy(), [glider, glider])


def test_the_glider_of_life_4555_has_period_four(engine):
    cells = [
        [[0, 0, 0, 0], [0, 1, 1, 0], [0, 1, 1, 0]],
        [[0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 0, 1]],
    ]
    world = cw.World(cw.Pattern(cells), "Life 4555", engine=engine)
    assert set(world.populations(40)) == {10}
    np.testing.assert_array_equal(world.to_numpy(), cells)
    assert world.position == (-10, -10, 0)


@pytest.mark.parametrize("shape", [(70, 1031), (9, 20, 45), (2100, 2050), (130, 180, 181)])
@pytest.mark.parametrize("density", [0, 0.3, 1])
def test_a_soup_made_in_the_engine_is_the_soup(fast_engine, shape, density):
    soup = cw.soup(shape, density, seed=2**32 - 5)
    world = cw.World(soup, "B3/S23" if len(shape) == 2 else "4/4/5/M", engine=fast_engine)
    world._simulation.engine()
    np.testing.assert_array_equal(world.to_numpy(), soup.to_numpy())


@pytest.mark.parametrize("shape", [(40, 70), (6, 11, 70)])
def test_pasting_into_a_running_world(fast_engine, shape):
    rule = "345/2/5" if len(shape) == 2 else "4-7/4-5/5/M"
    stamp = random_cells((3, 4, 37)[-len(shape) :], rule, seed=1)
    results = []
    for engine in (fast_engine, "reference"):
        world = cw.World(random_cells(shape, rule), rule, engine=engine)
        for mode, corner in (("or", 2), ("copy", -2), ("or", -1)):
            world.step(2)
            world.paste(stamp, (corner,) * len(shape), mode=mode)
        world.step(2)
        results.append(world.to_numpy())
    np.testing.assert_array_equal(*results)
