"""What a search draws, measures and writes."""

import csv
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence

import cellwright as cw
from cellwright.cli import main
from cellwright.searching import listing, measures, ships

SMALL = {"shape": (16, 16), "generations": 20, "seed": 1, "threads": 1, "progress": False}


def table(folder):
    with (folder / "results.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def drawn(**options):
    return [finding.rule._transition for finding in cw.search(**SMALL | options)]


def test_known_rules_get_their_classes():
    expected = {
        "B/S": "dies",
        "B/S012345678": "freezes",
        "B45/S0123": "oscillates",
        "B2/S": "explodes",
        "B3/S23": "complex",
    }
    findings = cw.search(rules=list(expected), seed=1, progress=False)
    assert {str(it.rule): it.kind for it in findings} == expected
    life, *_, nothing = findings
    assert (str(life.rule), nothing.score) == ("B3/S23", 0)
    assert "period 4 at c/4 diagonal" in map(str, life.ships)
    weighted = 10 * life.growth + 30 * life.structure
    weighted += 20 * (life.longevity + life.activity + life.motion)
    assert life.score == pytest.approx(weighted, abs=0.01)


def test_a_rule_that_flashes_does_not_die_when_it_is_dark():
    assert cw.search(rules=["B0123/S01"], **SMALL | {"generations": 200})[0].kind == "oscillates"


def test_3d_rules_show_their_character():
    rules = ["13-26/13-14,17-19/2/M", "4-5/5/2/M", "6-8/6-8/3/M", "0-26/1-26/2/M"]
    found = {str(it.rule): it for it in cw.search(rules=rules, seed=1, progress=False)}
    clouds, life, ball, flood = (found[rule] for rule in rules)
    assert (clouds.growth, clouds.start.population) == (0, 131277)
    assert clouds.structure > 0.7 > 0.2 > ball.structure
    assert (4, (1, 1, 0)) in [(it.period, it.displacement) for it in life.ships]
    assert (ball.kind, flood.kind, flood.activity) == ("boils", "explodes", 0)
    assert ball.growth > 0.8 > 0.3 > flood.growth


def test_ships_are_told_from_oscillators_even_across_an_edge():
    world = cw.World(np.zeros((64, 64), bool))
    for text, at in (("bo$2bo$3o!", (60, 60)), ("3o!", (10, 40)), ("bo2bo$o$o3bo$4o!", (30, 30))):
        world.paste(cw.parse(text), at=at)
    earlier = world.to_numpy()
    world.step(13)
    found = ships.ships_in(world.rule._transition, earlier, world.to_numpy())
    assert sorted(map(str, found)) == ["period 4 at c/2 orthogonal", "period 4 at c/4 diagonal"]


def test_measures_of_plain_cases():
    halves = np.zeros((32, 32), np.uint8)
    halves[:, :16] = 1
    assert measures.structure(halves) == 0.5  # 2 of each row's 8 pairs of blocks differ
    assert measures.structure(cw.soup((256, 256), seed=1).to_numpy()) < 0.05
    assert measures.activity(halves, np.roll(halves, 8, axis=1)) == 2 / 3
    populations = np.array([100, 50, 20] + [10, 12, 14] * 10)
    assert measures.population_period(populations) == 3
    assert measures.settling_time(populations, 3) == 3


def test_limits_hold_and_a_small_space_is_drawn_whole():
    limits = {"with_birth": 2, "without_birth": "1,4", "with_survival": [0], "without_survival": 1}
    rules = drawn(neighborhood="von-neumann", states="2-3", **limits)
    assert len(set(rules)) == len(rules) == 2 * 2 * 8
    assert {rule.birth for rule in rules} == {frozenset({2}), frozenset({2, 3})}
    assert all(rule.survival & {0, 1} == {0} and rule.states < 4 for rule in rules)


def test_mutants_stay_near():
    rules = drawn(around="B3/S23", states=2, count=20)
    changes = sorted(len(rule.birth ^ {3}) + len(rule.survival ^ {2, 3}) for rule in rules)
    assert (len(rules), changes[:2]) == (21, [0, 1])
    assert changes[10] <= 2


def test_a_fair_share_of_3d_rules_is_alive():
    findings = cw.search(count=100, states=2, shape=(32, 32, 32), seed=1, progress=False)
    kinds = [finding.kind for finding in findings]
    assert len(set(kinds)) == 6
    assert max(map(kinds.count, kinds)) < 50


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("23/3", "B3/S23"),
        ("345/2/4", "S345/B2/C4"),
        ("/2/3H", "S/B2/C3H"),
        ("4/4/5/M", "S4/B4/5/M"),
        ("//2/N", "S/B/2/N"),
    ],
)
def test_rule_text_starts_with_a_letter_and_reads_back(rule, text):
    assert listing.labelled(cw.Rule(rule)._transition) == text
    assert cw.Rule(text) == cw.Rule(rule)


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf# mine\r\n\r\n4/4,6/5/M  # caf\xe9\r\n \r\n4/4/5/M\r\nS4/B4/5/M",
        b'"# mine, all mine"\r"4/4,6/5/M  # first"\r4/4/5/M\r',
        b"Rule\n4/4,6/5/M\n4/4/5/M\n",
        b'# mine\nname, RULE \nfirst, "S4/B4,6/5/M"\n,\n  \nthird\nlast,4/4/5/M,\n',
        b"\xef\xbb\xbfrule;score\r\nS4/B4,6/5/M;1,5\r\nS4/B4/5/M;0\r\n",
        b'"rank"\t"rule"\n1\tS4/B4,6/5/M\n2\t"S4/B4/5/M"\n',
    ],
)
def test_lists_as_editors_and_spreadsheets_save_them(tmp_path, data):
    (path := tmp_path / "rules").write_bytes(data)
    assert list(map(str, listing.listed(path))) == ["4/4,6/5/M", "4/4/5/M"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"rule,name\n\n4/4,6/5/M,mine\n", "line 3: .* put the rule in quotes"),
        (b"rule;name\n4/4/5/M;mine\n\nTotal;1\n", "line 4: .*'Total'"),
        ("B3/S23".encode("utf-16"), "save it .* in UTF-8"),
        (b"rule,class\n", "lists no rules"),
    ],
)
def test_a_list_that_could_be_misread_is_refused(tmp_path, data, message):
    (path := tmp_path / "rules").write_bytes(data)
    with pytest.raises(cw.CellwrightError, match=message):
        listing.listed(path)


