import numpy as np
import pytest
from PIL import Image

import cellwright as cw


def picture(tmp_path, pattern, scale=None):
    pattern.save(tmp_path / "out.png", scale=scale)
    with Image.open(tmp_path / "out.png") as image:
        return np.asarray(image.convert("L"))


@pytest.mark.parametrize("scale", [1, 3])
def test_a_scale_shows_the_grid_itself(tmp_path, scale):
    soup = cw.soup((7, 10), seed=1)
    expected = np.kron(soup.to_numpy(), np.full((scale, scale), 255))
    assert np.array_equal(picture(tmp_path, soup, scale), expected)


def test_dying_cells_fade(tmp_path):
    pattern = cw.Pattern([[1, 0, 2, 3, 4]], "2/3/5")
    assert picture(tmp_path, pattern, 1).tolist() == [[255, 0, 170, 110, 50]]


@pytest.mark.parametrize(
    ("pattern", "shape"),
    [
        (cw.parse("!"), (160, 160)),
        (cw.parse("bo$2bo$3o!"), (224, 224)),
        (cw.soup((100, 256), seed=1), (400, 1024)),
        (cw.soup((10, 2048), seed=1), (10, 2048)),
        (cw.soup((10, 5000), seed=1), (4, 1667)),
    ],
)
def test_the_size_without_a_scale(tmp_path, pattern, shape):
    assert picture(tmp_path, pattern).shape == shape


def test_a_picture_too_large_for_any_file_is_refused(tmp_path):
    with pytest.raises(cw.CellwrightError, match="leave out the scale"):
        picture(tmp_path, cw.parse(f"o{10**12}${10**12}bo!"), 1)


@pytest.mark.parametrize(
    ("name", "kind", "error"),
    [("a.png", "PNG", 0), ("a.gif", "GIF", 0), ("a.webp", "WEBP", 0), ("a.JPG", "JPEG", 3)],
)
def test_a_file_holds_what_render_gives(tmp_path, name, kind, error):
    world, options = cw.World(cw.soup((5, 6), seed=1)), {"scale": 8, "palette": "123457,fe8001"}
    colors = np.array([[0x12, 0x34, 0x57], [0xFE, 0x80, 0x01]])
    expected = colors[np.kron(world.to_numpy(), np.ones((8, 8), int))]
    assert np.array_equal(world.render(**options), expected)
    world.save(tmp_path / name, **options)
    with Image.open(tmp_path / name) as image:
        assert image.format == kind
        assert np.abs(image.convert("RGB") - expected).max() <= error


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.png", {"veiw": "flat"}, "did you mean view"),
        ("a.png", {"view": "voxels"}, "cannot show a 2D world"),
        ("a.rle", {"scale": 2}, "scale is for pictures"),
    ],
)
def test_bad_picture_options(tmp_path, name, options, message):
    with pytest.raises(cw.CellwrightError, match=message):
        cw.World([[1]]).save(tmp_path / name, **options)
