"""Exported pages in Chromium, with WebGPU and without."""

import re
from urllib.parse import quote

import numpy as np
import pytest
from pages import file_of, reference
from playwright.sync_api import expect
from worlds import random_cells

import cellwright as cw
from cellwright.cli import main

pytestmark = pytest.mark.slow

GLIDER = "bo$2bo$3o!"


@pytest.mark.parametrize(
    "rule",
    [
        "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0",
        "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15",
        "B36/S235|B2/S34",
    ],
)
def test_a_saved_world_goes_on_in_the_same_phase(wasm_visit, exported, rule):
    visit = wasm_visit
    visit.open(exported("--rule", rule, "--size", "38x24", "--soup-size", "9x7", "--seed", 1))
    world = reference(cw.load(visit.saved()))
    for _ in range(3):
        visit.step(1)
        world.step(1)
        saved, expected = reference(cw.load(visit.saved())), reference(world.snapshot())
        np.testing.assert_array_equal(saved.record(3), expected.record(3))


def test_a_cyclic_soup_has_the_command_lines_states(visit, exported):
    visit.open(exported("--rule", "R1/T1/C14/NN", "--size", "45x20", "--density", 0.3, "--seed", 1))
    visit.enter("seed", 8)
    visit.assert_shows(reference(cw.soup((20, 45), 0.3, seed=8), "R1/T1/C14/NN"))


def test_running_flat_out_takes_several_generations_a_pass(visit, exported):
    visit.open(exported("--size", "97x35", "--seed", 5, paused=False))
    visit.press(*"+" * 12)
    expect(visit.page.locator("#generation")).to_have_text(re.compile(r"^\d{3,}$"))
    visit.press("Space")
    visit.expect_text("run", "Run")
    saved = cw.World(cw.load(visit.saved()))
    world = reference(cw.soup((35, 97), seed=5))
    world.step(saved.generation)
    visit.assert_shows(world)


def test_ticking_counts_changes_a_2d_rule_and_keeps_the_cells(visit, exported):
    visit.open(exported("--size", "65x19", "--seed", 2))
    visit.page.click("#birth button:text-is('6')")
    visit.expect_text("rule-name", "B36/S23")
    world = reference(cw.soup((19, 65), seed=2), "B36/S23")
    world.step(20)
    visit.step(20)
    visit.assert_shows(world)
    assert visit.page.url.endswith("#rule=B36/S23&size=65x19&density=0.5&seed=2")

    for rule, states in (("345/2/7", 7), ("12/12/4H", 4)):
        visit.enter("rule", rule)
        visit.step(20)
        cells = world.to_numpy()
        world = reference(np.where(cells < states, cells, 0), rule)
        world.step(20)
        assert world.to_numpy().max() == states - 1
        np.testing.assert_array_equal(visit.cells(), world.to_numpy())


def test_editing_the_rule_on_a_klein_bottle(visit, exported):
    visit.open(exported("--rule", "B3/S23:K33*,10", "--seed", 2))
    visit.enter("rule", "345/2/4")
    visit.step(20)
    world = reference(cw.soup((10, 33), seed=2), "345/2/4:K33*,10")
    world.step(20)
    assert world.population
    visit.assert_shows(world)


def test_editing_a_3d_rule(visit, exported):
    visit.open(exported("--rule", "4/4/5/M", "--size", "33x7x9", "--seed", 3, "--boundary", "dead"))
    visit.page.click("#survival button:text-is('5')")
    visit.page.click("#birth button:text-is('6')")
    visit.enter("states", 6)
    visit.expect_text("rule-name", "4-5/4,6/6/M")
    world = reference(cw.soup((9, 7, 33), seed=3), "4-5/4,6/6/M", boundary="dead")
    world.step(20)
    visit.step(20)
    assert world.population
    visit.assert_shows(world)