def test_the_folder_replays_what_the_table_says(tmp_path):
    size = "32x24"
    words = f"search --size {size} --count 12 --states 3 --seed 5 --gallery 2 -o".split()
    assert main([*words, str(tmp_path)]) == 0
    rows = table(tmp_path)
    scores = [float(row["score"]) for row in rows]
    assert (len(rows), scores) == (12, sorted(scores, reverse=True))
    assert not any(text[:1] in ("=", "+", "-", "@") for row in rows for text in row.values())
    for rank, row in enumerate(rows[:2], 1):
        world = cw.World(cw.load(tmp_path / f"gallery/00{rank}.toml"), engine="reference")
        world.step(int(row["generations"]))
        assert (world.rule, world.population) == (cw.Rule(row["rule"]), int(row["population"]))
        with Image.open(tmp_path / f"gallery/00{rank}.webp") as animation:
            assert animation.n_frames > 5
    page = (tmp_path / "index.html").read_text()
    links = set(re.findall(r'(?:src|href)="([^"]*)"', page)) - {"data:,", "#table"}
    assert len(links) == 5
    assert all((tmp_path / link).is_file() for link in links)
    assert page.count("<polygon") == 14
    again = drawn(rules=tmp_path / "results.csv", shape=size)
    assert set(map(listing.labelled, again)) == {row["rule"] for row in rows}


def test_an_unguarded_script_with_no_graphics_driver(tmp_path):
    (tmp_path / "script.py").write_text(
        "import cellwright as cw\nprint('once')\n"
        "rules = ['4-7/6-8/10/M', '4-7/6-9/10/M', '4-7/6-7/10/M']\n"
        "cw.search('out', rules=rules, shape='32x32x32', generations=50_000, seed=1,"
        " threads=2, gallery=1)\n"
    )
    drivers = ("VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES")
    environment = os.environ | dict.fromkeys(drivers, str(tmp_path / "none"))
    printed = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, env=environment)
    assert printed.split() == [b"once"]
    with Image.open(tmp_path / "out/gallery/001.webp") as animation:
        assert len({frame.tobytes() for frame in ImageSequence.Iterator(animation)}) > 5


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--dimensions 4", "2 or 3"),
        ("--dimensions 3 --size 64x64", "64x64 is 2D"),
        ("--count 0", "at least 1"),
        ("--size 4x4", "at least 8"),
        ("--size 99999x99999x99999", "memory"),
        ("-g 0", "1 to 10,000,000"),
        ("--seed -1", "at least 0"),
        ("--states 1", "2 to 256"),
        ("--states two", "numbers and ranges"),
        ("--with-birth 9", "cannot count 9"),
        ("--with-birth 0", "birth on 0"),
        ("--with-survival 2-4 --without-survival 3", "both required and barred"),
        ("--dimensions 3 --neighborhood hexagonal", "moore or von-neumann"),
        ("--neighborhood v --states 2 --count 513", "only 512 rules"),
        ("--around WireWorld", "birth and survival counts"),
        ("--around B3/S23:T9,9", "suffix"),
        ("--rules missing.txt", "cannot read missing.txt"),
        ("--rules mixed.txt", "mixed.txt: line 3: 4/4/5/M is 3D"),
        ("-o mixed.txt", "it is a file"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mixed.txt").write_text("B3/S23  # Life\n\n4/4/5/M\n")
    assert main(["search", "-o", "out", *words.split()]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["mixed.txt"]
