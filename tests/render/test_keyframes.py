from fractions import Fraction

import numpy as np
import pytest
from drawing import pixels, where, world_of

import cellwright as cw
from cellwright.base import device
from cellwright.render.look import Look

needs_driver = pytest.mark.skipif(not device.adapters(), reason="needs a GPU driver")


def course(camera):
    path = Look.checked(camera=camera).camera
    return np.array([path(Fraction(step, 100)) for step in range(101)])


def test_keyframes_are_met_and_eased_and_never_overshot():
    poses = course(["100%:200,90,1", "0%:0,0,4", "25%:90,90,4", "50%:120,10,4"])
    assert poses[[0, 25, 50, 100]].tolist() == [[0, 0, 4], [90, 90, 4], [120, 10, 4], [200, 90, 1]]
    turning = np.diff(poses[:, 0])
    assert (turning > 0).all()
    assert max(turning[0], turning[-1]) < turning.max() / 10 < turning[[24, 25, 49, 50]].min()
    assert np.abs(np.diff(turning)).max() < 1  # no corner at a keyframe
    assert poses[:, 1].max() == 90
    assert poses[75, 2] == pytest.approx(2)  # half way, by ratio


def test_the_camera_rests_before_the_first_keyframe_and_after_the_last():
    poses = course({0.2: (0, 0, 1), 0.8: "60,0,1"})
    assert poses[[0, 20, 50, 80, 100], 0].tolist() == pytest.approx([0, 0, 30, 60, 60])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"camera": ["0%:1,2,3", "0%:2,2,3"]}, "two keyframes are at 0%"),
        ({"camera": ["1,2,3", "100%:2,2,3"]}, "each keyframe begins with a time"),
        ({"camera": "101%:1,2,3"}, "from 0%: to 100%:"),
        ({"camera": "0.5:1,2,3"}, "from 0%: to 100%:"),
        ({"camera": {50: (1, 2, 3)}}, "from 0 to 1"),
        ({"camera": {}}, "no keyframes"),
        ({"camera": "50%:1,99,3"}, "pitch"),
        ({"camera": lambda t: (0, 0, 1 - t)}, "at t = 1: the camera's distance"),
        ({"look_at": ["0%:1,2", "9%:1,2,3"]}, "some keyframes are 2D"),
        ({"look_at": (1, 2, 3)}, "is 3D, but the world is 2D"),
        ({"look_at": "1,nan"}, "X,Y or X,Y,Z"),
        ({"look_at": 5}, "X,Y or X,Y,Z"),
        ({"look_at": (1, 2), "view": "sphere"}, "sphere's middle"),
        ({"trails": 3, "view": "cubes"}, "for the flat view"),
        ({"trails": 256}, "at most 255"),
        ({"color_by": "height"}, "state, age or distance"),
        ({"transparent": "no"}, "true or false"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(cw.CellwrightError, match=message):
        cw.World(np.ones((2, 2))).render(**options)


@pytest.mark.parametrize(
    "view", ["flat", *(pytest.param(it, marks=needs_driver) for it in ("cubes", "voxels"))]
)
@pytest.mark.parametrize("as_text", [False, True])
def test_the_target_is_in_the_middle_of_the_picture(view, as_text):
    cell = (3, 17, 8) if view == "voxels" else (17, 8)
    world = world_of((24,) * len(cell), "4/4/5/M" if view == "voxels" else "Life", {cell: 1})
    target = [at + 0.5 for at in cell]
    target = ",".join(map(str, target[::-1])) if as_text else target
    look = {"view": view, "resolution": (64, 48), "camera": (20, 60, 1), "palette": "000,f00"}
    picture = pixels(world, look_at=target, **look)
    assert where(picture[..., 0] > 100) == pytest.approx([32, 24], abs=2)
