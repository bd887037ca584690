import itertools
import json
import re

import numpy as np
import pytest

import cellwright as cw
from cellwright.analysis.groups import Groups
from cellwright.analysis.points import array_of, points_of
from cellwright.analysis.stencil import stencil_of
from cellwright.formats import apgcode
from cellwright.scene import Scene

GLIDERS = {"Life 4555": "xq4_3d-66-996", "Life 5766": "xq4_3d-153-153"}


def soup(rule, seed):
    shape = (6,) * 3 if cw.Rule(rule).ndim == 3 else (8, 8)
    return cw.Pattern(cw.soup(shape, 0.35, seed=seed).to_numpy(), rule)


@pytest.mark.parametrize(
    "rule",
    [
        "345/2/4",
        "12ek3/2ce3ai/4",
        "R2,C5,S4-9,B5-7,NC",
        "4-9/5-7/2/M",
        "4/4/5/M",
        "1/1/3/N",
        "2-3/4/2/H",
    ],
)
@pytest.mark.parametrize("boundary", ["infinite", "wrap", "dead"])
def test_groups_follow_the_engines(rule, boundary):
    world = cw.World(soup(rule, 2).to_numpy(), rule, boundary=boundary)
    world.step()
    start = world.snapshot()._content
    cells, states = points_of(start)
    groups = Groups(stencil_of(start.rule), start.grid, cells, 1, states)
    for _ in range(3):
        groups.step()
        world.step()
        expected = array_of(*points_of(world.snapshot()._content))
        np.testing.assert_array_equal(array_of(groups.cells, groups.states), expected)


@pytest.mark.parametrize(
    ("rule", "cells", "code"),
    [
        ("/2/3", [[1, 2], [1, 2]], "xq1_03_3"),
        ("345/2/4", [[1, 2, 3], [1, 2, 3]], "xq1_11_66_22"),
        ("345/2/4", [[0, 1, 0], [1, 1, 1], [0, 1, 0]], "xs5_272"),
    ],
)
def test_generations_codes(rule, cells, code):
    assert cw.identify(cw.Pattern(cells, rule)).apgcode == code


@pytest.mark.parametrize("states", [2, 3, 4, 5, 11, 256])
@pytest.mark.parametrize("shape", [(12, 50), (4, 12, 9)])
def test_any_cells_can_be_spelt_and_read(states, shape):
    random = np.random.default_rng(states)
    cells = (random.integers(states, size=shape) * (random.random(shape) < 0.1)).astype(np.uint8)
    cells[1] = 0
    cells.flat[0] = cells.flat[-1] = 1
    rule = f"4/4/{states}/M" if len(shape) == 3 else f"345/2/{states}"
    code = f"xp2_{apgcode.spellings(cells[None], states)[0]}"
    np.testing.assert_array_equal(cw.load(code, rule=rule).to_numpy(), cells)


@pytest.mark.parametrize(
    "rule", ["23/34/7", "12/3/4H", "12ek3/2ce3ai/4", "Life 5766", "3-6/6/5/M", "2-3/4/2/H"]
)
def test_each_object_is_what_its_code_says(rule):
    codes = set()
    for seed in range(25):
        world = cw.World(soup(rule, seed))
        if cw.identify(world, 60).period:
            codes |= cw.census(world, 200).keys()
    assert codes
    for code in codes:
        assert re.fullmatch("x[spq][0-9]+_[0-9a-z_-]+", code)
        found = cw.identify(cw.load(code, rule=rule))
        assert (found.apgcode, found.settles_at) == (code, 0)


@pytest.mark.parametrize(("rule", "code"), GLIDERS.items())
def test_bays_gliders_in_every_orientation(rule, code):
    world = cw.World(cw.load(code, rule=rule))
    found = cw.identify(world)
    assert (found.name, found.speed, world.population) == ("Bays' glider", "c/4 diagonal", 10)
    for axes in itertools.permutations(range(3)):
        world.step()
        for signs in itertools.product((1, -1), repeat=3):
            cells = world.to_numpy().transpose(axes)[tuple(slice(None, None, it) for it in signs)]
            assert cw.identify(cw.Pattern(cells, rule)).apgcode == code


def test_a_3d_census_across_the_edges_of_a_torus():
    cells = np.zeros((12, 12, 12), np.uint8)
    cells[:2, :2, :2] = cells[5:7, 5:7, 5:7] = 1
    world = cw.World(np.roll(cells, (-1, -1, -1), (0, 1, 2)), "Life 5766")
    assert cw.census(world, 0) == {"xs8_3d-33-33": 2}


def test_a_3d_ship_that_will_collide_has_not_settled():
    world = cw.World(cw.load(GLIDERS["Life 5766"], rule="Life 5766"))
    ahead = tuple(50 * step for step in cw.identify(world).displacement)
    cube = cw.load("xs8_3d-33-33")
    world.paste(cube, (30, *ahead[1:]))
    assert cw.census(world, 0) == {"xq4_3d-153-153": 1, "xs8_3d-33-33": 1}
    world.paste(cube, ahead)
    with pytest.raises(cw.CellwrightError, match="heading for"):
        cw.census(world, 0)


def test_a_flat_3d_object_has_no_2d_code():
    assert cw.identify(cw.Pattern(np.ones((1, 2, 2)), "3/5/2/M")).apgcode == "xs4_3d-33"


@pytest.mark.parametrize(("code", "rule"), [("xq1_03_3", "/2/3"), ("xq4_3d-66-996", "Life 4555")])
def test_a_scene_keeps_a_code(code, rule, tmp_path):
    Scene.of(code, rule=rule).save(tmp_path / "saved.toml")
    (tmp_path / "written.toml").write_text(
        f"source = {json.dumps(code)}\nrule = {json.dumps(rule)}"
    )
    for name in ("saved.toml", "written.toml"):
        assert cw.identify(cw.load(tmp_path / name)).apgcode == code


@pytest.mark.parametrize(
    ("code", "rule", "message"),
    [
        ("xq1_03_3", None, "xq1_03_3: .* needs its Generations rule; none was given"),
        ("xq1_03_3", "Life", "B3/S23 is not one"),
        ("xq1_03_3", "4/4/5/M", "is a 3D rule, but the cells are 2D"),
        ("xq1_3_3", "/2/3", "planes disagree"),
        ("xq1_3_03_003", "/2/4", "planes disagree"),
        ("xq1_3_0c_04", "/2/3", "more stages of dying"),
        ("xq1_3_", "/2/3", "cells after the underscore"),
        ("xs8_33-33", "Life 5766", "character 7 is '-'"),
        ("xs8_3d-", "Life 5766", "as in xs8_3d-33-33"),
        ("xs7_3d-33-33", "Life 5766", "its population is 8"),
        ("xs8_3d-33-33", "Life", "is a 2D rule, but the cells are 3D"),
    ],
)
def test_codes_that_cannot_be_read(code, rule, message):
    with pytest.raises(cw.CellwrightError, match=message):
        cw.load(code, rule=rule)