def test_an_address_gives_the_command_lines_soup(visit, exported, tmp_path):
    page = exported("--playground")
    options = {"rule": "4-7/6-8/3/M", "size": "35x21x18", "density": "0.3", "seed": "4000000000"}
    visit.open(page, "#preset=coral" + "".join(f"&{key}={it}" for key, it in options.items()))
    visit.step(20)
    flags = [word for key, it in options.items() for word in (f"--{key}", it)]
    path = tmp_path / "run.npy"
    assert main(["run", "coral", *flags, "-g", "20", "--engine", "reference", "-o", str(path)]) == 0
    assert np.load(path).any()
    np.testing.assert_array_equal(visit.cells(), np.load(path))

    visit.page.select_option("#preset", "gosper-gun")
    visit.expect_text("population", 36)
    visit.step(30)
    visit.expect_text("population", 41)
    visit.enter("size", "193x40")
    visit.enter("seed", 8)
    visit.assert_shows(reference(cw.soup((40, 193), seed=8), boundary="dead"))


def test_drawing_restarting_and_moving(visit, exported):
    visit.open(exported("--size", "20x16", "--density", 0))  # ten pixels a cell
    mouse, cells = visit.page.mouse, np.zeros((16, 20), np.uint8)
    visit.page.click("#draw")
    mouse.move(35, 55)
    mouse.down()
    mouse.move(65, 55)
    mouse.up()
    mouse.click(65, 55)  # on a live cell, so it erases
    visit.page.touchscreen.tap(155, 125)
    visit.press("ArrowRight", "Enter")  # four cells along
    cells[5, 3:6] = cells[12, 15] = cells[8, 14] = 1
    visit.assert_shows(reference(cells))
    visit.page.click("#step")
    visit.expect_text("population", 3)
    visit.page.click("#restart")
    visit.assert_shows(reference(cells))

    visit.press("m", "f")
    lit = (visit.picture()[..., 0] > 128).sum()
    assert lit == 5 * 100
    mouse.move(100, 80)
    mouse.down()
    mouse.move(160, 80)  # which leaves only the row of three in sight
    mouse.up()
    assert (visit.picture()[..., 0] > 128).sum() == 3 * 100
    visit.press("f", "[", "[")
    assert (visit.picture()[..., 0] > 128).sum() == 5 * 25
    visit.page.select_option("#palette", "paper")
    assert visit.picture()[80, 100].tolist() == [0xF3, 0xEE, 0xE3]


def test_two_fingers_zoom(wasm_visit, exported, context):
    visit = wasm_visit
    visit.open(exported("--size", "20x16", "--soup-size", "2x2", "--density", 1))
    touch = context.new_cdp_session(visit.page)
    for kind, reach in (("touchStart", 60), ("touchMove", 30), ("touchEnd", 0)):
        points = [{"x": 100 + way * reach, "y": 80} for way in (-1, 1) if reach]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert (visit.picture()[..., 0] > 128).sum() == 4 * 25


def test_the_cut_the_orbit_and_a_new_soup_in_3d(visit, exported):
    visit.open(exported("--rule", "4/4/5/M", "--size", "9x9x9", "--density", 0, "--seed", 1))
    visit.press("d", "Enter")
    [[z, y, x]] = np.argwhere(visit.cells())
    assert (z, y, x) == (4, 4, 4)
    visit.press("m", "f")
    before = visit.picture()
    visit.press(*["ArrowLeft"] * 4)
    assert (visit.picture() != before).any()

    visit.enter("density", 0.3)
    visit.page.click("#soup")
    expect(visit.page.locator("#seed")).not_to_have_value("1")
    seed = int(visit.page.url.rpartition("seed=")[2])
    visit.assert_shows(reference(cw.soup((9, 9, 9), density=0.3, seed=seed), "4/4/5/M"))
    visit.page.click("#blank")
    visit.expect_text("population", 0)


@pytest.mark.parametrize(
    ("rule", "shape", "look"),
    [
        ("345/2/4", (16, 20), {"view": "flat", "palette": "lava"}),
        ("B2/S34H", (16, 20), {"view": "flat", "camera": "0,0,0.5"}),
        ("R1,C4,S3-5,B4,6,NL", (16, 30), {"view": "flat", "camera": "0,0,0.3", "palette": "lava"}),
        ("B3/S23", (16, 20), {"view": "cubes"}),
        ("B3/S23", (16, 20), {"view": "sphere"}),
        ("4-7/6-8/10/M", (14, 14, 14), {"view": "voxels", "cut": "z"}),
    ],
)
def test_views_look_like_the_native_pictures(visits, exported, tmp_path, rule, shape, look):
    world = reference(random_cells(shape, rule), rule)
    flags = [word for key, it in look.items() for word in (f"--{key}", it)]
    page = exported(file_of(world, tmp_path), *flags)
    native = np.asarray(world.render(resolution=(200, 160), **look))
    assert native.std() > 20
    for visit in visits:
        visit.open(page)
        if visit is visits[1] and look["view"] in ("cubes", "sphere"):  # which need a GPU
            native = np.asarray(world.render(resolution=(200, 160), view="flat", palette="paper"))
            visit.page.select_option("#palette", "paper")
        assert np.abs(visit.picture() - native).mean() < 3


