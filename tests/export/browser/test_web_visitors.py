"""What a page tells a visitor, and what it keeps for them."""

from urllib.parse import quote

import numpy as np
import pytest
from pages import WITHOUT_WEBGPU, reference
from playwright.sync_api import expect

import cellwright as cw

CREDITED = "#N Kite\n#O A. Finder\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"
# The page cannot start until `release` is called.
HOLD_LOADING = """const instantiate = WebAssembly.instantiate;
const released = new Promise((resolve) => { window.release = resolve; });
WebAssembly.instantiate = (...given) => released.then(() => instantiate(...given));"""


def lit(visit):
    return int((visit.picture()[..., 0] > 128).sum())


@pytest.mark.parametrize(
    ("preset", "generation", "population"),
    [("r-pentomino", 1103, 116), ("acorn", 5206, 633), ("glider", 1800, 5)],
)
def test_a_preset_reaches_its_captions_figures(
    wasm_visit, exported, preset, generation, population
):
    visit = wasm_visit
    visit.open(exported("--playground"), f"#preset={preset}")
    visit.expect_text("population", cw.load(preset).population)
    visit.step(generation)
    visit.expect_text("population", population)
    expect(visit.page.locator("#message")).to_be_hidden()


def test_a_page_says_when_a_pattern_meets_its_edge(wasm_visit, exported, tmp_path):
    visit = wasm_visit
    (path := tmp_path / "blob.rle").write_text(
        "x = 2, y = 2, rule = R4,C0,M0,S1..80,B1..80,NM\n2o$2o!"
    )
    visit.open(exported(path))
    visit.step(100)
    visit.expect_message("met the edge")
    visit.press("r")
    expect(visit.page.locator("#message")).to_be_hidden()


