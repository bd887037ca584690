"""A census's folder resumes, guards itself, and has a table and a page whose commands work."""

import csv
import html
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from pages import CHROMIUM, FLAGS, Visit
from playwright.sync_api import expect, sync_playwright

import cellwright as cw
from cellwright.cli import main
from cellwright.outputs.saving import locks
from cellwright.searching.soups import commands, gallery, reels

QUIET = {"threads": 1, "progress": False}
SEED = "=1+2 <b>\"é\" %A% $HOME 'c'"
# A census in format 1, of 100 soups. Every release must carry it on.
STORED = Path(__file__).parents[1] / "fixtures" / "census"
LIFE_TABLE = """@RULE Mine
@TABLE
n_states:2
neighborhood:Moore
symmetries:permute
var a={0,1}
var b=a
var c=a
var d=a
var e=a
var f=a
var g=a
var h=a
a,1,1,1,0,0,0,0,0,1
1,1,1,0,0,0,0,0,0,1
1,a,b,c,d,e,f,g,h,0
"""


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def commands_on(folder):
    text = (folder / "index.html").read_text("utf-8")
    return [html.unescape(it) for it in re.findall("<code>(.*?)</code>", text)]


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    folder = tmp_path_factory.mktemp("life")
    return folder, cw.soup_census(soups=3000, seed=SEED, folder=folder, **QUIET)


def test_more_soups_carry_on_to_the_same_files(tmp_path, life):
    cw.soup_census(soups=700, seed=SEED, folder=tmp_path, **QUIET)
    assert cw.soup_census("23/3", 3000, folder=tmp_path, **QUIET) == life[1]
    assert files_in(tmp_path) == files_in(life[0])
    assert sorted(files_in(tmp_path)) == ["census.csv", "census.json", "index.html"]


def test_a_stored_census_carries_on(tmp_path):
    shutil.copytree(STORED, tmp_path / "old")
    resumed = cw.soup_census(soups=200, folder=tmp_path / "old", **QUIET)
    fresh = cw.soup_census(soups=200, seed="k_test", **QUIET)
    assert (resumed, resumed.samples) == (fresh, fresh.samples)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rule": "B36/S23"}, "--rule B3/S23, not B36/S23"),
        ({"seed": "other"}, "--seed k_test, not other"),
        ({"symmetry": "D8_1"}, "--symmetry C1, not D8_1"),
        ({"shape": (8, 8)}, "--soup-size 16x16, not 8x8"),
        ({"density": 0.25}, "--density 0.5, not 0.25"),
        ({"soups": 99}, "100 soups already"),
    ],
)
def test_other_settings_are_refused(tmp_path, options, cause):
    shutil.copytree(STORED, tmp_path / "old")
    with pytest.raises(cw.CellwrightError, match=cause):
        cw.soup_census(**options, folder=tmp_path / "old")
    assert files_in(tmp_path / "old") == files_in(STORED)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda state: state | {"version": 2}, "in format 2.*upgrade"),
        (lambda state: [state], "not the state of a census"),
        (lambda state: state | {"settings": {}}, "damaged"),
        (lambda state: state | {"totals": {}}, "damaged"),
        (lambda state: state | {"totals": state["totals"] | {"soups": "9"}}, "damaged"),
        (lambda state: state | {"totals": state["totals"] | {"samples": {}}}, "damaged"),
    ],
)
def test_a_state_that_cannot_be_used_is_refused(tmp_path, change, cause):
    state = json.loads((STORED / "census.json").read_text())
    (tmp_path / "census.json").write_text(json.dumps(change(state)))
    with pytest.raises(cw.CellwrightError, match=cause):
        cw.soup_census(folder=tmp_path)


def test_a_folder_in_use_or_with_other_work_is_refused(tmp_path):
    busy = pytest.raises(cw.CellwrightError, match="another census is running")
    with locks.held(tmp_path / "census.in-use"), busy:
        cw.soup_census(folder=tmp_path)
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(cw.CellwrightError, match=r"would replace its index\.html"):
        cw.soup_census(folder=tmp_path)
    assert files_in(tmp_path) == {"index.html": b"mine"}


