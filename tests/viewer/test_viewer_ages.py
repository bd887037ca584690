"""Ages and trails in a viewer, with no screen."""

import numpy as np
from viewing import GLIDER, User

import cellwright as cw
from cellwright.base.box import Box
from cellwright.scene import Scene


def shades(user, box=Box((0, 0), (20, 20))):  # noqa: B008
    return user.viewer.viewpoint.content().cells.read(box)


def block():
    return np.pad(np.ones((2, 2), int), 9)


def test_ages_are_exact_at_any_step_and_outlast_an_edit():
    user = User(block(), color_by="age")
    user.press(" ", ">", ">", "n", "n")
    of_ages = user.viewer.viewpoint.content().rule.of_ages()
    assert (user.world.generation, shades(user)[9, 9]) == (8, of_ages[8])
    user.press("d")
    user.drag(user.pixel((2, 2)))
    assert shades(user)[[2, 9], [2, 9]].tolist() == [of_ages[0], of_ages[8]]
    user.press("r")
    assert shades(user)[9, 9] == of_ages[0]


def test_a_key_goes_round_the_colourings():
    user, seen = User(block()), []
    for _ in range(3):
        user.press("g")
        user.wait(0.2)
        seen.append((shades(user)[9, 9] > 1, bool(user.shot.palette.by_distance)))
    assert seen == [(True, False), (False, True), (False, False)]


def test_trails_outlast_other_views_and_are_saved(tmp_path):
    user = User(cw.parse(GLIDER), color_by="age", trails=9)
    user.press(" ", "v", "n")
    assert user.viewer.viewpoint.content().cells.population() == 5
    user.press("v", "v", "f", "n")
    assert user.viewer.viewpoint.content().cells.population() == 7
    user.viewer.save(str(tmp_path / "a.toml"))
    look = Scene.of(tmp_path / "a.toml").look
    assert (look.color_by, look.trails) == ("age", 9)
