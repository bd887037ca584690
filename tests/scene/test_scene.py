from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import cellwright as cw
from cellwright.base.errors import OutOfRoom
from cellwright.render.look import Look
from cellwright.scene import Scene

GLIDER = cw.parse("bo$2bo$3o!")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scene_of(text, **flags):
    Path("scene.toml").write_bytes(text.encode())
    return Scene.of("scene.toml", **flags)


def test_every_key_survives_a_round_trip():
    scene = scene_of(
        """\ufeff# as Notepad saves it\r
        description = 'A "test"'\r
        credit = "Zoë"
        Rule = "4/4/5/m"
        size = [30, 20, 10]
        boundary = "Dead"
        soup_size = "3 × 4 × 5"
        density = "0.25"
        seed\xa0=\xa07
        generations = "2**70"
        engine = "cpu"
        threads = 2
        view = "voxels"
        resolution = [640, 480]
        scale = 3
        palette = ["#000", "ff8800"]
        camera = [-30, 20.5, 2]
        cut = "z=4"
        fps = 29.97
        every = "1/3"
        orbit = -90
        """
    )
    assert (scene.size, scene.soup_size, scene.generations) == ((10, 20, 30), (5, 4, 3), 2**70)
    assert (scene.fps, scene.every, scene.orbit) == (Fraction(2997, 100), Fraction(1, 3), -90)
    assert scene.look == Look("voxels", (640, 480), 3, "#000000,#ff8800", (-30, 20.5, 2), "z=4")
    assert scene_of(scene.to_toml()) == scene


def test_a_decimal_is_exact():
    assert scene_of("every = 0.1").every == Fraction(1, 10)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("survival = [2, 6, 9]\nspawn = '4, 6, 8-9'\ndecay = 10", "2,6,9/4,6,8-9/12/M"),
        ("survival = []\nspawn = 4\nneighborhood = 'von Neumann'", "/4/2/N"),
        ("survival = ['0-2', 5]\nspawn = '1 3'\nneighborhood = 'M'", "0-2,5/1,3/2/M"),
        ("survival = '23'\nspawn = [3]\nsize = '9x9'", "B3/S23"),
        ("survival = '3-5'\nspawn = 2\ndecay = 2\nview = 'cubes'", "345/2/4"),
        ("survival = [2, 3]\nspawn = [3, 6]\nsource = 'glider'", "B36/S23"),
    ],
)
def test_a_rule_by_its_keys(text, rule):
    assert str(scene_of(text).content().rule) == rule


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 1\npallete = 'ember'", "line 2: pallete is not a key.*did you mean palette"),
        ("birth = [3]", "did you mean spawn"),
        ("neighbourhood = 'M'", "did you mean neighborhood"),
        ("\nsize = 96x96x96", "line 2: 'size = 96x96x96' is not TOML.*quotes"),
        ("seed = 1\nseed = 2\n", "line 2: .*given twice"),
        ("seed = 1\nSEED = 2", "line 2: seed is given twice"),
        ("[world]\nseed = 1", "line 1: a scene has no sections"),
        ("size = 96", "the size 96 is 1D"),
        ("size = '96x'", "line 1: the size is W"),
        ("density = 15", "line 1: the density must be a number from 0 to 1"),
        ("seed = true", "cannot be true or false"),
        ("seed = 2024-01-01", "whole number"),
        ("rule = 'B9/S'", "line 1: cannot use the rule"),
        ("rule = 'Life'\nspawn = 3", "line 2: rule and spawn are both given"),
        ("spawn = 3", "needs survival too"),
        ("spawn = 3\nsurvival = [27]", "survival: 27 is not a count"),
        ("spawn = 3\nsurvival = 3\ndecay = 255", "at most 254"),
        ("source = 'scene.toml'", "leads back to itself"),
        ("source = 'absent.rle'", "absent.rle: no such file"),
        ("cells = 'bo?!'", "cells: line 1"),
        ("cells = 'o!'\nseed = 1", "seed is for a random soup"),
        ("soup-size = '4x4x4'", "4x4x4 is 3D, but B3/S23 is a 2D rule"),
        ("# nothing", "sets nothing"),
    ],
)
def test_a_bad_scene_is_named_with_its_cause(text, message):
    with pytest.raises(cw.CellwrightError, match=f"^scene.toml: .*{message}"):
        scene_of(text).content()