def test_the_pointer_draws_the_triangle_under_it(wasm_visit, exported, tmp_path):
    visit = wasm_visit
    world = reference(np.zeros((8, 12), np.uint8), "R1,C2,S3-5,B4,6,NL")
    visit.open(exported(file_of(world, tmp_path), "--scale", 20))
    visit.press("d")
    canvas, expected = visit.page.locator("#canvas"), np.zeros((8, 12), np.uint8)
    # Near the top and the bottom of a row, a column belongs to one cell or to its neighbour.
    for (y, x), cell in {(1.2, 4.2): (1, 3), (3.8, 4.2): (3, 4), (6.8, 6.9): (6, 7)}.items():
        canvas.click(position={"x": 100 + 10 * (x - 6), "y": 80 + 10 * 3**0.5 * (y - 4)})
        expected[cell] = 1
    visit.expect_text("population", 3)
    np.testing.assert_array_equal(visit.cells(), expected)


def test_comments_and_the_address_stay_text(wasm_visit, exported, tmp_path):
    visit = wasm_visit
    markup = "</script><b>hello"
    (path := tmp_path / "it.rle").write_text(f"#N {markup}\n#C {markup}\nx = 3, y = 3\n{GLIDER}")
    page = exported(path)
    for key in ("rule", "size", "seed", "density", "preset"):
        visit.open(page, f"#{key}={quote(markup + key)}")
        expect(visit.page.locator("#message")).to_contain_text(markup + key)
        visit.expect_text("notes", markup)
        visit.expect_text("title", markup)
        assert visit.page.locator("b").count() == 0
    visit.step(4)
    visit.expect_text("population", 5)


def test_an_address_is_refused_where_the_command_line_would_be(wasm_visit, exported):
    visit = wasm_visit
    page = exported("--size", "8x8", "--seed", 1)
    for text in ("b36s23", " B2 / S345 / C4 ", "34/2h", "B013/S0V", "/2/256"):
        visit.open(page, f"#rule={quote(text)}")
        visit.expect_text("rule-name", cw.Rule(text))
    for text, cause in (
        ("345/02/4", "birth on 0"),
        ("B5/S2V", "from 0 to 4"),
        ("23/3/257", "2 to 256"),
        ("B9/S", "from 0 to 8"),
        ("23/3/1", "2 to 256"),
    ):
        with pytest.raises(cw.CellwrightError):
            cw.Rule(text)
        visit.open(page, f"#rule={text}")
        expect(visit.page.locator("#message")).to_contain_text(cause)
        visit.expect_text("rule-name", "/2/256")

    visit.open(page, "#size=99999x99999")
    expect(visit.page.locator("#message")).to_contain_text("too many for a browser")
    visit.assert_shows(reference(cw.soup((8, 8), seed=1), "/2/256"))


def test_a_paused_page_rests_and_refits_to_a_phone(own_visit, exported):
    page = own_visit.page
    page.add_init_script(
        """const request = requestAnimationFrame;
        window.asked = 0;
        window.requestAnimationFrame = (callback) => (asked++, request(callback));
        window.askedInFiveFrames = async () => {
            const before = asked;
            for (let frame = 0; frame < 5; frame++) await new Promise(request);
            return asked - before;
        };"""
    )
    own_visit.open(exported("glider"))
    assert page.evaluate("askedInFiveFrames()") <= 1  # learning its size wakes it once
    page.set_viewport_size({"width": 320, "height": 480})
    expect(page.locator("#canvas")).to_have_attribute("width", "320")
    assert page.locator("#panel").evaluate("panel => panel.scrollWidth") == 320
