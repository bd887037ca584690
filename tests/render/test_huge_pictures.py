"""Patterns with far more cells than memory holds are drawn without expanding them."""

import tracemalloc

import numpy as np
import pytest
from drawing import pixels
from PIL import Image

import cellwright as cw
from cellwright.base.box import Box, Lattice
from cellwright.cells.dense import Dense
from cellwright.cells.inverted import Inverted
from cellwright.cells.runs import Runs
from cellwright.cells.soup import Soup
from cellwright.cells.streaming import stream_runs
from cellwright.cli import main

LONG = 60_000_000_000
CUBE = f"3D version=1 size={LONG}\nx={LONG} y={LONG} z={LONG} rule=3D5..7/6\n"


def peak_of(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("text", "least_lit", "colors"),
    [
        (f"{LONG}o!", 1800, 2),
        (f"o{LONG}$o!", 2, 2),
        (f"o{LONG}bo{LONG}$3o!", 3, 2),
        (f"{LONG // 2}o{LONG}${LONG // 2}o!", 1800, 2),
        (f"x=0,y=0,rule=/2/3\n{LONG // 2}A{LONG // 2}B!", 1800, 3),
        (f"x=0,y=0,rule=B3/S23:T{LONG},10\n{LONG}o!", 1800, 2),
        (f"#CXRLE Gen=1\nx=0,y=0,rule=B0/S2:T{LONG},10\n{LONG // 2}o!", 900, 2),
    ],
    ids=["wide", "tall", "sparse", "two lines", "states", "torus", "inverted"],
)
def test_a_flat_picture_shows_the_cells_in_little_memory(tmp_path, text, least_lit, colors):
    (source := tmp_path / "a.rle").write_text(text)
    status, peak = peak_of(lambda: main(["run", str(source), "-o", str(tmp_path / "a.png")]))
    assert status == 0
    assert peak < 2**27
    with Image.open(tmp_path / "a.png") as image:
        assert len(image.getcolors()) >= colors
        assert np.count_nonzero(image.convert("L")) >= least_lit


@pytest.mark.parametrize(
    ("view", "header"), [("cubes", ""), ("sphere", ""), ("voxels", CUBE)], ids=lambda it: it[:6]
)
def test_a_solid_view_shows_a_long_line(view, header):
    line, ends = (
        pixels(cw.World(cw.parse(header + cells)), view=view, resolution=(160, 90))
        for cells in (f"{LONG}o!", f"o{LONG - 2}bo!")
    )
    assert np.count_nonzero(abs(line - ends).max(axis=2) > 40) > 40


@pytest.mark.parametrize("shape", [(9, 14), (4, 5, 6)])
def test_inverted_runs_have_the_bounds_and_samples_of_an_array(shape):
    random = np.random.default_rng(0)
    for _ in range(100):
        alive = np.zeros(shape, np.uint8)
        alive[tuple(random.integers(0, shape, (random.integers(4), len(shape))).T)] = 1
        holes = Dense(1 - alive)
        cells = Inverted(Runs.gather(len(shape), stream_runs(holes, holes.box)), holes.box)
        assert cells.bounds() == Dense(alive).bounds()
        np.testing.assert_array_equal(cells.sample(Lattice.within(holes.box, 1)), alive)


def test_a_huge_soup_finds_its_bounds_from_its_edges():
    soup = cw.soup((2**20, 2**20), seed=1)._content.cells
    assert isinstance(soup, Soup)
    assert soup.bounds() == Box.at_origin((2**20, 2**20))
