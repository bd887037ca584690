"""A playground opens a visitor's pattern as the command line would, and shares it in its link."""

import numpy as np
import pytest
from pages import reference
from playwright.sync_api import expect

import cellwright as cw

GIVE = """([kind, text]) => {
    const data = new DataTransfer();
    if (kind === "paste") data.setData("text/plain", text);
    else data.items.add(new File([text], "it.rle"));
    const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    document.body.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""
PENTOMINO = "#N Five\n#C A note\nx = 3, y = 3, rule = B3/S23\nb2o$2o$bo!"


@pytest.fixture
def playground(wasm_visit, exported):
    wasm_visit.open(exported("--playground"), "#preset=gosper-gun")
    wasm_visit.expect_text("population", 36)
    return wasm_visit


def assert_runs_as(visit, text, generations=24):
    world = reference(cw.parse(text))
    visit.expect_text("rule-name", str(world.rule).partition(":")[0])
    visit.expect_text("population", world.population)
    visit.step(generations)
    world.step(generations)
    visit.expect_text("population", world.population)
    assert world.population
    shown, expected = visit.cells(), world.to_numpy()
    if world.boundary == "infinite":
        shown = shown[tuple(slice(it.min(), it.max() + 1) for it in shown.nonzero())]
    np.testing.assert_array_equal(shown, expected)


@pytest.mark.parametrize(
    "text",
    [
        PENTOMINO,
        "b2o$2o$bo!",
        "Code: Select all\r\nx = 3, y = 3, rule = Life\r\nb2o$2o$\r\nbo!\r\nThanks!",
        "x = 3, y = 3, rule = B3/S2-i34q\nb2o$2o$bo!",
        "x = 4, y = 2, rule = 345/2/4\nABC$2A.A!",
        "x = 3, y = 3, rule = B3/S23:T9,7\nbo$2bo$3o!",
        "x = 5, y = 3, rule = LifeHistory\n.CA.D$2A$.A2.B!",
        "x = 5, y = 3, rule = WireWorld\n.BAC$C3.C$.3C!",
    ],
)
def test_a_pasted_pattern_runs(playground, text):
    playground.page.evaluate(GIVE, ["paste", text])
    assert_runs_as(playground, text)


def test_a_dropped_pattern_goes_into_the_link(visit, exported):
    visit.open(page := exported("--playground"), "#preset=gosper-gun")
    visit.expect_text("population", 36)
    visit.page.evaluate(GIVE, ["drop", PENTOMINO.replace("B3/S23", "B3/S2-i34q")])
    visit.expect_text("title", "Five")
    visit.expect_text("notes", "A note")
    address = visit.page.url.partition("#")[2]
    visit.page.goto("about:blank")
    visit.open(page, f"#{address}")
    visit.expect_text("title", "Five")
    assert_runs_as(visit, PENTOMINO.replace("B3/S23", "B3/S2-i34q"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_chosen_file_opens(playground, tmp_path, encoding):
    (path := tmp_path / "it.rle").write_text(PENTOMINO.replace("Five", "Fünf"), encoding)
    playground.page.set_input_files("#file", path)
    playground.expect_text("title", "Fünf")
    playground.expect_text("population", 5)


def test_a_large_pattern_stays_out_of_the_link(playground):
    soup = cw.soup((200, 200), seed=1)
    playground.page.evaluate(GIVE, ["paste", soup.to_rle()])
    playground.expect_text("population", soup.population)
    expect(playground.page.locator("#sharing")).to_contain_text("too large")
    assert not playground.page.url.partition("#")[2]


def test_a_bad_pattern_is_refused_with_its_cause_and_loses_nothing(playground):
    for text, cause in (
        ("Hello there", "not RLE"),
        ("x = 3, y = 3\nbo$2b", "cut short"),
        ("x = 3, y = 1, rule = B3/S23\nABC!", "has state 2"),
        ("x = 1, y = 1, rule = R5,C0,M1,S34..58,B34..45,NM\no!", "runs rules such as"),
        ("x = 9, y = 1, rule = B3/S23:T4,4\n9o!", "does not fit"),
        ("x = 1, y = 1\n60000000000o!", "too many for a browser"),
    ):
        playground.page.evaluate(GIVE, ["paste", text])
        playground.expect_message(cause)
        playground.expect_text("population", 36)