def test_a_pinch_only_zooms_while_draw_is_chosen(wasm_visit, exported, context):
    visit = wasm_visit
    visit.open(exported("--size", "20x16", "--soup-size", "2x2", "--density", 1))
    before, touch = visit.cells(), context.new_cdp_session(visit.page)
    visit.page.click("#draw")
    # One finger lands before the other.
    for kind, places in (
        ("touchStart", [40]),
        ("touchStart", [40, 160]),
        ("touchMove", [70, 130]),
        ("touchEnd", []),
    ):
        points = [{"x": x, "y": 80, "id": finger} for finger, x in enumerate(places)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        visit.rest()
    np.testing.assert_array_equal(visit.cells(), before)
    assert lit(visit) == 4 * 25


def test_a_new_soup_borrows_no_credit_and_has_a_way_back(wasm_visit, exported, tmp_path):
    visit = wasm_visit
    (path := tmp_path / "kite.rle").write_text(CREDITED)
    visit.open(exported(path))
    visit.page.click("#soup")
    visit.expect_text("title", "A soup")
    saved = visit.saved()
    assert saved.name == "soup-0.rle"
    assert not {"Kite", "Finder"} & set(saved.read_text("utf-8").split())
    visit.page.click("#back")
    visit.expect_text("population", 5)
    visit.expect_text("title", "Kite")
    assert "#N Kite\n#O A. Finder\n" in visit.saved().read_text("utf-8")


@pytest.mark.parametrize("boundary", ["dead", "wrap"])
def test_a_saved_3d_world_is_the_same_world(visit, exported, boundary):
    rule, shape = "4-7/6-8/10/M", (6, 7, 9)
    visit.open(exported("--rule", rule, "--size", "9x7x6", "--seed", 3, "--boundary", boundary))
    visit.step(3)
    saved = cw.load(visit.saved())
    assert (str(saved.rule), saved.boundary, saved.generation) == (rule, boundary, 3)
    expected = reference(cw.soup(shape, seed=3), rule, boundary=boundary).record(8)
    np.testing.assert_array_equal(reference(saved).record(5), expected[3:])


def test_a_refusal_stays_through_a_click(wasm_visit, exported):
    visit = wasm_visit
    visit.open(exported("--size", "20x16", "--seed", 1))
    visit.page.fill("#rule", "B9/S")
    visit.page.click("#soup")
    expect(visit.page.locator("#seed")).not_to_have_value("1")
    expect(visit.page.locator("#message")).to_be_visible()
    visit.expect_message("from 0 to 8")


def test_clearing_pauses_at_the_same_zoom(wasm_visit, exported):
    visit = wasm_visit
    visit.open(exported("gosper-gun"))
    cell = lit(visit) / 36
    visit.press("Space", "Delete")
    visit.expect_text("population", 0)
    visit.expect_text("run", "Run")
    visit.press("d")
    visit.page.mouse.click(100, 80)
    visit.expect_text("population", 1)
    assert cell > 4 and lit(visit) == pytest.approx(cell, rel=0.4)


def test_a_cleared_3d_world_shows_the_plane_to_draw_on(wasm_visit, exported):
    visit = wasm_visit
    visit.open(exported("--rule", "4/4/5/M", "--size", "9x9x9", "--seed", 1))
    visit.page.click("#blank")
    expect(visit.page.locator("#plane")).to_be_visible()
    assert visit.page.locator("#plane").bounding_box()["width"] > 50
    visit.press("d")
    visit.page.mouse.click(100, 80)
    visit.expect_text("population", 1)


def test_typing_in_a_menu_fires_no_command(wasm_visit, exported):
    visit = wasm_visit
    visit.open(exported("--playground"), "#preset=glider")
    visit.expect_text("population", 5)
    visit.page.focus("#preset")
    visit.page.keyboard.type("spi")
    spiky = cw.load("spiky-growth-1")
    visit.expect_text("rule-name", spiky.rule)
    expect(visit.page.locator("#palette")).to_have_value("")
    expect(visit.page.locator("#back")).to_be_hidden()  # which a new soup would show


def test_a_key_pressed_while_the_page_loads_counts(own_visit, exported):
    page = own_visit.page
    page.add_init_script(f"{WITHOUT_WEBGPU}; {HOLD_LOADING}")
    page.goto(exported("glider").as_uri())
    expect(page.locator("#generation")).to_be_visible()
    own_visit.press("n")
    expect(page.locator("#canvas")).to_be_hidden()
    page.evaluate("release()")
    own_visit.expect_text("generation", 1)


@pytest.mark.parametrize(
    ("size", "rules"),
    [
        ("8x8", ["HighLife", "Life", "S23/B36", "day & night", "B2-a/S12", "b3s23"]),
        ("8x8x8", ["3D4,5/5", "Life 4555", "S4/B4/5/M", "Pyroclastic"]),
    ],
)
def test_entries_are_read_as_on_the_command_line(wasm_visit, exported, size, rules):
    visit = wasm_visit
    visit.open(exported("--size", size, "--rule", rules[-1], "--seed", 1))
    for rule in rules:
        visit.enter("rule", rule)
        visit.expect_text("rule-name", cw.Rule(rule))
    visit.enter("density", "0,3")
    shape = (8,) * len(size.split("x"))
    visit.assert_shows(reference(cw.soup(shape, 0.3, seed=1), rules[-1]))


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 844)])
def test_a_long_title_is_shown_whole(own_visit, exported, tmp_path, width, height):
    visit = own_visit
    visit.page.add_init_script(WITHOUT_WEBGPU)
    visit.page.set_viewport_size({"width": width, "height": height})
    title = "A very long name for a pattern, " * 2 + "p" * 40
    (path := tmp_path / "long.rle").write_text(CREDITED.replace("Kite", title))
    visit.open(exported(path))
    visit.expect_text("title", title)
    fits = "it => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight + 1"
    assert visit.page.locator("#title").evaluate(fits)


def test_a_page_runs_in_a_sandboxed_frame(wasm_visit, exported):
    page = exported("glider")
    source = f"{quote(page.name)}#rule=B36/S23"
    frame = f'<iframe src="{source}" sandbox="allow-scripts" width="520" height="140"></iframe>'
    (post := page.with_name("post.html")).write_text(frame)
    wasm_visit.page.goto(post.as_uri())
    inside = wasm_visit.page.frame_locator("iframe")
    expect(inside.locator("#rule-name")).to_have_text("B36/S23")
    inside.locator("#step").click()
    expect(inside.locator("#generation")).to_have_text("1")