def test_a_soup_in_a_box_is_that_part_of_the_whole_soup(engine):
    scene_of("size = '41x20'\nsoup-size = '6x5'\nseed = 3")
    expected = np.zeros((20, 41), np.uint8)
    expected[8:13, 17:23] = cw.soup((20, 41), seed=3).to_numpy()[8:13, 17:23]
    world, trusted = cw.World(cw.load("scene.toml"), engine=engine), cw.World(expected)
    assert np.array_equal(world.to_numpy(), expected)
    world.step()
    trusted.step()
    assert np.array_equal(world.to_numpy(), trusted.to_numpy())


@pytest.mark.parametrize(
    ("source", "flags", "expected"),
    [
        ("builder-decay", {"size": "20x40x50"}, {"soup_size": (33, 33, 20), "boundary": "dead"}),
        ("builder-decay", {"seed": "9"}, {"seed": 9, "density": 0.15}),
        ("coral", {"rule": "4/4/5/M"}, {"size": (96, 96, 96), "description": None}),
        ("diamond-growth", {"rule": "B1/S"}, {"size": None, "soup_size": None, "cut": None}),
        ("vga", {"rule": "4/4/5/M"}, {"size": None, "view": None, "resolution": (640, 480)}),
        ("vga", {"rule": "B36/S23:T8,9"}, {"size": None, "boundary": None, "scale": 4}),
        ("vga", {"view": "sphere"}, {"view": "sphere", "scale": None}),
        ("vga", {"camera": "0,0,1"}, {"scale": None}),
        ("life", {"boundary": "infinite"}, {"size": (256, 256)}),
    ],
)
def test_a_preset_gives_way_to_flags(source, flags, expected):
    scene = Scene.of(source, **flags)
    assert {name: scene.options().get(name) for name in expected} == expected
    scene.look.view_of(scene.content().grid.ndim)


@pytest.mark.parametrize(
    ("text", "flags", "shape", "boundary"),
    [
        ("source = 'glider'", {"size": "8x6"}, (6, 8), "wrap"),
        ("source = 'glider'\nboundary = 'infinite'", {"size": "8x6"}, (6, 8), "wrap"),
        ("source = 'glider'\nsize = '8x6'", {"boundary": "infinite"}, (0, 0), "infinite"),
        ("rule = 'B3/S23:P8,6'", {"size": "5x4"}, (4, 5), "dead"),
        ("rule = 'B3/S23:P8,6'", {"rule": "B36/S23"}, (6, 8), "dead"),
    ],
)
def test_flags_change_a_scenes_grid(text, flags, shape, boundary):
    grid = scene_of(text, **flags).content().grid
    assert (grid.shape, grid.boundary) == (shape, boundary)


def test_a_file_comes_before_a_preset_but_a_folder_does_not():
    Path("acorn").write_text("2o!")
    Path("glider").mkdir()
    assert (cw.load("acorn").population, cw.load("glider")) == (2, GLIDER)


def test_a_source_is_relative_to_its_scene():
    for name in ("patterns", "scenes"):
        Path(name).mkdir()
    GLIDER.save("patterns/one.rle")
    Scene.of("patterns/one.rle").save("scenes/one.toml")
    assert Path("scenes/one.toml").read_text() == 'source = "../patterns/one.rle"\n'
    assert cw.load("scenes/one.toml") == GLIDER


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("glider", {"now.toml"}),
        ("vga", {"now.toml"}),
        ("445", {"now.toml", "now-start.npz"}),
    ],
)
def test_a_scene_saves_a_start(name, files):
    world = cw.World(cw.load(name))
    world.step(9)
    Scene.of(name).save("now.toml", world.snapshot()._content)
    assert {path.name for path in Path().iterdir()} == files
    assert (cw.load("now.toml"), cw.load("now.toml").generation) == (world.snapshot(), 9)
    assert Scene.of("now.toml").look == Scene.of(name).look


def test_a_lack_of_memory_is_reported_under_the_scenes_name():
    with (
        pytest.raises(OutOfRoom, match=r"^glider: it needs more$"),
        Scene.of("glider").named_in_errors(),
    ):
        raise OutOfRoom("it", "needs more")
