"""A loop's frames, and the frame that would follow its last."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import cellwright as cw
from cellwright.base import device
from cellwright.cli import main
from cellwright.outputs.movies import Pacing, Timeline
from cellwright.outputs.movies.writers import Movie

needs_driver = pytest.mark.skipif(not device.adapters(), reason="needs a GPU driver")
PENTADECATHLON, LIGHTWEIGHT = "xp15_4r4z4r4", "xq4_6frc"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def looped(monkeypatch):
    """Films a loop, and goes on for one more frame with the same clock and camera."""
    looping, drawn = Pacing.looping, []

    class OneMore(Timeline):
        frames = property(lambda self: self.count + 1)

        def turn(self, frame):
            return self.orbit * frame / self.count

    def longer(*given):
        return OneMore(**vars(looping(*given)))

    monkeypatch.setattr(Pacing, "looping", longer)
    monkeypatch.setattr(Movie, "add", lambda _, content, draw: drawn.append(draw().astype(int)))

    def film(world, **options):
        world.film("a.gif", loop=True, **options)
        return np.array(drawn)

    return film


def distinct(frames):
    return len({frame.tobytes() for frame in frames})


@pytest.mark.parametrize(
    ("source", "options", "count"),
    [
        (PENTADECATHLON, {}, 15),
        (PENTADECATHLON, {"every": 2}, 15),
        (PENTADECATHLON, {"color_by": "age", "trails": 20}, 15),
        ("glider", {}, 4),
        ("glider", {"scale": 7, "palette": "lava"}, 4),
        ("glider", {"scale": None, "resolution": (101, 57), "trails": 6}, 4),
        ("glider", {"tween": True, "frames": 10, "scale": 12}, 10),
        ("glider", {"tween": True, "every": 1 / 3, "scale": 12}, 12),
        ("glider", {"tween": True, "every": "0.333", "scale": 12}, 12),
        (LIGHTWEIGHT, {}, 4),
        ("gosper-gun", {}, 30),
        ("gosper-gun", {"scale": 1, "resolution": (200, 150), "color_by": "age"}, 30),
    ],
)
def test_the_frame_after_the_last_is_the_first(looped, source, options, count):
    *frames, following = looped(cw.World(cw.load(source)), **{"scale": 3} | options)
    assert np.array_equal(following, frames[0])
    assert len(frames) == distinct(frames) == count


@pytest.mark.parametrize("source", [PENTADECATHLON, "glider", LIGHTWEIGHT])
def test_the_frame_holds_every_phase_and_little_else(looped, source):
    lit = looped(cw.World(cw.load(source)), scale=4)[..., 0].any(axis=0)
    for used in (lit.any(axis=0), lit.any(axis=1)):
        assert 8 <= used.argmax() <= 12
        assert 8 <= used[::-1].argmax() <= 12


def test_a_gun_that_has_long_been_firing_is_cropped_to_the_gun(looped):
    world = cw.World(cw.load("gosper-gun"))
    world.step(3000)
    frames = looped(world, scale=1)[..., 0]
    assert frames.shape[2] == 40
    assert frames.shape[1] < 25
    assert frames[:, -1].any()  # the stream leaves
    assert np.array_equal(frames[-1], frames[0])


def test_a_history_gun_is_cropped_as_its_live_cells_are(looped):
    frames = looped(cw.World(cw.load("gosper-gun"), "LifeHistory"), scale=1)
    assert (len(frames), frames.shape[2]) == (31, 40)
    assert np.array_equal(frames[-1], frames[0])
    assert len(np.unique(frames.reshape(-1, 3), axis=0)) == 3  # with the marks


def test_a_puffer_is_tracked_and_cropped_to_its_engine(looped):
    switch_engine = cw.parse("6bo$4bob2o$4bobo$4bo$2bo$obo!")
    first, following = looped(cw.World(switch_engine), scale=1, frames=1)
    assert np.array_equal(first, following)
    assert 40 < max(first.shape) < 200


def test_a_ship_on_a_torus_goes_all_the_way_round(looped):
    frames = looped(cw.World(cw.load("glider"), shape=(6, 9)), scale=1)
    assert frames.shape == (4 * 18 + 1, 6, 9, 3)
    assert np.array_equal(frames[-1], frames[0])


@needs_driver
def test_a_loop_may_turn_in_a_solid_view(looped):
    look = {"view": "cubes", "resolution": (48, 36), "orbit": 360, "frames": 4}
    *frames, following = looped(cw.World(cw.load("glider")), **look)
    assert np.abs(following - frames[0]).max() <= 1
    assert distinct(frames) == 4


def test_one_command_gives_a_gif_to_post(capsys):
    assert main(["run", "xp2_7", "--loop", "-o", "a.gif", "-o", "a##.rle", "-o", "a.csv"]) == 0
    assert "a loop of period 2 from generation 0: 2 frames, 4 a second" in capsys.readouterr().err
    with Image.open("a.gif") as image:
        assert (image.size, image.info["loop"]) == ((168, 168), 0)
        assert [frame.info["duration"] for frame in ImageSequence.Iterator(image)] == [250, 250]
    assert sorted(path.name for path in Path().glob("*.rle")) == ["a00.rle", "a01.rle"]


def test_a_loop_begins_once_the_pattern_has_settled():
    world = cw.World(cw.parse("3o$bo!"))  # it becomes four blinkers at generation 9
    world.film("a##.rle", loop=True)
    assert [cw.load(path).generation for path in sorted(Path().iterdir())] == [10, 11]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("r-pentomino -o a.gif", "does not repeat in 10,000 generations"),
        ("--size 8x8 --density 0 -o a.gif", "nothing is left"),
        ("glider --view cubes --orbit 90 -o a.gif", "would jump"),
        ("glider --until-stable -o a.gif", "leave out --until-stable"),
        ("glider -o a.png", "--loop is for movies"),
    ],
)
def test_what_cannot_loop_is_refused(capsys, words, message):
    assert main(["run", "--loop", *words.split()]) == 2
    assert message in capsys.readouterr().err
    assert not list(Path().iterdir())