def test_the_table(life):
    folder, haul = life
    rows = list(csv.DictReader((folder / "census.csv").read_text("utf-8").splitlines()))
    assert [(row["apgcode"], int(row["count"])) for row in rows] == list(haul.items())
    assert all(text[:1].isalnum() for row in rows for text in row.values() if text)
    for row in rows:
        samples = haul.samples[row["apgcode"]]
        assert row["samples"] == "; ".join(map(str, samples))
        assert cw.load(row["command"].split()[2]) == haul.soup(samples[0])


@pytest.mark.parametrize("rule", ["b36s23", "B2/S34H", "23/3/3", "5-7,20/6/2/M", "Mine.rule"])
def test_the_pages_commands_work_from_any_folder(rule, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("Mine.rule").write_text(LIFE_TABLE)
    haul = cw.soup_census(rule, 60, seed=SEED, folder="my finds", **QUIET)
    Path("Mine.rule").unlink()
    monkeypatch.chdir(tmp_path.parent)
    lines, opened = commands_on(tmp_path / "my finds"), set()
    assert not any(set("'%$") & set(line) for line in lines)
    for line in lines:
        _, verb, source, *flags = shlex.split(line)
        assert verb == "view"
        if source in haul:
            assert main(["identify", source, *flags, "--json"]) == 0
            opened.add(json.loads(capsys.readouterr().out)["apgcode"])
        else:
            assert main(["run", source, *flags, "-o", str(tmp_path / "soup.npz")]) == 0
            assert cw.load(tmp_path / "soup.npz") == haul.soup(int(source.rpartition("+27")[2]))
    assert opened == set(haul) != set() and len(lines) > len(haul)


def test_an_edited_table_is_another_rule(tmp_path):
    path = tmp_path / "Mine.rule"
    path.write_text(LIFE_TABLE)
    cw.soup_census(cw.Rule(path), 2, folder=tmp_path / "finds", **QUIET)
    path.write_text(LIFE_TABLE.replace("1,1,1,0,0,0,0,0,0,1\n", ""))
    with pytest.raises(cw.CellwrightError, match="--rule Mine"):
        cw.soup_census(cw.Rule(path), 4, folder=tmp_path / "finds", **QUIET)


def test_quotes_suit_every_shell():
    words = ["B3/S23", "4/4,6/5/M", r"C:\my finds\census.rule"]
    assert [*map(commands._quoted, words)] == [words[0], f'"{words[1]}"', f'"{words[2]}"']


def test_a_reel_follows_a_glider():
    reel = reels.of_object("xq4_153", cw.Rule("Life")._transition)
    assert (reel.shape, reel.shift, reel.speed) == ((4, 4), (-1, 1), "c/4 diagonal")
    assert [frame.count("a") for frame in reel.frames.split()] == [5, 5, 5, 5]
    assert reels.of_object("ov_s5000", cw.Rule("Life")._transition) is None


def test_a_full_page_keeps_the_commonest_and_the_rarest(tmp_path, life, monkeypatch):
    monkeypatch.setattr(gallery, "MOST_CARDS", 4)
    haul = life[1]
    gallery.write(haul, commands.Commands(haul._series, "B3/S23"), tmp_path)
    still = [code for code in haul if code.startswith("xs")]
    shown = [line.split()[2] for line in commands_on(tmp_path) if " xs" in line]
    assert shown == still[:2] + still[-2:]


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_page_in_a_browser(life):
    folder, haul = life
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS[4:])
        visit = Visit(page := browser.new_page(viewport={"width": 360, "height": 900}), folder)
        page.goto((folder / "index.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        expect(page.locator("header")).to_contain_text(SEED)
        glider = page.locator("article").first
        first = glider.locator("canvas").evaluate("it => it.toDataURL()")
        page.wait_for_function(
            "it => document.querySelector('canvas').toDataURL() != it", arg=first
        )
        assert page.locator("canvas").count() < 12

        glider.locator("button").nth(2).click()
        source = glider.locator("code").text_content().split()[2]
        assert cw.load(source) == haul.soup(haul.samples["xq4_153"][2])
        glider.locator("button").nth(2).click()
        expect(glider.locator("code")).to_have_text("cellwright view xq4_153 --rule B3/S23")

        page.click("#still .more")
        expect(page.locator(".objects article")).to_have_count(len(haul))
        page.fill("input[type=search]", "Beehive")
        expect(page.locator(".objects .code")).to_have_text(["xs6_696"])
        assert visit.faults == []
