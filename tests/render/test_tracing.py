"""The path tracer."""

import re
from dataclasses import replace

import numpy as np
import pytest
from drawing import pixels, shot_of, world_of

import cellwright as cw
from cellwright.render import pictures, tracing, views
from cellwright.render.palettes import PALETTES
from cellwright.render.passes import Passes


def crumbs():
    return cw.World(cw.soup((10, 10, 10), 0.3, seed=1), "4/4/2/M")


def traced(world, seed=0, **options):
    content, shot = shot_of(world, **{"resolution": "50x37", "samples": 4, "floor": True} | options)
    return pictures.picture(content, replace(shot, noise_seed=seed)).astype(int)


def test_a_seed_fixes_the_noise():
    first, other, again = (traced(crumbs(), seed) for seed in (1, 2, 1))
    np.testing.assert_array_equal(first, again)
    assert 0 < np.abs(first - other).mean() < 8


@pytest.mark.parametrize(
    "cuts",
    [
        {"FIRST_PATHS": 1, "MOST_PATHS": 1},
        {"FIRST_PATHS": 2**20},
        {"FIRST_PATHS": 1200, "MOST_PATHS": 1200, "BAND_BYTES": 2**16},
    ],
)
def test_how_the_work_is_cut_changes_no_pixel(monkeypatch, cuts):
    expected = traced(crumbs(), samples=5)
    for name, value in cuts.items():
        monkeypatch.setattr(tracing, name, value)
    np.testing.assert_array_equal(traced(crumbs(), samples=5), expected)


def test_a_slow_adapter_gets_the_shortest_dispatches(monkeypatch):
    rows, compute = [], Passes.compute

    def noting(passes, encoder, it, groups, times=1):
        if it.entry_point == "trace":
            rows.append(groups[1] * times)
        compute(passes, encoder, it, groups, times)

    monkeypatch.setattr(Passes, "compute", noting)
    monkeypatch.setattr(tracing, "DISPATCH_SECONDS", 1e-9)
    traced(crumbs(), resolution="256x64", samples=1)
    assert rows == [2] + [1] * 6


def test_more_samples_come_nearer_the_truth():
    options = {"resolution": "32x24", "camera": "30,20,2"}
    truth = traced(crumbs(), 9, samples=256, **options)
    errors = [np.abs(traced(crumbs(), samples=it, **options) - truth).mean() for it in (1, 8, 64)]
    assert errors[0] > 2 * errors[1] > 4 * errors[2]


def test_the_background_is_exactly_the_palettes():
    picture = traced(crumbs(), floor=False, palette="paper", camera="0,0,9")
    assert (picture[:8] == list(bytes.fromhex(PALETTES["paper"].background))).all()


def test_light_bounces_off_a_red_wall_onto_a_white_one():
    def tint(wall):
        cells = np.zeros((12, 12, 12), np.uint8)
        cells[11], cells[:, :, 11] = 1, wall
        options = {"camera": "0,0,2", "palette": "000,fff,f00,00f", "floor": False, "samples": 16}
        red, _, blue = traced(cw.World(cells, "4/4/4/M"), **options)[16:21, 29:32].mean(axis=(0, 1))
        return red - blue

    assert tint(2) > tint(3) + 20


def test_a_shadow_softens_away_from_what_casts_it():
    def steepest_step(height):
        cells = np.zeros((64, 40, 64), np.uint8)
        cells[:, 39 - height :, 0] = 1
        cells[:, 39] = 1
        options = {"camera": "0,90,1.6", "palette": "000,fff", "resolution": "96x96"}
        row = traced(cw.World(cells, "4/4/2/M"), **options)[46:51, 18:78, 0].mean(axis=0)
        return np.diff(row).max()

    assert steepest_step(6) > 1.25 * steepest_step(30)


def test_live_cells_glow_and_light_their_neighbours():
    cells = np.full((9, 9, 9), 4, np.uint8)
    cells[:6, :8], cells[2:5, 4:7, 1:4] = 0, 1
    options = {"camera": "0,20,2", "palette": "000,f00,fff", "floor": False, "samples": 16}
    by_day, glowing = (traced(cw.World(cells, "4/4/5/M"), glow=it, **options) for it in (0, 8))
    white = (by_day[..., 1] > 100) & (by_day[..., 1] > 0.8 * by_day[..., 0])
    assert glowing[white, 1].mean() < 0.6 * by_day[white, 1].mean()  # the day has dimmed
    assert glowing[white, 0].mean() > 1.15 * glowing[white, 1].mean()  # and red light falls there
    assert glowing[..., 0].max() > 230


def test_an_aperture_blurs_all_but_the_middle():
    cells = np.zeros((40, 40, 40), np.uint8)
    cells[0, 17:23, 17:23] = cells[39, 10:30, 30:] = 1
    options = {"camera": "0,0,1.5", "resolution": "64x64", "transparent": True, "floor": False}

    def soft_pixels(aperture):
        alpha = traced(cw.World(cells, "4/4/2/M"), aperture=aperture, samples=16, **options)[
            32, :, 3
        ]
        soft = (alpha > 10) & (alpha < 245)
        return soft[:30].sum(), soft[42:].sum()

    (near, far), (near_blurred, far_blurred) = soft_pixels(0), soft_pixels(0.15)
    assert near_blurred <= near + 1 and far_blurred > far + 4


def test_a_path_stays_within_the_turns_that_mesa_allows():
    source = views.shader_source("paths")
    bounces, strides = (
        int(re.search(rf"const {it} = (\d+)", source)[1]) for it in ("BOUNCES", "MOST_STRIDES")
    )
    assert 2 * bounces * strides < 60_000


@pytest.mark.parametrize("options", [{}, {"camera": "10,20,1e6"}])
@pytest.mark.parametrize("population", [0, 1])
def test_empty_and_far_worlds_can_be_traced(population, options):
    near, far = (
        traced(
            cw.World(cw.Pattern([[[population]]], position=(at,) * 3), "4/4/5/M"),
            aperture=0.1,
            **options,
        )
        for at in (0, 10**400)
    )
    np.testing.assert_array_equal(near, far)
    assert near.min() > 0  # what is not a number would come out black


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"glow": 1}, "give samples too"),
        ({"aperture": 0.1}, "give samples too"),
        ({"samples": 1, "glow": -1}, "from 0 to 100"),
        ({"samples": 1, "aperture": "nan"}, "from 0 to 1"),
        ({"samples": 1, "aperture": "f/2.8"}, "from 0 to 1"),
        ({"samples": 1, "resolution": "8192x4096"}, "at most 16,777,216 pixels"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(cw.CellwrightError, match=cause):
        crumbs().render(**options)


def test_no_samples_previews_a_scene_that_glows():
    world, options = world_of((3, 3, 3), "4/4/2/M", {(1, 1, 1): 1}), {"resolution": "16x16"}
    np.testing.assert_array_equal(
        pixels(world, samples=0, glow=2, **options), pixels(world, **options)
    )
