"""The scenes of a search, and its page in Chromium."""

import csv
import shlex
import shutil

import numpy as np
import pytest
from pages import CHROMIUM
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import cellwright as cw
from cellwright.cli import main
from cellwright.scene import Scene
from cellwright.searching import animations

FLAT = ["S7/B235/C4", "B3/S23", "B2-a/S12", "B2/S34H", "B2/S34", "12/13/4V", "/2/3"]
SOLID = ["4-7/6-8/10/M", "0-6/1,3/2/N", "4-5/5/2/M", "13-26/13-14,17-19/2/M"]
DESKTOP, TABLET, PHONE = (1400, 800), (800, 1000), (360, 700)
OPTIONS = {"seed": 1, "threads": 1, "progress": False, "generations": 32}


def searched(folder, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(animations, "SIDE", 32)
        patch.setattr(animations.device, "usable", lambda: False)
        cw.search(folder, **OPTIONS, **options)
    return folder


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flat")
    return searched(folder, rules=FLAT, count=50, states=2, shape="32x24", gallery=6)


@pytest.fixture(scope="module")
def solid(tmp_path_factory):
    return searched(tmp_path_factory.mktemp("solid"), rules=SOLID, shape="16x12x20")


@pytest.fixture(scope="module")
def tab():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser.new_page(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def visit(tab):
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))

    def visit(folder, size=DESKTOP):
        tab.set_viewport_size({"width": size[0], "height": size[1]})
        tab.goto("about:blank")
        tab.goto((folder / "index.html").as_uri())
        return tab

    yield visit
    assert not faults


def rows_of(folder):
    with (folder / "results.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def ran(command, *options):
    program, verb, *words = shlex.split(command)
    assert (program, verb) == ("cellwright", "view")
    assert main(["run", *words, *options, "--engine", "reference", "-o", "end.npz"]) == 0
    return cw.load("end.npz")


@pytest.mark.parametrize("rank", [1, 2, 3, 4])
def test_a_solid_scene_is_a_symmetric_figure_that_stays_clear_of_the_walls(solid, rank):
    scene = solid / f"gallery/00{rank}.toml"
    world = cw.World(cw.load(scene))
    assert world.rule == cw.Rule(rows_of(solid)[rank - 1]["rule"])
    start = world.to_numpy()[1:, 1:, 1:]
    assert not start[:4].any()
    for image in (start[::-1], start.transpose(1, 0, 2), start.transpose(1, 2, 0)):
        np.testing.assert_array_equal(image, start)
    generations = Scene.of(scene).generations
    assert generations >= 10
    for _ in range(generations):
        world.step()
        cells = world.to_numpy()
        assert world.population == np.count_nonzero(cells[1:-1, 1:-1, 1:-1]) > 0
    with Image.open(scene.with_suffix(".webp")) as animation:
        assert animation.n_frames > 3  # equal frames are merged


def test_a_rule_that_grows_starts_small_and_a_lost_start_is_made_again(solid):
    rank = 1 + [row["rule"] for row in rows_of(solid)].index("S0-6/B1,3/2/N")
    (start := solid / f"gallery/00{rank}-start.npz").unlink()
    searched(solid, rules=SOLID, shape="16x12x20")
    assert cw.load(start).population == 1


@pytest.mark.parametrize("name", ["Zoë's finds #1 & more", "$HOME"])
def test_a_cards_command_works_from_any_folder_after_a_move(
    visit, solid, tmp_path, monkeypatch, name
):
    monkeypatch.chdir(tmp_path)
    page = visit(shutil.copytree(solid, tmp_path / "deep" / name))
    page.locator("article code").first.click()
    expect(page.locator("#copied")).to_have_text("Copied")
    command = page.evaluate("navigator.clipboard.readText()")
    assert ("001.toml" in command, "$" in command) == (name != "$HOME", False)
    assert ran(command, "-g", "0").rule == cw.Rule(rows_of(solid)[0]["rule"])


@pytest.mark.parametrize("search", ["flat", "solid"])
def test_every_row_has_a_command_that_replays_it(visit, request, search, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = request.getfixturevalue(search)
    commands = visit(folder).locator("tbody code").all_inner_texts()
    pairs = list(zip(commands, rows_of(folder), strict=True))
    for command, row in pairs[:: 1 + len(pairs) // 4]:
        end = ran(command, "-g", row["generations"])
        assert (end.rule, end.population) == (cw.Rule(row["rule"]), int(row["population"]))


@pytest.mark.parametrize(
    ("search", "spellings"),
    [
        ("flat", "B235/S7/C4; 7/235/4; g4b235s7; b532 / s7 / 4; s23/b3; b3s23; B3_S23; Life"),
        ("flat", "B2cekin/S12; 12/2\u2212a; just friends; 34/2H; B13/S12/C4V; Brian's Brain"),
        ("solid", "B6,7,8/S4..7/C10/Moore; 4-7/6-8/D8/M; pyroclastic; 3D4,5/5; Life 4555"),
        ("solid", "3D0..6/1,3F; 0-6/1 3/2/von Neumann; Clouds 1"),
    ],
)
def test_a_rule_is_found_by_any_spelling(visit, request, search, spellings):
    page = visit(request.getfixturevalue(search))
    for spelling in spellings.split("; "):
        page.fill("[name=text]", spelling)
        found = page.locator("tbody tr:not([hidden]) .rule").all_text_contents()
        assert list(map(cw.Rule, found)) == [cw.Rule(spelling)], spelling


def test_a_part_of_a_rule_is_found_and_another_rule_is_not(visit, flat):
    page = visit(flat)
    for text, count in [("B235/S7/", 1), ("B235/S7/C5", 0), ("S12/B2-e", 0), ("(", 0), ("", 57)]:
        page.fill("[name=text]", text)
        assert page.text_content("#tally") == f"{count} of 57 rules"


@pytest.mark.parametrize("size", [DESKTOP, TABLET, PHONE])
def test_headings_filters_and_their_result_stay_in_view(visit, flat, size):
    page = visit(flat, size)

    def is_uncovered(selector):
        return page.locator(selector).first.evaluate("""it => {
            const { x, y, height } = it.getBoundingClientRect();
            return it.contains(document.elementFromPoint(x + 4, y + Math.min(height / 2, 20)));
        }""")

    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    assert page.locator("form").bounding_box()["height"] < size[1] / 4
    page.locator("tbody tr").nth(40).evaluate("it => it.scrollIntoView()")
    assert all(map(is_uncovered, ["[name=text]", "[name=ships]", "th [value=motion]"]))
    page.click("th [value=activity]")
    assert is_uncovered("tbody .rule")
    page.evaluate("scrollTo(0, 0)")
    page.fill("[name=text]", rows_of(flat)[-1]["rule"])
    assert is_uncovered("tbody tr:not([hidden]) .rule")
