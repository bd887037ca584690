"""Rules written in Python, chance and 1D worlds, from the command line."""

import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cellwright as cw
from cellwright.cli import main

MODEL = """
import cellwright as cw
from rates import SPREAD

print("a line that must not spoil the JSON")

@cw.rule(states=3)
def spread(cell):
    return min(2, cell.state + 1) if cell.state else cell.count(1) and cell.chance(SPREAD)

def bare(cell):
    return 0
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("model.py").write_text(MODEL)
    Path("rates.py").write_text("SPREAD = 0.6")


@pytest.fixture
def facts(capfd):
    def run(*words):
        assert main(["run", *words, "--json"]) == 0
        return json.loads(capfd.readouterr().out)

    return run


def test_a_python_file_gives_the_rule_and_a_saved_world_needs_it_no_more(facts):
    start = ["glider", "--rule", "model.py:spread", "--seed", "5"]
    whole = facts(*start, "-g", "30")
    assert (whole["seed"], whole["chance_seed"]) == (None, 5)
    facts(*start, "-g", "12", "-o", "part.npz")
    Path("model.py").unlink()
    assert facts("part.npz", "-g", "18")["population"] == whole["population"] > 500
    assert facts("part.npz", "-g", "18", "--seed", "6")["population"] != whole["population"]


def test_a_checkpoint_keeps_a_random_seed(facts):
    start = ["glider", "--rule", "model.py:spread", "--checkpoint", "c.npz"]
    seed = facts(*start, "-g", "10")["chance_seed"]
    resumed, whole = facts(*start, "-g", "30"), facts(*start[:3], "-g", "30", "--seed", str(seed))
    assert (resumed["chance_seed"], resumed["population"]) == (seed, whole["population"])


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("model.py:spred", "defines no spred; its rules are spread"),
        ("model.py:bare", "needs @cellwright.rule"),
        ("gone.py:spread", "gone.py: no such file"),
        ("bad.py:spread", "line 2: ZeroDivisionError"),
        ("model.py", "--rule FILE.py:NAME"),
        ("model:isng", "ising"),
    ],
)
def test_a_rule_that_is_not_there(rule, cause, capfd):
    Path("bad.py").write_text("\n1 / 0")
    assert main(["run", "--rule", rule]) == 2
    assert cause in capfd.readouterr().err


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.toml", 'rule = "mark.py:spread"'), ("a.rle", "x = 1, y = 1, rule = mark.py:spread\no!")],
)
def test_no_file_can_run_code(name, text, capfd):
    Path("mark.py").write_text("open('ran', 'w').close()")
    Path(name).write_text(text)
    assert main(["run", name]) == 2
    assert "--rule FILE.py:NAME" in capfd.readouterr().err
    assert not Path("ran").exists()


def test_a_seed_needs_a_soup_or_chance(facts):
    assert main(["run", "glider", "--seed", "1"]) == 2
    assert facts("--rule", "model:ising", "--size", "8x8", "--seed", "3")["chance_seed"] == 3


@pytest.mark.parametrize(
    ("preset", "checksum"),
    [
        ("forest-fire", 2513209009),
        ("ising", 102167837),
        ("epidemic", 3867511914),
        ("cyclic", 577302376),
        ("sandpile", 1391599073),
        ("dendrite", 1227612544),
    ],
)
def test_the_built_in_models_never_change(preset, checksum):
    world = cw.World(cw.load(preset))
    world.step(40)
    assert zlib.crc32(world.to_numpy()) == checksum


@pytest.mark.parametrize("rule", ["E30", "Rule 30", "W30"])
def test_a_1d_run_draws_its_diagram(rule, facts):
    Path("one.rle").write_text("o!")
    found = facts(
        "one.rle",
        "--rule",
        rule,
        "--size",
        "11",
        "-g",
        "3",
        "-o",
        "a.png",
        "-o",
        "a.npy",
        "--scale",
        "1",
    )
    assert (found["rule"], found["size"], found["origin"]) == ("E30", [11], [2])
    rows = [
        "".join(".#"[int(it)] for it in row)
        for row in np.asarray(Image.open("a.png"))[..., 0] > 127
    ]
    assert rows == [".....#.....", "....###....", "...##..#...", "..##.####.."]
    assert np.load("a.npy").shape == (11,)


def test_a_1d_movie_draws_its_diagram_row_by_row(facts):
    facts("rule-110", "--size", "40", "--scale", "1", "-g", "9", "-o", "a.png", "-o", "a##.png")
    last, first = (np.asarray(Image.open(it)) for it in ("a09.png", "a00.png"))
    np.testing.assert_array_equal(last, np.asarray(Image.open("a.png")))
    np.testing.assert_array_equal(first[0], last[0])
    assert not first[1:].any()
