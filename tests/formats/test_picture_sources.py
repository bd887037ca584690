"""Pictures as starts."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from worlds import random_cells

import cellwright as cw
from cellwright.scene import Scene

CELLS = random_cells((13, 22), "Life")


@pytest.mark.parametrize("rule", ["B3/S23", "/2/3", "345/2/4", "2/3/123", "WireWorld", "B2/S34H"])
def test_our_own_png_reads_back(tmp_path, rule):
    world = cw.World(random_cells((13, 22), rule), rule)
    world.save(path := tmp_path / "world.png", scale=1)
    assert cw.Pattern._of(Scene.of(path, rule=rule).content()) == world.snapshot()


@pytest.mark.parametrize(
    ("extension", "mode"),
    [
        *(("png", mode) for mode in ("1", "L", "P", "LA", "RGBA")),
        *((extension, "RGB") for extension in ("gif", "bmp", "webp", "jpg", "ppm")),
        ("pbm", "1"),
    ],
)
def test_light_pixels_are_alive(tmp_path, extension, mode):
    image = Image.fromarray(CELLS * 255).convert(mode)
    image.save(path := tmp_path / f"start.{extension}", quality=95)
    pattern = cw.load(path)
    assert pattern.boundary == "wrap"
    np.testing.assert_array_equal(pattern.to_numpy(), CELLS)


@pytest.mark.parametrize(
    "pixels",
    [
        np.array([[127, 128]], np.uint8),
        np.array([[32767, 32768]], np.uint16),
        np.array([[[255, 255, 255, 0], [255, 255, 0, 255]]], np.uint8),
    ],
)
def test_the_threshold_is_middle_grey_over_black(tmp_path, pixels):
    Image.fromarray(pixels).save(tmp_path / "two.png")
    assert cw.load(tmp_path / "two.png").to_numpy().tolist() == [[0, 1]]


def test_a_dark_picture_is_noticed(tmp_path):
    Image.fromarray(CELLS).save(tmp_path / "mask.png")
    with pytest.warns(UserWarning, match="mask.png: no pixel is lighter"):
        assert cw.load(tmp_path / "mask.png").population == 0


def test_damaged_and_vast_pictures_are_refused(tmp_path):
    Image.fromarray(CELLS * 255).save(path := tmp_path / "start.png")
    data = path.read_bytes()
    path.write_bytes(data[:60])
    with pytest.raises(cw.CellwrightError, match=r"start\.png: the picture is damaged"):
        cw.load(path)
    header = b"IHDR" + struct.pack(">II", 10**6, 10**6) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(cw.CellwrightError, match="1000000x1000000, and the limit"):
        cw.load(path)
